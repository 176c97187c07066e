"""Run a script in Monty, a Python interpreter for untrusted code that needs no container."""

import re
from contextlib import ExitStack

import pydantic_monty as monty

from rowsmith.core.errors import MapperError, SandboxError
from rowsmith.sandbox.limits import Limits, crashed

# A worker that has not stopped itself this long after its time limit is killed.
GRACE_SECONDS = 1
# With no handler on the host, asking for the time, a sleep or entropy raises in the script.
_NO_CLOCK: monty.OSPolicy = {"datetime": "call_host", "sleep": "call_host", "random_start": "call_host"}
# Monty's `__name__` is always "__main__" and cannot be assigned. Importing the script as a module
# would hide the guard too, but makes every use of a global name slower.
_MAIN_GUARD = re.compile(r"^if __name__\b", re.MULTILINE)
_CALL = """
import json as _json
_reply = _json.dumps(map_table(_json.loads(_table)), allow_nan=False, separators=(",", ":"))
_reply if len(_reply) <= _most else None
"""


class EmbeddedEngine:
    """One Monty worker process, with a new interpreter session for each run."""

    name = "embedded"

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._exit = ExitStack()
        try:
            pool = monty.Monty(max_processes=1, request_timeout=limits.seconds + GRACE_SECONDS)
            self._pool = self._exit.enter_context(pool)
        except (OSError, RuntimeError, monty.MontyError) as error:
            raise SandboxError(
                "sandbox-unavailable",
                f"the embedded sandbox cannot start ({error}); reinstall pydantic-monty",
            ) from error

    def run(self, script: str, table: bytes) -> bytes:
        limits = self._limits
        budget: monty.ResourceLimits = {
            "max_feed_duration_secs": limits.seconds,
            "max_memory": limits.memory_bytes,
        }
        program = _MAIN_GUARD.sub('if "mapper"', script) + _CALL
        inputs = {"_table": table, "_most": limits.output_bytes}
        try:
            with self._pool.checkout(
                limits=budget, os_policy=_NO_CLOCK, assert_message_annotations=False
            ) as session:
                reply = session.feed_run(program, inputs=inputs, print_callback=_discard)
        except monty.MontyError as error:
            raise self._explain(error, last_line=script.count("\n") + 1) from error
        if not isinstance(reply, str):
            raise limits.too_much_output()
        return reply.encode()

    def close(self) -> None:
        self._exit.close()

    def _explain(self, error: monty.MontyError, last_line: int) -> MapperError:
        if isinstance(error, monty.MontyCrashedError) and error.timed_out:
            return self._limits.out_of_time()
        if not isinstance(error, monty.MontyRuntimeError | monty.MontySyntaxError):
            return crashed(str(error))
        if isinstance(error.exception(), TimeoutError):
            return self._limits.out_of_time()
        if isinstance(error.exception(), MemoryError):
            return self._limits.out_of_memory()
        lines = [frame.line for frame in error.traceback() if frame.line <= last_line]
        return crashed(error.display("type-msg"), lines[-1] if lines else None)


def _discard(stream: str, text: str) -> None:
    """What a script prints is no part of its reply."""
