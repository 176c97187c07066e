"""Find the cells that a model gives on their line, or refuse them."""

from collections.abc import Sequence

from rowsmith.core.errors import ModelError
from rowsmith.core.grid import Cell, Column, GridLine
from rowsmith.core.page import Line, Word
from rowsmith.table.cells import FIGURES, join_cells, make_cell


def place_line(
    line: Line, cells: Sequence[str], columns: Sequence[Column], decimal_mark: str, fits: bool
) -> GridLine:
    """`cells` are written `COLUMN=TEXT`. They must be the line's own words, all of them, whole and in order.

    A cell is then built from the page's words, so nothing that the model wrote can reach a record.
    """
    placed: list[Cell | None] = [None] * len(columns)
    words = list(reversed(line.words))
    where = f"line {line.number} of page {line.page}"
    for given in cells:
        number, _, text = given.partition("=")
        if not number.strip().isdecimal() or not 0 < int(number) <= len(columns):
            raise ModelError("bad-answer", f"it named no column for a cell on {where}")
        taken = _take(words, "".join(text.split()))
        if taken is None:
            raise ModelError("not-in-input", f"it gave a cell that is not on {where}")
        if taken:
            cell, held = make_cell(taken, line, decimal_mark), placed[int(number) - 1]
            placed[int(number) - 1] = join_cells(held, cell, decimal_mark) if held else cell
    if words:
        raise ModelError("bad-answer", f"it left out some of {where}")
    if any(cell and _stands_elsewhere(cell, at, columns) for at, cell in enumerate(placed)):
        raise ModelError(
            "bad-answer", f"it moved a figure on {where} out of the column that it is printed in"
        )
    return GridLine(line, tuple(placed), fits)


def _stands_elsewhere(cell: Cell, at: int, columns: Sequence[Column]) -> bool:
    """Moving a figure between money in and money out would make a wrong document add up."""
    over = [place for place, column in enumerate(columns) if column.x0 < cell.x1 and cell.x0 < column.x1]
    return cell.type == "money" and at not in over and any(columns[place].type in FIGURES for place in over)


def _take(words: list[Word], wanted: str) -> list[Word] | None:
    taken = []
    while wanted:
        text = "".join(words[-1].text.split()) if words else None
        if text is None or not wanted.startswith(text):
            return None
        taken.append(words.pop())
        wanted = wanted[len(text) :]
    return taken


def written(line: GridLine) -> list[str]:
    """A line's cells in the form in which a model gives them."""
    return [f"{number}={cell.text}" for number, cell in enumerate(line.cells, 1) if cell]
