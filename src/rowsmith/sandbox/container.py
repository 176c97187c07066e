"""One locked-down container, and the streams to the runner inside it (sandbox/runner.py)."""

import os
import socket
import struct
import sys
import time
from collections.abc import Iterator
from contextlib import suppress

from docker import DockerClient
from docker.errors import DockerException
from docker.types import LogConfig

from rowsmith.sandbox.client import REQUEST_SECONDS, failing_as
from rowsmith.sandbox.limits import MEGABYTE, Limits

OWNER_LABEL = "rowsmith.sandbox"
# The runner and one script, and a few for the engine's own start-up threads.
MAX_PROCESSES = 16
# Above a script's own limit, so that it meets a MemoryError before the kernel ends the runner.
RUNNER_MEMORY_BYTES = 128 * MEGABYTE

_REQUEST = struct.Struct(">QQ")
_CHUNK = struct.Struct(">I")
# Docker's own framing of an attached stream: which stream, padding, length.
_FRAME = struct.Struct(">BxxxI")
_RECEIVE_BYTES = 256 * 1024


class Container:
    """It ends, and the engine removes it, when its stream closes: also when this process is killed."""

    def __init__(self, client: DockerClient, image: str, limits: Limits) -> None:
        self._api = client.api
        self._deadline = time.monotonic() + REQUEST_SECONDS
        self._frames = bytearray()
        self._output = bytearray()
        self._stream: socket.socket | None = None
        with failing_as("Docker cannot start the sandbox container"):
            self._id = _create(client, image, limits)
            try:
                self._start()
            except BaseException:
                self.remove()
                raise

    def _start(self) -> None:
        self._attached = self._api.attach_socket(self._id, {"stdin": 1, "stdout": 1, "stream": 1})
        # Over a Unix socket the SDK hands back a read-only wrapper.
        self._stream = getattr(self._attached, "_sock", self._attached)
        self._api.start(self._id)
        self._read(_CHUNK.size)

    def exchange(self, script: bytes, table: bytes, seconds: float) -> Iterator[bytes]:
        """Send a request and yield its reply in pieces. Raises TimeoutError or ConnectionError."""
        self._deadline = time.monotonic() + seconds
        self._before_deadline().sendall(b"".join((_REQUEST.pack(len(script), len(table)), script, table)))
        while size := _CHUNK.unpack(self._read(_CHUNK.size))[0]:
            yield self._read(size)

    def remove(self) -> None:
        if self._stream is not None:
            self._attached.close()
            self._stream.close()
            self._stream = None
        # The engine may be removing it already.
        with suppress(DockerException, OSError):
            self._api.remove_container(self._id, force=True)

    def _before_deadline(self) -> socket.socket:
        if self._stream is None:
            raise ConnectionError("the container was removed")
        if (left := self._deadline - time.monotonic()) <= 0:
            raise TimeoutError("timed out")
        self._stream.settimeout(left)
        return self._stream

    def _read(self, count: int) -> bytes:
        while len(self._output) < count:
            _, size = _FRAME.unpack(self._receive(_FRAME.size))
            self._output += self._receive(size)
        return _take(self._output, count)

    def _receive(self, count: int) -> bytes:
        while len(self._frames) < count:
            if not (received := self._before_deadline().recv(_RECEIVE_BYTES)):
                raise ConnectionError("the container ended")
            self._frames += received
        return _take(self._frames, count)


def _take(buffer: bytearray, count: int) -> bytes:
    taken = bytes(buffer[:count])
    del buffer[:count]
    return taken


def _create(client: DockerClient, image: str, limits: Limits) -> str:
    memory = limits.memory_bytes + RUNNER_MEMORY_BYTES
    host_config = client.api.create_host_config(
        auto_remove=True,
        network_mode="none",
        ipc_mode="none",
        read_only=True,
        cap_drop=["ALL"],
        security_opt=["no-new-privileges"],
        init=False,
        mem_limit=memory,
        memswap_limit=memory,
        pids_limit=MAX_PROCESSES,
        # Otherwise every record would land in the engine's logs.
        log_config=LogConfig(type="none"),
    )
    # An open stdin without `detach` sets StdinOnce, which closes it when our stream closes.
    created = client.api.create_container(
        image,
        [str(limits.seconds), str(limits.memory_bytes)],
        stdin_open=True,
        hostname="sandbox",
        labels={OWNER_LABEL: f"{socket.gethostname()}:{os.getpid()}"},
        host_config=host_config,
        use_config_proxy=False,
    )
    return str(created["Id"])


def remove_abandoned(client: DockerClient) -> None:
    """Remove containers whose owner was killed between creating and starting them."""
    with suppress(DockerException, OSError):
        for found in client.api.containers(all=True, filters={"label": OWNER_LABEL, "status": "created"}):
            if time.time() - found["Created"] > 2 * REQUEST_SECONDS or _has_ended(
                found["Labels"][OWNER_LABEL]
            ):
                client.api.remove_container(found["Id"], force=True)


def _has_ended(owner: str) -> bool:
    host, _, process = owner.rpartition(":")
    # On Windows, os.kill cannot ask without also killing.
    if sys.platform == "win32" or host != socket.gethostname() or not process.isdecimal():
        return False
    try:
        os.kill(int(process), 0)
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False
