"""Routes that fetch what was made from a document, or from a batch of them."""

import io
from collections.abc import Iterator
from itertools import count
from pathlib import PurePosixPath
from typing import Annotated

from fastapi import APIRouter, Query, Response
from msgspec.structs import replace

from rowsmith.batch.combine import input_line
from rowsmith.output.export import Exporter, ExportFormat, InputLine
from rowsmith.output.folder import FORMATS, Format, OutputFolder
from rowsmith.output.jsonl import ENCODER
from rowsmith.output.report import Report
from rowsmith.output.sheets import Exported
from rowsmith.service.forms import BATCH_PATTERN
from rowsmith.service.refusal import Refusal
from rowsmith.service.replies import described, described_file, file_reply, json_reply
from rowsmith.service.spool import Ticket
from rowsmith.service.state import Served, Service

router = APIRouter(tags=["results"])


@router.get(
    "/jobs/{job_id}/records",
    response_class=Response,
    responses={200: described_file("The records.", *FORMATS)},
)
def get_records(
    job_id: str,
    service: Served,
    format: Format = "jsonl",
    held: Annotated[bool, Query(description="Give the records even if they are held back.")] = False,
) -> Response:
    """The published records. A document that is held back for review answers 409."""
    folder, report = report_for(service, job_id)
    if report.status == "failed":
        raise Refusal(409, "failed", report.findings[0].message)
    if not (report.published or held):
        message = (
            f"{report.name} is held back for review. Accept it, or add held=true to get its rows anyway."
        )
        raise Refusal(409, "held-back", message)
    records, stream = folder.read_records(report), io.BytesIO()
    if format == "jsonl":
        stream.write(ENCODER.encode_lines(records))
    else:
        exporter = Exporter(format, service.store.load_class(report.table_class), report.job.schema)
        exporter.write_one(stream, Exported(report, records))
    return file_reply(stream.getvalue(), report.name, format)


@router.get(
    "/jobs/{job_id}/provenance",
    response_class=Response,
    responses={200: described_file("Line n has the pages, lines and boxes of record n.", "jsonl")},
)
def get_provenance(job_id: str, service: Served) -> Response:
    folder, report = report_for(service, job_id)
    return file_reply(
        ENCODER.encode_lines(folder.read_provenance(report)), f"{report.name}.provenance", "jsonl"
    )


@router.get("/jobs/{job_id}/report", responses={200: described(Report, "Its checks, context and mappers.")})
def get_report(job_id: str, service: Served) -> Response:
    """The report, without the operator's paths and model server."""
    _, report = report_for(service, job_id)
    model = report.job.model and replace(report.job.model, base_url=None)
    return json_reply(replace(report, source=None, job=replace(report.job, store="", model=model)))


@router.get(
    "/export",
    response_class=Response,
    responses={200: described_file("Every row names its source file.", "xlsx", "csv")},
)
def export_batch(
    service: Served,
    batch: Annotated[str, Query(pattern=BATCH_PATTERN)],
    table_class: Annotated[str, Query(alias="class")],
    format: ExportFormat = "xlsx",
) -> Response:
    """The published records of a batch's documents of one class. A workbook also lists what it leaves out."""
    every = (entry.ticket for entry in service.queue.entries(batch))
    tickets = _by_unique_name([ticket for ticket in every if ticket.job.table_class == table_class])
    schemas = [ticket.job.schema for ticket in tickets.values()]
    if not schemas:
        raise Refusal(404, "unknown-batch", f"The batch {batch} has no document of that class.")
    if any(schema != schemas[0] for schema in schemas):
        raise Refusal(409, "mixed-schemas", f"The batch {batch} mixes schemas. Give each its own batch.")

    def published() -> Iterator[Exported]:
        for name, ticket in tickets.items():
            if ticket.outcome and ticket.outcome.published:
                folder, report = report_for(service, ticket.id)
                if not report.published:
                    raise Refusal(409, "changed", f"{name} was read again meanwhile. Ask again.")
                yield Exported(replace(report, name=name), folder.read_records(report))

    stream = io.BytesIO()
    exporter = Exporter(format, service.store.load_class(table_class), schemas[0])
    exporter.write_many(stream, published, list(_input_lines(tickets)))
    return file_reply(stream.getvalue(), table_class, format)


def report_for(service: Service, job_id: str) -> tuple[OutputFolder, Report]:
    with service.queue.ended(job_id) as (entry, outcome):
        folder = service.queue.spool.output(entry.ticket)
        report = folder.read_report(entry.ticket.name)
    # A fault of the machine leaves no report, or the one from an earlier reading.
    if report is None or report.status != outcome.status:
        reason = "".join(f" {finding.message}" for finding in outcome.findings[:1])
        raise Refusal(409, "no-report", f"{outcome.name} has no report. Retry the job.{reason}")
    return folder, report


def _by_unique_name(tickets: list[Ticket]) -> dict[str, Ticket]:
    named: dict[str, Ticket] = {}
    numbers = count(2)
    for ticket in tickets:
        name, path = ticket.name, PurePosixPath(ticket.name)
        while name in named:
            name = f"{path.stem}~{next(numbers)}{path.suffix}"
        named[name] = ticket
    return named


def _input_lines(tickets: dict[str, Ticket]) -> Iterator[InputLine]:
    first: dict[str, str] = {}
    for name, ticket in tickets.items():
        if ticket.outcome is None:
            yield InputLine(name, "queued", note="It had not been read yet.")
        else:
            original = first.setdefault(ticket.outcome.sha256 or name, name)
            yield input_line(
                replace(ticket.outcome, name=name, identical_to=None if original == name else original)
            )
