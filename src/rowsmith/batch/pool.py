"""The long-lived pool of worker processes that a run or a service submits documents to."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Self

from rowsmith.batch.outcome import Outcome
from rowsmith.batch.task import Task, give_up, process
from rowsmith.batch.workers import WorkerLost, Workers
from rowsmith.document import read_document, scan_pages

# Over ten times what the longest text document allowed needs.
_BASE_SECONDS = 600.0
# A scanned page takes 25 KB or more, and up to 5 seconds.
_BYTES_A_SECOND = 5_000
# Finding out whether a file is a scan can take half as long as reading it, so only slow ones are asked.
_PATIENCE_SECONDS = 2.0


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def default_timeout(task: Task) -> float:
    """It allows for the file being a scan, and for every call that the job's model may be sent."""
    model = task.job.model
    return (
        _BASE_SECONDS
        + task.document.size // _BYTES_A_SECOND
        + (model.max_calls * model.timeout if model else 0)
    )


class Pool:
    """Workers start when they are first needed, and write each document's outputs themselves."""

    def __init__(self, jobs: int | None = None, timeout: float | None = None) -> None:
        self.size = jobs or usable_cores()
        self._timeout = timeout
        self._workers = Workers()
        self._threads = ThreadPoolExecutor(self.size, "rowsmith")

    def submit(self, task: Task) -> Future[Outcome]:
        """The future raises only for what is not the document's fault, such as a full disk."""
        return self._threads.submit(self._run, task)

    def run_here(self, task: Task) -> Outcome:
        """Read the document in this process, which spares a worker's start but has no time limit."""
        with self._helped(task):
            return process(task)

    def close(self) -> None:
        """Documents that are waiting or under way are cancelled."""
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._workers.close()
        self._threads.shutdown()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _run(self, task: Task) -> Outcome:
        try:
            with self._helped(task):
                return self._workers.call(self._timeout or default_timeout(task), process, task)
        except WorkerLost as error:
            return give_up(task, error)

    @contextmanager
    def _helped(self, task: Task) -> Iterator[None]:
        """While a long scan is read from its first page, free workers fill the OCR cache from its last.

        A helper's fault is dropped with its future: the scan's own reader meets it too, and records it.
        """
        done = threading.Event()
        timer = threading.Timer(_PATIENCE_SECONDS, self._queue, (self._enlist, task, done))
        if self.size > 1:
            timer.start()
        try:
            yield
        finally:
            timer.cancel()
            done.set()

    def _queue(self, work: Callable[..., None], *arguments: object) -> None:
        # A pool that is closing takes no more work.
        with suppress(RuntimeError):
            self._threads.submit(work, *arguments)

    def _enlist(self, task: Task, done: threading.Event) -> None:
        if not done.is_set():
            # The scan's own reader is on the first page, or past it.
            pages = deque(self._workers.call(_BASE_SECONDS, _scanned_pages, task)[1:])
            for _ in range(min(self.size - 1, len(pages))):
                self._queue(self._help, task, pages, done)

    def _help(self, task: Task, pages: deque[int], done: threading.Event) -> None:
        with suppress(IndexError):
            while not done.is_set():
                self._workers.call(_BASE_SECONDS, _read_page, task, pages.pop())


def _scanned_pages(task: Task) -> list[int]:
    return scan_pages(task.document.name, task.document.read(), task.password)


def _read_page(task: Task, page: int) -> None:
    read_document(task.document.name, task.document.read(), password=task.password, pages=[page])
