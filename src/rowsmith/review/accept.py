"""Publish a held-back document on a person's word, as it is or from a corrected workbook."""

import io
import json
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from rowsmith.batch.amend import amend_summary
from rowsmith.batch.inputs import Input
from rowsmith.batch.outcome import Outcome, outcome_of
from rowsmith.checks.schema import SchemaCheck
from rowsmith.core.errors import DocumentError, UsageError
from rowsmith.core.result import Check
from rowsmith.core.table import Json
from rowsmith.core.table_class import TableClass
from rowsmith.mapping.target import Target, bind_target
from rowsmith.output.export import Exporter
from rowsmith.output.folder import OutputFolder
from rowsmith.output.jsonl import ENCODER
from rowsmith.output.places import Places, RecordPlaces
from rowsmith.output.report import Acceptance, Report, proven_fields, reported
from rowsmith.output.sheets import Exported, Layout
from rowsmith.review.corrections import Corrected, Corrections
from rowsmith.review.documents import WHERE_IT_WAS, Original, class_of, exports_of, held_report
from rowsmith.review.recheck import entries_behind, read_again, recheck


def workbook_of(folder: OutputFolder, report: Report) -> bytes:
    """The XLSX export in which a person corrects the document's records."""
    stream = io.BytesIO()
    exporter = Exporter("xlsx", class_of(report), report.job.schema)
    exporter.write_one(stream, Exported(report, folder.read_records(report)))
    return stream.getvalue()


def accept(
    folder: OutputFolder,
    name: str,
    *,
    by: str,
    reason: str,
    workbook: Input | None = None,
    original: Original = WHERE_IT_WAS,
) -> Outcome:
    """Call it with the folder locked. The schema must pass; any other check that fails is recorded."""
    if not reason.strip() or not by.strip():
        raise UsageError("bad-option", "Accepting needs a reason and a name, as the report keeps both.")
    held = held_report(folder, name)
    table_class, formats = class_of(held), exports_of(folder, held)
    target = bind_target(table_class, held.job, open_ended=True)
    records = folder.read_records(held)
    now = datetime.now(UTC).isoformat(timespec="seconds")
    acceptance = Acceptance(by=by.strip(), at=now, reason=reason.strip(), held_for=held.findings)
    if workbook is None:
        if not records and any(check.name == "mapper" for check in held.checks):
            raise UsageError("no-records", f"{name} has no records to accept: {held.findings[0].message}")
        _schema_check(target, records, name)
        report = replace(held, status="accepted", acceptance=acceptance)
        folder.commit(report, records)
    else:
        data = workbook.read()
        layout = Layout(table_class, held.job.schema)
        corrections = Corrections(layout, Exported(held, records), str(workbook), data)
        values = [record.value for record in corrections.records]
        schema_check = _schema_check(target, values, str(workbook))
        report = _rechecked(folder, held, table_class, target, corrections.records, original)
        acceptance = replace(acceptance, workbook=workbook.name, changes=tuple(corrections.changes))
        report = replace(
            _with_checks(report, [schema_check]),
            status="accepted",
            records=len(values),
            acceptance=acceptance,
        )
        places = folder.read_provenance(held)
        folder.put(folder.evidence_path(name, "jsonl"), ENCODER.encode_lines(records))
        folder.put(folder.evidence_path(name, "xlsx"), data)
        folder.write_corrected(report, values, [_places(record, places) for record in corrections.records])
    for format in formats:
        if format != "jsonl":
            Exporter(format, table_class, held.job.schema).add_to(folder, report)
    document = Input(name, Path(held.source) if held.source else None)
    return amend_summary(folder, held.job, outcome_of(document, report))


def _as_published(value: Json) -> Any:
    """With plain floats, as a mapper returns them and as the checks expect them."""
    return json.loads(ENCODER.encode(value))


def _schema_check(target: Target, records: Sequence[Json], where: str) -> Check:
    check = SchemaCheck(target.schema).check([*map(_as_published, records)], ())
    if check.findings:
        message = (
            f"{where} breaks the schema. {check.findings[0].message} Correct it and give it with --from."
        )
        raise UsageError("schema", message)
    return check


def _rechecked(
    folder: OutputFolder,
    held: Report,
    table_class: TableClass,
    target: Target,
    records: Sequence[Corrected],
    original: Original,
) -> Report:
    try:
        plan = read_again(held, table_class, target, original)
        if not plan.entries:
            raise DocumentError("no-rows", "No row was read, so the new rows have no place in the document.")
    except DocumentError as error:
        if error.cause.startswith("password"):
            raise
        # What passed before says nothing of the corrected values.
        failed = tuple(check for check in held.checks if check.findings)
        warning = f"The arithmetic was not done again on the corrections. {error}"
        return replace(held, checks=failed, warnings=(warning, *held.warnings))
    published = [replace(record, value=_as_published(record.value)) for record in records]
    hosts = entries_behind(folder, held, plan, target)
    return _with_checks(held, recheck(plan, table_class, target, hosts, published))


def _with_checks(report: Report, done: Sequence[Check]) -> Report:
    """The checks of the reading itself, such as lines left out, stand as they were."""
    names = {check.name for check in done}
    checks = (*(check for check in report.checks if check.name not in names), *reported(done))
    findings = tuple(finding for check in checks for finding in check.findings)
    return replace(report, checks=checks, findings=findings, proven=proven_fields(checks))


def _places(record: Corrected, held: Sequence[RecordPlaces]) -> RecordPlaces:
    """A corrected value still points at what is printed. What was added points nowhere."""
    if record.origin is None:
        return RecordPlaces([], [], {})
    fields: Places = {}
    moved = {
        name: {str(old): new for new, old in enumerate(origins) if old is not None}
        for name, origins in record.items.items()
    }
    for path, places in held[record.origin].fields.items():
        name = next((name for name in moved if path.startswith(f"{name}.")), None)
        if name is None:
            fields[path] = places
            continue
        index, dot, rest = path.removeprefix(f"{name}.").partition(".")
        if index in moved[name]:
            fields[f"{name}.{moved[name][index]}{dot}{rest}"] = places
    return replace(held[record.origin], fields=fields)
