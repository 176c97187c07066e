"""Calling a function in a worker process that can crash or hang without harm to this one."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import Any, TypeVar, cast

from rowsmith.core.errors import DocumentError, RowsmithError

# Time for an idle worker to remove its container before it is killed.
_FAREWELL_SECONDS = 10.0
# A worker that dies as it starts has no document to blame, so another is started.
_STARTS_TRIED = 3

T = TypeVar("T")


class WorkerLost(DocumentError):
    """The worker crashed or passed its time limit."""


class Workers:
    """Starts a process whenever a call finds none idle, so there are as many as there are calling threads."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._all: set[subprocess.Popen[bytes]] = set()
        self._idle: list[subprocess.Popen[bytes]] = []
        self._closed = False

    def call(self, seconds: float, function: Callable[..., T], *arguments: Any) -> T:
        """Return or raise what the function does. Raises `WorkerLost`, or `CancelledError` once closed."""
        request = pickle.dumps((function, arguments, seconds), pickle.HIGHEST_PROTOCOL)
        worker = self._take()
        assert worker.stdin and worker.stdout
        late = threading.Event()
        timer = threading.Timer(seconds, _expire, (worker, late))
        timer.daemon = True
        timer.start()
        try:
            pickle.dump(request, worker.stdin, pickle.HIGHEST_PROTOCOL)
            worker.stdin.flush()
            value, error = pickle.load(worker.stdout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            self._bury(worker)
            if self._closed:
                raise CancelledError from None
            raise _too_slow(seconds) if late.is_set() else _crashed(worker.returncode) from None
        finally:
            timer.cancel()
        timer.join()
        if late.is_set():
            self._bury(worker)
        else:
            with self._lock:
                self._idle.append(worker)
        if error is not None:
            raise error
        return cast(T, value)

    def close(self) -> None:
        """Idle workers close their sandboxes and end; busy ones are killed."""
        with self._lock:
            self._closed = True
            idle, self._idle = self._idle, []
            busy = self._all.difference(idle)
        for worker in busy:
            worker.kill()
        for worker in idle:
            assert worker.stdin
            worker.stdin.close()
        for worker in idle:
            with suppress(subprocess.TimeoutExpired):
                worker.wait(_FAREWELL_SECONDS)
            self._bury(worker)

    def _take(self) -> subprocess.Popen[bytes]:
        failed_starts = 0
        while failed_starts < _STARTS_TRIED:
            with self._lock:
                if self._closed:
                    raise CancelledError
                new = not self._idle
                worker = _start() if new else self._idle.pop()
                self._all.add(worker)
            if _becomes_ready(worker) if new else worker.poll() is None:
                return worker
            self._bury(worker)
            failed_starts += new
        raise RowsmithError("no-worker", "A worker process could not start. `rowsmith doctor` may say why.")

    def _bury(self, worker: subprocess.Popen[bytes]) -> None:
        with suppress(OSError), worker:
            worker.kill()
        with self._lock:
            self._all.discard(worker)


def _start() -> subprocess.Popen[bytes]:
    """In a session of its own, so that Ctrl-C reaches the parent alone and no document is blamed for it."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "rowsmith.batch.worker"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        start_new_session=True,
    )


def _becomes_ready(worker: subprocess.Popen[bytes]) -> bool:
    assert worker.stdout
    try:
        pickle.load(worker.stdout)
    except EOFError:
        return False
    return True


def _expire(worker: subprocess.Popen[bytes], late: threading.Event) -> None:
    late.set()
    worker.kill()


def _too_slow(seconds: float) -> WorkerLost:
    return WorkerLost("timeout", f"Reading it took over {seconds:g} seconds. Allow more with --timeout.")


def _crashed(status: int) -> WorkerLost:
    how = f"signal {-status}" if status < 0 else f"status {status}"
    return WorkerLost(
        "worker-crashed",
        f"The process reading it ended with {how}: the file is damaged, or memory ran out. "
        "Save the file anew, or try fewer --jobs.",
    )
