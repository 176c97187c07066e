"""Plan a ledger: a small search over which rows belong, where accounts divide, and which way figures go."""

from collections.abc import Iterator, Sequence
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from rowsmith.core.blueprint import Blueprint
from rowsmith.core.job import FileAnswers
from rowsmith.core.reading import Judge, Plan, Reading
from rowsmith.core.result import Check, Finding
from rowsmith.core.spec import Spec
from rowsmith.core.table import Table
from rowsmith.mapping.ledger.context import describe
from rowsmith.mapping.ledger.ends import with_ends
from rowsmith.mapping.ledger.parts import divisions, selections
from rowsmith.mapping.ledger.signs import Convention, conventions, direction_doubt, direction_support
from rowsmith.mapping.ledger.specs import figure_steps, full_spec
from rowsmith.mapping.planner import make_plan
from rowsmith.table.roles import Vocabulary

# Enough tries make anything add up, and a long ledger that fails should fail quickly.
MOST_TRIES = 96
MOST_ROWS_TRIED = 400_000


class _Candidate(Struct, frozen=True):
    plan: Plan
    convention: Convention
    checks: list[Check]

    @property
    def faults(self) -> int:
        return sum(len(check.findings) for check in self.checks if not check.advisory)

    @property
    def proven(self) -> bool:
        return not self.faults and any(check.passed and check.complete for check in self.checks)

    def tests_as_much_as(self, other: "_Candidate") -> bool:
        """A reading must not pass by leaving less to compare."""
        pairs = zip(self.checks, other.checks, strict=True)
        return all(2 * mine.compared >= theirs.compared for mine, theirs in pairs if not mine.advisory)


def _candidates(
    reading: Reading, vocabulary: Vocabulary, answers: FileAnswers, judge: Judge
) -> Iterator[_Candidate]:
    for selected in selections(reading, vocabulary):
        for divided in divisions(selected):
            for convention in conventions(divided, vocabulary, answers):
                tables = tuple(convention.applied_to(table) for table in divided.tables)
                signed = replace(divided, tables=tables)
                specs = [Spec(figure_steps(table.blueprint, convention.led_by_balance)) for table in tables]
                if convention.led_by_balance:
                    signed = next(with_ends(make_plan(signed, specs))).reading
                plan = make_plan(signed, specs)
                support = direction_support(plan, convention)
                if support > 0 or (support == 0 and convention.expected):
                    for ended in with_ends(plan):
                        yield _Candidate(ended, convention, judge(ended))


def _search(candidates: Iterator[_Candidate]) -> _Candidate | None:
    """The first reading that is proven or, of those that fail, the first that is much better than the last."""
    first = best = next(candidates, None)
    if first is None or best is None or first.proven or not any(check.compared for check in first.checks):
        return first
    tries = min(MOST_TRIES, MOST_ROWS_TRIED // max(1, len(first.plan.entries)) + 3)
    for candidate in islice(candidates, tries):
        if candidate.tests_as_much_as(first):
            if candidate.proven:
                return candidate
            if 3 * candidate.faults <= 2 * best.faults and best.faults:
                best = candidate
    return best


def _without_activity(reading: Reading) -> Reading:
    """An empty table, for a statement that prints both its balances and no rows."""
    if {"opening", "closing"} <= {fact.name for fact in reading.facts}:
        context = {"decimal_mark": reading.decimal_mark, "meanings": {"section": {}, "marker": {}}}
        return replace(reading, tables=(Table(Blueprint((), (), {}), (), context),))
    return reading


def plan(reading: Reading, vocabulary: Vocabulary, answers: FileAnswers, judge: Judge) -> Plan:
    has_rows = bool(reading.tables)
    reading = reading if has_rows else _without_activity(reading)
    chosen = _search(_candidates(reading, vocabulary, answers, judge)) if reading.tables else None
    if chosen is None or not (has_rows or chosen.proven):
        return Plan(replace(reading, tables=()), (), ())
    doubts: Sequence[Finding] = direction_doubt(chosen.plan, chosen.convention, chosen.checks)
    described = describe(chosen.plan.reading, answers)
    described = replace(described, doubts=(*described.doubts, *doubts))
    led = chosen.convention.led_by_balance
    return make_plan(described, [full_spec(table, vocabulary.table_class, led) for table in described.tables])
