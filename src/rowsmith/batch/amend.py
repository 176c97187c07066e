"""Bring a run's summary and combined export up to date after one document has changed."""

from pathlib import Path

import msgspec
from msgspec.structs import replace

from rowsmith.batch.combine import combine, is_as_written
from rowsmith.batch.outcome import Outcome, Summary, summary_of
from rowsmith.core.job import Job
from rowsmith.output.folder import SUMMARY_FILE, OutputFolder
from rowsmith.output.jsonl import indented


def amend_summary(folder: OutputFolder, job: Job, outcome: Outcome) -> Outcome:
    """Call it with the folder locked. The outcome gains a warning if a combined export is left stale."""
    path = folder.root / SUMMARY_FILE
    try:
        earlier = msgspec.json.decode(path.read_bytes(), type=Summary)
    except (OSError, msgspec.DecodeError):
        # The last run was cut short, and the next one writes a summary of its own.
        return outcome
    if all(other.name != outcome.name for other in earlier.documents):
        return outcome
    documents = [
        replace(outcome, source=other.source, identical_to=other.identical_to)
        if other.name == outcome.name
        else other
        for other in earlier.documents
    ]
    summary = summary_of(earlier.table_class, documents, earlier.skipped, earlier.seconds)
    folder.put(path, indented(replace(summary, combined=earlier.combined)))
    if earlier.combined is None:
        return outcome
    if is_as_written(earlier.combined):
        combine(Path(earlier.combined.path), job, summary, folder)
        return outcome
    return outcome.warned(
        f"{earlier.combined.path} was edited or moved, so it is not updated. "
        "Run extract with --combine again for a current one."
    )
