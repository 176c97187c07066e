"""CSV and XLSX exports, of one document or of many."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from pathlib import Path
from typing import IO, Literal, NamedTuple

from rowsmith.core.result import Finding
from rowsmith.core.table import Json
from rowsmith.core.table_class import TableClass
from rowsmith.output.cells import csv_text
from rowsmith.output.folder import OutputFolder, writing
from rowsmith.output.report import Report
from rowsmith.output.sheets import MAIN_SHEET, Exported, Layout

ExportFormat = Literal["csv", "xlsx"]
Documents = Callable[[], Iterable[Exported]]
"""Called more than once, so that an export of many documents never holds them all."""

RECORD_HEADER = "Record #"
SOURCE_HEADER = "Source file"
INPUTS_SHEET = "Inputs"
CHECKS_SHEET = "Checks"
_INPUT_HEADERS = (SOURCE_HEADER, "Status", "Records here", "Pages", "Note")
_CHECK_HEADERS = ("Check", "Result", "Compared", "Page", "Line", "Expected", "Found", "Difference", "Message")


class InputLine(NamedTuple):
    source: str
    status: str
    records: int = 0
    pages: int | None = None
    note: str = ""


class Exporter:
    def __init__(self, format: ExportFormat, table_class: TableClass, schema: Json | None) -> None:
        self.format = format
        self._layout = Layout(table_class, schema, one_sheet=format == "csv")

    def write_one(self, stream: IO[bytes], document: Exported) -> None:
        """One document's records, published or held back."""
        self._write(stream, lambda: [document], None)

    def write_many(self, stream: IO[bytes], documents: Documents, inputs: Sequence[InputLine]) -> None:
        """Every row names its source file, and a workbook's first sheet lists the inputs."""
        self._write(stream, documents, inputs)

    def add_to(self, folder: OutputFolder, report: Report) -> None:
        """Put the export beside the document's JSONL records."""
        path = folder.records_path(report.name, report.published, self.format)
        stream = io.BytesIO()
        with writing(path):
            self.write_one(stream, Exported(report, folder.read_records(report)))
        folder.put(path, stream.getvalue())

    def _write(self, stream: IO[bytes], documents: Documents, inputs: Sequence[InputLine] | None) -> None:
        columns = self._layout.columns(documents())
        if self.format == "csv":
            self._write_csv(stream, documents(), columns[MAIN_SHEET], inputs is not None)
        else:
            self._write_xlsx(stream, documents(), columns, inputs)

    def _write_csv(
        self, stream: IO[bytes], documents: Iterable[Exported], names: list[str], many: bool
    ) -> None:
        stream.write(_csv_lines([[SOURCE_HEADER] * many + names]))
        for document in documents:
            source = [document.report.name] * many
            rows = self._layout.rows(document)
            stream.write(_csv_lines([*source, *map(row.values.get, names)] for row in rows))

    def _write_xlsx(
        self,
        stream: IO[bytes],
        documents: Iterable[Exported],
        columns: dict[str, list[str]],
        inputs: Sequence[InputLine] | None,
    ) -> None:
        from rowsmith.output.workbook import Workbook

        book = Workbook(stream)
        many = inputs is not None
        if inputs is not None:
            listing = book.add_sheet(INPUTS_SHEET, _INPUT_HEADERS)
            for line in inputs:
                listing.append(line)
        first = [SOURCE_HEADER] * many
        sheets = {
            name: book.add_sheet(name, [*first, RECORD_HEADER, *names]) for name, names in columns.items()
        }
        checks = book.add_sheet(CHECKS_SHEET, [*first, *_CHECK_HEADERS])
        for document in documents:
            source = [document.report.name] * many
            for row in self._layout.rows(document):
                sheets[row.sheet].append([*source, row.record, *map(row.values.get, columns[row.sheet])])
            for values in _check_rows(document.report):
                checks.append([*source, *values])
        book.close()


def is_combined_export(path: Path, format: ExportFormat) -> bool:
    """Whether the file begins as `write_many` begins one. Raises `OSError`."""
    if format == "csv":
        with path.open(encoding="utf-8-sig", errors="replace") as text:
            return text.readline(len(SOURCE_HEADER) + 1).lstrip('"').startswith(SOURCE_HEADER)
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with CalamineWorkbook.from_path(path) as book:
            return book.sheet_names[:1] == [INPUTS_SHEET] and CHECKS_SHEET in book.sheet_names
    except CalamineError:
        return False


def _csv_lines(rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([_csv_cell(value) for value in row] for row in rows)
    return text.getvalue().encode()


def _csv_cell(value: object) -> object:
    if isinstance(value, str):
        return csv_text(value)
    if isinstance(value, bool):
        return "true" if value else "false"
    return f"{Decimal(str(value)):f}" if isinstance(value, float | Decimal) else value


def _check_rows(report: Report) -> Iterator[list[object]]:
    yield _check_row("status", report.status, None, Finding("", f"{report.name}, SHA-256 {report.sha256}"))
    if accepted := report.acceptance:
        told = f"By {accepted.by} at {accepted.at}, with {len(accepted.changes)} change(s): {accepted.reason}"
        yield _check_row("acceptance", "", None, Finding("", told))
    for check in report.checks:
        for finding in check.findings:
            yield _check_row(check.name, "failed", check.compared, finding)
        if not check.findings:
            proves = f"Proves {', '.join(check.fields)}." if check.passed and check.fields else ""
            outcome = "passed" if check.passed else "nothing to compare"
            yield _check_row(check.name, outcome, check.compared, Finding("", proves))
    for warning in report.warnings:
        yield _check_row("warning", "", None, Finding("", warning))


def _check_row(name: str, outcome: str, compared: int | None, finding: Finding) -> list[object]:
    expected, found = finding.expected, finding.found
    difference = None if expected is None or found is None else found - expected
    return [name, outcome, compared, finding.page, finding.line, expected, found, difference, finding.message]
