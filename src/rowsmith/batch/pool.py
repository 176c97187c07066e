"""The long-lived pool of worker processes that a run or a service submits documents to."""

import os
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Self

from rowsmith.batch.outcome import Outcome
from rowsmith.batch.scans import PAGES_A_SHARE, LongScan, read_pages, run_unless_long_scan
from rowsmith.batch.task import Task, give_up, process
from rowsmith.batch.workers import WorkerLost, Workers
from rowsmith.core.errors import DocumentError
from rowsmith.core.job import Job

# Over ten times what the longest text document allowed needs. A scan has this for each share of its pages.
DEFAULT_TIMEOUT = 600.0


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def time_limit(job: Job, timeout: float | None) -> float:
    """Unless a limit is given, the time that the job's model calls may take is added to the default."""
    return timeout or DEFAULT_TIMEOUT + (job.model.max_calls * job.model.timeout if job.model else 0)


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

    def close(self) -> None:
        """Documents that are waiting or under way are cancelled, and get no outputs."""
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._workers.close()
        self._threads.shutdown()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _run(self, task: Task) -> Outcome:
        seconds = time_limit(task.job, self._timeout)
        try:
            try:
                return self._workers.call(seconds, process, task, run_unless_long_scan)
            except LongScan as scan:
                self._share(task, scan.pages, seconds)
                return self._workers.call(seconds, process, task)
        except WorkerLost as error:
            return give_up(task, error)

    def _share(self, task: Task, pages: list[int], seconds: float) -> None:
        """Have every worker that comes free put some of the pages into the OCR cache."""
        shares = deque(pages[start : start + PAGES_A_SHARE] for start in range(0, len(pages), PAGES_A_SHARE))
        helpers = []
        # A pool that is closing takes no more work.
        with suppress(RuntimeError):
            helpers = [self._threads.submit(self._read, task, shares, seconds) for _ in range(self.size - 1)]
        self._read(task, shares, seconds)
        for helper in helpers:
            if not helper.cancel():
                helper.result()

    def _read(self, task: Task, shares: deque[list[int]], seconds: float) -> None:
        try:
            with suppress(IndexError):
                while True:
                    self._workers.call(seconds, read_pages, task, shares.popleft())
        except DocumentError as error:
            shares.clear()
            # Any other fault shows again, and is recorded, when the whole document is read.
            if isinstance(error, WorkerLost):
                raise
