"""Which rows a printed total can be the sum of: those since any earlier total or heading."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import accumulate

from msgspec import Struct

from rowsmith.core.reading import Plan
from rowsmith.core.spec import Entry
from rowsmith.core.table import Row, Table

DENSE_SHARE = 0.5
MONTHS_A_YEAR = 12


class Total(Struct, frozen=True):
    table: Table
    row: Row
    end: int
    """How many entries stand above it."""
    asides: tuple[Row, ...]
    """The lines above it that are no rows, but that it may include."""

    @property
    def label(self) -> str:
        return " ".join(cells[0].text for cells in self.row.cells.values() if cells[0].type == "text")


def totals_of(plan: Plan) -> list[Total]:
    """The total rows in printed order. Entries are in that order too, so a row's position counts them."""
    ends = {plan.row_of(entry).position: at + 1 for at, entry in enumerate(plan.entries)}
    totals = []
    for table in plan.reading.tables:
        end = 0
        asides: tuple[Row, ...] = ()
        for row in table.rows:
            if row.kind == "data":
                end = ends.get(row.position, end)
            elif row.kind == "total":
                totals.append(Total(table, row, end, asides))
            else:
                asides = (*asides, row)
    return sorted(totals, key=lambda total: total.row.place)


def span_starts(plan: Plan, totals: Sequence[Total]) -> list[int]:
    """The entries that follow a total or a heading, or begin a table."""
    rows = [(entry.table, plan.row_of(entry)) for entry in plan.entries]
    headings = [
        at
        for at in range(1, len(rows))
        if rows[at][0] != rows[at - 1][0] or rows[at][1].sections != rows[at - 1][1].sections
    ]
    return sorted({0, *headings, *(total.end for total in totals)})


class Sums:
    """One column's sums over spans of entries, with and without the entries that totals may leave out."""

    def __init__(self, values: Sequence[Decimal], excepted: Sequence[bool], starts: Sequence[int]) -> None:
        kept = [Decimal(0) if left_out else value for value, left_out in zip(values, excepted, strict=True)]
        self._running = [
            list(accumulate(each, initial=Decimal(0)))
            for each in ([kept, values] if any(excepted) else [kept])
        ]
        self._starts = [{running[start]: start for start in reversed(starts)} for running in self._running]
        self._values = values
        self.is_dense = sum(map(bool, kept)) >= DENSE_SHARE * (len(kept) - sum(excepted))
        """Whether enough rows have a figure here for the sum to show that none is missing."""

    def start_of(self, printed: Decimal, end: int) -> int | None:
        """Where the longest span begins that ends here and adds up to the printed figure."""
        found = [
            starts.get(running[end] - printed)
            for running, starts in zip(self._running, self._starts, strict=True)
        ]
        return min((start for start in found if start is not None and start <= end), default=None)

    def between(self, start: int, end: int) -> Decimal:
        return self._running[0][end] - self._running[0][start]

    def means(self, start: int, end: int) -> Iterator[Decimal]:
        for count in (end - start, sum(map(bool, self._values[start:end]))):
            if count:
                yield self.between(start, end) / count


def is_derived(printed: Decimal, sums: Sums, start: int, end: int, asides: Decimal = Decimal(0)) -> bool:
    """Whether a figure is a span's mean, its year's worth, or its sum rounded."""
    half = Decimal(1).scaleb(int(printed.as_tuple().exponent)) / 2
    whole = sums.between(start, end)
    figures = (*sums.means(start, end), whole, MONTHS_A_YEAR * whole, MONTHS_A_YEAR * (whole + asides))
    return any(abs(figure - printed) <= half for figure in figures)


def excepted(entries: Sequence[Entry], field: str | None) -> list[bool]:
    return [bool(entry.fields.get(field or "")) for entry in entries]
