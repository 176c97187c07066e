"""Map one shape of table to records.

read_fields turns a row's printed text into values, and make_record puts them into the schema.
map_table must use every data row or drop it with a reason. The functions below it are helpers.

Run it by itself with: python mapper.py < table.json
"""

import re
from datetime import date
from decimal import Decimal

HEADERS = ["Date", "Description", "Amount", "Balance"]


def read_fields(row, context, earlier):
    """The values of one row. `earlier` holds those of the row before."""
    fields = {}
    fields["balance"] = signed(cell(row, "Balance"), context, "balance")
    fields["amount"] = directed(row, context, "Amount")
    fields["date"] = carry(to_date(cell(row, "Date"), context), earlier, "date")
    fields["description"] = cell(row, "Description")
    fields["currency"] = known(context, "currency")
    fields["account"] = known(context, "account")
    return fields


def make_record(fields, context):
    return {
        "date": fields["date"],
        "posted_date": None,
        "description": fields["description"],
        "amount": as_number(fields["amount"]),
        "balance": as_number(fields["balance"]),
        "currency": fields["currency"],
        "account": fields["account"],
    }


def map_table(table):
    context = table["context"]
    records, dropped, fields = [], [], {}
    for row in data_rows(table):
        fields = read_fields(row, context, fields)
        records.append({"rows": row["rows"], "record": make_record(fields, context)})
    dropped.extend(left_over(table, records, dropped, "not a line that the class's fields use"))
    return {"records": records, "dropped": dropped}


MARKS = {
    "CR": "credit",
    "C": "credit",
    "H": "credit",
    "DR": "debit",
    "DB": "debit",
    "D": "debit",
    "OD": "debit",
    "S": "debit",
}
CURRENCIES = (
    " $ £ € ¥ ₹ ₦ ₩ ₱ ₽ ₺ ₪ ฿ ₫ ₵ R N S$ A$ C$ R$ US$ AU$ CA$ HK$ NZ$ NT$ RS RP RM KR ZŁ KČ FR KSH AED ARS"
    " AUD BDT BRL CAD CHF CLP CNY COP CZK DKK EGP EUR GBP GHS HKD HUF IDR ILS INR JPY KES KRW LKR MXN MYR"
    " NGN NOK NZD PHP PKR PLN QAR RMB RON RUB SAR SEK SGD THB TRY TWD UAH USD VND ZAR EURO EUROS BGN BHD"
    " ISK JOD KWD OMR NPR TZS UGX ZMW BWP MUR XAF XOF FCFA GH₵ FT TL LEI "
)
UNITS = " SF SQ FT SQFT /MO /MONTH "


def to_decimal(digits, decimal_mark):
    """Read grouped digits. `decimal_mark` settles only what the digits leave open, such as 1,234."""
    place = max(digits.rfind("."), digits.rfind(","))
    whole, fraction = digits, ""
    if place >= 0 and digits.count(digits[place]) == 1:
        before, after = digits[:place], digits[place + 1 :]
        if len(after) != 3 or digits[place] == decimal_mark or not before.isdigit() or before[0] == "0":
            grouped_by_it = len(after) == 3 and digits[place] != decimal_mark and " " in before
            whole, fraction = (digits, "") if grouped_by_it else (before or "0", after)
        elif len(before) > 3:
            whole, fraction = before, after
    if len(digits) > 7 and digits[-3] in "., " and digits[-7] in ".," and digits[-6:-3].isdigit():
        whole, fraction = digits[:-3], digits[-2:]  # OCR confuses the marks, but cents follow a group.
    if not whole.isdigit():
        if not re.fullmatch(r"[0-9]{1,3}(?:(?:,[0-9]{2})+,[0-9]{3}|(?:[.,'’ ][0-9]{3})+)", whole):
            return None
        whole = whole.replace(".", "").replace(",", "").replace(" ", "").replace("'", "").replace("’", "")
    if not fraction:
        return Decimal(whole)
    return Decimal(whole + "." + fraction) if fraction.isdigit() else None


def to_figure(text, decimal_mark):
    """A figure's size, and its form: plain, minus, plus, credit or debit."""
    if text and text[-3:-2] == "." and text.isascii():
        plain = text.removeprefix("-").removeprefix("$")
        if len(plain) in (8, 9, 10) and plain[-7] == ",":
            plain = plain[:-7] + plain[-6:]
        if plain[:-3].isdigit() and plain[-2:].isdigit():  # By far the commonest case needs no pattern.
            return Decimal(plain), "minus" if text[0] == "-" else "plain"
    match = re.fullmatch(r"([^0-9]*?)([.,]?[0-9](?:[0-9.,'’ ]*[0-9])?)([^0-9]*)", text or "")
    if match is None:
        return None
    before, digits, after = match.groups()
    if digits[0] == "." and before[-1:].isalpha():
        digits = digits[1:]  # The stop ends "Rs.".
    form = "plain"
    if before or after:
        around = (before + " " + after.replace(",-", "").replace(".-", "").replace("/-", "")).upper()
        if "(" in before and ")" in after:
            form = "minus"
        for sign in "-−–‐‑—":
            if sign in around:
                form, around = "minus", around.replace(sign, " ")
        if "+" in around:
            form = "plus"
        for noise in "()+=*†.":
            around = around.replace(noise, " ")
        for word in around.split():
            if word in MARKS and (len(word) > 1 or (after[-1:] == word and digits[-3:-2] in (".", ","))):
                form = MARKS[word]
            elif " " + word + " " not in CURRENCIES + UNITS:
                return None
    size = to_decimal(digits, decimal_mark)
    return None if size is None else (size, form)


def signed(text, context, column):
    """A figure as the holder sees it: negative when money leaves or is owed."""
    figure = to_figure(text, context["decimal_mark"]) if text else None
    if figure is None:
        return None
    return -figure[0] if figure[0] and context["signs"][column][figure[1]] < 0 else figure[0]


def cell(row, header):
    """The text under a header or beside a key; None where nothing, or only a dash, is printed."""
    text = row["values"].get(header) or row["extra_data"].get(header) or ""
    return text if text.strip("-–—") else None


def meaning(context, kind, *texts):
    """What the first of these printed codes that has a meaning stands for."""
    meanings = context["meanings"].get(kind, {})
    for text in texts:
        if text in meanings:
            return meanings[text]
    return None


def section(row, context, kind):
    """The nearest heading above the row that has a meaning of this kind."""
    for heading in row["sections"][::-1]:
        if meaning(context, kind, heading):
            return str(heading)
    return None


def directed(row, context, header):
    """The amount of a row with one column for both ways. Its section's heading may give the direction."""
    way = meaning(context, "section", section(row, context, "section"))
    return signed(cell(row, header), context, way or "amount")


def carry(value, earlier, name):
    """The value, or the row before's where it is printed only once for several rows."""
    return earlier.get(name) if value is None else value


DATE_FILLERS = (
    " st nd rd th er de del of mon tue tues wed thu thur thurs fri sat sun monday tuesday wednesday thursday"
    " friday saturday sunday 年 月 日 년 월 일 "
)
MONTHS = (
    " january janvier januar jänner jän januari enero gennaio janeiro ",
    " february février fevrier februar februari febrero febbraio fevereiro ",
    " march mars märz maerz mrz maart mrt marzo março marts maret ",
    " april avril abril aprile ",
    " may mai mei mayo maggio maio maj ",
    " june juin juni junio giugno junho ",
    " july juillet juli julio luglio julho ",
    " august août aout aoû augustus agosto augusti agustus ogos agt ",
    " september septembre septiembre settembre setembro ",
    " october octobre oktober octubre ottobre outubro ",
    " november novembre noviembre novembro ",
    " december décembre decembre dezember diciembre dicembre dezembro desember disember ",
)


def month_number(word):
    """The month whose name, in any language here, begins with these three or more letters."""
    found = [number for number, names in enumerate(MONTHS, 1) if " " + word in names]
    return found[0] if len(word) >= 3 and len(found) == 1 else None


def date_parts(text, order):
    """Year (None if not printed), month and day. `order` settles only dates that are all figures."""
    if ":" in text:
        text = re.sub(r"(?:,? |T| at )[0-9]{1,2}:[0-9]{2}[^/]*(?:/[A-Za-z_]+)?$", "", text)
    month, numbers = None, []
    for token in re.findall(r"[0-9]+|[^0-9 ./,'’*()‐–-]+", text.lower()):
        if token[0] in "0123456789":
            numbers.append(token)
        elif " " + token + " " not in DATE_FILLERS:
            if month is not None:
                return None
            month = month_number(token)
            if month is None:
                return None
    if month is None and len(numbers) == 1 and len(numbers[0]) == 8:
        packed = numbers[0]
        numbers = (
            [packed[:4], packed[4:6], packed[6:]] if order == "ymd" else [packed[:2], packed[2:4], packed[4:]]
        )
    if month is not None:
        numbers, order = [*numbers[:1], str(month), *numbers[1:]], "dmy"
    if len(numbers) == 3 and (len(numbers[0]) == 4 or order == "ymd"):
        numbers, order = numbers[::-1], "dmy"
    if len(numbers) not in (2, 3) or len(numbers[0]) > 2 or len(numbers[1]) > 2:
        return None
    day, month = int(numbers[0]), int(numbers[1])
    if order != "dmy":
        day, month = month, day
    if not (1 <= month <= 12 and 1 <= day <= 31):
        return None
    if len(numbers) == 2:
        return None, month, day
    year = int(numbers[2])
    if len(numbers[2]) == 2:
        return year + (2000 if year < 70 else 1900), month, day
    return (year, month, day) if 1900 <= year <= 9999 else None


def to_date(text, context):
    """An ISO date. One with no year falls in the twelve months from `context["year_from"]`."""
    parts = date_parts(text, context["date_order"]) if text else None
    if parts is None:
        return None
    year, month, day = parts
    if year is None:
        start = context.get("year_from")
        if start is None:
            return None
        year = int(start[:4]) + (1 if (month, day) < (int(start[5:7]), int(start[8:])) else 0)
    try:
        return date(year, month, day).isoformat()
    except ValueError:
        return None


def known(context, name):
    """Something that the document says outside its rows."""
    return context.get(name)


def as_number(value):
    # Adding zero turns -0.0 into 0.0.
    return None if value is None else float(value) + 0.0


def data_rows(table):
    return [row for row in table["rows"] if row["kind"] == "data"]


def left_over(table, records, dropped, reason):
    """The data rows that are neither used nor dropped yet."""
    seen = {index for record in records for index in record["rows"]}
    seen.update([item["row"] for item in dropped])
    rows = enumerate(table["rows"])
    return [{"row": i, "reason": reason} for i, row in rows if row["kind"] == "data" and i not in seen]


if __name__ == "__main__":
    import json
    import sys

    given = json.load(sys.stdin.buffer)
    for printed in given.get("tables", [given]):
        if printed is given or printed["headers"] == HEADERS:
            for mapped in map_table(printed)["records"]:
                print(json.dumps(mapped["record"]))
