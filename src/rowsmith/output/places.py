"""The verbatim tables and the records' provenance, in the form that their files have."""

from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter

from msgspec import Raw, Struct

from rowsmith.core.blueprint import Blueprint
from rowsmith.core.grid import Cell
from rowsmith.core.page import Box
from rowsmith.core.result import Provenance, Result
from rowsmith.core.table import Json, Row, RowKind, Table
from rowsmith.output.jsonl import ENCODER

_PAGE = attrgetter("page")
_EXTENT = attrgetter("line", "x0", "y0", "x1", "y1")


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


def encode_tables(result: Result) -> bytes:
    return ENCODER.encode({"tables": [_stored_table(table) for table in result.tables]}) + b"\n"


def encode_provenance(result: Result) -> bytes:
    return ENCODER.encode_lines(_record_places(source, result.tables) for source in result.provenance)


def _stored_table(table: Table) -> Json:
    stored = table.mapper_input()
    # Encoded row by row, so that a long table is never held twice as objects.
    stored["rows"] = [
        Raw(ENCODER.encode(_stored_row(given, row)))
        for given, row in zip(stored["rows"], table.rows, strict=True)
    ]
    return {**stored, "part": table.part, "blueprint_id": table.blueprint.id, "blueprint": table.blueprint}


def _stored_row(given: Json, row: Row) -> StoredRow:
    return StoredRow(
        **given,
        page=row.page,
        line_start=row.line_start,
        page_end=row.page_end,
        line_end=row.line_end,
        cells=_places(row.cells),
        subtable_cells={name: [_places(sub.cells) for sub in subs] for name, subs in row.subtables.items()},
    )


def _record_places(source: Provenance, tables: tuple[Table, ...]) -> RecordPlaces:
    spans = [span for table, row in source.rows for span in _spans(table, row, tables[table].rows[row])]
    return RecordPlaces(sorted({span.page for span in spans}), spans, _places(source.fields))


def _spans(table: int, index: int, row: Row) -> Iterator[Span]:
    cells = [cell for pieces in row.cells.values() for cell in pieces]
    for subs in row.subtables.values():
        cells += [cell for sub in subs for pieces in sub.cells.values() for cell in pieces]
    for page, on_page in groupby(sorted(cells, key=_PAGE), _PAGE):
        lines, x0, y0, x1, y1 = zip(*map(_EXTENT, on_page), strict=True)
        yield Span(table, index, page, min(lines), max(lines), _box(min(x0), min(y0), max(x1), max(y1)))


def _places(cells: dict[str, tuple[Cell, ...]]) -> Places:
    return {
        key: [
            Place(c.page, c.line, _box(c.x0, c.y0, c.x1, c.y1), c.text, c.address, _doubt(c)) for c in pieces
        ]
        for key, pieces in cells.items()
    }


def _doubt(cell: Cell) -> float | None:
    return round(cell.confidence, 3) if cell.confidence < 1 else None


def _box(x0: float, y0: float, x1: float, y1: float) -> Box:
    """To a tenth of a point, which halves the files. `round` would take four times as long."""
    return (
        (x0 * 10.0 + 0.5) // 1.0 / 10.0,
        (y0 * 10.0 + 0.5) // 1.0 / 10.0,
        (x1 * 10.0 + 0.5) // 1.0 / 10.0,
        (y1 * 10.0 + 0.5) // 1.0 / 10.0,
    )
