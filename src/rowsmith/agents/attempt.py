"""One reading of a document, and the test that a model's reading must pass to displace the rules' own."""

from collections.abc import Mapping

from msgspec import Struct

from rowsmith.core.blueprint import Blueprint
from rowsmith.core.reading import Plan, Reading
from rowsmith.core.result import PUBLISHED, Check, Finding, Status
from rowsmith.core.table import Row
from rowsmith.table.drafts import covered_lines
from rowsmith.table.grids import Survey


class Proposal(Struct, frozen=True):
    """What a reading starts from."""

    survey: Survey
    decided: Mapping[str, Blueprint]
    transcribed: bool = False
    """Whether a model has placed some of the survey's cells."""
    confirmed: bool = True
    """False while it holds answers that a model has given only once."""


class Attempt(Struct, frozen=True):
    proposal: Proposal
    reading: Reading
    """As it was before the planner chose among its tables."""
    plan: Plan
    checks: tuple[Check, ...]
    status: Status

    @property
    def published(self) -> bool:
        return self.status in PUBLISHED

    @property
    def findings(self) -> list[Finding]:
        return [finding for check in self.checks for finding in check.findings]

    @property
    def mismatches(self) -> list[Finding]:
        """The findings of arithmetic."""
        return [finding for finding in self.findings if finding.expected is not None]

    @property
    def adds_up(self) -> bool:
        return not self.mismatches and any(check.passed and check.complete for check in self.checks)


def improves(new: Attempt, old: Attempt) -> bool:
    """Whether a model's attempt may stand in place of the best so far."""
    if not new.plan.entries or not new.proposal.confirmed:
        return False
    if old.published:
        if new.status == "verified" and old.status != "verified":
            return True
        # With the same rows, a mismatch is news: the model has found a printed figure that the rules had not.
        noticed = old.status == "unproven" and bool(new.mismatches)
        return _keeps_values(new, old) and (new.status == old.status or noticed)
    if not new.published:
        fewer = len(new.findings) < len(old.findings)
        return old.status == "failed" or (fewer and (new.adds_up or _keeps_values(new, old)))
    if new.proposal.transcribed and new.status != "verified":
        return False
    if not old.mismatches:
        return _keeps_rows(new, old)
    return new.status == "verified" and _passes_what_failed(new, old) and _keeps_rows(new, old)


def _keeps_values(new: Attempt, old: Attempt) -> bool:
    """Only empty fields may change, and by a model's placing of cells not even those."""
    return len(new.plan.entries) == len(old.plan.entries) and all(
        after.fields.get(name) == value or (value in (None, []) and not new.proposal.transcribed)
        for after, before in zip(new.plan.entries, old.plan.entries, strict=True)
        for name, value in before.fields.items()
    )


def _keeps_rows(new: Attempt, old: Attempt) -> bool:
    """A line that looks like the other rows is one, even where leaving it out would make the sums work."""
    rows = [row for table in new.plan.reading.tables for row in table.rows]
    covered, looks = covered_lines(rows), {_look(row) for row in rows if row.kind == "data"}
    before = map(old.plan.row_of, old.plan.entries)
    return not any(row.place not in covered and _look(row) in looks for row in before)


def _look(row: Row) -> tuple[str, ...]:
    return tuple([cells[0].type for cells in row.cells.values() if cells[0].type != "text"])


def _passes_what_failed(new: Attempt, old: Attempt) -> bool:
    """A sum that failed has to be passed. Leaving out its column, its table or its account is no cure."""
    proven = {field for check in new.checks if check.passed for field in check.fields}
    for failed in old.checks:
        if any(finding.expected is not None for finding in failed.findings):
            compared = sum(check.compared for check in new.checks if check.name == failed.name)
            # A misreading can invent some comparisons, but not most of them.
            if 2 * compared < failed.compared or not proven.issuperset(failed.fields):
                return False
    blamed = " ".join(finding.message for finding in old.mismatches)
    for table in new.plan.reading.tables:
        if any(
            repr(h) in blamed and table.blueprint.roles.get(h) not in proven for h in table.blueprint.headers
        ):
            return False
    return len(new.plan.parts()) >= len(old.plan.parts())
