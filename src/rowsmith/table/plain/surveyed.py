"""The survey's own grids, for sheets and dated lists, cut down to their tables."""

import re
from collections.abc import Sequence

from rowsmith.core.grid import Cell, Column, Grid, GridLine, PlainTable
from rowsmith.core.page import Line, Word
from rowsmith.table.cells import VALUES, make_cell
from rowsmith.table.plain.rows import WIDEST_LEADING, Row, find_bands, group_rows
from rowsmith.table.plain.ruling import Ruling
from rowsmith.table.plain.unframed import ROW_RULE_SHARE

# A row with few cells, this many font sizes under the rest, is a page's footer.
FOOTER_GAP = 3.0

_CENTS = re.compile(r"\d[.,]\d\d(?![\d%])")


def is_list(grid: Grid) -> bool:
    """Whether the survey knows a grid best: a sheet, or dates, text and sums with cents."""
    if not (grid.header or grid.continues):
        return False
    if grid.lines[0].line.words[0].address is not None:
        return True
    kinds = {column.type for column in grid.columns}
    sums = (cell for line in grid.lines for cell in line.cells if cell and cell.type == "money")
    return "date" in kinds and bool(kinds - VALUES) and any(_CENTS.search(cell.text) for cell in sums)


def _printed(text: str, column: Column, unused: list[tuple[Line, Word]]) -> tuple[Cell, ...]:
    """A label's own words among the header's, line by line."""
    taken: dict[int, tuple[Line, list[Word]]] = {}
    rest = f"{text} "
    while found := [pair for pair in unused if rest.startswith(f"{pair[1].text} ")]:
        line, word = min(
            found,
            key=lambda pair: (max(pair[1].x0 - column.x1, column.x0 - pair[1].x1, 0), -len(pair[1].text)),
        )
        unused.remove((line, word))
        taken.setdefault(line.number, (line, []))[1].append(word)
        rest = rest[len(word.text) + 1 :]
    return tuple(make_cell(words, line, ".") for line, words in taken.values())


def _header(grid: Grid) -> list[Row]:
    unused = [(line, word) for line in grid.header for word in line.words]
    labels = tuple(_printed(column.header, column, unused) for column in grid.columns)
    before = ["", *(column.group for column in grid.columns)]
    groups = tuple(
        _printed(column.group, column, unused) if column.group != group else ()
        for column, group in zip(grid.columns, before, strict=False)
    )
    return [row for row in (groups, labels) if any(row)]


def _trim(lines: Sequence[GridLine], columns: Sequence[Column]) -> Sequence[GridLine]:
    """Up to the last record and the lines that it wraps onto."""
    on_sheet, stop = lines[0].line.words[0].address is not None, 0
    for at, line in enumerate(lines):
        gap = (line.line.y0 - lines[at - 1].line.y1) / line.line.words[0].size if at else 0.0
        cells = list(filter(None, line.cells))
        typed = any(
            c and c.type in VALUES and k.type in VALUES for c, k in zip(line.cells, columns, strict=True)
        )
        if len(cells) > 1 and (on_sheet or (typed and (gap < FOOTER_GAP or (line.fits and len(cells) > 2)))):
            stop = at + 1
        elif at == stop and not on_sheet and line.fits and not line.cells[0] and gap < WIDEST_LEADING:
            stop += 1
    return lines[:stop]


def surveyed_table(grid: Grid, ruling: Ruling) -> PlainTable | None:
    lines = _trim(grid.lines, grid.columns)
    if not lines or len(grid.columns) < 2:
        return None
    bands = find_bands(lines, ruling, grid.columns[0].x0, grid.columns[-1].x1, ROW_RULE_SHARE)
    head = _header(grid)
    return PlainTable((*head, *group_rows(lines, bands)), len(head))
