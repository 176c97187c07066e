"""Map one shape of table to records.

read_fields turns a row's printed text into values, and make_record puts them into the schema.
map_table must use every data row or drop it with a reason. The functions below it are helpers.

Run it by itself with: python mapper.py < table.json
"""

import re
from decimal import Decimal

HEADERS = ["Cash flow", "Periods"]


def read_fields(row, context, earlier):
    """The values of one row. `earlier` holds those of the row before."""
    fields = {}
    fields["statement"] = known(context, "statement")
    fields["basis"] = of_period(row, "basis")
    fields["period_end"] = of_period(row, "period_end")
    fields["period_months"] = of_period(row, "period_months")
    fields["currency"] = known(context, "currency")
    fields["unit"] = known(context, "unit")
    fields["operating_cash_flow"] = rolled_up(row, context, "operating_cash_flow")
    fields["investing_cash_flow"] = rolled_up(row, context, "investing_cash_flow")
    fields["capital_expenditure"] = rolled_up(row, context, "capital_expenditure")
    fields["financing_cash_flow"] = rolled_up(row, context, "financing_cash_flow")
    fields["dividends_paid"] = rolled_up(row, context, "dividends_paid")
    fields["exchange_effect"] = rolled_up(row, context, "exchange_effect")
    fields["other_cash_changes"] = rolled_up(row, context, "other_cash_changes")
    fields["net_change_in_cash"] = rolled_up(row, context, "net_change_in_cash")
    fields["opening_cash"] = rolled_up(row, context, "opening_cash")
    fields["closing_cash"] = rolled_up(row, context, "closing_cash")
    return fields


def make_record(fields, context):
    return {
        "statement": fields["statement"],
        "basis": fields["basis"],
        "period_end": fields["period_end"],
        "period_months": as_integer(fields["period_months"]),
        "currency": fields["currency"],
        "unit": fields["unit"],
        "revenue_from_operations": None,
        "other_operating_income": None,
        "other_income": None,
        "total_income": None,
        "cost_of_revenue": None,
        "gross_profit": None,
        "employee_costs": None,
        "finance_costs": None,
        "depreciation": None,
        "provisions": None,
        "other_expenses": None,
        "total_expenses": None,
        "operating_profit": None,
        "interest_income": None,
        "exceptional_items": None,
        "share_of_associates": None,
        "other_items": None,
        "profit_before_tax": None,
        "tax_expense": None,
        "after_tax_items": None,
        "profit_after_tax": None,
        "eps_basic": None,
        "eps_diluted": None,
        "cash": None,
        "investments": None,
        "loans": None,
        "receivables": None,
        "inventories": None,
        "fixed_assets": None,
        "intangible_assets": None,
        "other_assets": None,
        "current_assets": None,
        "total_assets": None,
        "deposits": None,
        "borrowings": None,
        "payables": None,
        "other_liabilities": None,
        "current_liabilities": None,
        "total_liabilities": None,
        "equity": None,
        "total_equity_and_liabilities": None,
        "operating_cash_flow": as_number(fields["operating_cash_flow"]),
        "investing_cash_flow": as_number(fields["investing_cash_flow"]),
        "capital_expenditure": as_number(fields["capital_expenditure"]),
        "financing_cash_flow": as_number(fields["financing_cash_flow"]),
        "dividends_paid": as_number(fields["dividends_paid"]),
        "exchange_effect": as_number(fields["exchange_effect"]),
        "other_cash_changes": as_number(fields["other_cash_changes"]),
        "net_change_in_cash": as_number(fields["net_change_in_cash"]),
        "opening_cash": as_number(fields["opening_cash"]),
        "closing_cash": as_number(fields["closing_cash"]),
    }


def map_table(table):
    context = table["context"]
    records, dropped, fields = [], [], {}
    for row in period_columns(table):
        fields = read_fields(row, context, fields)
        records.append({"rows": row["rows"], "record": make_record(fields, context)})
    dropped.extend(
        left_over(table, records, dropped, "outside the statement's sums, and not a field of the class"),
    )
    return {"records": records, "dropped": dropped}


def known(context, name):
    """Something that the document says outside its rows."""
    return context.get(name)


def of_period(row, name):
    """Something that the column's header says."""
    return row["period"][name]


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


def line_figure(text, context):
    """A dash or an empty cell is nil. OCR loses brackets, swaps separators and takes digits for letters,
    so a scan's figures are read by their digits; the sums then judge the reading."""
    if text is None or re.search(r"[0-9]", text) is None:
        return Decimal(0)
    text = text.rstrip("*#^ ")
    if context["scanned"]:
        # The table's rules leave marks beside a figure. A square bracket is one, unless it closes another.
        text = text.strip("|!_'‘’ ").rstrip(".:" if re.search(r"[(\[{]", text) else ".:]")
        for pair in ("O0", "o0", "l1", "I1", "S5", "B8", "{(", "})"):
            text = text.replace(pair[0], pair[1])
    match = re.fullmatch(r"([-–−(\[]?) ?([0-9][0-9., ]*?)(?:[.,]([0-9]{1,2}))? ?([)\]]?)", text)
    if match is None or not context["scanned"] or context["places"] > 2:
        return to_money(text, context)
    size = Decimal(re.sub(r"[., ]", "", match.group(2)) + ("." + match.group(3) if match.group(3) else ""))
    return -size if size and (match.group(1) or match.group(4)) else size


def rolled_up(row, context, name):
    """The signed sum of a field's line items; None where it has none, or for an empty note."""
    total = None
    for sign, text in row["printed"].get(name, []):
        figure = None if text is None and name in context["notes"] else line_figure(text, context)
        if figure is not None:
            total = (Decimal(0) if total is None else total) + (figure if sign > 0 else -figure)
    return total


def as_integer(value):
    """A fraction stays one, for the schema check to refuse."""
    if value is None:
        return None
    return int(value) if value == int(value) else float(value)


def as_number(value):
    # Adding zero turns -0.0 into 0.0.
    return None if value is None else float(value) + 0.0


def period_columns(table):
    """Each period, with the sign and the printed text of the line items behind each field."""
    context, rows = table["context"], table["rows"]
    columns = []
    for period in context["periods"]:
        header = period["header"]
        printed, sources = {}, {}
        for name, items in context["items"].items():
            printed[name] = [[item[1], rows[item[0]]["values"].get(header)] for item in items]
            sources[name] = [(item[0], header) for item in items]
        columns.append({"rows": context["used"], "period": period, "printed": printed, "sources": sources})
    return columns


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
