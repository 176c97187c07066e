"""Which of a document's ledger rows belong, and where one account or period gives way to the next."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import combinations

from msgspec.structs import replace

from rowsmith.core.blueprint import RULES
from rowsmith.core.reading import Reading
from rowsmith.core.result import Finding
from rowsmith.core.table import LeftOut, Row, Table
from rowsmith.core.values import to_figure
from rowsmith.table.facts import identifier
from rowsmith.table.ledger.columns import AMOUNTS, DATES
from rowsmith.table.roles import Vocabulary

Place = tuple[int, int]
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


def _is_named(table: Table, vocabulary: Vocabulary) -> bool:
    """Whether the headers themselves say that this is a ledger."""
    if table.blueprint.author != RULES:
        return True
    scored = [(role, vocabulary.scores(header).keys()) for header, role in table.blueprint.roles.items()]
    named = {
        role for role, fields in scored if role in fields or (role == "amount" and fields & set(AMOUNTS))
    }
    return bool(named & set(DATES)) and bool(named & set(AMOUNTS))


def _without(reading: Reading, gone: Sequence[Table], reason: str, doubtful: bool) -> Reading:
    left_out = [
        LeftOut(row.page, row.line_start, " ".join(row.values.values()), reason, doubtful)
        for table in gone
        for row in data_rows(table)
    ]
    tables = tuple(table for table in reading.tables if not any(table is other for other in gone))
    return replace(reading, tables=tables, left_out=(*reading.left_out, *left_out))


def _held_back(reading: Reading, row: Row) -> Reading:
    message = "The balances add up only without the rows from here on, which may be another account's."
    return replace(reading, doubts=(*reading.doubts, Finding("rows-left-out", message, *row.place)))


def _after_closing(reading: Reading) -> Iterator[Reading]:
    """Without the pages that follow a running balance that has reached the closing one."""
    closings = {_size(fact.cell.text, reading) for fact in reading.facts if fact.name == "closing"}
    for table in reading.tables:
        for header in table.headers_of("balance"):
            rows = table.rows
            cuts = [
                at
                for at in range(1, len(rows))
                if rows[at].page > rows[at - 1].page
                and _size(rows[at - 1].values.get(header), reading) in closings
            ]
            if cuts and data_rows(rest := replace(table, rows=rows[cuts[-1] :])):
                kept = tuple(
                    replace(other, rows=rows[: cuts[-1]]) if other is table else other
                    for other in reading.tables
                )
                shorter = _without(replace(reading, tables=kept), [rest], "after the closing balance", False)
                yield _held_back(shorter, rest.rows[0])


def _is_explained(table: Table, main: Table, reading: Reading) -> bool:
    """Whether a smaller table only says again what the others do: their cheques, or their daily balances."""
    sizes = _sizes(table, reading)
    if table.headers_of("description") or table.headers_of("reference"):
        return not sizes - _sizes(main, reading)
    closings = {_size(fact.cell.text, reading) for fact in reading.facts if fact.name == "closing"}
    return not sizes - _sizes(main, reading) or bool(closings & set(sizes))


def selections(reading: Reading, vocabulary: Vocabulary) -> Iterator[Reading]:
    """Readings with more or fewer of the tables, the likeliest first."""
    if len(reading.tables) == 1:
        yield reading
        yield from _after_closing(reading)
        return
    named = [table for table in reading.tables if _is_named(table, vocabulary)]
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
        by_gap.setdefault(bisect_right(rows, mark), mark)
    return [mark for gap, mark in sorted(by_gap.items()) if 0 < gap < len(rows)]


def divisions(reading: Reading) -> Iterator[Reading]:
    """The reading divided at each new opening balance, not divided, and divided at each new account too."""
    rows = sorted(row.place for table in reading.tables for row in table.rows if row.kind == "data")
    openings, accounts, starts = [], [], []
    opened, numbers = None, set()
    for fact in reading.facts:
        if fact.name == "opening":
            if fact.cell.text != opened or fact.column:
                openings.append(fact.place)
            opened = fact.cell.text
        elif fact.name == "account" and (number := identifier(fact)) and number not in numbers:
            numbers.add(number)
            accounts.append(fact.place)
        elif fact.name == "carried":
            starts.append(fact)
    fresh = [
        b.place
        for a, b in zip(starts, starts[1:], strict=False)
        if a.cell.text != b.cell.text and bisect_right(rows, a.place) == bisect_right(rows, b.place)
    ]
    tried = []
    for marks in (openings, [], openings + accounts, openings + fresh):
        cuts = _cuts(sorted(marks), rows)
        if cuts not in tried:
            tried.append(cuts)
            yield _divided(reading, cuts) if cuts else reading
