"""The values of a leaf of a tree."""

from decimal import Decimal
from typing import Any

from rowsmith.core.values import to_money
from rowsmith.mapping.readers.rows import cell


def headings(row: dict[str, Any]) -> list[str]:
    """The headings above the row, outermost first. A level that has a code and no name is not one."""
    return [heading for heading in row["sections"] if not heading.isdigit()]


def by_column(row: dict[str, Any], context: dict[str, Any], *headers: str) -> dict[str, Decimal | None]:
    """The figures under these headers, each by its header as this document prints it. A nil mark is None."""
    return {context["columns"][header]: to_money(cell(row, header), context) for header in headers}
