"""Work that a person waits for. It passes the queue, and still cannot crash or hang the service."""

import threading
from collections.abc import Callable
from typing import TypeVar

from rowsmith.batch.workers import WorkerLost, Workers
from rowsmith.service.refusal import Refusal

# One draws a page while another reads a document again.
_PROCESSES = 2
# Reading a scan again takes its words from the cache, so this is far more than any call needs.
_SECONDS = 600

# A schema takes milliseconds, unless its references multiply without end.
SCHEMA_SECONDS = 20

T = TypeVar("T")


class Apart:
    def __init__(self) -> None:
        self._workers = Workers()
        self._free = threading.Semaphore(_PROCESSES)

    def call(self, function: Callable[..., T], *arguments: object, seconds: float = _SECONDS) -> T:
        with self._free:
            try:
                return self._workers.call(seconds, function, *arguments)
            except WorkerLost as error:
                message = (
                    f"The request crashed its worker or took over {seconds:g} seconds. Send a simpler one."
                )
                raise Refusal(422, error.cause, message) from error

    def close(self) -> None:
        self._workers.close()
