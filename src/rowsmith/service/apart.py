"""Work that a person waits for. It passes the queue, and still cannot crash or hang the service."""

import threading
from collections.abc import Callable
from typing import TypeVar

from rowsmith.batch.workers import Workers

# One draws a page while another reads a document again.
_PROCESSES = 2
# Reading a scan again takes its words from the cache, so this is far more than any call needs.
_SECONDS = 600

T = TypeVar("T")


class Apart:
    def __init__(self) -> None:
        self._workers = Workers()
        self._free = threading.Semaphore(_PROCESSES)

    def call(self, function: Callable[..., T], *arguments: object) -> T:
        with self._free:
            return self._workers.call(_SECONDS, function, *arguments)

    def close(self) -> None:
        self._workers.close()
