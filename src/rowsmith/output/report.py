"""The report: everything about one document's run except its records."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import urlsplit

from msgspec import Struct, field
from msgspec.structs import asdict, replace

from rowsmith.core.job import Job
from rowsmith.core.result import PUBLISHED, Check, Finding, MapperUse, Result, Status
from rowsmith.core.table import Json, LeftOut


class ReportedCheck(Struct, frozen=True):
    name: str
    passed: bool
    compared: int
    failed: int
    fields: tuple[str, ...]
    complete: bool
    findings: tuple[Finding, ...]


class Change(Struct, frozen=True):
    """One correction. Where `field` is None a whole record was added or removed."""

    record: int | None
    """The record's number while it was held back, from 1; None for one that was added."""
    field: str | None
    before: Any
    after: Any


class Acceptance(Struct, frozen=True, kw_only=True):
    by: str
    at: str
    reason: str
    held_for: tuple[Finding, ...]
    """What had held the document back. The report's own findings are those that still stand."""
    workbook: str | None = None
    changes: tuple[Change, ...] = ()


class Report(Struct, frozen=True, kw_only=True):
    name: str
    status: Status
    table_class: str = field(name="class")
    source: str | None
    """The input's absolute path; None where it came as bytes."""
    sha256: str
    pages: int
    records: int
    findings: tuple[Finding, ...]
    """Why the document failed or is held back."""
    warnings: tuple[str, ...]
    proven: tuple[str, ...]
    """The class fields that a check proved and none doubted."""
    checks: tuple[ReportedCheck, ...]
    context: tuple[Json, ...]
    """One for each table."""
    index: tuple[Json, ...]
    left_out: tuple[LeftOut, ...]
    mappers: tuple[MapperUse, ...]
    sandbox: str | None
    compiled: bool
    model_calls: int
    tokens: int
    input_tokens: int
    output_tokens: int
    job: Job
    stamp: str = ""
    """A hash of all that decided the result besides the file. Empty where another try could end otherwise."""
    acceptance: Acceptance | None = None

    @property
    def published(self) -> bool:
        return self.status in PUBLISHED


def reported(checks: Sequence[Check]) -> tuple[ReportedCheck, ...]:
    return tuple(
        ReportedCheck(c.name, c.passed, c.compared, len(c.findings), c.fields, c.complete, c.findings)
        for c in checks
    )


def proven_fields(checks: Sequence[ReportedCheck]) -> tuple[str, ...]:
    proven = {name for check in checks if check.passed for name in check.fields}
    doubted = {name for check in checks if check.findings for name in check.fields}
    return tuple(sorted(proven - doubted))


def report_of(result: Result, job: Job, source: str | None = None, stamp: str = "") -> Report:
    checks = reported(result.checks)
    return Report(
        name=result.name,
        status=result.status,
        table_class=result.table_class,
        source=source,
        sha256=result.sha256,
        pages=result.pages,
        records=len(result.records),
        findings=tuple(result.findings),
        warnings=result.warnings,
        proven=proven_fields(checks),
        checks=checks,
        context=tuple(table.context for table in result.tables),
        index=result.index,
        left_out=result.left_out,
        mappers=result.mappers,
        sandbox=result.sandbox,
        compiled=result.compiled,
        tokens=result.usage.input_tokens + result.usage.output_tokens,
        **asdict(result.usage),
        job=_without_secrets(job),
        stamp=stamp,
    )


def _without_secrets(job: Job) -> Job:
    """A server's address may carry a password before its host, or a key in its query."""
    if job.model is None or job.model.base_url is None:
        return job
    url = urlsplit(job.model.base_url)
    bare = url._replace(netloc=url.netloc.rpartition("@")[2], query="", fragment="")
    return replace(job, model=replace(job.model, base_url=bare.geturl()))
