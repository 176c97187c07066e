"""One CSV or XLSX export of all that a run published."""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from msgspec.structs import replace

from rowsmith.batch.outcome import Combined, Outcome, Summary
from rowsmith.core.errors import UsageError
from rowsmith.core.files import temporary_beside
from rowsmith.core.job import Job
from rowsmith.output.export import Exporter, ExportFormat, InputLine, is_combined_export
from rowsmith.output.folder import SUMMARY_FILE, OutputFolder, writing
from rowsmith.output.jsonl import indented
from rowsmith.output.report import report_of
from rowsmith.output.sheets import Exported
from rowsmith.store import Store

_FORMATS: dict[str, ExportFormat] = {".csv": "csv", ".xlsx": "xlsx"}


def combined_format(path: Path) -> ExportFormat:
    if path.suffix.lower() not in _FORMATS or path.is_dir():
        raise UsageError("bad-option", f"--combine {path}: name a file that ends in .csv or .xlsx.")
    return _FORMATS[path.suffix.lower()]


def check_combined_path(path: Path) -> None:
    """Only an earlier combined export is replaced: `--combine *.csv` must not cost the first document."""
    format = combined_format(path)
    with writing(path):
        taken = path.is_file() and path.stat().st_size > 0 and not is_combined_export(path, format)
    if taken:
        message = f"--combine {path}: that file exists and is no combined export. Name another, or delete it."
        raise UsageError("bad-option", message)


def combine(path: Path, job: Job, summary: Summary, folder: OutputFolder | None) -> None:
    """The folder's summary then names the file, so that a later answer or acceptance can renew it."""
    temporary = temporary_beside(path)
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with temporary.open("wb") as stream:
                write_combined(stream, combined_format(path), job, summary, folder)
            temporary.replace(path)
        finally:
            temporary.unlink(missing_ok=True)
    if folder:
        combined = Combined(str(path.absolute()), _sha256(path))
        folder.put(folder.root / SUMMARY_FILE, indented(replace(summary, combined=combined)))


def is_as_written(combined: Combined) -> bool:
    path = Path(combined.path)
    return path.is_file() and _sha256(path) == combined.sha256


def _sha256(path: Path) -> str:
    with writing(path), path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def write_combined(
    stream: IO[bytes], format: ExportFormat, job: Job, summary: Summary, folder: OutputFolder | None = None
) -> None:
    """The records come from the folder or, without one, from the outcomes' results."""
    inputs = [input_line(outcome) for outcome in summary.documents]
    inputs += [InputLine(skipped.source, "skipped", note=skipped.reason) for skipped in summary.skipped]
    _exporter(format, job).write_many(stream, lambda: _published(job, summary, folder), inputs)


def write_single(stream: IO[bytes], format: ExportFormat, job: Job, summary: Summary) -> None:
    """The export of a run's one document, if it was published."""
    for document in _published(job, summary, None):
        _exporter(format, job).write_one(stream, document)


def _exporter(format: ExportFormat, job: Job) -> Exporter:
    return Exporter(format, Store(Path(job.store)).load_class(job.table_class), job.schema)


def _published(job: Job, summary: Summary, folder: OutputFolder | None) -> Iterator[Exported]:
    for outcome in summary.documents:
        if outcome.published and outcome.result:
            yield Exported(report_of(outcome.result, job), outcome.result.records)
        elif outcome.published and folder and (report := folder.read_report(outcome.name)):
            yield Exported(report, folder.read_records(report))


def input_line(outcome: Outcome) -> InputLine:
    notes = [f"Identical to {outcome.identical_to}."] if outcome.identical_to else []
    notes += [finding.message for finding in outcome.findings[:1]]
    records = outcome.records if outcome.published else 0
    return InputLine(outcome.name, outcome.status, records, outcome.pages, " ".join(notes))
