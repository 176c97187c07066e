"""Plan a ledger: a small search over which rows belong, where accounts divide, and which way figures go."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from rowsmith.core.blueprint import Blueprint
from rowsmith.core.job import FileAnswers
from rowsmith.core.reading import Judge, Plan, Reading
from rowsmith.core.result import Check
from rowsmith.core.spec import Spec
from rowsmith.core.table import Table
from rowsmith.mapping.ledger.context import describe, undated_doubts
from rowsmith.mapping.ledger.direction import direction_doubts, direction_support
from rowsmith.mapping.ledger.ends import with_ends
from rowsmith.mapping.ledger.evidence import gather_evidence
from rowsmith.mapping.ledger.grouping import settle_grouping
from rowsmith.mapping.ledger.parts import divisions, selections
from rowsmith.mapping.ledger.signs import Convention, conventions
from rowsmith.mapping.ledger.specs import figure_steps, full_spec
from rowsmith.mapping.planner import make_plan
from rowsmith.table.ledger import FIGURE_FACTS
from rowsmith.table.roles import Vocabulary

# Enough tries make anything add up, and a long ledger that fails should fail quickly.
FEWEST_TRIES, MOST_TRIES = 3, 96
MOST_ROWS_TRIED = 400_000
# A failing reading replaces a likelier one only with at most this share of its faults.
BETTER = 2 / 3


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

    @property
    def is_supported(self) -> bool:
        """A section's total adds up whichever way its rows go, so only balances bear out a guess."""
        balanced = any(check.compared and not check.advisory and check.fields for check in self.checks)
        return balanced or not self.convention.guessed

    def tests_as_much_as(self, other: "_Candidate") -> bool:
        """A reading must not pass by leaving less to compare."""
        pairs = zip(self.checks, other.checks, strict=True)
        return all(2 * mine.compared >= theirs.compared for mine, theirs in pairs if not mine.advisory)


def _signed_plan(reading: Reading, convention: Convention) -> Plan:
    """The rows' amounts and balances alone, which is all that the search needs."""
    signed = replace(reading, tables=tuple(convention.applied_to(table) for table in reading.tables))
    specs = [Spec(figure_steps(table.blueprint, convention.led_by_balance)) for table in signed.tables]
    if convention.led_by_balance:
        signed = next(with_ends(make_plan(signed, specs))).reading
    return make_plan(signed, specs)


def _candidates(
    reading: Reading, vocabulary: Vocabulary, answers: FileAnswers, judge: Judge
) -> Iterator[_Candidate]:
    for selected in selections(reading, vocabulary):
        evidence = gather_evidence(selected, vocabulary)
        for divided in divisions(selected):
            for convention in conventions(divided, evidence, answers):
                plan = _signed_plan(divided, convention)
                support = direction_support(plan, convention)
                if support > 0 or (support == 0 and convention.expected):
                    for ended in with_ends(plan):
                        yield _Candidate(ended, convention, judge(ended))


def _could_be_proven(reading: Reading) -> bool:
    return any(fact.name in FIGURE_FACTS for fact in reading.facts) or any(
        row.kind == "total" for table in reading.tables for row in table.rows
    )


def _search(reading: Reading, candidates: Iterator[_Candidate]) -> _Candidate | None:
    """The first reading that is proven or, failing that, the first that is much better than those before."""
    first = next(candidates, None)
    if first is None or first.proven or not any(check.compared for check in first.checks):
        return first
    best, provable = first, _could_be_proven(reading)
    tries = min(MOST_TRIES, FEWEST_TRIES + MOST_ROWS_TRIED // max(1, len(first.plan.entries)))
    for _ in range(tries):
        candidate = next(candidates, None) if best.faults or provable else None
        if candidate is None:
            break
        if candidate.tests_as_much_as(first) and candidate.is_supported:
            if candidate.proven:
                return candidate
            # Only a reading with no fault can overrule the labels that say what kind of account this is.
            credible = candidate.convention.expected or not candidate.faults
            if credible and candidate.faults < best.faults and candidate.faults <= BETTER * best.faults:
                best = candidate
    return best


def _without_activity(reading: Reading) -> Reading:
    """An empty table, for a statement that prints both its balances and no rows."""
    if {"opening", "closing"} <= {fact.name for fact in reading.facts}:
        context = {"decimal_mark": reading.decimal_mark, "meanings": {"section": {}, "marker": {}}}
        return replace(reading, tables=(Table(Blueprint((), (), {}), (), context),))
    return reading


def plan(reading: Reading, vocabulary: Vocabulary, answers: FileAnswers, judge: Judge) -> Plan:
    reading = settle_grouping(reading, answers)
    has_rows = bool(reading.tables)
    reading = reading if has_rows else _without_activity(reading)
    chosen = _search(reading, _candidates(reading, vocabulary, answers, judge)) if reading.tables else None
    if chosen is None or not (has_rows or chosen.proven):
        return Plan(replace(reading, tables=()), (), ())
    doubts = direction_doubts(chosen.plan, chosen.convention, chosen.checks)
    doubts += [] if chosen.proven else undated_doubts(chosen.plan.reading)
    described = describe(chosen.plan.reading, answers)
    described = replace(described, doubts=(*described.doubts, *doubts))
    led = chosen.convention.led_by_balance
    return make_plan(described, [full_spec(table, vocabulary.table_class, led) for table in described.tables])
