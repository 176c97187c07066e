"""Grids as plain tables, for readers who have no class in mind."""

from rowsmith.core.grid import Cell, Grid, PlainTable
from rowsmith.core.page import Document
from rowsmith.table.grids import survey_document


def _plain_table(grid: Grid) -> PlainTable | None:
    filled = [at for at, line in enumerate(grid.lines) if line.fits and sum(map(bool, line.cells)) > 1]
    if len(filled) < 2 or len(grid.columns) < 2:
        return None
    rows = [
        tuple((cell,) if cell else () for cell in line.cells)
        for line in grid.lines[filled[0] : filled[-1] + 1]
    ]
    if grid.header:
        top, bottom = grid.header[0], grid.header[-1]
        labels = tuple(
            (Cell(column.header, "text", top.page, top.number, column.x0, top.y0, column.x1, bottom.y1),)
            if column.header
            else ()
            for column in grid.columns
        )
        rows.insert(0, labels)
    return PlainTable(tuple(rows), int(bool(grid.header)), grid.titles[-1].text if grid.titles else "")


def plain_tables(document: Document) -> list[PlainTable]:
    return [table for grid in survey_document(document).grids if (table := _plain_table(grid))]
