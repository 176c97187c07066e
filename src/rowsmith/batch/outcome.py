"""What a run says about each document and about itself. It stays small however long the documents are."""

from collections import Counter
from typing import get_args

from msgspec import Struct, field
from msgspec.structs import replace

from rowsmith.batch.inputs import Input, Skipped
from rowsmith.core.result import PUBLISHED, Finding, Result, Status
from rowsmith.output.report import Report

# Enough to say what is wrong. The report has the rest.
FIRST_FINDINGS = 5


class Outcome(Struct, frozen=True, omit_defaults=True, kw_only=True):
    name: str
    source: str
    status: Status
    sha256: str
    pages: int
    records: int
    proofs: dict[str, int] = {}
    """How many comparisons held in each check that proves a field, or the rows complete."""
    finding_count: int = 0
    findings: tuple[Finding, ...] = ()
    """The first few, with those that a person can answer first."""
    warnings: tuple[str, ...] = ()
    compiled: bool = False
    model_calls: int = 0
    tokens: int = 0
    unchanged: bool = False
    """Whether an earlier run's outputs were kept."""
    identical_to: str | None = None
    """The name of an earlier input with the same bytes."""
    result: Result | None = None
    """The whole result, where there is no output folder to hold it."""

    @property
    def published(self) -> bool:
        return self.status in PUBLISHED

    def warned(self, warning: str) -> "Outcome":
        return replace(self, warnings=(*self.warnings, warning))


def outcome_of(document: Input, report: Report, unchanged: bool = False) -> Outcome:
    """A document that was not read again cost nothing in this run."""
    return Outcome(
        name=document.name,
        source=str(document),
        status=report.status,
        sha256=report.sha256,
        pages=report.pages,
        records=report.records,
        proofs={c.name: c.compared for c in report.checks if c.passed and (c.complete or c.fields)},
        finding_count=len(report.findings),
        findings=tuple(sorted(report.findings, key=lambda finding: not finding.question)[:FIRST_FINDINGS]),
        warnings=report.warnings[:FIRST_FINDINGS],
        compiled=report.compiled and not unchanged,
        model_calls=0 if unchanged else report.model_calls,
        tokens=0 if unchanged else report.tokens,
        unchanged=unchanged,
    )


class Combined(Struct, frozen=True):
    """The combined export, as it was written."""

    path: str
    sha256: str


class Summary(Struct, frozen=True, kw_only=True):
    """`summary.json`."""

    table_class: str = field(name="class")
    counts: dict[Status, int]
    pages: int
    records: int
    """Published ones."""
    unchanged: int
    compiled: int
    model_calls: int
    tokens: int
    seconds: float
    documents: list[Outcome]
    skipped: list[Skipped]
    combined: Combined | None = None


def summary_of(table_class: str, documents: list[Outcome], skipped: list[Skipped], seconds: float) -> Summary:
    counts = Counter(outcome.status for outcome in documents)
    return Summary(
        table_class=table_class,
        counts={status: counts[status] for status in get_args(Status)},
        pages=sum(outcome.pages for outcome in documents),
        records=sum(outcome.records for outcome in documents if outcome.published),
        unchanged=sum(outcome.unchanged for outcome in documents),
        compiled=sum(outcome.compiled for outcome in documents),
        model_calls=sum(outcome.model_calls for outcome in documents),
        tokens=sum(outcome.tokens for outcome in documents),
        seconds=round(seconds, 2),
        documents=documents,
        skipped=skipped,
    )
