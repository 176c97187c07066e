"""The sandbox that callers hold: it starts an engine when first needed, or in the background."""

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Protocol, Self

from rowsmith.core.errors import SandboxError

# After Ctrl-C: long enough for a container to start and be removed, too short for a whole pull.
INTERRUPTED_WAIT_SECONDS = 2


class Engine(Protocol):
    name: str

    def run(self, script: str, table: bytes) -> bytes: ...

    def close(self) -> None: ...


class Sandbox:
    """Runs one script at a time. Each worker process opens its own."""

    def __init__(self, new_engine: Callable[[], Engine]) -> None:
        self._new_engine = new_engine
        self._engine: Engine | None = None
        self._lock = threading.Lock()
        self._warming: threading.Thread | None = None

    @property
    def name(self) -> str:
        """Which engine runs the scripts: "docker" or "embedded". Asking starts it."""
        with self._lock:
            return self._started().name

    def run(self, script: str, table: bytes) -> bytes:
        """The JSON of what the script's `map_table` returns for the table, which is JSON too."""
        with self._lock:
            return self._started().run(script, table)

    def start(self) -> None:
        with self._lock:
            self._started()

    def warm(self) -> None:
        """Start the engine in the background, while the caller reads its document."""
        if self._engine is None and self._warming is None:
            self._warming = threading.Thread(target=self._warm, name="sandbox-start", daemon=True)
            self._warming.start()

    def close(self) -> None:
        if self._warming is not None:
            self._warming.join()
            self._warming = None
        engine, self._engine = self._engine, None
        if engine is not None:
            engine.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *details: object) -> None:
        if kind is KeyboardInterrupt and self._warming is not None:
            self._warming.join(INTERRUPTED_WAIT_SECONDS)
            self._warming = None
        self.close()

    def _started(self) -> Engine:
        if self._engine is None:
            self._engine = self._new_engine()
        return self._engine

    def _warm(self) -> None:
        # The first run meets the same failure, and has a caller to tell.
        with suppress(SandboxError):
            self.start()
