"""Take columns of prose out of a page, so that a table beside one is read by itself."""

from collections.abc import Iterator, Sequence
from statistics import median

from rowsmith.core.grid import Cell
from rowsmith.table.cells import CellLine
from rowsmith.table.plain.lines import cell_line, goes_on, is_figure, with_words
from rowsmith.table.plain.ruling import Ruling

# A column of prose takes between these shares of the text's width, with this many words to a line.
NARROWEST, WIDEST, WORDS = 0.26, 0.56, 5
# So many lines that go on with a sentence make a column.
RUNNING_LINES = 4


def _side(line: CellLine, gutter: float, left: bool) -> CellLine | None:
    cells = [cell for cell in line.cells if (cell.x0 < gutter) == left]
    words = [word for word in line.line.words if (word.x0 < gutter) == left]
    return cell_line(with_words(line.line, words), cells) if cells and words else None


def _crosses(line: CellLine, gutter: float) -> bool:
    """Text runs over the gutter, or a table's row has figures on both sides of it."""
    sides = {cell.x0 < gutter for cell in line.cells if is_figure(cell)}
    return len(sides) > 1 or any(cell.x0 < gutter < cell.x1 for cell in line.cells)


def _uncrossed(lines: Sequence[CellLine], gutter: float, ruling: Ruling) -> Iterator[range]:
    start = 0
    for at, line in enumerate(lines):
        near = (gutter - line.size, gutter + line.size)
        if _crosses(line, gutter):
            yield range(start, at)
            start = at + 1
        elif at and ruling.parts(lines[at - 1].line.y0, line.line.y0, *near, share=0.99):
            yield range(start, at)
            start = at
    yield range(start, len(lines))


def _take_pane(
    lines: Sequence[CellLine], prose: dict[int, Cell], left: bool, ruling: Ruling
) -> tuple[list[CellLine], list[CellLine]]:
    """The lines of the column at one margin, and what remains of the page."""
    if len(prose) < RUNNING_LINES:
        return [], list(lines)
    size = lines[next(iter(prose))].size
    if left:
        gutter = sorted(cell.x1 for cell in prose.values())[len(prose) * 9 // 10] + size / 2
    else:
        gutter = median(cell.x0 for cell in prose.values()) - size / 2
    taken: set[int] = set()
    for run in _uncrossed(lines, gutter, ruling):
        held = [at for at in run if at in prose]
        beside = [side for at in run if (side := _side(lines[at], gutter, not left))]
        only_stubs = 2 * len(beside) < len(held) and all(len(side.cells) == 1 for side in beside)
        if sum(goes_on(prose[at]) for at in held) >= RUNNING_LINES and not only_stubs:
            taken.update(range(held[0], held[-1] + 1))
            ends = [(at, side) for at in run if at > held[-1] and (side := _side(lines[at], gutter, left))]
            taken.update(at for at, side in ends[:1] if len(side.cells) == 1 and goes_on(side.cells[0]))
    pane = [_side(lines[at], gutter, left) for at in sorted(taken)]
    rest = [_side(line, gutter, not left) if at in taken else line for at, line in enumerate(lines)]
    return list(filter(None, pane)), list(filter(None, rest))


def split_panes(lines: list[CellLine], ruling: Ruling) -> list[list[CellLine]]:
    """The page as separate flows of lines."""
    if not lines or lines[0].cells[0].address is not None:
        return [lines]
    x0, x1 = min(line.cells[0].x0 for line in lines), max(line.cells[-1].x1 for line in lines)
    width, panes = x1 - x0, []
    for left in (True, False):
        prose = {}
        for at, line in enumerate(lines):
            cell = line.cells[0 if left else -1]
            reach = cell.x1 - x0 if left else x1 - cell.x0
            wide = cell.x1 - cell.x0 > NARROWEST * width and reach < WIDEST * width
            if wide and cell.text.count(" ") >= WORDS - 1:
                prose[at] = cell
        pane, lines = _take_pane(lines, prose, left, ruling)
        panes.append(pane)
    return [*panes, lines]
