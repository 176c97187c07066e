"""Find the runs of lines that make a table with no frame: its body first, then the header above."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from rowsmith.core.grid import Cell
from rowsmith.table.blocks import AGREEING, Alignment
from rowsmith.table.cells import CellLine
from rowsmith.table.headers import overlap
from rowsmith.table.plain.lines import are_labels, is_caption, is_figure, is_marker, is_prose, middle
from rowsmith.table.plain.ruling import Ruling

# White space, in font sizes, that ends a body; that parts a header from it; and that parts wrapped lines.
BODY_GAP, HEADER_GAP, WRAP_GAP = 3.6, 2.4, 0.6
# The most lines with a single cell between two rows, and the most lines in a header.
LOOSE_LINES, HEADER_LINES = 12, 9
# A table is one of text when fewer than this share of its lines hold figures.
FIGURE_SHARE = 0.3


class Region(Struct, frozen=True):
    """Places in a list of lines."""

    top: int
    start: int
    """Of the body."""
    stop: int
    of_text: bool


def is_tabular(line: CellLine) -> bool:
    cells = line.cells
    listed = len(cells) == 2 and cells[1].type == "text" and is_marker(cells[0])
    return len(cells) > 1 and not listed and not is_caption(line)


def has_figures(line: CellLine) -> bool:
    rest = line.cells[1:]
    if not any(map(is_figure, rest)) or not is_tabular(line):
        return False
    return not are_labels([cell for cell in rest if cell.type != "text"]) and (
        not are_labels(rest) or is_figure(rest[-1]) or any(cell.type == "money" for cell in rest)
    )


def _gap(upper: CellLine, lower: CellLine) -> float:
    return (lower.line.y0 - upper.line.y1) / min(upper.size, lower.size)


def _bridges(cells: Sequence[Cell], others: Sequence[Cell]) -> int:
    """How many of the cells reach over two of the others."""
    return sum([sum([cell.x0 < other.x1 and other.x0 < cell.x1 for other in others]) > 1 for cell in cells])


class _Body:
    def __init__(self, first: CellLine) -> None:
        self.fullest = first
        self.alignment = Alignment(first.size)
        self.x0, self.x1 = first.cells[0].x0, first.cells[-1].x1
        self.take(first)

    def take(self, line: CellLine) -> None:
        self.alignment.learn(line.cells, ("text", "date", "figure"))
        self.x0, self.x1 = min(self.x0, line.cells[0].x0), max(self.x1, line.cells[-1].x1)
        if len(line.cells) >= len(self.fullest.cells):
            self.fullest = line

    def agrees(self, line: CellLine, of_text: bool) -> bool:
        cells, known = line.cells, self.fullest.cells
        share = self.alignment.share(line)
        if share > AGREEING:
            return True
        if _bridges(cells, known) + _bridges(known, cells) > (len(cells) > 3):
            return False
        met = sum(any(overlap(cell, other) > 0 for other in known) for cell in cells)
        return (share == AGREEING and not of_text) or met >= max(2, 0.7 * min(len(cells), len(known)))

    def is_new_header(self, line: CellLine) -> bool:
        figures = [cell for cell in self.fullest.cells[1:] if is_figure(cell)]
        over = [cell for cell in line.cells[1:] if any(overlap(cell, other) > 0 for other in figures)]
        return len(over) >= max(min(2, len(figures)), len(figures) / 2, 1) and are_labels(over)

    def is_crossed_by(self, line: CellLine) -> bool:
        """Whether a line is running text that takes no notice of the columns."""
        first, second = line.cells[0], self.fullest.cells[1]
        from_margin = first.x0 < self.fullest.cells[0].x1 + line.size
        return is_caption(line) or (from_margin and is_prose(first) and first.x1 > second.x0 + line.size)


def _grow_body(lines: Sequence[CellLine], start: int, limit: int, of_text: bool) -> tuple[_Body, int]:
    body, stop = _Body(lines[start]), start + 1
    for at in range(start + 1, limit):
        line = lines[at]
        if _gap(lines[at - 1], line) > BODY_GAP or at - stop > LOOSE_LINES or body.is_crossed_by(line):
            break
        if not is_tabular(line):
            continue
        counts = of_text or has_figures(line)
        if not counts and body.is_new_header(line):
            break
        if body.agrees(line, of_text):
            if counts or at == stop or any(cell.type == "blank" for cell in line.cells):
                body.take(line)
                stop = at + 1
        elif counts:
            break
    return body, stop


def _is_ruled_off(upper: CellLine, lower: CellLine, body: _Body, ruling: Ruling) -> bool:
    return ruling.parts(middle(upper.line), middle(lower.line), body.x0, body.x1)


def _wrapped_end(lines: Sequence[CellLine], stop: int, limit: int, body: _Body, ruling: Ruling) -> int:
    """Take in the further lines of the last row's cells."""
    while stop < limit:
        upper, line = lines[stop - 1], lines[stop]
        first = line.cells[0]
        if _gap(upper, line) > WRAP_GAP or _is_ruled_off(upper, line, body, ruling) or is_caption(line):
            break
        goes_on = first.x0 > body.fullest.cells[0].x1 or first.text.lstrip("(")[:1].islower()
        if not goes_on or _bridges(line.cells, body.fullest.cells) or first.x0 > body.x1:
            break
        stop += 1
    return stop


def _header_top(lines: Sequence[CellLine], start: int, floor: int, body: _Body, ruling: Ruling) -> int:
    """The first line of what stands over a body's columns. Titles start at its left, or beyond its top rule."""
    top, stub, second = start, body.fullest.cells[0], body.fullest.cells[1]
    for at in range(start - 1, max(floor, start - HEADER_LINES) - 1, -1):
        line, below = lines[at], lines[at + 1]
        first, single = line.cells[0], len(line.cells) == 1
        if _gap(line, below) > HEADER_GAP or body.is_crossed_by(line) or first.x0 > body.x1 + line.size:
            break
        if top < start and (line.size > 1.25 * lines[top].size or (has_figures(line) and first.x0 < stub.x1)):
            break
        in_stub = first.x0 < stub.x1
        if in_stub and first.x1 > (second.x0 + second.x1) / 2:
            break
        ruled_above = ruling.parts(line.line.y0 - 3 * line.size, middle(line.line), body.x0, body.x1)
        headed = any(len(lower.cells) > 1 for lower in lines[top:start])
        if headed and _is_ruled_off(line, below, body, ruling) and not ruled_above and len(line.cells) < 3:
            break
        if headed and not ruled_above and _gap(line, below) > (WRAP_GAP if single or in_stub else 1) * 1.5:
            break
        if not (single and in_stub) or (headed and ruled_above and top == at + 1 and _gap(line, below) < 0.3):
            top = at
    return top


def _bodies(lines: Sequence[CellLine], span: range, of_text: bool) -> Iterator[tuple[_Body, int, int]]:
    at = span.start
    while at < span.stop:
        if is_tabular(lines[at]) if of_text else has_figures(lines[at]):
            body, stop = _grow_body(lines, at, span.stop, of_text)
            yield body, at, stop
            at = stop
        else:
            at += 1


def _is_of_text(lines: Sequence[CellLine]) -> bool:
    rows = [line for line in lines if is_tabular(line)]
    return len(rows) > HEADER_LINES and sum(map(has_figures, rows)) < FIGURE_SHARE * len(rows)


def _regions(lines: Sequence[CellLine], span: range, ruling: Ruling, of_text: bool) -> Iterator[Region]:
    floor = span.start
    bodies = list(_bodies(lines, span, of_text))
    for (body, start, stop), after in zip(bodies, [*bodies[1:], None], strict=False):
        # One line of figures just over other figures is a header of bands or ages, or a stray.
        if stop - start == 1 and (of_text or (after and after[1] - stop < 3)):
            continue
        top = _header_top(lines, start, floor, body, ruling)
        floor = _wrapped_end(lines, stop, after[1] if after else span.stop, body, ruling)
        yield Region(top, start, floor, of_text)


def find_regions(lines: Sequence[CellLine], ruling: Ruling) -> list[Region]:
    """Tables of figures, then tables of text among the lines that are left."""
    whole = range(len(lines))
    texts = [range(a, b) for _, a, b in _bodies(lines, whole, True) if _is_of_text(lines[a:b])]
    found = [
        region
        for region in _regions(lines, whole, ruling, False)
        if not any(region.start in text for text in texts)
    ]
    starts, stops = [0, *(region.stop for region in found)], [*(region.top for region in found), len(lines)]
    for start, stop in zip(starts, stops, strict=True):
        found += _regions(lines, range(start, stop), ruling, True)
    return found
