"""Reading documents on Dask workers. The store and the outputs stay with the coordinator."""

import logging
import threading
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Self

from rowsmith.batch.outcome import Outcome
from rowsmith.batch.pool import default_timeout
from rowsmith.batch.remote import absorb, run_on_cluster_worker, snapshot
from rowsmith.batch.task import Task, process
from rowsmith.core.errors import DocumentError, RowsmithError, UsageError
from rowsmith.core.job import Job
from rowsmith.core.result import Result

_CONNECT_SECONDS = 10
_FIRST_WORKER_SECONDS = 60
# One document is read while the next is on its way.
_DOCUMENTS_A_THREAD = 2


class Cluster:
    """Takes tasks as a `Pool` does. `jobs` is how many documents are on the cluster at once."""

    def __init__(self, address: str, jobs: int | None = None, timeout: float | None = None) -> None:
        try:
            from distributed import Client
            from distributed.comm.addressing import get_address_host_port
        except ImportError as error:
            raise UsageError("no-dask", "--scheduler needs Dask: pip install 'rowsmith[dask]'.") from error
        # The client logs a traceback for each fault that it also raises, and those are given one line here.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        try:
            get_address_host_port(address)
        except (ValueError, NotImplementedError) as error:
            raise UsageError("bad-option", f"--scheduler {address}: write it as tcp://HOST:PORT.") from error
        try:
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, TypeError) as error:
            raise _unreachable(address, "does not answer") from error
        try:
            self._client.wait_for_workers(1, _FIRST_WORKER_SECONDS)
        except TimeoutError as error:
            self._client.close()
            raise _unreachable(address, "has no workers") from error
        self.size = jobs or _DOCUMENTS_A_THREAD * max(1, sum(self._client.nthreads().values()))
        self._address, self._timeout = address, timeout
        self._threads = ThreadPoolExecutor(self.size, "rowsmith")
        self._store_lock = threading.Lock()
        self._snapshots: dict[str, bytes] = {}

    def submit(self, task: Task) -> Future[Outcome]:
        seconds = self._timeout or default_timeout(task)
        return self._threads.submit(process, task, partial(self._read, seconds))

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._client.close()
        self._threads.shutdown()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _read(self, seconds: float, job: Job, name: str, data: bytes, password: str | None) -> Result:
        from distributed import KilledWorker
        from distributed.client import ClosedClientError

        with self._store_lock:
            if job.store not in self._snapshots:
                self._snapshots[job.store] = snapshot(Path(job.store))
            store = self._snapshots[job.store]
        arguments = (job, name, data, password, store, seconds)
        try:
            result, grown = self._client.submit(run_on_cluster_worker, *arguments, pure=False).result()
        except KilledWorker as error:
            message = "Every cluster worker that took it died. Try it without --scheduler."
            raise DocumentError("worker-crashed", message) from error
        except (CancelledError, ClosedClientError, OSError) as error:
            raise _unreachable(self._address, "was lost") from error
        if grown is None:
            return result
        with self._store_lock:
            self._snapshots.pop(job.store, None)
            return absorb(Path(job.store), grown, result)


def _unreachable(address: str, fault: str) -> RowsmithError:
    message = f"The Dask scheduler at {address} {fault}. Check the cluster and run this again."
    return RowsmithError("cluster-unreachable", message)
