"""Every table of a file, with no class and no schema."""

import csv

from msgspec import Struct

from rowsmith.core.errors import DocumentError
from rowsmith.core.grid import PlainTable
from rowsmith.core.page import Document
from rowsmith.document import read_document
from rowsmith.document.formats import format_of
from rowsmith.table.flat.delimited import delimited_table
from rowsmith.table.flat.dialect import find_dialect
from rowsmith.table.flat.forms import is_aligned
from rowsmith.table.flat.pieces import text_lines
from rowsmith.table.grounding import Fidelity, fidelity


class Tabulation(Struct, frozen=True):
    tables: list[PlainTable]
    pages: dict[int, dict[int, str]]
    """The input that they came from: each page's lines, by number."""

    def fidelity(self, table: PlainTable) -> Fidelity:
        """How true one of the tables is to the pages that it is on."""
        used = {part.page for row in table.rows for cell in row for part in cell}
        lines = {(page, number): text for page in used for number, text in self.pages.get(page, {}).items()}
        return fidelity(table, lines)


def read_tables(name: str, data: bytes, password: str | None = None) -> list[PlainTable]:
    """The tables of a PDF, scan, workbook or text. Raises `DocumentError`."""
    return tabulate(name, data, password).tables


def tabulate(name: str, data: bytes, password: str | None = None) -> Tabulation:
    if format_of(name, data) != "text":
        return _by_geometry(read_document(name, data, password=password, rules=True))
    from rowsmith.document.text import decode_text

    lines = text_lines(decode_text(data))
    pages = {1: dict(enumerate(lines, 1))}
    if dialect := find_dialect(lines):
        try:
            return Tabulation([delimited_table(lines, dialect)], pages)
        except csv.Error as error:
            raise DocumentError(
                "corrupt", f"{name} has a quote that never closes. Mend or remove it."
            ) from error
    if is_aligned(lines) and (aligned := _by_geometry(read_document(name, data))).tables:
        return aligned
    from rowsmith.table.flat.spaced import spaced_tables

    return Tabulation(spaced_tables(lines), pages)


def _by_geometry(document: Document) -> Tabulation:
    from rowsmith.table.plain import plain_tables

    pages = {page.number: {line.number: line.text for line in page.lines} for page in document.pages}
    return Tabulation(plain_tables(document), pages)
