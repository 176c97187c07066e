"""Routes that start, watch, repeat and delete jobs."""

import asyncio
from collections.abc import Callable, Coroutine
from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.routing import APIRoute
from msgspec import Struct, field

from rowsmith.core.job import Job
from rowsmith.core.result import Finding, Status
from rowsmith.core.table import Json
from rowsmith.core.table_class import TableClass
from rowsmith.mapping.target import bind_target
from rowsmith.service.apart import SCHEMA_SECONDS
from rowsmith.service.forms import BATCH_PATTERN, Retry, Upload
from rowsmith.service.guard import too_large
from rowsmith.service.queue import Entry
from rowsmith.service.replies import described, json_reply
from rowsmith.service.results import report_for
from rowsmith.service.state import Served, Service, service_of

# Proxies commonly drop a connection that is silent for a minute.
_USUAL_WAIT_SECONDS = 50
_LONGEST_WAIT_SECONDS = 600

Uploaded = Annotated[Upload, Form(media_type="multipart/form-data")]
Wait = Annotated[float, Query(ge=0, le=_LONGEST_WAIT_SECONDS, description="Seconds to wait for its end.")]


class JobView(Struct, frozen=True, kw_only=True):
    """One uploaded document, and what has become of it."""

    id: str
    name: str
    table_class: str = field(name="class")
    batch: str | None
    status: Literal["queued", "running"] | Status
    created: datetime
    expires: datetime | None = None
    published: bool = False
    sha256: str | None = None
    pages: int = 0
    records: int = 0
    finding_count: int = 0
    findings: tuple[Finding, ...] = ()
    warnings: tuple[str, ...] = ()


class Extraction(Struct, frozen=True):
    """A job with its records, which are null unless they are published."""

    job: JobView
    records: list[Json] | None


class _UploadRoute(APIRoute):
    """A full queue refuses an upload before it is received."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def if_room(request: Request) -> Response:
            (await service_of(request)).queue.require_room()
            return await handle(request)

        return if_room


uploads = APIRouter(tags=["jobs"], route_class=_UploadRoute)
router = APIRouter(tags=["jobs"])
_ACCEPTED = described(JobView, "The job is on disk, and will be read even if the service restarts.")


@uploads.post(
    "/extract",
    responses={
        200: described(Extraction, "The job has ended. Its status says how."),
        202: described(Extraction, "It has not ended yet. Follow it at the Location."),
    },
)
async def extract(upload: Uploaded, service: Served, wait: Wait = _USUAL_WAIT_SECONDS) -> Response:
    """Upload a document and wait for its records."""
    entry = await run_in_threadpool(_admit, service, upload)
    await _wait_for(entry, wait)
    return await run_in_threadpool(_extraction, service, entry)


@uploads.post("/jobs", status_code=202, responses={202: _ACCEPTED})
def create_job(upload: Uploaded, service: Served) -> Response:
    """Upload a document, to be read in its turn."""
    return accepted_reply(service, _admit(service, upload))


@router.get("/jobs", responses={200: described(list[JobView], "Oldest first.")})
def list_jobs(service: Served, batch: Annotated[str | None, Query(pattern=BATCH_PATTERN)] = None) -> Response:
    """Every job that has not expired, or those of one batch."""
    return json_reply([view_of(service, entry) for entry in service.queue.entries(batch)])


@router.get("/jobs/{job_id}", responses={200: described(JobView, "The job.")})
async def get_job(job_id: str, service: Served, wait: Wait = 0) -> Response:
    entry = await run_in_threadpool(service.queue.get, job_id)
    await _wait_for(entry, wait)
    return json_reply(view_of(service, entry))


@router.post("/jobs/{job_id}/retry", status_code=202, responses={202: _ACCEPTED})
def retry_job(job_id: str, service: Served, retry: Retry | None = None) -> Response:
    """Read the document again: with a password, or after a change to its class, layout or mapper."""
    return accepted_reply(service, service.queue.again(job_id, (retry and retry.password) or None))


@router.delete("/jobs/{job_id}", status_code=204)
def delete_job(job_id: str, service: Served) -> None:
    """Delete the upload and all that was made from it."""
    service.queue.delete(job_id)


def view_of(service: Service, entry: Entry) -> JobView:
    reading, ticket = entry.reading, entry.ticket
    known: Json = {
        "id": ticket.id,
        "name": ticket.name,
        "table_class": ticket.job.table_class,
        "batch": ticket.batch,
        "created": datetime.fromtimestamp(ticket.created, UTC),
    }
    outcome, expires = ticket.outcome, service.queue.expires(ticket)
    if outcome is None or expires is None:
        return JobView(**known, status="running" if reading and reading.running() else "queued")
    return JobView(
        **known,
        status=outcome.status,
        expires=datetime.fromtimestamp(expires, UTC),
        published=outcome.published,
        sha256=outcome.sha256 or None,
        pages=outcome.pages,
        records=outcome.records,
        finding_count=outcome.finding_count,
        findings=outcome.findings,
        warnings=outcome.warnings,
    )


def accepted_reply(service: Service, entry: Entry) -> Response:
    return json_reply(view_of(service, entry), 202, _location(entry))


def _location(entry: Entry) -> dict[str, str]:
    return {"Location": f"/jobs/{entry.ticket.id}"}


def _admit(service: Service, upload: Upload) -> Entry:
    """A wrong class, schema or option is refused here, and never becomes a job."""
    (file,) = upload.file
    if (file.size or 0) > service.settings.max_upload_bytes:
        raise too_large(service.settings.max_upload_bytes)
    job = upload.job()
    table_class = service.store.load_class(job.table_class)
    if job.schema is not None or job.maps or job.sets:
        service.apart.call(_check_target, table_class, service.queue.job_to_run(job), seconds=SCHEMA_SECONDS)
    return service.queue.add(file.filename or "", file.file, job, upload.batch, upload.password or None)


def _check_target(table_class: TableClass, job: Job) -> None:
    bind_target(table_class, job, open_ended=job.model is not None)


async def _wait_for(entry: Entry, seconds: float) -> None:
    if seconds and entry.ticket.outcome is None:
        await asyncio.wait([asyncio.wrap_future(entry.settled)], timeout=seconds)


def _extraction(service: Service, entry: Entry) -> Response:
    view, records = view_of(service, entry), None
    if view.published:
        folder, report = report_for(service, view.id)
        records = folder.read_records(report)
    return json_reply(Extraction(view, records), 200 if view.expires else 202, _location(entry))
