"""A header's lines as rows: each label stands at the first of the columns that it spans."""

from collections.abc import Sequence
from itertools import pairwise

from msgspec import Struct

from rowsmith.core.grid import Cell, Column
from rowsmith.table.cells import CellLine, make_cell
from rowsmith.table.plain.lines import goes_on, middle, words_of
from rowsmith.table.plain.rows import Row
from rowsmith.table.plain.ruling import Ruling

# In font sizes: how far a label may be from the centre of its columns, and from their edge to be flush.
OFF_CENTRE, FLUSH = 1.2, 0.3
# A gap this wide, in font sizes, is more than a space.
WIDE_SPACE = 0.42


class _Label(Struct):
    first: int
    last: int
    pieces: list[Cell]
    below: "list[_Label]"


def _touched(x0: float, x1: float, columns: Sequence[Column]) -> list[int]:
    return [at for at, column in enumerate(columns) if column.x0 < x1 and x0 < column.x1]


def _divide(cell: Cell, line: CellLine, columns: Sequence[Column], lowest: bool) -> list[Cell]:
    """Labels that are set too close to tell apart, cut at the gutters. One over others may span them."""
    touched, words = _touched(cell.x0, cell.x1, columns), words_of(cell, line.line)
    if len(touched) < 2 or len(words) < 2:
        return [cell]
    cuts, size = [], line.size
    for left, right in pairwise([columns[at] for at in touched]):
        gaps = [
            (after.x0 - before.x1, -abs(before.x1 + after.x0 - left.x1 - right.x0), at)
            for at, (before, after) in enumerate(pairwise(words), 1)
            if after.x0 > left.x1 - size and before.x1 < right.x0 + size
        ]
        if not gaps:
            return [cell]
        gap, _, at = max(gaps, key=lambda found: (found[0] > WIDE_SPACE * size, found[1]))
        flush = min(abs(words[at - 1].x1 - left.x1), abs(words[at].x0 - right.x0)) < FLUSH * size / 2
        if gap > WIDE_SPACE * size or (len(line.cells) > 1 and (lowest or flush)):
            cuts.append(at)
    ends = pairwise(sorted({0, *cuts, len(words)}))
    return [make_cell(words[start:stop], line.line, ".") for start, stop in ends]


def _underlined(cell: Cell, line: CellLine, columns: Sequence[Column], ruling: Ruling) -> list[int]:
    """The columns over which a rule runs beneath this label alone."""
    for rule in ruling.between(middle(cell), cell.y1 + line.size):
        over = [other for other in line.cells if rule.shared(other.x0, other.x1) > 0]
        if over == [cell]:
            under = [at for at, column in enumerate(columns) if rule.covers((column.x0 + column.x1) / 2)]
            return under if len(under) < len(columns) else []
    return []


def _span(
    cell: Cell, columns: Sequence[Column], free: range, size: float, lowest: bool, wide: bool
) -> list[int]:
    """The columns that a label is flush with, or else, or if `wide`, the most that it is centred over."""
    touched = _touched(cell.x0, cell.x1, columns)
    centre = (cell.x0 + cell.x1) / 2

    def off_centre(first: int, last: int) -> float:
        """Figures that are flush to one side leave the white space of their columns on the other."""
        x0, x1 = columns[first].x0, columns[last].x1
        spans = [(x0, x1)]
        if first < last:
            pad = (columns[first + 1].x0 - columns[first].x1) * 0.8
            spans += [(x0 - pad, x1), (x0, x1 + pad)]
        return min(abs((left + right) / 2 - centre) for left, right in spans)

    nearest = min(touched or range(len(columns)), key=lambda at: off_centre(at, at))
    column = columns[nearest]
    flush = min(abs(column.x0 - cell.x0), abs(column.x1 - cell.x1), off_centre(nearest, nearest))
    if lowest or nearest == 0 or (len(touched) == 1 and flush < FLUSH * size and not wide):
        shares = flush >= FLUSH * size and all(at in free for at in touched)
        return touched if len(touched) > 2 - shares else [nearest]
    inner = touched or [nearest]
    centred = [
        range(first, last + 1)
        for first in range(free.start, inner[0] + 1)
        for last in range(max(first + 1, inner[-1]), free.stop)
        if off_centre(first, last)
        < min(OFF_CENTRE * size, off_centre(nearest, nearest) + size * (len(inner) - 1 + wide))
    ]
    return list(max(centred, key=len, default=inner))


def _spans(
    line: CellLine, columns: Sequence[Column], ruling: Ruling, tops: dict[int, _Label], wide: bool
) -> list[tuple[Cell, list[int]]]:
    def is_lowest(cell: Cell) -> bool:
        return not any(at in tops for at in _touched(cell.x0 - line.size, cell.x1 + line.size, columns))

    cells = [part for cell in line.cells for part in _divide(cell, line, columns, is_lowest(cell))]
    spans: list[tuple[Cell, list[int]]] = []
    for cell, after in zip(cells, [*cells[1:], None], strict=True):
        start = spans[-1][1][-1] + 1 if spans else 1
        stop = sum(column.x1 <= after.x0 for column in columns) if after else len(columns)
        lowest = not tops or (is_lowest(cell) and bool(_touched(cell.x0, cell.x1, columns)))
        span = [] if lowest else _underlined(cell, line, columns, ruling)
        spans.append((cell, span or _span(cell, columns, range(start, stop), line.size, lowest, wide)))
    return spans


def _are_groups(spans: Sequence[tuple[Cell, list[int]]], tops: dict[int, _Label], width: int) -> bool:
    """Whether labels share out all the columns among them, though each may stand squarely over one."""
    groups = [span for _, span in spans if span != [0]]
    whole = [at for span in groups for at in span] == list(range(1, width))
    wrapped = any(goes_on(label.pieces[0]) for label in tops.values())
    return whole and not wrapped and all(len(span) > 1 for span in groups)


def _widened(columns: Sequence[Column], spans: Sequence[tuple[Cell, list[int]]]) -> list[Column]:
    """Columns as wide as their own labels, since a label over several is centred on those."""
    wider = list(columns)
    for cell, (at, *others) in spans:
        if not others and len(_touched(cell.x0, cell.x1, wider)) < 2:
            wider[at] = Column("", wider[at].type, min(wider[at].x0, cell.x0), max(wider[at].x1, cell.x1))
    return wider


def _stack(header: Sequence[CellLine], columns: Sequence[Column], ruling: Ruling) -> list[_Label]:
    """The topmost labels, each with those below it. Lines are stacked from the bottom up."""
    tops: dict[int, _Label] = {}
    for line in reversed(header):
        spans = _spans(line, columns, ruling, tops, wide=True)
        if not _are_groups(spans, tops, len(columns)):
            spans = _spans(line, columns, ruling, tops, wide=False)
        for cell, span in spans:
            below = list({id(tops[at]): tops[at] for at in span if at in tops}.values())
            if len(below) == 1 and below[0].first <= span[0] and span[-1] <= below[0].last:
                pieces = below[0].pieces
                if not ruling.parts(middle(cell), middle(pieces[0]), cell.x0, cell.x1):
                    pieces.insert(sum(piece.line == cell.line for piece in pieces), cell)
                    continue
            first = min([span[0], *(label.first for label in below)])
            last = max([span[-1], *(label.last for label in below)])
            tops.update(dict.fromkeys(range(first, last + 1), _Label(first, last, [cell], below)))
        columns = _widened(columns, spans)
    return list({id(label): label for label in tops.values()}.values())


def header_rows(header: Sequence[CellLine], columns: Sequence[Column], ruling: Ruling) -> list[Row]:
    rows, tier = [], _stack(header, columns, ruling)
    while tier:
        placed = {label.first: tuple(label.pieces) for label in tier}
        rows.append(tuple(placed.get(at, ()) for at in range(len(columns))))
        tier = [lower for label in tier for lower in label.below]
    return rows
