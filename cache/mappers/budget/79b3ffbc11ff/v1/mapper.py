"""Map one shape of table to records.

read_fields turns a row's printed text into values, and make_record puts them into the schema.
map_table must use every data row or drop it with a reason. The functions below it are helpers.

Run it by itself with: python mapper.py < table.json
"""

import re
from decimal import Decimal

HEADERS = ["Code", "Description", "Marker", "Actuals #", "Budget #", "Revised #", "Budget # (2)"]


def read_fields(row, context, earlier):
    """The values of one row. `earlier` holds those of the row before."""
    fields = {}
    fields["head"] = cell(row, "Head")
    fields["path"] = headings(row)
    fields["code"] = cell(row, "Code")
    fields["description"] = cell(row, "Description")
    fields["marker"] = meaning(context, "marker", cell(row, "Marker"))
    fields["unit"] = known(context, "unit")
    fields["amounts"] = by_column(row, context, "Actuals #", "Budget #", "Revised #", "Budget # (2)")
    return fields


def make_record(fields, context):
    return {
        "head": fields["head"],
        "path": as_json(fields["path"] or []),
        "code": fields["code"],
        "description": fields["description"],
        "marker": fields["marker"],
        "unit": fields["unit"],
        "amounts": as_json(fields["amounts"] or {}),
    }


def map_table(table):
    context = table["context"]
    records, dropped, fields = [], [], {}
    for row in data_rows(table):
        fields = read_fields(row, context, fields)
        records.append({"rows": row["rows"], "record": make_record(fields, context)})
    dropped.extend(left_over(table, records, dropped, "not a line that the class's fields use"))
    return {"records": records, "dropped": dropped}


def cell(row, header):
    """The text under a header or beside a key; None where nothing, or only a dash, is printed."""
    text = row["values"].get(header) or row["extra_data"].get(header) or ""
    return text if text.strip("-–—") else None


def headings(row):
    """The headings above the row, outermost first. A level that has a code and no name is not one."""
    return [heading for heading in row["sections"] if not heading.isdigit()]


def meaning(context, kind, *texts):
    """What the first of these printed codes that has a meaning stands for."""
    meanings = context["meanings"].get(kind, {})
    for text in texts:
        if text in meanings:
            return meanings[text]
    return None


def known(context, name):
    """Something that the document says outside its rows."""
    return context.get(name)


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


def to_money(text, context):
    """A figure with its printed sign. A credit mark is a minus, as on a bill."""
    figure = to_figure(text, context["decimal_mark"])
    if figure is None:
        return None
    return -figure[0] if figure[0] and figure[1] in ("minus", "credit") else figure[0]


def by_column(row, context, *headers):
    """The figures under these headers, each by its header as this document prints it. A nil mark is None."""
    return {context["columns"][header]: to_money(cell(row, header), context) for header in headers}


def as_number(value):
    # Adding zero turns -0.0 into 0.0.
    return None if value is None else float(value) + 0.0


def as_json(value):
    """The same lists and objects, with figures as JSON numbers."""
    if isinstance(value, list):
        return [as_json(item) for item in value]
    if isinstance(value, dict):
        return {key: as_json(item) for key, item in value.items()}
    return as_number(value) if isinstance(value, Decimal) else value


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
