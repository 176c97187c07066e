"""All that the review page shows of one document."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property

import msgspec

from rowsmith.core.errors import DocumentError, RowsmithError
from rowsmith.core.page import Page
from rowsmith.core.result import Finding
from rowsmith.core.table import Json
from rowsmith.core.table_class import TableClass
from rowsmith.document import read_document
from rowsmith.document.formats import format_of
from rowsmith.output.folder import OutputFolder
from rowsmith.output.report import Report
from rowsmith.review.documents import Original, class_of
from rowsmith.review.leaves import LEAF_LINES, PICTURE_DPI
from rowsmith.review.questions import open_asks
from rowsmith.review.rows import ViewRow, view_columns, view_rows

CHUNK_ROWS = 200
"""A few screens of records, loaded together."""

Quote = Callable[[str], str]
"""Makes one word safe for the shell of the person who reads the page."""

# Amounts travel as text, which a browser cannot round.
encode = msgspec.json.Encoder(decimal_format="string").encode


class DocumentView:
    def __init__(self, folder: OutputFolder, report: Report, original: Original, quote: Quote | None) -> None:
        self.report = report
        self._folder, self._original, self._quote = folder, original, quote
        self._data, self.pictured, self.trouble = b"", False, ""
        self._lined: tuple[Page, ...] = ()
        if report.sha256 and report.pages:
            try:
                self._data = original.read(report)
                self.pictured = format_of(report.name, self._data) in ("pdf", "image")
                self._lined = () if self.pictured else self._read(None)
                self.pages([])
            except DocumentError as error:
                self.trouble = error.message

    @property
    def has_pages(self) -> bool:
        return bool(self._data) and not self.trouble

    def pages(self, numbers: Sequence[int]) -> tuple[Page, ...]:
        if self.pictured:
            return self._read(set(numbers))
        return tuple(page for page in self._lined if page.number in numbers)

    def pictures(self, pages: Sequence[Page]) -> Iterator[bytes]:
        from rowsmith.document.render import render_pages

        password = self._original.password
        return render_pages(self.report.name, self._data, pages, dpi=PICTURE_DPI, password=password)

    @cached_property
    def chunks(self) -> list[list[ViewRow]]:
        rows_path: tuple[str, ...] = ()
        if self.report.job.schema is not None and self._class:
            from rowsmith.mapping.target import bind_target

            with suppress(RowsmithError):
                rows_path = bind_target(self._class, self.report.job, open_ended=True).rows_path
        rows = view_rows(self._records, self._folder.read_provenance(self.report), rows_path)
        return [rows[start : start + CHUNK_ROWS] for start in range(0, len(rows), CHUNK_ROWS)]

    def about(self) -> Json:
        report, rows = self.report, [row for chunk in self.chunks for row in chunk]
        return {
            "name": report.name,
            "status": report.status,
            "class": report.table_class,
            "records": report.records,
            "pages": report.pages if self.has_pages else 0,
            "pictured": self.pictured,
            "leafLines": LEAF_LINES,
            "trouble": self.trouble,
            "findings": [*map(_finding, report.findings)],
            "checks": [(c.name, c.passed, c.compared, c.failed) for c in report.checks],
            "proven": report.proven,
            "warnings": report.warnings,
            "leftOut": report.left_out,
            "acceptance": report.acceptance,
            "asks": self._asks(),
            "commands": self._commands(),
            "columns": view_columns(self._records, rows),
            "rows": len(rows),
            "chunkRows": CHUNK_ROWS,
            "chunks": [*map(_lines_by_page, self.chunks)],
        }

    @cached_property
    def _records(self) -> list[Json]:
        return self._folder.read_records(self.report)

    @cached_property
    def _class(self) -> TableClass | None:
        """None where the folder is read away from its store."""
        with suppress(RowsmithError):
            return class_of(self.report)
        return None

    def _read(self, numbers: set[int] | None) -> tuple[Page, ...]:
        return read_document(
            self.report.name, self._data, password=self._original.password, pages=numbers
        ).pages

    def _asks(self) -> list[Json]:
        if self._quote is None or not any(finding.question for finding in self.report.findings):
            return []
        return [
            {
                "prompt": ask.prompt,
                "forLayout": bool(ask.question.blueprint),
                "options": [*zip(ask.options.values(), map(self._quote, ask.words), strict=True)],
            }
            for ask in open_asks(self.report, self._class)
        ]

    def _commands(self) -> Json | None:
        if self._quote is None or self.report.status != "review":
            return None
        # After `--`, a name or a code that starts with a dash is no option.
        document = " ".join(map(self._quote, (str(self._folder.root.absolute()), self.report.name)))
        after = f"-- {document}" if self.report.name.startswith("-") else document
        dashed = any(
            c.startswith("-") for f in self.report.findings if f.question for c in f.question.choices
        )
        return {
            "answer": f"rowsmith answer {f'-- {document}' if dashed else after}",
            "accept": f'rowsmith accept --reason "WHY" {after}',
            "workbook": f"rowsmith review --workbook corrected.xlsx {after}",
            "correct": f'rowsmith accept --from corrected.xlsx --reason "WHY" {after}',
        }


def _finding(finding: Finding) -> Json:
    about: Json = {name: getattr(finding, name) for name in ("cause", "message", "page", "line")}
    expected, found = finding.expected, finding.found
    if expected is not None and found is not None:
        about |= {"expected": f"{expected:,}", "found": f"{found:,}", "difference": f"{found - expected:+,}"}
    return about


def _lines_by_page(rows: Sequence[ViewRow]) -> dict[int, tuple[int, int]]:
    """The first and last line of each page that the rows are printed on."""
    lines: dict[int, tuple[int, int]] = {}
    for row in rows:
        for page, line, *_ in (spot for spots in row.places.values() for spot in spots):
            first, last = lines.get(page, (line, line))
            lines[page] = (min(first, line), max(last, line))
    return lines
