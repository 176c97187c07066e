"""Rows of cell texts as a page."""

from collections.abc import Iterable, Mapping, Sequence

from rowsmith.core.page import SHEET_COLUMN_WIDTH, SHEET_ROW_HEIGHT, Line, Page, Word

_SIZE = 10.0
# A cell stops this short of the next column, so that neighbours never overlap or join.
_GUTTER = 12.0


def sheet_page(
    rows: Iterable[Sequence[str]],
    number: int,
    name: str | None,
    merged: Mapping[tuple[int, int], int] | None = None,
) -> Page:
    """`rows` start at A1. `merged` gives the last column of the cell at (row, column), all from 0."""
    columns: list[tuple[str, float, float]] = []
    lines = []
    for row, cells in enumerate(rows):
        columns += [
            (column_letters(c), c * SHEET_COLUMN_WIDTH, _right(c)) for c in range(len(columns), len(cells))
        ]
        y0, label = row * SHEET_ROW_HEIGHT, str(row + 1)
        y1 = y0 + _SIZE
        words = []
        for column, cell in enumerate(cells):
            if cell and (text := " ".join(cell.split())):
                letters, x0, x1 = columns[column]
                if merged:
                    x1 = _right(merged.get((row, column), column))
                words.append(Word(text, x0, y0, x1, y1, _SIZE, False, 1.0, letters + label))
        if words:
            lines.append(Line(number, row + 1, tuple(words), y0, y1))
    width = max([line.words[-1].x1 + _GUTTER for line in lines], default=SHEET_COLUMN_WIDTH)
    height = (lines[-1].number if lines else 1) * SHEET_ROW_HEIGHT
    return Page(number, width, height, tuple(lines), source="sheet", name=name)


def column_letters(column: int) -> str:
    before, last = divmod(column, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)


def _right(column: int) -> float:
    return (column + 1) * SHEET_COLUMN_WIDTH - _GUTTER
