"""Reading the items that hang under one row of a list."""

from decimal import Decimal
from typing import Any

from rowsmith.core.values import to_date, to_money
from rowsmith.mapping.readers.rows import meaning


def line_amount(line: dict[str, str], context: dict[str, Any], headers: tuple[str, ...]) -> Decimal | None:
    """The sum of one line's figures, of which all but one are usually zero."""
    amounts = [to_money(line[header], context) for header in headers if header in line]
    found = [amount for amount in amounts if amount is not None]
    return sum(found, Decimal(0)) if found else None


def item_lines(row: dict[str, Any], subtable: str) -> list[dict[str, str]]:
    lines: list[dict[str, str]] = row["subtables"].get(subtable, [])
    return lines


def in_force(
    lines: list[dict[str, str]], context: dict[str, Any], start: str, end: str
) -> list[dict[str, str]]:
    """The lines whose period holds the document's date; all of them where it has no date."""
    day = context["period_end"]
    kept = []
    for line in lines:
        first, last = to_date(line.get(start), context), to_date(line.get(end), context)
        if day is None or (first or day) <= day <= (last or day):
            kept.append(line)
    return kept


def coded_items(
    lines: list[dict[str, str]], context: dict[str, Any], code: str, *amounts: str
) -> list[dict[str, Any]]:
    """The lines that have a code and an amount."""
    items = []
    for line in lines:
        amount = line_amount(line, context, amounts)
        if amount is not None and (amount or code in line):
            items.append({"code": line.get(code, amounts[0]), "amount": amount})
    return items


def dated_items(
    lines: list[dict[str, str]], context: dict[str, Any], date: str, *amounts: str
) -> list[dict[str, Any]]:
    """The lines that have an amount and a date later than the document's own."""
    items = []
    for line in lines:
        day, amount = to_date(line.get(date), context), line_amount(line, context, amounts)
        if amount is not None and (day or "") > (context["period_end"] or ""):
            items.append({"date": day, "amount": amount})
    return items


def column_items(row: dict[str, Any], context: dict[str, Any], *headers: str) -> list[dict[str, Any]]:
    """Items that have a column each, under their headers. A column of deductions may print them unsigned."""
    items = []
    for header in headers:
        amount = to_money(row["values"].get(header), context)
        if amount:
            items.append({"code": header, "amount": -amount if header in context["deducted"] else amount})
    return items


def sum_meaning(
    items: list[dict[str, Any]] | None, context: dict[str, Any], kind: str, wanted: str
) -> Decimal | None:
    """The sum of the items whose code has this meaning; None where there is no such item."""
    amounts = [item["amount"] for item in items or [] if meaning(context, kind, item["code"]) == wanted]
    return sum(amounts, Decimal(0)) if amounts else None


def row_meaning(row: dict[str, Any], context: dict[str, Any], kind: str) -> str | None:
    """What a word anywhere in the row stands for, such as `vacant` where a rent should be."""
    return meaning(context, kind, *row["values"].values()) if context["meanings"].get(kind) else None


def mended(text: str | None, context: dict[str, Any]) -> str | None:
    """The best guess at a figure whose point or commas are misprinted."""
    guesses: dict[str | None, str] = context.get("mended", {})
    return guesses.get(text, text)


def repeats(row: dict[str, Any], context: dict[str, Any]) -> bool:
    """Whether another row has this row's key."""
    return str(row["position"]) in context["repeated_rows"]


def name_part(text: str | None) -> str | None:
    """The name in a heading such as `Elm Court - 4 Elm Street`."""
    return text.split(" - ")[0] if text else None


def range_end(text: str | None, end: int) -> str | None:
    """One end, 0 or 1, of a range such as `1/1/24 - 12/31/24`."""
    for dash in (" - ", " – ", " to ", "–", "-"):
        ends = (text or "").split(dash)
        if len(ends) == 2:
            return ends[end].strip()
    return None
