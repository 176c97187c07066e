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
DOCUMENT_END: Place = (1 << 30, 0)
BALANCE_FACTS = ("opening", "closing", "carried", "balance", "total")


def balance_of(fact: Fact, context: Json) -> Decimal | None:
    """A balance printed in the column for money out is a debt."""
    return signed(fact.cell.text, context, fact.column if fact.column in ("debit", "credit") else "balance")


def _end_facts(facts: Sequence[Fact], name: str, outside: Sequence[Fact]) -> list[Fact]:
    """Facts that say outright which end they are or, failing those, the balances at that end of the rows."""
    return [fact for fact in facts if fact.name == name] or [
        fact for fact in outside if fact.name == "carried"
    ]


def _agreeing_pair(
    openings: Sequence[Fact], closings: Sequence[Fact], moved: Decimal, context: Json
) -> tuple[Fact, Fact] | None:
    """The nearest two balances that differ by what the rows moved."""
    by_value = {balance_of(fact, context): fact for fact in reversed(closings)}
    for opening in openings:
        start = balance_of(opening, context)
        closing = None if start is None else by_value.get(start + moved)
        if closing is not None and closing is not opening:
            return opening, closing
    return None


def _loose_opening(loose: Sequence[Fact], closings: Sequence[Fact], newest_first: bool) -> Fact | None:
    """Of balances that are labelled only by a date, the earliest, or one just above the closing balance."""
    dated = [fact for fact in loose if fact.texts]
    if len({fact.texts for fact in dated}) > 1:
        return dated[-1 if newest_first else 0]
    for fact in loose if closings else ():
        distance = closings[0].cell.line - fact.cell.line
        same_summary = fact.cell.page == closings[0].cell.page and 0 < distance < SUMMARY_LINES
        if same_summary and any(map(str.isdigit, fact.label)):
            return fact
    return None


def _choose(
    facts: Sequence[Fact], span: tuple[Place, Place], moved: Decimal, context: Json, newest_first: bool
) -> tuple[Fact | None, Fact | None]:
    """The balances that the rows lead between or, where none do, the likeliest, for the checks to refuse."""
    above = [fact for fact in facts if fact.place < span[0]][::-1]
    below = [fact for fact in facts if fact.place > span[1]]
    before, after = (below, above) if newest_first else (above, below)
    # A summary above the rows is this part's; one below may be the next part's.
    nearest = [*above, *(fact for fact in facts if fact.place >= span[0])]
    openings = _end_facts(nearest, "opening", before)
    closings = _end_facts(nearest, "closing", after)
    loose = [fact for fact in facts if fact.name == "balance"]
    # A loose balance must not stand in for a closing balance that is printed as such and disagrees.
    totals = [fact for fact in below if fact.name == "total" and fact.column == "amount"]
    loose_closings = [] if any(fact.name == "closing" for fact in closings) else loose + totals
    if pair := _agreeing_pair(openings + loose, closings + loose_closings, moved, context):
        return pair
    opening = openings[0] if openings else _loose_opening(loose, closings, newest_first)
    if opening is None:
        return None, next(iter(closings), None)
    closings = closings or [fact for fact in (loose if newest_first else loose[::-1]) if fact is not opening]
    following = [fact for fact in closings if fact.place >= opening.place]
    return opening, min(following, key=lambda fact: fact.place) if following else next(iter(closings), None)


def _end_context(
    plan: Plan, part: int, entries: Sequence[Entry], bounds: tuple[Place, Place], newest_first: bool
) -> Json:
    context = plan.tables_of(part)[0].context
    facts = [
        fact
        for fact in plan.reading.facts
        if fact.name in BALANCE_FACTS and bounds[0] < fact.place < bounds[1]
    ]
    span = _span(plan, entries) if entries else (bounds[1], bounds[1])
    moved = sum([entry.fields["amount"] or Decimal(0) for entry in entries], Decimal(0))
    opening, closing = _choose(facts, span, moved, context, newest_first)
    ends: Json = {"newest_first": newest_first, "ends": {}}
    for name, fact in (("opening", opening), ("closing", closing)):
        value = balance_of(fact, context) if fact else None
        ends[f"{name}_balance"] = None if value is None else str(value)
        if fact is not None:
            page, line = fact.place
            ends["ends"][name] = {"page": page, "line": line, "kind": fact.name, "label": fact.label}
    return ends


def _span(plan: Plan, entries: Sequence[Entry]) -> tuple[Place, Place]:
    return plan.row_of(entries[0]).place, plan.row_of(entries[-1]).place


def part_bounds(plan: Plan) -> dict[int, tuple[Place, Place]]:
    """For each part, the last row of the part before and the first row of the part after."""
    parts = plan.parts()
    spans = [_span(plan, entries) for entries in parts.values() if entries]
    lasts = [(0, 0), *(last for _, last in spans)]
    firsts = [*(first for first, _ in spans[1:]), DOCUMENT_END]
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
