"""Find the runs of lines that make a table with no frame: its body first, then the header above."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from rowsmith.core.grid import Cell
from rowsmith.table.blocks import AGREEING, Alignment
from rowsmith.table.cells import CellLine
from rowsmith.table.headers import overlap
from rowsmith.table.plain.lines import (
    are_labels,
    ends_open,
    goes_on,
    is_caption,
    is_figure,
    is_marker,
    is_prose,
    middle,
    white_space,
)
from rowsmith.table.plain.ruling import Ruling

# White space, in font sizes, that ends a body; that parts a header from it; and that parts wrapped lines.
BODY_GAP, HEADER_GAP, WRAP_GAP = 3.6, 2.4, 0.6
# Labels under this much white space start a new table, however few they are.
SET_APART = 1.2
# The most lines with a single cell between two rows, and the most lines in a header.
LOOSE_LINES, HEADER_LINES = 12, 9
# The most lines of headings between a header and the first figures.
HEADING_LINES = 4
# Text this much larger than a header is its title.
TITLE_SIZE = 1.25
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
    """Whether a line is a row of figures, or of the dashes and marks that stand for them."""
    if not is_tabular(line):
        return False
    rest = line.cells[1:]
    values = [cell for cell in rest if cell.type != "text"]
    if any(map(is_figure, values)):
        return not are_labels(values)
    return line.cells[0].type == "text" and 2 * sum([cell.type == "blank" for cell in rest]) > len(rest)


def _gap(upper: CellLine, lower: CellLine) -> float:
    return white_space(upper.line, lower.line)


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

    def is_new_header(self, line: CellLine, set_apart: bool) -> bool:
        """Whether words stand where the figures do. A figure with a unit or a remark is no label."""
        known = self.fullest.cells
        texts = [cell for cell in known if cell.type == "text"]
        over = [
            cell
            for cell in line.cells
            if cell.x0 > known[0].x1 and not any(overlap(cell, text) > 0 for text in texts)
        ]
        labels = [cell for cell in over if cell.type != "blank"]
        if line.cells[0].x0 < known[0].x1:
            labels = [cell for cell in labels if not (cell.type == "text" and cell.text[0].isdigit())]
        enough = 1 if set_apart else max(1, (len(known) - len(texts)) / 2)
        return len(labels) >= max(enough, len(over) * 0.6) and are_labels(labels)

    def has_room_for(self, line: CellLine) -> bool:
        cells = line.cells
        return not (is_caption(line) or _bridges(cells, self.fullest.cells) or cells[0].x0 > self.x1)

    def is_crossed_by(self, line: CellLine) -> bool:
        """Whether a line is running text that takes no notice of the columns."""
        first, second = line.cells[0], self.fullest.cells[1]
        from_margin = first.x0 < self.fullest.cells[0].x1 + line.size
        return is_caption(line) or (from_margin and is_prose(first) and first.x1 > second.x0 + line.size)


def _is_heading(lines: Sequence[CellLine], at: int) -> bool:
    """Whether a long line is one of a few between rows, where a paragraph would go on."""
    above = next(
        (up for up in reversed(range(max(0, at - HEADING_LINES), at)) if is_tabular(lines[up])), None
    )
    below = next(
        (down for down in range(at + 1, len(lines))[:HEADING_LINES] if is_tabular(lines[down])), None
    )
    if above is None or below is None or below - above > HEADING_LINES:
        return False
    return has_figures(lines[below]) and not any(map(is_caption, lines[above:below]))


def _grow_body(lines: Sequence[CellLine], start: int, limit: int, of_text: bool) -> tuple[_Body, int]:
    body, stop, loose = _Body(lines[start]), start + 1, 0
    for at in range(start + 1, limit):
        line, gap = lines[at], _gap(lines[at - 1], lines[at])
        if gap > BODY_GAP or loose > LOOSE_LINES or (body.is_crossed_by(line) and not _is_heading(lines, at)):
            break
        if not is_tabular(line):
            loose += line.cells[0].x0 < body.fullest.cells[0].x1
            continue
        counts = of_text or has_figures(line)
        wraps = gap < WRAP_GAP / 2 and at == stop and line.cells[0].x0 > body.fullest.cells[0].x1
        if not counts and not wraps and body.is_new_header(line, gap > SET_APART):
            break
        if body.agrees(line, of_text):
            if counts or at == stop or any(cell.type == "blank" for cell in line.cells):
                body.take(line)
                stop, loose = at + 1, 0
        elif counts:
            break
    return body, stop


def _is_ruled_off(upper: CellLine, lower: CellLine, body: _Body, ruling: Ruling) -> bool:
    return ruling.parts(middle(upper.line), middle(lower.line), body.x0, body.x1)


def _ruled_end(lines: Sequence[CellLine], stop: int, limit: int, body: _Body, ruling: Ruling) -> int:
    """Take in the lines that keep to the columns, down to a rule that closes the table."""
    for at in range(stop, min(limit, stop + LOOSE_LINES) + 1):
        upper = lines[at - 1]
        reach = upper.line.y1 + SET_APART * upper.size
        bottom = min(reach, middle(lines[at].line)) if at < len(lines) else reach
        if ruling.parts(middle(upper.line), bottom, body.x0, body.x1):
            return at
        if at == limit or _gap(upper, lines[at]) > SET_APART or not body.has_room_for(lines[at]):
            break
    return stop


def _wraps(upper: CellLine, line: CellLine, body: _Body) -> bool:
    """Whether a line is more of the cells in the line above."""
    first = line.cells[0]
    if _gap(upper, line) > WRAP_GAP or abs(line.size / upper.size - 1) > 0.05 or not body.has_room_for(line):
        return False
    return first.x0 > body.fullest.cells[0].x1 or goes_on(first) or ends_open(upper.cells[0])


def _end(lines: Sequence[CellLine], stop: int, limit: int, body: _Body, ruling: Ruling) -> int:
    stop = _ruled_end(lines, stop, limit, body, ruling)
    while stop < limit and _wraps(lines[stop - 1], lines[stop], body):
        if _is_ruled_off(lines[stop - 1], lines[stop], body, ruling):
            break
        stop += 1
    return stop


def _is_foreign(line: CellLine, body: _Body) -> bool:
    """Whether a line cannot be in a body's header, since it is a title or stands to one side."""
    first, (stub, second, *_) = line.cells[0], body.fullest.cells
    aside = line.cells[-1].x0 > body.x1 + line.size and len(line.cells) < 3
    over_columns = first.x0 < stub.x1 and first.x1 > (second.x0 + second.x1) / 2
    return aside or over_columns or body.is_crossed_by(line)


def _header_top(lines: Sequence[CellLine], start: int, floor: int, body: _Body, ruling: Ruling) -> int:
    """The first line of what stands over a body's columns."""
    top = start
    for at in range(start - 1, max(floor, start - HEADER_LINES) - 1, -1):
        line, below = lines[at], lines[at + 1]
        gap, in_stub = _gap(line, below), line.cells[0].x0 < body.fullest.cells[0].x1
        lone = len(line.cells) == 1
        if gap > HEADER_GAP or top - at > HEADING_LINES + 1:
            break
        if _is_foreign(line, body) and not (lone and at > floor and _is_heading(lines, at)):
            break
        if top < start and (line.size > TITLE_SIZE * lines[top].size or (has_figures(line) and in_stub)):
            break
        headed = any(len(lower.cells) > 1 for lower in lines[top:start])
        under_rule = ruling.parts(line.line.y0 - 3 * line.size, middle(line.line), body.x0, body.x1)
        if headed and lone and gap > SET_APART and _is_ruled_off(line, below, body, ruling):
            break
        if headed and not under_rule:
            over_rule = _is_ruled_off(line, below, body, ruling) and len(line.cells) < 3
            if over_rule or gap > (SET_APART if not (lone or in_stub) else WRAP_GAP) + WRAP_GAP / 2:
                break
        if not (lone and in_stub) or (headed and under_rule and top == at + 1 and gap < WRAP_GAP / 2):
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
        floor = _end(lines, stop, after[1] if after else span.stop, body, ruling)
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
