"""The verbatim tables and the records' provenance, in the form that their files have."""

from msgspec import Raw, Struct

from rowsmith.core.blueprint import Blueprint
from rowsmith.core.grid import Cell
from rowsmith.core.page import Box
from rowsmith.core.result import Result
from rowsmith.core.table import Json, RowKind, Table
from rowsmith.output.jsonl import ENCODER


class Place(Struct, frozen=True, omit_defaults=True, gc=False):
    """Where one piece of a value is printed."""

    page: int
    line: int
    box: Box
    text: str
    address: str | None = None
    confidence: float | None = None
    """Only where OCR was less than sure."""


Places = dict[str, list[Place]]
_Known = dict[int, list[Place]]
"""One record's places, by the identity of their cells, which its fields share with its rows."""


class Span(Struct, frozen=True, gc=False):
    """One verbatim row's part of one page."""

    table: int
    row: int
    page: int
    line_start: int
    line_end: int
    box: Box


class RecordPlaces(Struct, frozen=True, gc=False):
    """One line of a provenance file."""

    pages: list[int]
    rows: list[Span]
    fields: Places


class StoredRow(Struct, frozen=True, gc=False):
    """A row as a mapper receives it, and then where it is printed."""

    rows: list[int]
    kind: RowKind
    position: int
    sections: list[str]
    values: dict[str, str]
    subtables: dict[str, list[dict[str, str]]]
    extra_data: dict[str, str]
    page: int
    line_start: int
    page_end: int
    line_end: int
    cells: Places
    subtable_cells: dict[str, list[Places]]


class StoredTable(Struct, frozen=True):
    headers: list[str]
    context: Json
    rows: list[StoredRow]
    part: int
    blueprint_id: str
    blueprint: Blueprint


class TablesFile(Struct, frozen=True):
    tables: list[StoredTable]


def encode_places(result: Result) -> tuple[bytes, bytes]:
    """The tables file and the provenance file.

    They are made together, record by record: a cell's place is worked out once, and none is kept for long.
    """
    tables = [_TableWriter(number, table) for number, table in enumerate(result.tables)]
    provenance = bytearray()
    for source in result.provenance:
        known: _Known = {}
        spans = []
        for table, row in source.rows:
            spans += tables[table].write_row(row, known)
        pages = [spans[0].page] if len(spans) == 1 else sorted({span.page for span in spans})
        ENCODER.encode_into(RecordPlaces(pages, spans, _places(source.fields, known)), provenance, -1)
        provenance += b"\n"
    return ENCODER.encode({"tables": [table.finished() for table in tables]}) + b"\n", bytes(provenance)


class _TableWriter:
    def __init__(self, number: int, table: Table) -> None:
        self._number, self._table = number, table
        self._stored = table.mapper_input()
        # Each row as the mapper receives it, until its encoded form takes its place.
        self._rows: list[Json | Raw] = self._stored["rows"]

    def write_row(self, index: int, known: _Known) -> list[Span]:
        row, given = self._table.rows[index], self._rows[index]
        cells = _places(row.cells, known)
        subtables, everything = {}, [cells]
        for name, subs in row.subtables.items():
            subtables[name] = [_places(sub.cells, known) for sub in subs]
            everything += subtables[name]
        if isinstance(given, dict):
            given["page"], given["line_start"] = row.page, row.line_start
            given["page_end"], given["line_end"] = row.page_end, row.line_end
            given["cells"], given["subtable_cells"] = cells, subtables
            self._rows[index] = Raw(ENCODER.encode(given))
        return _spans(self._number, index, everything)

    def finished(self) -> Json:
        for index, row in enumerate(self._rows):
            if isinstance(row, dict):
                self.write_row(index, {})
        table = self._table
        return self._stored | {
            "part": table.part,
            "blueprint_id": table.blueprint.id,
            "blueprint": table.blueprint,
        }


def _spans(table: int, row: int, everything: list[Places]) -> list[Span]:
    """The lines and the box around a row's places, for each page."""
    pages: dict[int, list[Place]] = {}
    for places in everything:
        for pieces in places.values():
            for place in pieces:
                pages.setdefault(place.page, []).append(place)
    return [_span(table, row, pages[page]) for page in sorted(pages)]


def _span(table: int, row: int, places: list[Place]) -> Span:
    """Plain comparisons take half the time of `min` and `max` over so few."""
    first = last = places[0].line
    left, top, right, bottom = places[0].box
    for place in places:
        line, (x0, y0, x1, y1) = place.line, place.box
        first, last = line if line < first else first, line if line > last else last
        left, top = x0 if x0 < left else left, y0 if y0 < top else top
        right, bottom = x1 if x1 > right else right, y1 if y1 > bottom else bottom
    return Span(table, row, places[0].page, first, last, (left, top, right, bottom))


def _places(cells: dict[str, tuple[Cell, ...]], known: _Known) -> Places:
    places = {}
    for key, pieces in cells.items():
        if (found := known.get(id(pieces))) is None:
            found = known[id(pieces)] = [*map(_place, pieces)]
        places[key] = found
    return places


def _place(cell: Cell) -> Place:
    if cell.address:
        return Place(cell.page, cell.line, (cell.x0, cell.y0, cell.x1, cell.y1), cell.text, cell.address)
    # To a tenth of a point, which halves the files. `round` would take four times as long.
    box = (
        (cell.x0 * 10.0 + 0.5) // 1.0 / 10.0,
        (cell.y0 * 10.0 + 0.5) // 1.0 / 10.0,
        (cell.x1 * 10.0 + 0.5) // 1.0 / 10.0,
        (cell.y1 * 10.0 + 0.5) // 1.0 / 10.0,
    )
    confidence = round(cell.confidence, 3) if cell.confidence < 1.0 else None
    return Place(cell.page, cell.line, box, cell.text, None, confidence)
