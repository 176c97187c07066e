"""Every table of a file, with no class and no schema."""

from typing import TYPE_CHECKING, Literal

from msgspec import Struct
from msgspec.structs import replace

from rowsmith.core.grid import PlainTable
from rowsmith.core.page import Document
from rowsmith.document import read_document
from rowsmith.document.formats import format_of
from rowsmith.document.text import checked_text, is_markup, text_pages
from rowsmith.table.flat.delimited import delimited_table
from rowsmith.table.flat.dialect import find_dialect
from rowsmith.table.flat.forms import is_single_spaced
from rowsmith.table.flat.pieces import text_lines
from rowsmith.table.grounding import Fidelity, fidelity
from rowsmith.table.plain import plain_tables

if TYPE_CHECKING:
    from rowsmith.agents.client import Client


class Tabulation(Struct, frozen=True):
    tables: list[PlainTable]
    pages: dict[int, dict[int, str]]
    """The input that they came from: each page's lines, by number."""
    form: Literal["placed", "delimited", "flattened"] = "placed"
    """What shows the cells: their places, a delimiter, or nothing."""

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
    text = checked_text(name, data)
    if is_markup(text):
        return _by_geometry(read_document(name, data))
    lines = text_lines(text)
    if dialect := find_dialect(lines, declared=name.lower().endswith((".csv", ".tsv"))):
        return Tabulation(
            [delimited_table(name, lines, dialect)], {1: dict(enumerate(lines, 1))}, "delimited"
        )
    return _undelimited(Document(name, text_pages(name, text)), lines)


def with_model(found: Tabulation, client: "Client") -> Tabulation:
    """A model's tables, where the rules had to guess at the cells and the model's hold."""
    from rowsmith.agents.decomposition import decompose, is_damaged

    lines = list(found.pages.get(1, {}).values())
    if found.form == "flattened" or (found.form == "delimited" and is_damaged(lines, found.tables[0])):
        with client.optional("cut the table"):
            return replace(found, tables=decompose(client, lines, found.tables))
    return found


def _undelimited(document: Document, lines: list[str]) -> Tabulation:
    # These bring in NumPy, which no other input needs.
    from rowsmith.table.flat.pasted import is_dated_list, lay_out
    from rowsmith.table.flat.spaced import has_word_cells, spaced_tables

    by_geometry = is_dated_list(document) if is_single_spaced(document) else not has_word_cells(lines)
    if by_geometry and (found := _by_geometry(lay_out(document))).tables:
        return found
    return Tabulation(spaced_tables(lines), {1: dict(enumerate(lines, 1))}, "flattened")


def _by_geometry(document: Document) -> Tabulation:
    pages = {page.number: {line.number: line.text for line in page.lines} for page in document.pages}
    return Tabulation(plain_tables(document), pages)
