"""Have the sandbox image in the engine: find it by its content, or build it."""

import hashlib
import io
import os
import tarfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from docker import DockerClient
from docker.errors import ImageNotFound

from rowsmith.core.errors import SandboxError
from rowsmith.core.resources import SANDBOX_FOLDER
from rowsmith.sandbox.client import GREETING_SECONDS, REQUEST_SECONDS, failing_as

_FILES = ("Dockerfile", "runner.py")
# How long `auto` goes without Docker after the image could not be had.
RETRY_SECONDS = 6 * 60 * 60


def base_image() -> str:
    dockerfile = (SANDBOX_FOLDER / "Dockerfile").read_text(encoding="utf-8")
    return os.environ.get("ROWSMITH_BASE_IMAGE") or dockerfile.partition("ARG BASE_IMAGE=")[2].split()[0]


def image_tag() -> str:
    content = [base_image().encode(), *((SANDBOX_FOLDER / name).read_bytes() for name in _FILES)]
    return "rowsmith-sandbox:" + hashlib.sha256(b"\0".join(content)).hexdigest()[:16]


def has_image(client: DockerClient, name: str) -> bool:
    with failing_as("Docker cannot look for the sandbox image"):
        try:
            client.images.get(name)
        except ImageNotFound:
            return False
    return True


def ensure_image(client: DockerClient, *, insist: bool) -> str:
    """The image's tag. Unless the user insists on Docker, a slow or lately failed pull is given up."""
    tag = image_tag()
    if has_image(client, tag):
        return tag
    with _one_builder():
        if has_image(client, tag):
            return tag
        if insist or has_image(client, base_image()):
            _build(client, tag)
        else:
            _build_unless_failed_lately(client, tag)
    return tag


@contextmanager
def _one_builder() -> Iterator[None]:
    """Workers that start together wait for one build. Without a lock they only repeat it."""
    from filelock import FileLock

    from rowsmith.core.cache import cache_folder

    with ExitStack() as stack:
        with suppress(OSError):
            cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
            stack.enter_context(FileLock(cache_folder() / "sandbox-image.lock"))
        yield


def _build_unless_failed_lately(client: DockerClient, tag: str) -> None:
    from rowsmith.core.cache import cache_get, cache_put

    key = f"sandbox-failure:{tag}:{int(time.time() // RETRY_SECONDS)}"
    if reason := cache_get(key):
        raise SandboxError("sandbox-unavailable", reason.decode())
    try:
        _ask_registry(client)
        _build(client, tag)
    except SandboxError as error:
        cache_put(key, error.message.encode())
        raise


def _ask_registry(client: DockerClient) -> None:
    """A pull from an unreachable registry can take minutes to fail; this question fails sooner."""
    client.api.timeout = GREETING_SECONDS
    try:
        with failing_as(f"Docker cannot pull {base_image()}"):
            client.images.get_registry_data(base_image())
    finally:
        client.api.timeout = REQUEST_SECONDS


def _build(client: DockerClient, tag: str) -> None:
    with failing_as(f"Docker cannot build the sandbox image on {base_image()}"):
        client.images.build(
            fileobj=_build_context(),
            custom_context=True,
            tag=tag,
            buildargs={"BASE_IMAGE": base_image()},
            rm=True,
            forcerm=True,
            use_config_proxy=False,
            timeout=REQUEST_SECONDS,
        )


def _build_context() -> io.BytesIO:
    """The two files, readable by the container's user whatever their modes are on this disk."""
    context = io.BytesIO()
    with tarfile.open(fileobj=context, mode="w") as archive:
        for name in _FILES:
            content = (SANDBOX_FOLDER / name).read_bytes()
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    context.seek(0)
    return context
