"""Plan a list: its dates, what its codes mean, and which of its columns are the parts of a total."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from rowsmith.core.job import FileAnswers
from rowsmith.core.reading import Judge, Plan, Reading
from rowsmith.core.result import Finding
from rowsmith.core.spec import Spec
from rowsmith.core.table import Json, LeftOut, Row, Table
from rowsmith.core.table_class import TableClass
from rowsmith.mapping.dates import choose_order, date_context, date_texts, order_doubt
from rowsmith.mapping.listing.context import document_fields
from rowsmith.mapping.listing.items import plan_items
from rowsmith.mapping.listing.main_items import settle_main_items
from rowsmith.mapping.listing.meanings import find_meanings
from rowsmith.mapping.listing.mending import mend_figures
from rowsmith.mapping.planner import make_plan
from rowsmith.mapping.steps import write_steps
from rowsmith.table.roles import Vocabulary


def _keys(table: Table) -> list[tuple[str, Row]]:
    header = table.blueprint.row_start[0]
    return [(row.values.get(header, ""), row) for row in table.rows if row.kind == "data"]


def _repeats_another(table: Table, tables: Sequence[Table], vocabulary: Vocabulary) -> bool:
    """Whether a table only lists a richer one's keys again, as a schedule of expiries does."""
    width = len(table.blueprint.roles)
    richer = [other for other in tables if other.part == table.part and len(other.blueprint.roles) > width]
    if not richer:
        return False
    rows, known = _keys(table), {key for other in richer for key, _ in _keys(other)}
    headed = any(vocabulary.sole_state(heading) for _, row in rows for heading in row.sections)
    return bool(rows) and not headed and all(key in known for key, _ in rows)


def _without_repeats(reading: Reading, vocabulary: Vocabulary) -> Reading:
    kept, left_out = [], list(reading.left_out)
    for table in reading.tables:
        if _repeats_another(table, reading.tables, vocabulary):
            left_out += [
                LeftOut(*row.place, " ".join(row.values.values()), "repeats what another table says")
                for _, row in _keys(table)
            ]
        else:
            kept.append(table)
    return replace(reading, tables=tuple(kept), left_out=tuple(left_out))


def _repeated_rows(tables: Sequence[Table]) -> list[Json]:
    """For each table, the positions of the rows whose key another row has too."""
    keys = [[((table.part, key), row) for key, row in _keys(table)] for table in tables]
    counts = Counter(key for rows in keys for key, _ in rows)
    return [{str(row.position): True for key, row in rows if counts[key] > 1} for rows in keys]


def _cautions(tables: Sequence[Table], table_class: TableClass) -> tuple[str, ...]:
    """What the class has to say of a table that prints one field and not another."""
    return tuple(
        caution["text"]
        for caution in table_class.options.get("cautions", ())
        if any(
            table.headers_of(caution["has"]) and not table.headers_of(caution["lacks"]) for table in tables
        )
    )


def _plan_table(table: Table, vocabulary: Vocabulary) -> tuple[Table, Spec, list[Finding]]:
    table_class = vocabulary.table_class
    table, item_steps = plan_items(table, vocabulary)
    table = replace(table, context=table.context | {"meanings": find_meanings(table, vocabulary)})
    table, unknown_codes = settle_main_items(table, vocabulary)
    table, mended_steps, mended = mend_figures(table, table_class)
    steps = write_steps(table_class, table.blueprint, mended_steps | item_steps)
    return table, Spec(steps), unknown_codes + mended


def plan(reading: Reading, vocabulary: Vocabulary, answers: FileAnswers, judge: Judge) -> Plan:
    table_class = vocabulary.table_class
    reading = _without_repeats(reading, vocabulary)
    texts = date_texts(reading.tables, [name for name, f in table_class.fields.items() if f.type == "date"])
    order, settled = (answers.date_order, True) if answers.date_order else choose_order(texts, reading.facts)
    dating = date_context(texts, reading.facts, order)
    doubts = [*reading.doubts, *dating.doubts, *([] if settled else [order_doubt(texts, order)])]
    tables, specs = [], []
    for table, repeated in zip(reading.tables, _repeated_rows(reading.tables), strict=True):
        context = table.context | dating.context | {"repeated_rows": repeated}
        context |= document_fields(table.rows[0].place, reading.facts, vocabulary, context)
        planned, spec, unsure = _plan_table(replace(table, context=context), vocabulary)
        tables.append(planned)
        specs.append(spec)
        doubts += unsure
    warnings = reading.warnings + _cautions(tables, table_class)
    return make_plan(replace(reading, tables=tuple(tables), doubts=tuple(doubts), warnings=warnings), specs)
