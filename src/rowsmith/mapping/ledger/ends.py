"""Choose each part's opening and closing balance from the figures that the document labels."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from msgspec.structs import replace

from rowsmith.core.reading import Plan
from rowsmith.core.spec import Entry
from rowsmith.core.table import Fact, Json
from rowsmith.mapping.readers.ledger import signed
from rowsmith.table.ledger import SUMMARY_LINES

Place = tuple[int, int]


def balance_of(fact: Fact, context: Json) -> Decimal | None:
    """A balance printed in the column for money out is a debt."""
    return signed(fact.cell.text, context, fact.column if fact.column in ("debit", "credit") else "balance")


def _end_facts(facts: Sequence[Fact], name: str, outside: Sequence[Fact]) -> list[Fact]:
    """Facts that say outright which end they are or, failing those, the balances at that end of the rows."""
    return [fact for fact in facts if fact.name == name] or [
        fact for fact in outside if fact.name == "carried"
    ]


def _choose(
    facts: Sequence[Fact], span: tuple[Place, Place], moved: Decimal, context: Json, newest_first: bool
) -> tuple[Fact | None, Fact | None]:
    above = [fact for fact in facts if fact.place < span[0]][::-1]
    below = [fact for fact in facts if fact.place > span[1]]
    before, after = (below, above) if newest_first else (above, below)
    # A summary above the rows is this part's; one below may be the next part's.
    nearest = [*above, *(fact for fact in facts if fact.place >= span[0])]
    openings = _end_facts(nearest, "opening", before)
    closings = _end_facts(nearest, "closing", after)
    loose = [fact for fact in facts if fact.name == "balance"]
    ends = {
        value: fact for fact in reversed(closings + loose) if (value := balance_of(fact, context)) is not None
    }
    for opening in openings + loose:
        start = balance_of(opening, context)
        closing = None if start is None else ends.get(start + moved)
        if (
            closing is not None
            and closing is not opening
            and (closing.name != "balance" or not any(f.name == "closing" for f in closings))
        ):
            return opening, closing
    dated = [fact for fact in loose if fact.texts]
    if not openings and len({fact.texts for fact in dated}) > 1:
        openings = dated[-1:] if newest_first else dated[:1]
    elif not openings and closings:
        above_it = [fact for fact in loose if 0 < closings[0].cell.line - fact.cell.line < SUMMARY_LINES]
        openings = [
            fact
            for fact in above_it
            if fact.cell.page == closings[0].cell.page and any(map(str.isdigit, fact.label))
        ]
    if not closings and openings:
        closings = [fact for fact in (loose if newest_first else loose[::-1]) if fact is not openings[0]]
    following = [fact for fact in closings if openings and fact.place >= openings[0].place]
    closing = min(following, key=lambda fact: fact.place) if following else next(iter(closings), None)
    return next(iter(openings), None), closing


def _end_context(
    plan: Plan, part: int, entries: Sequence[Entry], bounds: tuple[Place, Place], newest_first: bool
) -> Json:
    context = plan.tables_of(part)[0].context
    facts = [
        fact
        for fact in plan.reading.facts
        if fact.name in ("opening", "closing", "carried", "balance") and bounds[0] < fact.place < bounds[1]
    ]
    places = [plan.row_of(entry).place for entry in (*entries[:1], *entries[-1:])] or [bounds[1]] * 2
    moved = sum([entry.fields["amount"] or 0 for entry in entries], Decimal(0))
    ends: Json = {"newest_first": newest_first, "ends": {}}
    for name, fact in zip(
        ("opening", "closing"),
        _choose(facts, (places[0], places[1]), moved, context, newest_first),
        strict=True,
    ):
        value = balance_of(fact, context) if fact else None
        ends[f"{name}_balance"] = None if value is None else str(value)
        if fact is not None:
            ends["ends"][name] = {
                "page": fact.cell.page,
                "line": fact.cell.line,
                "kind": fact.name,
                "label": fact.label,
            }
    return ends


def part_bounds(plan: Plan) -> dict[int, tuple[Place, Place]]:
    """For each part, the last row of the part before and the first row of the part after."""
    parts = plan.parts()
    spans = [
        (plan.row_of(entries[0]).place, plan.row_of(entries[-1]).place)
        for entries in parts.values()
        if entries
    ]
    lasts = [(0, 0), *(last for _, last in spans)]
    firsts = [*(first for first, _ in spans[1:]), (1 << 30, 0)]
    return {part: (lasts[at], firsts[at]) for at, part in enumerate(parts)}


def with_ends(plan: Plan) -> Iterator[Plan]:
    """The plan with both balances in each table's context: read oldest first, then newest first."""
    bounds, parts = part_bounds(plan), plan.parts()
    has_order = any(table.headers_of("balance") for table in plan.reading.tables) or any(
        fact.name == "carried" for fact in plan.reading.facts
    )
    for newest_first in (False, True) if has_order else (False,):
        ends = {
            part: _end_context(plan, part, entries, bounds[part], newest_first)
            for part, entries in parts.items()
        }
        tables = tuple(
            replace(table, context=table.context | ends[table.part]) for table in plan.reading.tables
        )
        yield replace(plan, reading=replace(plan.reading, tables=tables))
