"""The lines of a tree as its checks see them: the leaves with their published values, the rest as printed."""

from collections.abc import Iterable
from decimal import Decimal

from msgspec import Struct

from rowsmith.core.reading import Plan
from rowsmith.core.result import Finding
from rowsmith.core.spec import Entry
from rowsmith.core.table import Row, Table
from rowsmith.core.values import to_money
from rowsmith.table.tree.rows import HEAD, MARKER

Amounts = dict[str, Decimal]
"""By the printed header."""


class TreeLine(Struct, frozen=True, gc=False):
    row: Row
    marker: str | None
    amounts: Amounts
    rounding: Decimal
    """How far each of its figures may be from the true one: nothing, unless the document says it rounds."""


def _line(table: Table, row: Row, entry: Entry | None, field: str) -> TreeLine:
    context = table.context
    marker = context["meanings"]["marker"].get(row.cells[MARKER][0].text) if MARKER in row.cells else None
    columns: dict[str, str] = context["columns"]
    if row.kind != "data":
        values = {name: to_money(row.values.get(header), context) for header, name in columns.items()}
    else:
        published = entry.fields.get(field) if entry else None
        values = published if isinstance(published, dict) else {}
        marker = entry.fields.get("marker", marker) if entry else marker
    given = {name: values.get(name) for name in columns.values()}
    amounts = {name: Decimal(v if isinstance(v, Decimal | int) else 0) for name, v in given.items()}
    return TreeLine(row, marker, amounts, _half_step(table, row) if context["rounded"] else Decimal(0))


def _half_step(table: Table, row: Row) -> Decimal:
    """Half of the last digit that the row prints."""
    printed = [to_money(row.values.get(header), table.context) for header in table.context["columns"]]
    exponents = [int(figure.as_tuple().exponent) for figure in printed if figure is not None]
    return Decimal(5).scaleb(min(exponents) - 1) if exponents else Decimal(0)


def tree_lines(plan: Plan, field: str) -> list[list[TreeLine]]:
    """Each table's lines. A leaf counts once for each record made of it, and as nothing if there is none."""
    entries: dict[tuple[int, int], list[Entry | None]] = {}
    for entry in plan.entries:
        entries.setdefault((entry.table, entry.rows[0]), []).append(entry)
    return [
        [
            _line(table, row, entry, field)
            for index, row in enumerate(table.rows)
            for entry in entries.get((place, index), [None])
        ]
        for place, table in enumerate(plan.reading.tables)
    ]


def added(parts: Iterable[Amounts]) -> Amounts:
    sums: Amounts = {}
    for amounts in parts:
        for name, value in amounts.items():
            sums[name] = sums.get(name, 0) + value
    return sums


def head_of(row: Row) -> str:
    return row.extra_data.get(HEAD) or " / ".join(row.sections) or "the whole table"


def mismatch(
    cause: str, subject: str, row: Row, printed: Amounts, sums: Amounts, rounding: Decimal
) -> Finding | None:
    """One finding that names every column in which a printed line differs from what it stands for."""
    pairs = [(name, value, sums.get(name, Decimal(0))) for name, value in printed.items()]
    wrong = [(name, value, found) for name, value, found in pairs if abs(value - found) > rounding]
    if not wrong:
        return None
    columns = "; ".join(f"{name!r} prints {value} and adds up to {found}" for name, value, found in wrong)
    return Finding(cause, f"{subject}: {columns}.", *row.place, expected=wrong[0][1], found=wrong[0][2])
