"""Run scripts in one long-lived container, each in a new process."""

import msgspec

from rowsmith.sandbox.client import connect, unavailable
from rowsmith.sandbox.container import Container, remove_abandoned
from rowsmith.sandbox.image import ensure_image
from rowsmith.sandbox.limits import Limits, crashed

_ENVELOPE_BYTES = len('{"value":}')


class _Reply(msgspec.Struct):
    value: msgspec.Raw = msgspec.Raw()
    error: str = "it gave no reply"
    line: int | None = None
    out_of_memory: bool = False


class DockerEngine:
    name = "docker"

    def __init__(self, address: str, limits: Limits, *, insist: bool) -> None:
        self._limits = limits
        self._client = connect(address)
        self._container: Container | None = None
        try:
            self._image = ensure_image(self._client, insist=insist)
            remove_abandoned(self._client)
            self._running()
        except BaseException:
            self.close()
            raise

    def run(self, script: str, table: bytes) -> bytes:
        try:
            reply = self._ask(script, table)
        except ConnectionError:
            # The container was stopped from outside, perhaps long ago. A run has no effects to repeat.
            try:
                reply = self._ask(script, table)
            except ConnectionError as error:
                raise unavailable("the sandbox container keeps ending") from error
        if reply.out_of_memory:
            raise self._limits.out_of_memory()
        if not reply.value:
            raise crashed(reply.error, reply.line)
        return bytes(reply.value)

    def close(self) -> None:
        self._discard()
        self._client.close()

    def _ask(self, script: str, table: bytes) -> _Reply:
        """Whatever cuts an exchange short, Ctrl-C included, leaves the streams out of step."""
        try:
            return self._exchange(script, table)
        except BaseException:
            self._discard()
            raise

    def _exchange(self, script: str, table: bytes) -> _Reply:
        reply = bytearray()
        try:
            for piece in self._running().exchange(script.encode(), table, self._limits.seconds):
                reply += piece
                if len(reply) > self._limits.output_bytes + _ENVELOPE_BYTES:
                    raise self._limits.too_much_output()
            return msgspec.json.decode(reply, type=_Reply)
        except TimeoutError as error:
            raise self._limits.out_of_time() from error
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise crashed("its process ended without a reply") from error

    def _running(self) -> Container:
        if self._container is None:
            self._container = Container(self._client, self._image, self._limits)
        return self._container

    def _discard(self) -> None:
        container, self._container = self._container, None
        if container is not None:
            container.remove()
