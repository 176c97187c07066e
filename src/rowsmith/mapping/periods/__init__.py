"""Plan statements: find each one's sums, and roll its line items up into the class's fields."""

from collections.abc import Iterator, Sequence

import msgspec
from msgspec.structs import replace

from rowsmith.core.job import FileAnswers
from rowsmith.core.reading import Judge, Plan, Reading
from rowsmith.core.result import Finding, Question
from rowsmith.core.spec import Spec
from rowsmith.core.table import Table
from rowsmith.core.table_class import TableClass
from rowsmith.mapping.periods.figures import figure_at, label_of, period_headers, printed_places
from rowsmith.mapping.periods.rollup import Items, RollUp
from rowsmith.mapping.periods.sums import Line, find_sums
from rowsmith.mapping.planner import make_plan
from rowsmith.mapping.steps import write_steps
from rowsmith.table.periods.lines import Sense
from rowsmith.table.periods.settings import BARE_TOTAL, MEMO, Kind, Settings, fields_of, routes, settings_of
from rowsmith.table.roles import Vocabulary

PERIOD_FIELDS = ("basis", "period_end", "period_months")


def _line(table: Table, row: int, sense: Sense, kind: Kind, settings: Settings) -> Line:
    part, meaning = kind.parts[sense.part or ""], sense.meaning or ""
    result = meaning in kind.results
    field = routes(part.lines).get(meaning) or routes(part.totals).get(meaning)
    if sense.less or (field or (None if sense.total else part.rest)) in settings.deducted:
        sign = -1
    else:
        sign = 0 if sense.total and not field and not result else 1
    required = result or (meaning != BARE_TOTAL and meaning in routes(part.totals))
    figures = tuple([figure_at(table, row, header) for header in period_headers(table)])
    return Line(row, figures, sense.part or "", sign, sense.total, required, result, meaning == MEMO)


def _is_ratio(table: Table, row: int) -> bool:
    return any("%" in table.rows[row].values.get(header, "") for header in period_headers(table))


def _notes(table: Table, senses: Sequence[Sense], kind: Kind) -> Items:
    """A note is read where all the lines that could be it agree. One line may be two notes, as in `a+b`."""
    items: Items = {}
    for field in kind.notes:
        rows = [at for at, s in enumerate(senses) if not s.part and field in (s.meaning or "").split("+")]
        readings = {tuple([figure_at(table, row, h) for h in period_headers(table)]) for row in rows}
        readings.discard((0,) * len(period_headers(table)))
        if len(readings) == 1:
            filled = [row for row in rows if any(figure_at(table, row, h) for h in period_headers(table))]
            items[field] = [(filled[0], 1)]
    return items


def _unplaced(table: Table, rows: Sequence[int], senses: Sequence[Sense], kind: Kind) -> Iterator[Finding]:
    name = table.context["statement"]
    for row in rows:
        label = label_of(table, table.rows[row])
        part = kind.parts[senses[row].part or ""]
        likely = part.expects or next(iter(routes(part.lines)), "")
        yield Finding(
            "line-unplaced",
            f"No field is known for {label!r} in the {name.replace('_', ' ')}.",
            *table.rows[row].place,
            question=Question("meaning", f"{name}.{likely}", (label,), table.blueprint.id),
        )


def _standardised(table: Table, settings: Settings) -> tuple[Table, list[Finding]]:
    kind = settings.statements[table.context["statement"]]
    senses = msgspec.convert(table.context["senses"], list[Sense])
    summed = [at for at, sense in enumerate(senses) if sense.part and not _is_ratio(table, at)]
    places = printed_places(table, [table.rows[at] for at in summed])
    table = replace(table, context=table.context | {"places": places})
    roots = find_sums([_line(table, at, senses[at], kind, settings) for at in summed], places)
    roll_up = RollUp(kind, settings.deducted, senses, table.context["scanned"])
    roll_up.take(roots)
    notes = _notes(table, senses, kind)
    nodes = sorted([node for root in roots for node in root.walk()], key=lambda node: node.line.row)
    context = {
        "items": roll_up.items | notes,
        "notes": list(notes),
        "sums": [
            {"row": node.line.row, "terms": [(term.line.row, sign) for sign, term in node.terms]}
            for node in nodes
            if node.terms
        ],
        "used": sorted({node.line.row for node in nodes} | {rows[0][0] for rows in notes.values()}),
    }
    placed = {row for items in roll_up.items.values() for row, _ in items}
    unplaced = [*roll_up.unplaced, *[row for row in summed[-1:] if row not in placed]]
    doubts = list(_unplaced(table, list(dict.fromkeys(unplaced)), senses, kind))
    return replace(table, context=table.context | context), doubts


def _dated(table: Table, answers: FileAnswers) -> tuple[Table, list[Finding]]:
    """Dates that read both ways are taken day first, and are a doubt until a person says which."""
    periods = table.context["periods"]
    if answers.date_order == "mdy":
        periods = [p | {"period_end": p.get("month_first", p["period_end"])} for p in periods]
        return replace(table, context=table.context | {"periods": periods}), []
    if answers.date_order or not any("month_first" in period for period in periods):
        return table, []
    message = "The columns' dates can be read day first or month first. Say which with --date-order."
    question = Question("date_order", "date_order", ("dmy", "mdy"))
    return table, [Finding("date-order", message, *table.rows[0].place, question=question)]


def _spec(table: Table, settings: Settings, table_class: TableClass) -> Spec:
    kind = settings.statements[table.context["statement"]]
    special = {name: f"of_period(row, {name!r})" for name in PERIOD_FIELDS}
    special |= {name: f"rolled_up(row, context, {name!r})" for name in fields_of(kind)}
    steps = write_steps(table_class, table.blueprint, special)
    return Spec(steps, "period_columns(table)", "outside the statement's sums, and not a field of the class")


def plan(reading: Reading, vocabulary: Vocabulary, answers: FileAnswers, judge: Judge) -> Plan:
    settings = settings_of(vocabulary.table_class)
    tables, doubts = [], list(reading.doubts)
    for printed in reading.tables:
        dated, date_doubts = _dated(printed, answers)
        table, line_doubts = _standardised(dated, settings)
        tables.append(table)
        doubts += date_doubts + line_doubts
    specs = [_spec(table, settings, vocabulary.table_class) for table in tables]
    return make_plan(replace(reading, tables=tuple(tables), doubts=tuple(doubts)), specs)
