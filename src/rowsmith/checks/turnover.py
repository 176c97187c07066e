"""A ledger's printed totals: of money in and money out, and of its sections and pages."""

from bisect import bisect_left
from collections.abc import Sequence
from decimal import Decimal
from itertools import accumulate

from rowsmith.core.reading import Plan
from rowsmith.core.result import Check, Finding
from rowsmith.core.spec import Entry
from rowsmith.core.table import Fact, Row, Table
from rowsmith.core.values import to_figure
from rowsmith.mapping.ledger.ends import Place
from rowsmith.table.ledger.columns import AMOUNTS

_WAYS = ("total_in", "total_out")
ZERO = Decimal(0)


class _Flows:
    """Money in and money out between any two rows."""

    def __init__(self, amounts: Sequence[Decimal]) -> None:
        self._in = list(accumulate([max(amount, ZERO) for amount in amounts], initial=ZERO))
        self._out = list(accumulate([max(-amount, ZERO) for amount in amounts], initial=ZERO))

    def between(self, start: int, end: int) -> tuple[Decimal, Decimal, Decimal]:
        """Money in, money out, and the size of their difference."""
        into, out = self._in[end] - self._in[start], self._out[end] - self._out[start]
        return into, out, abs(into - out)


def _summary(facts: Sequence[Fact], flows: dict[str, Decimal], mark: str) -> tuple[int, list[Finding]]:
    """How many of the two directions have a printed total that agrees, and the findings for the others."""
    agreed, findings = 0, []
    for name, flow in flows.items():
        named = [fact for fact in facts if fact.name == name]
        sizes = [figure[0] for fact in named if (figure := to_figure(fact.cell.text, mark))]
        if flow in sizes:
            agreed += 1
        elif sizes:
            message = f"{named[0].label!r} is printed as {sizes[0]:,}, but the rows give {flow:,}."
            findings.append(Finding("printed-total", message, *named[0].place, sizes[0], flow))
    return agreed, findings


def _printed_sizes(table: Table, row: Row, mark: str) -> list[Decimal]:
    """A total's figures, other than zeros. A bare number in a column of money only counts the rows."""
    types = dict(zip(table.blueprint.headers, table.blueprint.types, strict=True))
    headers = [header for name in AMOUNTS for header in table.headers_of(name) if header in row.cells]
    texts = [row.values[header] for header in headers if row.cells[header][0].type == types[header]]
    return [figure[0] for text in texts if (figure := to_figure(text, mark)) and figure[0]]


def _total_rows(
    totals: Sequence[tuple[Place, list[Decimal]]], places: Sequence[Place], flows: _Flows
) -> tuple[int, list[Finding], int]:
    """Compare each total with all the rows above it, or those since the last total.

    Returns how many agree, the findings for the others, and how many rows from the top they cover.
    """
    agreed, findings, covered, start = 0, [], 0, 0
    for place, sizes in totals:
        end = bisect_left(places, place)
        starts = [begin for begin in (0, start) if sizes and begin < end]
        begin = next((begin for begin in starts if set(sizes) <= set(flows.between(begin, end))), None)
        if begin is not None:
            agreed += 1
            into, out, net = flows.between(begin, end)
            whole = sizes == [net] or {into, out} - {ZERO} <= set(sizes)
            covered = end if whole and begin <= covered else covered
        elif start in starts:
            message = f"The rows above do not add up to the total of {sizes[0]:,}."
            findings.append(Finding("printed-total", message, *place, sizes[0], flows.between(start, end)[2]))
        start = end
    return agreed, findings, covered


def check_turnover(
    plan: Plan, part: int, entries: Sequence[Entry], field: str, bounds: tuple[Place, Place]
) -> Check:
    mark = plan.reading.decimal_mark
    facts = [fact for fact in plan.reading.facts if fact.name in _WAYS and bounds[0] < fact.place < bounds[1]]
    totals = sorted(
        (row.place, _printed_sizes(table, row, mark))
        for table in plan.tables_of(part)
        for row in table.rows
        if row.kind == "total"
    )
    if not facts and not totals:
        return Check("turnover", 0, ())
    flows = _Flows([entry.fields.get(field) or ZERO for entry in entries])
    into, out, _ = flows.between(0, len(entries))
    ways, findings = _summary(facts, {"total_in": into, "total_out": out}, mark)
    places = sorted(plan.row_of(entry).place for entry in entries) if totals else []
    agreed, more, covered = _total_rows(totals, places, flows)
    findings += more
    complete = ways == len(_WAYS) or 0 < covered == len(entries)
    return Check("turnover", ways + agreed + len(findings), tuple(findings), complete=complete)
