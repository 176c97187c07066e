"""One document of a run, from its file to its outputs. The same in this process, a worker or a cluster."""

import hashlib
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from rowsmith.batch.inputs import Input
from rowsmith.batch.outcome import Outcome, outcome_of
from rowsmith.batch.pipelines import run_pipeline
from rowsmith.core.errors import DocumentError, OutputError, RowsmithError, internal_fault
from rowsmith.core.job import Job
from rowsmith.core.result import Finding, MapperUse, Result
from rowsmith.core.version import VERSION
from rowsmith.output.folder import Format, OutputFolder
from rowsmith.output.report import Report, report_of
from rowsmith.store import Store
from rowsmith.store.folder import digest

Read = Callable[[Job, str, bytes, str | None], Result]
"""Takes a document's name, bytes and password. It may raise `DocumentError`."""

# A cause with one of these words lies outside the file: another password, an idler machine or OCR may help.
_PASSING_CAUSES = ("password", "time", "ocr")


class Task(Struct, frozen=True):
    job: Job
    document: Input
    output: Path | None = None
    """Without a folder, the outcome carries the result."""
    password: str | None = None
    format: Format = "jsonl"
    force: bool = False


def process(task: Task, read: Read = run_pipeline) -> Outcome:
    """A fault of the document is a failed outcome. Any other `RowsmithError` is raised, and ends a run."""
    job, name = task.job, task.document.name
    earlier = _earlier_report(task)
    try:
        data = task.document.read()
    except DocumentError as error:
        # What was made from a file that is now out of reach stays, and a mistyped path makes nothing.
        unwritten = error.cause == "unreadable-file" and (earlier or not os.path.lexists(str(task.document)))
        return _settle(replace(task, output=None) if unwritten else task, _failure(job, name, error))
    sha256 = hashlib.sha256(data).hexdigest()
    if earlier and (kept := _kept(task, earlier, sha256)):
        return kept
    try:
        return _read_and_settle(task, read, data, sha256)
    except DocumentError as error:
        return _settle(task, _failure(job, name, error, sha256))
    except RowsmithError:
        raise
    except Exception as error:
        return _settle(task, _failure(job, name, internal_fault(error), sha256))


def give_up(task: Task, error: DocumentError) -> Outcome:
    """Record that the document crashed or hung the worker that had it."""
    return _settle(task, _failure(task.job, task.document.name, error))


def _read_and_settle(task: Task, read: Read, data: bytes, sha256: str) -> Outcome:
    job = task.job
    # Taken first, so that a decision made while the document is read counts as a change.
    decisions = _decisions(job, sha256) if task.output else ""
    result = read(job, task.document.name, data, task.password)
    final = decisions and _is_final(job, result)
    return _settle(task, result, _stamp(job, decisions, result.mappers) if final else "")


def _failure(job: Job, name: str, error: DocumentError, sha256: str = "") -> Result:
    return Result(name, job.table_class, "failed", sha256, error=Finding(error.cause, error.message))


def _earlier_report(task: Task) -> Report | None:
    if task.output is not None:
        with suppress(OutputError):
            return OutputFolder(task.output).read_report(task.document.name)
    return None


def _kept(task: Task, earlier: Report, sha256: str) -> Outcome | None:
    """The outcome, if the earlier outputs stand."""
    assert task.output is not None
    folder = OutputFolder(task.output)
    if earlier.status != "accepted":
        if task.force or earlier.sha256 != sha256 or not folder.is_whole(earlier):
            return None
        if earlier.stamp != _stamp(task.job, _decisions(task.job, sha256), earlier.mappers):
            return None
    outcome = outcome_of(task.document, earlier, unchanged=True)
    if earlier.sha256 != sha256 or _form(earlier.job) != _form(task.job):
        changed = "file" if earlier.sha256 != sha256 else "class, schema, notes, --map or --set"
        message = (
            f"The {changed} has changed since its records were accepted. They are kept; "
            f"to read it anew, delete {folder.report_path(earlier.name)} and run this again."
        )
        findings = (Finding("changed-since-accepted", message),)
        return replace(outcome, status="review", sha256=sha256, findings=findings, finding_count=1)
    _export(task, folder, earlier)
    return outcome


def _form(job: Job) -> tuple[object, ...]:
    """What decides which fields the records have."""
    return job.table_class, job.schema, job.notes, job.maps, job.sets


def _outlives(earlier: Report, report: Report) -> bool:
    """Whether a failure says nothing against the earlier records: the same file, not opened or misclassed."""
    if report.status != "failed" or earlier.status == "failed" or earlier.sha256 != report.sha256:
        return False
    other_class = earlier.table_class != report.table_class
    return other_class or (_may_pass(report.findings) and _form(earlier.job) == _form(report.job))


def _may_pass(findings: Iterable[Finding]) -> bool:
    return any(word in finding.cause for finding in findings for word in _PASSING_CAUSES)


def _settle(task: Task, result: Result, stamp: str = "") -> Outcome:
    report = report_of(result, task.job, task.document.source, stamp)
    outcome = outcome_of(task.document, report)
    if task.output is None:
        return replace(outcome, result=result)
    # Looked at again, since a person may have accepted the document while it was being read.
    earlier = _earlier_report(task)
    if earlier and earlier.status == "accepted":
        return _kept(task, earlier, result.sha256 or earlier.sha256) or outcome
    if earlier and _outlives(earlier, report):
        return outcome.warned(f"Its earlier {earlier.table_class} outputs are left as they are.")
    folder = OutputFolder(task.output)
    folder.write(result, report)
    _export(task, folder, report)
    if earlier is None or earlier.status == "failed":
        return outcome
    if earlier.source != report.source and earlier.sha256 != report.sha256:
        return outcome.warned(f"Its outputs replace those of another file of this name, {earlier.source}.")
    if earlier.table_class != report.table_class:
        return outcome.warned(f"Its outputs replace those that the class {earlier.table_class} gave.")
    return outcome


def _export(task: Task, folder: OutputFolder, report: Report) -> None:
    if task.format == "jsonl" or report.status == "failed":
        return
    if not folder.records_path(report.name, report.published, task.format).exists():
        from rowsmith.output.export import Exporter

        table_class = Store(Path(task.job.store)).load_class(report.table_class)
        Exporter(task.format, table_class, report.job.schema).add_to(folder, report)


def _is_final(job: Job, result: Result) -> bool:
    """Whether the same job would end the same way. A model may come back, and a mapper be mended."""
    no_mapper_ran = result.status == "review" and not result.mappers
    return result.published or not (_may_pass(result.findings) or no_mapper_ran or job.model)


def _decisions(job: Job, sha256: str) -> str:
    store = Store(Path(job.store))
    # Neither the sandbox nor the place of the store has any bearing on the records.
    asked = replace(job, sandbox="auto", store="")
    return digest(VERSION, asked, store.decision_stamp(job.table_class), store.file_answers(sha256))


def _stamp(job: Job, decisions: str, mappers: tuple[MapperUse, ...]) -> str:
    store = Store(Path(job.store))
    return digest(decisions, [store.mapper_stamp(use.id) for use in mappers])
