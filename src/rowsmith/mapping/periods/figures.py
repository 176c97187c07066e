"""A statement's figures, and how far rounding can move a sum of them."""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal

from rowsmith.core.table import Row, Table
from rowsmith.core.values import to_money
from rowsmith.mapping.readers.periods import line_figure

ZERO = Decimal(0)
GROUP_DIGITS = 3


def period_headers(table: Table) -> list[str]:
    return [period["header"] for period in table.context["periods"]]


def label_of(table: Table, row: Row) -> str:
    return row.values.get(table.blueprint.headers[0], "")


def printed_places(table: Table, rows: Sequence[Row]) -> int:
    """How many decimals most of the figures have."""
    figures = [to_money(row.values.get(h), table.context) for row in rows for h in period_headers(table)]
    counts = Counter([-int(figure.as_tuple().exponent) for figure in figures if figure])
    places = counts.most_common(1)[0][0] if counts else 0
    # In a scan, a few commas read as points can make all the others look like decimal marks.
    grouped = table.context["scanned"] and table.context["decimal_mark"] == "," and places == GROUP_DIGITS
    return 0 if grouped else places


def figure_at(table: Table, row: int, header: str) -> Decimal:
    return line_figure(table.rows[row].values.get(header), table.context) or ZERO


def rounding(terms: int, places: int) -> Decimal:
    """Each term, and their printed total, is within half a unit of its last place."""
    return Decimal((terms + 1) // 2).scaleb(-places)
