"""Plan a list: its dates, what its codes mean, and which of its columns are the parts of a total."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from rowsmith.core.job import FileAnswers
from rowsmith.core.reading import Judge, Plan, Reading
from rowsmith.core.spec import Spec
from rowsmith.core.table import Json, LeftOut, Row, Table
from rowsmith.core.table_class import TableClass
from rowsmith.mapping.dates import choose_order, date_context, date_texts, order_doubt
from rowsmith.mapping.listing.context import document_fields
from rowsmith.mapping.listing.items import plan_items
from rowsmith.mapping.listing.meanings import find_meanings, settle_main_items
from rowsmith.mapping.planner import make_plan
from rowsmith.mapping.steps import write_steps
from rowsmith.table.roles import Vocabulary


def _keys(table: Table) -> list[tuple[str, Row]]:
    header = table.blueprint.row_start[0]
    return [(row.values.get(header, ""), row) for row in table.rows if row.kind == "data"]


def _without_repeats(reading: Reading, vocabulary: Vocabulary) -> Reading:
    """Leave out a poorer table that lists the same keys again, as a schedule of expiries does."""
    kept, left_out = [], list(reading.left_out)
    for table in reading.tables:
        richer = [
            other
            for other in reading.tables
            if other.part == table.part and len(other.blueprint.roles) > len(table.blueprint.roles)
        ]
        known = {key for other in richer for key, _ in _keys(other)}
        rows = _keys(table) if richer else []
        headed = any(
            vocabulary.sole_meaning("section", heading) for _, row in rows for heading in row.sections
        )
        if rows and not headed and all(key in known for key, _ in rows):
            left_out += [
                LeftOut(*row.place, " ".join(row.values.values()), "repeats what another table says")
                for _, row in rows
            ]
        else:
            kept.append(table)
    return replace(reading, tables=tuple(kept), left_out=tuple(left_out))


def _repeated_rows(tables: Sequence[Table]) -> dict[int, Json]:
    counts = Counter((table.part, key) for table in tables for key, _ in _keys(table))
    return {
        at: {str(row.position): True for key, row in _keys(table) if counts[table.part, key] > 1}
        for at, table in enumerate(tables)
    }


def _date_fields(table_class: TableClass) -> list[str]:
    return [name for name, field in table_class.fields.items() if field.type == "date"]


def plan(reading: Reading, vocabulary: Vocabulary, answers: FileAnswers, judge: Judge) -> Plan:
    table_class = vocabulary.table_class
    reading = _without_repeats(reading, vocabulary)
    texts = date_texts(reading.tables, _date_fields(table_class))
    order, settled = (answers.date_order, True) if answers.date_order else choose_order(texts, reading.facts)
    dating = date_context(texts, reading.facts, order)
    doubts = [*reading.doubts, *dating.doubts, *([] if settled else [order_doubt(texts, order)])]
    repeated = _repeated_rows(reading.tables)
    tables, specs = [], []
    for at, table in enumerate(reading.tables):
        context = table.context | dating.context | {"repeated_rows": repeated[at]}
        table = replace(table, context=context | document_fields(table, reading.facts, table_class, context))
        table, item_steps = plan_items(table, vocabulary)
        table = replace(table, context=table.context | {"meanings": find_meanings(table, vocabulary)})
        table, unsure = settle_main_items(table, table_class)
        doubts += unsure
        tables.append(table)
        specs.append(Spec(write_steps(table_class, table.blueprint, item_steps)))
    return make_plan(replace(reading, tables=tuple(tables), doubts=tuple(doubts)), specs)
