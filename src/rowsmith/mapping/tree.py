"""The spec of a tree: one record for each leaf. The reader has settled all that there is to choose."""

from rowsmith.core.job import FileAnswers
from rowsmith.core.reading import Judge, Plan, Reading
from rowsmith.core.spec import Spec
from rowsmith.core.table import Table
from rowsmith.core.table_class import TableClass
from rowsmith.mapping.planner import make_plan
from rowsmith.mapping.steps import quoted, write_steps
from rowsmith.table.roles import Vocabulary


def _spec(table: Table, table_class: TableClass) -> Spec:
    special = {
        "path": "headings(row)",
        "marker": f"meaning(context, 'marker', cell(row, {quoted(*table.headers_of('marker'))}))",
        "amounts": f"by_column(row, context, {quoted(*table.headers_of('amounts'))})",
    }
    return Spec(write_steps(table_class, table.blueprint, special))


def plan(reading: Reading, vocabulary: Vocabulary, answers: FileAnswers, judge: Judge) -> Plan:
    return make_plan(reading, [_spec(table, vocabulary.table_class) for table in reading.tables])
