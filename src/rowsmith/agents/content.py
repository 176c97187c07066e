"""Agent 3: the cells of each page, as grids that the shape's reader then reads like any other."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from rowsmith.agents.briefs import brief
from rowsmith.agents.client import Client
from rowsmith.agents.excerpts import shown
from rowsmith.agents.placing import place_line
from rowsmith.agents.prompt import Prompt, compact, quote, sections
from rowsmith.agents.shapes import Shape
from rowsmith.core.errors import ModelError
from rowsmith.core.grid import Column, Grid, GridLine
from rowsmith.core.page import Line, Page
from rowsmith.core.table_class import TableClass
from rowsmith.table.grids import Survey

# A printed page has fewer lines than this. A sheet is read in parts of this many.
PAGE_LINES = 90
# The end of the page before, which shows the open row and its section.
CARRIED_LINES = 6
TITLE_LINES = 3
# The readers part rows at the wider gap, so the model's rows are handed to them as spacing, in font sizes.
WITHIN_ROW, BETWEEN_ROWS = 1.0, 1.8

Pictures = Callable[[Page], bytes | None]


class ReadLine(Struct, frozen=True):
    line: int
    role: Literal["row", "more", "total", "heading"]
    cells: list[str]


class ReadTable(Struct, frozen=True):
    table: int
    header_lines: list[int]
    lines: list[ReadLine]


class Content(Struct, frozen=True):
    tables: list[ReadTable]


class _Part(Struct, frozen=True):
    lines: Sequence[Line]
    before: Sequence[Line]
    picture: bytes | None


def described_tables(shapes: Sequence[Shape]) -> str:
    return quote(
        "\n".join(
            f"Table {number}: {compact(dict(enumerate(shape.blueprint.headers, 1)))}"
            for number, shape in enumerate(shapes, 1)
        )
    )


def transcribe(
    client: Client,
    table_class: TableClass,
    survey: Survey,
    shapes: Sequence[Shape],
    pages: set[int],
    pictures: Pictures,
) -> Survey:
    """The survey with the model's grids on these pages, in place of those that geometry found."""
    spans, before = [], tuple[Line, ...]()
    for page in survey.document.pages:
        for start in range(0, len(page.lines), PAGE_LINES):
            lines = page.lines[start : start + PAGE_LINES]
            if page.number in pages:
                spans.append((page, lines, before))
            before = lines[-CARRIED_LINES:] if page.number in pages else ()
    if len(spans) > client.settings.max_calls - client.usage.model_calls:
        raise ModelError("too-long", f"that would take {len(spans)} more calls; see --max-calls")
    # Pages are drawn before the calls start, as the PDF library allows only one thread.
    parts = [_Part(lines, before, pictures(page)) for page, lines, before in spans]
    read = client.each(lambda part: _read(client, table_class, survey, shapes, part), parts)
    grids = [grid for grid in survey.grids if grid.page not in pages]
    for _, on_page in groupby((grid for found in read for grid in found), lambda grid: grid.page):
        grids += _joined(list(on_page))
    return survey.with_grids(sorted(grids, key=lambda grid: grid.page))


def _read(
    client: Client, table_class: TableClass, survey: Survey, shapes: Sequence[Shape], part: _Part
) -> list[Grid]:
    material = sections(
        the_kind_of_table=brief(table_class, "content"),
        columns=described_tables(shapes),
        end_of_the_page_before=shown(survey.document, part.before) if part.before else "",
        this_page=shown(survey.document, part.lines),
    )

    def accept(answer: Content) -> list[Grid]:
        numbers = [line.line for table in answer.tables for line in table.lines]
        named = {*numbers, *(number for table in answer.tables for number in table.header_lines)}
        if numbers != sorted(set(numbers)) or not named <= {line.number for line in part.lines}:
            raise ModelError("not-in-input", f"it gave lines that page {part.lines[0].page} does not have")
        tables = [table for table in answer.tables if table.lines]
        return [
            _grid(
                table, shapes[table.table - 1].columns_on(part.lines[0].page), part.lines, survey.decimal_mark
            )
            for table in tables
        ]

    most = 300 + sum(40 + 2 * len(line.text) for line in part.lines)
    choices = {"table": range(1, len(shapes) + 1)}
    return client.ask(Prompt("content", material, Content, most, choices, part.picture), accept)


def _grid(table: ReadTable, columns: Sequence[Column], lines: Sequence[Line], decimal_mark: str) -> Grid:
    by_number = {line.number: line for line in lines}
    placed: list[GridLine] = []
    for read in table.lines:
        line = by_number[read.line]
        if placed:
            step = (WITHIN_ROW if read.role == "more" else BETWEEN_ROWS) * placed[0].line.words[0].size
            bottom = placed[-1].line.y1 + step
            line = replace(line, y0=bottom - (line.y1 - line.y0), y1=bottom)
        placed.append(place_line(line, read.cells, columns, decimal_mark, read.role != "heading"))
    header = tuple(by_number[number] for number in sorted(table.header_lines))
    above = [line for line in lines if header and line.number < header[0].number]
    measured = tuple(_measured(column, at, placed) for at, column in enumerate(columns))
    return Grid(lines[0].page, measured, tuple(placed), header, _titles(above), continues=not header)


def _titles(above: Sequence[Line]) -> tuple[Line, ...]:
    """The lines just above a header, back to the last that has cents and so belongs to another table."""
    titles: list[Line] = []
    for line in reversed(above[-TITLE_LINES:]):
        if line.text[-2:].isdigit() and line.text[-3:-2] in (".", ","):
            break
        titles.insert(0, line)
    return tuple(titles)


def _measured(column: Column, at: int, lines: Sequence[GridLine]) -> Column:
    cells = [cell for line in lines if line.fits and (cell := line.cells[at])]
    if not cells:
        return column
    return replace(column, x0=min(cell.x0 for cell in cells), x1=max(cell.x1 for cell in cells))


def _joined(grids: list[Grid]) -> list[Grid]:
    """The parts of a long sheet as one grid again."""
    joined = grids[:1]
    for grid in grids[1:]:
        last = joined[-1]
        if grid.header or [c.header for c in grid.columns] != [c.header for c in last.columns]:
            joined.append(grid)
            continue
        top = grid.lines[0].line
        shift = last.lines[-1].line.y1 + BETWEEN_ROWS * top.words[0].size - top.y1
        moved = [
            replace(line, line=replace(line.line, y0=line.line.y0 + shift, y1=line.line.y1 + shift))
            for line in grid.lines
        ]
        joined[-1] = replace(last, lines=(*last.lines, *moved))
    return joined
