"""Choose between Docker and the embedded interpreter. Each is imported only when it is used."""

from contextlib import closing, suppress
from functools import partial

from rowsmith.core.errors import SandboxError
from rowsmith.core.job import SandboxChoice
from rowsmith.sandbox.address import engine_address, why_not_local
from rowsmith.sandbox.handle import Engine, Sandbox
from rowsmith.sandbox.limits import Limits

_DEFAULT_LIMITS = Limits()


def open_sandbox(choice: SandboxChoice, limits: Limits = _DEFAULT_LIMITS) -> Sandbox:
    """A sandbox that starts when first used. Docker, when demanded, starts or fails here."""
    sandbox = Sandbox(partial(_start, choice, limits))
    if choice == "docker":
        sandbox.start()
    return sandbox


def probe() -> str:
    """One line that says which sandbox `auto` uses, and why. It pulls and builds nothing."""
    address = engine_address()
    if reason := why_not_local(address):
        return f"embedded: {reason}"
    from rowsmith.sandbox.client import connect
    from rowsmith.sandbox.image import base_image, has_image, image_tag

    try:
        with closing(connect(address)) as client:
            ready = has_image(client, image_tag()) or has_image(client, base_image())
    except SandboxError as error:
        return f"embedded: {error}"
    return f"docker at {address}" + ("" if ready else f" if {base_image()} can be pulled, else embedded")


def _start(choice: SandboxChoice, limits: Limits) -> Engine:
    if choice == "docker":
        return _start_docker(limits, insist=True)
    if choice == "auto" and why_not_local(engine_address()) is None:
        with suppress(SandboxError):
            return _start_docker(limits, insist=False)
    from rowsmith.sandbox.embedded import EmbeddedEngine

    return EmbeddedEngine(limits)


def _start_docker(limits: Limits, *, insist: bool) -> Engine:
    from rowsmith.sandbox.docker_engine import DockerEngine

    return DockerEngine(engine_address(), limits, insist=insist)
