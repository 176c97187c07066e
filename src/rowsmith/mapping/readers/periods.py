"""One set of fields for each period column, rolled up from the line items that the context names."""

import re
from decimal import Decimal
from typing import Any

from rowsmith.core.values import to_money


def line_figure(text: str | None, context: dict[str, Any]) -> Decimal | None:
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


def period_columns(table: dict[str, Any]) -> list[dict[str, Any]]:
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


def of_period(row: dict[str, Any], name: str) -> Any:
    """Something that the column's header says."""
    return row["period"][name]


def rolled_up(row: dict[str, Any], context: dict[str, Any], name: str) -> Decimal | None:
    """The signed sum of a field's line items; None where it has none, or for an empty note."""
    total = None
    for sign, text in row["printed"].get(name, []):
        figure = None if text is None and name in context["notes"] else line_figure(text, context)
        if figure is not None:
            total = (Decimal(0) if total is None else total) + (figure if sign > 0 else -figure)
    return total
