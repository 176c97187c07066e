"""Choose the engine."""

from rowsmith.core.job import SandboxChoice
from rowsmith.sandbox.handle import Engine, Sandbox
from rowsmith.sandbox.limits import Limits

_DEFAULT_LIMITS = Limits()


def open_sandbox(choice: SandboxChoice, limits: Limits = _DEFAULT_LIMITS) -> Sandbox:
    return Sandbox(lambda: _embedded(limits))


def probe() -> str:
    return "embedded"


def _embedded(limits: Limits) -> Engine:
    from rowsmith.sandbox.embedded import EmbeddedEngine

    return EmbeddedEngine(limits)
