"""Connect to a Docker engine, and turn the SDK's failures into one line."""

from collections.abc import Iterator
from contextlib import contextmanager

import docker
from docker.errors import APIError, DockerException
from docker.utils import kwargs_from_env
from urllib3.exceptions import HTTPError

from rowsmith.core.errors import SandboxError

# A live engine tells its version at once, so a longer silence means a dead one.
GREETING_SECONDS = 3
# Creating or removing a container can take this long on a busy engine.
REQUEST_SECONDS = 60


def unavailable(reason: str) -> SandboxError:
    return SandboxError("sandbox-unavailable", f"{reason}; fix Docker, or use --sandbox embedded")


@contextmanager
def failing_as(what: str) -> Iterator[None]:
    try:
        yield
    except (DockerException, HTTPError, OSError) as error:
        raise unavailable(f"{what} ({_root_cause(error)})") from error


def _root_cause(error: BaseException) -> str:
    while not isinstance(error, APIError) and (cause := error.__cause__ or error.__context__):
        error = cause
    return " ".join(str(error.explanation if isinstance(error, APIError) else error).split())


def connect(address: str) -> docker.DockerClient:
    with failing_as(f"no Docker engine answers at {address}"):
        tls = kwargs_from_env().get("tls", False)
        client = docker.DockerClient(
            address, version="auto", timeout=GREETING_SECONDS, tls=tls, use_ssh_client=True
        )
    client.api.timeout = REQUEST_SECONDS
    return client
