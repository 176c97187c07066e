"""A whole run: every input through a runner, then the summary and the combined export."""

import time
from collections.abc import Callable, Generator, Iterable, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from rowsmith.batch.combine import check_combined_path, combine
from rowsmith.batch.inputs import Inputs, find_inputs
from rowsmith.batch.outcome import Outcome, Summary, summary_of
from rowsmith.batch.passwords import password_for
from rowsmith.batch.pipelines import check_job
from rowsmith.batch.pool import Pool
from rowsmith.batch.task import Task
from rowsmith.core.job import Job
from rowsmith.output.folder import SUMMARY_FILE, Format, OutputFolder, writing
from rowsmith.output.jsonl import indented

if TYPE_CHECKING:
    from rowsmith.batch.cluster import Cluster

# Enough that no worker waits for the parent, and few enough that results do not pile up in it.
_QUEUED_FOR_EACH_WORKER = 4


class Settings(Struct, frozen=True):
    """How a run is carried out. None of it changes a record."""

    output: Path | None = None
    format: Format = "jsonl"
    combine: Path | None = None
    force: bool = False
    jobs: int | None = None
    timeout: float | None = None
    scheduler: str | None = None
    password: str | None = None
    passwords: Mapping[str, str] = {}
    """By name or pattern. They outrank `password`."""
    keep_results: bool = True
    """Whether, without an output folder, the summary's outcomes keep their results."""


def inputs_for(
    paths: Iterable[Path], job: Job, settings: Settings, also_exclude: Iterable[Path] = ()
) -> Inputs:
    """The documents at the paths, without the store and the combined file."""
    exclude = [Path(job.store), *also_exclude]
    exclude += [settings.combine] if settings.combine else []
    return find_inputs(paths, exclude)


def run_batch(
    job: Job,
    inputs: Inputs,
    settings: Settings,
    on_outcome: Callable[[Outcome], None] = lambda outcome: None,
    on_wait: Callable[[], None] = lambda: None,
) -> Summary:
    """Without an output folder, `on_outcome` hears of the documents in the order of the inputs."""
    # A wrong request is refused before anything is written.
    check_job(job)
    if settings.combine:
        check_combined_path(settings.combine)
    folder = OutputFolder(settings.output) if settings.output else None
    with folder.locked(on_wait) if folder else nullcontext():
        started = time.monotonic()
        if folder:
            with writing(folder.root):
                (folder.root / SUMMARY_FILE).unlink(missing_ok=True)
        outcomes = {}
        with closing(_outcomes(_tasks(job, inputs, settings), settings)) as finished:
            for outcome in finished:
                on_outcome(outcome)
                outcomes[outcome.name] = outcome if settings.keep_results else replace(outcome, result=None)
        documents = _with_copies_marked([outcomes[document.name] for document in inputs.documents])
        summary = summary_of(job.table_class, documents, inputs.skipped, time.monotonic() - started)
        if folder:
            folder.put(folder.root / SUMMARY_FILE, indented(summary))
        if settings.combine:
            combine(settings.combine, job, summary, folder)
        return summary


def _tasks(job: Job, inputs: Inputs, settings: Settings) -> list[Task]:
    output = settings.output.absolute() if settings.output else None
    passwords = (password_for(document, settings.passwords) for document in inputs.documents)
    return [
        Task(job, document, output, password or settings.password, settings.format, settings.force)
        for document, password in zip(inputs.documents, passwords, strict=True)
    ]


def _outcomes(tasks: list[Task], settings: Settings) -> Generator[Outcome, None, None]:
    # Starting a worker would double the time of one short document.
    if len(tasks) == 1 and not settings.timeout and not settings.scheduler:
        with Pool(settings.jobs) as pool:
            yield pool.run_here(tasks[0])
        return
    with _runner(settings) as runner:
        pending: list[Future[Outcome]] = []
        for task in tasks:
            pending.append(runner.submit(task))
            if len(pending) >= runner.size * _QUEUED_FOR_EACH_WORKER:
                yield _next_done(pending, in_order=settings.output is None)
        while pending:
            yield _next_done(pending, in_order=settings.output is None)


def _runner(settings: Settings) -> "Pool | Cluster":
    if settings.scheduler is None:
        return Pool(settings.jobs, settings.timeout)
    from rowsmith.batch.cluster import Cluster

    return Cluster(settings.scheduler, settings.jobs, settings.timeout)


def _next_done(pending: list[Future[Outcome]], in_order: bool) -> Outcome:
    future = pending[0] if in_order else wait(pending, return_when=FIRST_COMPLETED).done.pop()
    pending.remove(future)
    return future.result()


def _with_copies_marked(outcomes: list[Outcome]) -> list[Outcome]:
    first = {outcome.sha256: outcome.name for outcome in reversed(outcomes)}
    return [
        replace(outcome, identical_to=first[outcome.sha256])
        if outcome.sha256 and first[outcome.sha256] != outcome.name
        else outcome
        for outcome in outcomes
    ]
