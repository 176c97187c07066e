"""The parts that a running service's routes share."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from fastapi import Depends, Request
from filelock import FileLock, Timeout

from rowsmith.batch.pool import Pool
from rowsmith.core.errors import UsageError
from rowsmith.output.folder import writing
from rowsmith.sandbox import open_sandbox
from rowsmith.service.apart import Apart
from rowsmith.service.queue import Queue
from rowsmith.service.settings import Settings
from rowsmith.service.spool import Spool
from rowsmith.service.webhooks import Webhooks
from rowsmith.store import Store


@dataclass(frozen=True)
class Service:
    settings: Settings
    store: Store
    queue: Queue
    apart: Apart


@contextmanager
def open_service(settings: Settings) -> Iterator[Service]:
    """Refuses to start where no document could be read: a wrong store, or Docker demanded and absent."""
    store = Store(settings.store)
    open_sandbox(settings.sandbox).close()
    jobs, events = _private(settings.data, "jobs"), _private(settings.data, "webhooks")
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(jobs / "lock", timeout=0))
        except Timeout as error:
            message = (
                f"Another service is using {settings.data}. Stop it, or name another folder with --data."
            )
            raise UsageError("data-in-use", message) from error
        webhooks = Webhooks(events, settings.webhooks, settings.webhook_secret or "")
        stack.enter_context(webhooks.running())
        pool = stack.enter_context(Pool(settings.jobs, settings.timeout))
        queue = Queue(settings, Spool(jobs), pool, webhooks.announce)
        stack.enter_context(queue.running())
        yield Service(settings, store, queue, stack.enter_context(closing(Apart())))


def _private(data: Path, name: str) -> Path:
    """A folder of its own stays private even where the operator names one that others can read."""
    with writing(data):
        data.mkdir(mode=0o700, parents=True, exist_ok=True)
        (data / name).mkdir(mode=0o700, exist_ok=True)
        (data / name).chmod(0o700)
    return data / name


async def service_of(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


Served = Annotated[Service, Depends(service_of)]
