"""Rearrange grids whose marks or dates have no column of their own, so that each row's values line up."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from rowsmith.core.grid import Cell, Column, Grid, GridLine
from rowsmith.table.cells import FIGURES, join_cells, value_type
from rowsmith.table.grids import Survey
from rowsmith.table.ledger.strays import is_in_line
from rowsmith.table.placing import Placer
from rowsmith.table.roles import Vocabulary

_MARKS = frozenset({"cr", "dr", "cr.", "dr.", "od", "d", "db", "-", "+"})
# A shape after an amount points to a footnote. Symbol fonts give theirs as `t` or as a private character.
_FOOTNOTED = re.compile(r"(.*\d[.,]\d\d) ?[t#^\u25a0-\u25ff\u2666\u29eb\ue000-\uf8ff]")
_LEADER = "....."


def is_mark(cell: Cell) -> bool:
    return cell.text.casefold() in _MARKS


def _is_row_text(grid: Grid, above: Grid, vocabulary: Vocabulary) -> bool:
    """Whether a grid's header is no ledger's, and stands between the dates and the amounts above it."""
    dates = [column for column in above.columns if column.type == "date"]
    amounts = [column for column in above.columns if column.type == "money"]
    if not (grid.header and grid.page == above.page and dates and amounts):
        return False
    words = [word for line in grid.header for word in line.words]
    return (
        all(word.address is None and dates[0].x1 < word.x0 and word.x1 < amounts[0].x0 for word in words)
        and all(name == "date" for line in grid.header for name in vocabulary.headers.names(line.text))
        and any(is_in_line(line, [dates[0].x0], [column.x1 for column in amounts]) for line in grid.lines)
    )


def rejoin(survey: Survey, vocabulary: Vocabulary) -> list[Grid]:
    """Wrapped text that is set in columns, such as a flight's airports, can pass for a new header."""
    grids: list[Grid] = []
    for grid in (grid for grid in survey.grids if grid.lines):
        if not grids or not _is_row_text(grid, grids[-1], vocabulary):
            grids.append(grid)
            continue
        numbers = {line.number for line in grid.header} | {line.line.number for line in grid.lines}
        placer = Placer(grids[-1].columns, survey.decimal_mark)
        lines = [placer.place(line) for line in survey.lines[grid.page] if line.line.number in numbers]
        grids[-1] = replace(grids[-1], lines=(*grids[-1].lines, *lines))
    return grids


def _plain_cells(cells: Iterable[Cell | None], decimal_mark: str) -> Iterator[Cell | None]:
    for cell in cells:
        if cell is None or cell.type != "text":
            yield cell
        elif (noted := _FOOTNOTED.fullmatch(cell.text)) and value_type(noted[1], decimal_mark) == "money":
            yield replace(cell, text=noted[1], type="money")
        elif cell.text.endswith(_LEADER) and (text := cell.text.rstrip(". ")):
            yield replace(cell, text=text)
        else:
            yield cell


def without_ornaments(grid: Grid, decimal_mark: str) -> Grid:
    """A printed grid without footnote marks after its amounts, or dots that lead the eye to them."""
    if grid.lines[0].line.words[0].address is not None:
        return grid
    lines = [replace(line, cells=tuple(_plain_cells(line.cells, decimal_mark))) for line in grid.lines]
    if all(new.cells == old.cells for new, old in zip(lines, grid.lines, strict=True)):
        return grid
    columns = list(grid.columns)
    for at, column in enumerate(columns):
        kinds = [cell.type for line in lines if (cell := line.cells[at])]
        if column.type == "text" and 2 * kinds.count("money") > len(kinds):
            columns[at] = replace(column, type="money")
    return replace(grid, columns=tuple(columns), lines=tuple(lines))


def _holds_marks(grid: Grid, at: int) -> bool:
    column = grid.columns[at]
    if column.header or column.type not in ("text", "blank") or grid.columns[at - 1].type != "money":
        return False
    pairs = [(line.cells[at - 1], mark) for line in grid.lines if line.fits and (mark := line.cells[at])]
    return bool(pairs) and all(is_mark(mark) and figure and figure.type in FIGURES for figure, mark in pairs)


def _with_mark(line: GridLine, at: int, decimal_mark: str) -> GridLine:
    figure, mark = line.cells[at - 1 : at + 1]
    joined = join_cells(figure, mark, decimal_mark) if figure and mark else figure or mark
    return GridLine(line.line, (*line.cells[: at - 1], joined, *line.cells[at + 1 :]), line.fits)


def attach_marks(grid: Grid, decimal_mark: str) -> Grid:
    """A column with no header that holds only CR, DR or signs belongs to the figures on its left."""
    for at in range(len(grid.columns) - 1, 0, -1):
        if _holds_marks(grid, at):
            lines = tuple(_with_mark(line, at, decimal_mark) for line in grid.lines)
            grid = replace(grid, columns=grid.columns[:at] + grid.columns[at + 1 :], lines=lines)
    return grid


def _with_dates(grid: Grid, dates: dict[int, Cell], moved: set[int]) -> Grid:
    """The grid with a new first column for dates, by line. The lines in `moved` give up their own."""
    lines = []
    for at, line in enumerate(grid.lines):
        cells = line.cells
        if at in moved:
            cells = tuple(None if cell and cell.type == "date" else cell for cell in cells)
        lines.append(GridLine(line.line, (dates.get(at), *cells), line.fits or at in dates))
    first = next(iter(dates.values()))
    columns = [replace(column, type="text") if column.type == "date" else column for column in grid.columns]
    return replace(grid, columns=(Column("", "date", first.x0, first.x1), *columns), lines=tuple(lines))


def _dates_under_rows(grid: Grid) -> Grid | None:
    """Where every amount has a description, and under that its date."""
    lines, dates = grid.lines, {}
    for at, line in enumerate(lines):
        if any(cell and cell.type == "money" for cell in line.cells[1:]):
            if line.cells[0] is None or line.cells[0].type != "text":
                return None
            under = (other.cells[0] for other in lines[at + 1 : at + 3])
            if (date := next((cell for cell in under if cell and cell.type == "date"), None)) is None:
                return None
            dates[at] = date
    moved = {at for at, line in enumerate(lines) if line.cells[0] and line.cells[0].type == "date"}
    return _with_dates(grid, dates, moved) if dates and len(dates) == len(moved) else None


def _dates_as_headings(grid: Grid) -> Grid:
    filled = [[cell for cell in line.cells if cell] for line in grid.lines]
    dates = {at: cells[0] for at, cells in enumerate(filled) if len(cells) == 1 and cells[0].type == "date"}
    return _with_dates(grid, dates, set(dates)) if dates else grid


def lift_dates(grid: Grid) -> Grid:
    """Dates that head groups of rows, or stand under each row's description, are given a column."""
    if not (grid.header or grid.continues) or any(column.type == "date" for column in grid.columns[1:]):
        return grid
    return _dates_under_rows(grid) or (grid if grid.columns[0].type == "date" else _dates_as_headings(grid))
