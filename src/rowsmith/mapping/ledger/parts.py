"""Which of a document's ledger rows belong, and where one account or period gives way to the next."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import combinations, groupby, pairwise

from msgspec.structs import replace

from rowsmith.core.reading import Reading
from rowsmith.core.result import Finding
from rowsmith.core.table import Fact, Row, Table
from rowsmith.core.values import to_figure
from rowsmith.mapping.ledger.ends import Place
from rowsmith.table.facts import identifier
from rowsmith.table.ledger.columns import AMOUNTS, is_named
from rowsmith.table.ledger.strays import left_out_rows
from rowsmith.table.roles import Vocabulary

# Of the smaller tables, at most this many are left out together.
MOST_LEFT_OUT = 2


def data_rows(table: Table) -> list[Row]:
    return [row for row in table.rows if row.kind == "data"]


def _size(text: str | None, reading: Reading) -> Decimal:
    figure = to_figure(text, reading.decimal_mark)
    return figure[0] if figure else Decimal(0)


def _sizes(table: Table, reading: Reading) -> Counter[Decimal]:
    headers = [header for field in AMOUNTS for header in table.headers_of(field)]
    return Counter(
        max([_size(row.values.get(header), reading) for header in headers]) for row in data_rows(table)
    )


def _without(reading: Reading, gone: Sequence[Table], reason: str, doubtful: bool) -> Reading:
    left_out = [line for table in gone for line in left_out_rows(table.rows, reason, doubtful)]
    tables = tuple(table for table in reading.tables if not any(table is other for other in gone))
    return replace(reading, tables=tables, left_out=(*reading.left_out, *left_out))


def _held_back(reading: Reading, row: Row) -> Reading:
    message = "The balances add up only without the rows from here on, which may be another account's."
    return replace(reading, doubts=(*reading.doubts, Finding("rows-left-out", message, *row.place)))


def _closings(reading: Reading) -> set[Decimal]:
    return {_size(fact.cell.text, reading) for fact in reading.facts if fact.name == "closing"}


def _after_closing(reading: Reading) -> Iterator[Reading]:
    """Without the pages that follow a running balance that has reached the closing one."""
    closings = _closings(reading)
    for table in reading.tables:
        for header in table.headers_of("balance"):
            cuts = [
                at
                for at, (last, first) in enumerate(pairwise(table.rows), 1)
                if first.page > last.page and _size(last.values.get(header), reading) in closings
            ]
            if cuts and data_rows(rest := replace(table, rows=table.rows[cuts[-1] :])):
                head = replace(table, rows=table.rows[: cuts[-1]])
                kept = tuple(head if other is table else other for other in reading.tables)
                shorter = _without(replace(reading, tables=kept), [rest], "after the closing balance", False)
                yield _held_back(shorter, rest.rows[0])


def _is_explained(table: Table, main: Table, reading: Reading) -> bool:
    """Whether a smaller table only says again what the others do: their cheques, or their daily balances."""
    sizes = _sizes(table, reading)
    repeats = not sizes - _sizes(main, reading)
    if table.headers_of("description") or table.headers_of("reference"):
        # A table with a running balance is an account of its own, whose rows may all be transfers.
        return repeats and not table.headers_of("balance")
    return repeats or bool(_closings(reading) & set(sizes))


def selections(reading: Reading, vocabulary: Vocabulary) -> Iterator[Reading]:
    """Readings with more or fewer of the tables, the likeliest first."""
    if len(reading.tables) == 1:
        yield reading
        yield from _after_closing(reading)
        return
    named = [table for table in reading.tables if is_named(table, vocabulary)]
    main = max(named or reading.tables, key=lambda table: len(table.rows))
    minor = [table for table in reading.tables if table is not main]
    repeats = [table for table in minor if _is_explained(table, main, reading)]
    unnamed = [table for table in minor if not any(table is other for other in named + repeats)]
    unsure = "in a table whose headers do not show it to be transactions"
    base = _without(reading, repeats, "repeats what another table says", False)
    likeliest = _without(base, unnamed, unsure, True)
    yield likeliest
    for count in range(len(unnamed)):
        if count <= MOST_LEFT_OUT or count == len(unnamed) - 1:
            for gone in combinations(unnamed, count):
                yield _without(base, gone, unsure, True)
    if repeats:
        yield _without(reading, unnamed, unsure, True)
    for table in likeliest.tables:
        if table is not main:
            yield _held_back(
                _without(likeliest, [table], "does not add up with the rest", False), table.rows[0]
            )
    yield from _after_closing(likeliest)


def _divided(reading: Reading, cuts: Sequence[Place]) -> Reading:
    tables = []
    for table in reading.tables:
        parts: dict[int, list[Row]] = {}
        part = None
        for row in table.rows:
            if row.kind == "data" or row.kind == "opening" or part is None:
                part = bisect_right(cuts, row.place)
            parts.setdefault(part, []).append(row)
        tables += [
            replace(table, rows=tuple(rows), part=part)
            for part, rows in parts.items()
            if any(row.kind == "data" for row in rows)
        ]
    return replace(reading, tables=tuple(sorted(tables, key=lambda table: table.part)))


def _cuts(marks: Sequence[Place], rows: Sequence[Place]) -> list[Place]:
    """The first mark in each gap between two rows."""
    by_gap: dict[int, Place] = {}
    for mark in marks:
        by_gap.setdefault(bisect_left(rows, mark), mark)
    return [mark for gap, mark in sorted(by_gap.items()) if 0 < gap < len(rows)]


def _new_openings(facts: Sequence[Fact]) -> list[Place]:
    """Opening balances, but for a summary's that is only printed again on a later page."""
    openings = [fact for fact in facts if fact.name == "opening"]
    return [
        fact.place
        for at, fact in enumerate(openings)
        if at == 0 or fact.column or fact.cell.text != openings[at - 1].cell.text
    ]


def _new_accounts(facts: Sequence[Fact]) -> list[Place]:
    first_seen: dict[str, Place] = {}
    for fact in facts:
        if fact.name == "account" and (number := identifier(fact)):
            first_seen.setdefault(number, fact.place)
    return list(first_seen.values())


def _fresh_starts(facts: Sequence[Fact], rows: Sequence[Place]) -> list[Place]:
    """Balances brought forward that differ from the one carried forward, or that closed, just before."""
    balances = [fact for fact in facts if fact.name == "carried" or (fact.name == "closing" and fact.column)]
    return [
        after.place
        for before, after in pairwise(balances)
        if after.name == "carried"
        and before.cell.text != after.cell.text
        and bisect_right(rows, before.place) == bisect_right(rows, after.place)
    ]


def _brings_forward(table: Table, rows: Sequence[Place]) -> bool:
    """Whether a table opens with a balance on the page of the row before, where no page can be lost."""
    first = table.rows[0]
    before = bisect_left(rows, first.place)
    return first.kind == "carried" and before > 0 and rows[before - 1][0] == first.page


def _column_changes(reading: Reading) -> list[Place]:
    """Where a column for the account or the currency takes a new value, if each value is one run of rows."""
    changes = []
    for table in reading.tables:
        headers = table.headers_of("account") + table.headers_of("currency")
        if headers and table.headers_of("balance"):
            runs = groupby(data_rows(table), key=lambda row: tuple(map(row.values.get, headers)))
            starts = [(key, next(rows).place) for key, rows in runs]
            if len(dict(starts)) == len(starts):
                changes += [place for _, place in starts[1:]]
    return changes


def divisions(reading: Reading) -> Iterator[Reading]:
    """The reading divided at each new opening balance, not divided, and divided at other new starts too."""
    rows = sorted(row.place for table in reading.tables for row in table.rows if row.kind == "data")
    openings = _new_openings(reading.facts)
    accounts, fresh = _new_accounts(reading.facts), _fresh_starts(reading.facts, rows)
    # A table of another shape that starts by bringing a balance forward is likely another account's.
    fresh += [table.rows[0].place for table in reading.tables[1:] if _brings_forward(table, rows)]
    tried = []
    for marks in (openings + _column_changes(reading), openings, [], openings + accounts, openings + fresh):
        cuts = _cuts(sorted(marks), rows)
        if cuts not in tried:
            tried.append(cuts)
            yield _divided(reading, cuts) if cuts else reading
