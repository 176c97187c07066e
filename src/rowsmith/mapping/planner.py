"""A reading gives a plan: each table's context and spec. The class's shape chooses the planner."""

from collections.abc import Callable, Sequence
from importlib import import_module

from rowsmith.core.job import FileAnswers
from rowsmith.core.reading import Judge, Plan, Reading
from rowsmith.core.spec import Spec
from rowsmith.core.table_class import SHAPE_MODULES
from rowsmith.mapping.expression import evaluate
from rowsmith.table.roles import Vocabulary

ShapePlanner = Callable[[Reading, Vocabulary, FileAnswers, Judge], Plan]


def make_plan(reading: Reading, specs: Sequence[Spec]) -> Plan:
    """Evaluate each table's spec, and put the entries in printed order."""
    entries = [
        entry
        for place, (table, spec) in enumerate(zip(reading.tables, specs, strict=True))
        for entry in evaluate(spec, table.mapper_input(), place)
    ]
    if len(reading.tables) > 1:
        entries.sort(key=lambda entry: reading.tables[entry.table].rows[entry.rows[0]].position)
    return Plan(reading, tuple(specs), tuple(entries))


def plan_reading(reading: Reading, vocabulary: Vocabulary, answers: FileAnswers, judge: Judge) -> Plan:
    plan: ShapePlanner = import_module(f"rowsmith.mapping.{SHAPE_MODULES[vocabulary.table_class.shape]}").plan
    return plan(reading, vocabulary, answers, judge)
