"""Routes for a person's part: the review page, answering a question, and accepting."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Form, Response
from fastapi.responses import RedirectResponse
from msgspec import Struct

from rowsmith.batch.inputs import Input
from rowsmith.batch.outcome import Outcome
from rowsmith.output.folder import OutputFolder
from rowsmith.review.accept import accept
from rowsmith.review.answer import answer
from rowsmith.review.documents import Original
from rowsmith.review.questions import open_asks
from rowsmith.review.site import Site, media_type, page_files
from rowsmith.service.forms import Acceptance, Answers
from rowsmith.service.jobs import JobView, view_of
from rowsmith.service.queue import Entry
from rowsmith.service.refusal import Refusal
from rowsmith.service.replies import described, json_reply
from rowsmith.service.results import report_for
from rowsmith.service.state import Served, Service

# The page states the rest of its policy itself, as it is also opened from disk.
_PAGE_HEADERS = {"Content-Security-Policy": "frame-ancestors 'none'"}
# Each holds its document's bytes, and few people review at one moment.
_SITES_KEPT = 4

router = APIRouter(tags=["review"])


class OpenQuestion(Struct, frozen=True):
    """`options` has the label of each answer. One for a layout settles every document that has it."""

    prompt: str
    options: dict[str, str]
    for_layout: bool


@router.get("/jobs/{job_id}/review", status_code=303, response_class=RedirectResponse)
def open_review(job_id: str, service: Served) -> str:
    """The review page, for a browser: each value beside the place where it is printed."""
    report_for(service, job_id)
    return f"/jobs/{job_id}/review/index.html"


@router.get("/jobs/{job_id}/review/{path:path}", include_in_schema=False)
def review_file(job_id: str, path: str, service: Served) -> Response:
    folder, _ = report_for(service, job_id)
    if data := page_files().get(path):
        return Response(data, headers=_PAGE_HEADERS, media_type=media_type(path))
    original = _original(service, service.queue.get(job_id))
    if data := service.apart.call(_site_file, folder.root, original, path):
        return Response(data, media_type=media_type(path))
    raise Refusal(404, "not-found", "The review page has no such file. Reload it.")


@router.get(
    "/jobs/{job_id}/questions", responses={200: described(list[OpenQuestion], "What a person can settle.")}
)
def get_questions(job_id: str, service: Served) -> Response:
    _, report = report_for(service, job_id)
    return json_reply(
        [
            OpenQuestion(
                ask.prompt,
                dict(zip(ask.words, ask.options.values(), strict=True)),
                bool(ask.question.blueprint),
            )
            for ask in open_asks(report, service.store.load_class(report.table_class))
        ]
    )


@router.post(
    "/jobs/{job_id}/answer", responses={200: described(JobView, "The job, read again with the answers.")}
)
def answer_job(job_id: str, given: Answers, service: Served) -> Response:
    """Keep the answers. Other held jobs with a question about the same layout are read again too."""
    with service.queue.amending(job_id) as entry:
        layouts = _layouts_in_doubt(entry)
        folder, original = service.queue.spool.output(entry.ticket), _original(service, entry)
        outcome = service.apart.call(answer, folder, entry.ticket.name, given.answers, original)
        service.queue.settle(entry, outcome)
    for other in service.queue.entries():
        if other is not entry and layouts & _layouts_in_doubt(other):
            # One that is refused stays held back, and can be retried.
            with suppress(Refusal):
                service.queue.again(other.ticket.id)
    return json_reply(view_of(service, entry))


@router.post("/jobs/{job_id}/accept", responses={200: described(JobView, "The job, now published.")})
def accept_job(
    job_id: str, given: Annotated[Acceptance, Form(media_type="multipart/form-data")], service: Served
) -> Response:
    """Publish a held-back document on a person's word. Its report keeps who, when and why."""
    file = given.workbook
    workbook = Input(file.filename or "workbook.xlsx", data=file.file.read()) if file else None
    with service.queue.amending(job_id) as entry:
        folder, original = service.queue.spool.output(entry.ticket), _original(service, entry)
        arguments = (folder, entry.ticket.name, given.by, given.reason, workbook, original)
        service.queue.settle(entry, service.apart.call(_accepted, *arguments))
    return json_reply(view_of(service, entry))


def _original(service: Service, entry: Entry) -> Original:
    return Original(service.queue.spool.document(entry.ticket), password=entry.password)


def _layouts_in_doubt(entry: Entry) -> set[str]:
    outcome = entry.ticket.outcome
    findings = outcome.findings if outcome and outcome.status == "review" else ()
    return {found.question.blueprint for found in findings if found.question and found.question.blueprint}


def _accepted(
    folder: OutputFolder, name: str, by: str, reason: str, workbook: Input | None, original: Original
) -> Outcome:
    return accept(folder, name, by=by, reason=reason, workbook=workbook, original=original)


def _site_file(root: Path, original: Original, path: str) -> bytes | None:
    return _site(root, original).get(path)


@lru_cache(_SITES_KEPT)
def _site(root: Path, original: Original) -> Site:
    return Site(OutputFolder(root), lambda report: original)
