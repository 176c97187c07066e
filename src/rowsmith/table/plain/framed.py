"""Tables whose columns are drawn."""

from bisect import bisect
from collections.abc import Sequence
from itertools import groupby, pairwise

from msgspec.structs import replace

from rowsmith.core.grid import Cell, GridLine, PlainTable
from rowsmith.core.page import Box, Line, Page
from rowsmith.table.cells import CellLine, join_cells, split_page
from rowsmith.table.plain.lines import (
    LOOSE_SPACE,
    are_labels,
    cell_line,
    is_caption,
    is_figure,
    is_prose,
    middle,
    rephrase,
    with_words,
)
from rowsmith.table.plain.lookalikes import is_filled
from rowsmith.table.plain.regions import has_figures
from rowsmith.table.plain.rows import Row, as_row, find_bands, group_rows
from rowsmith.table.plain.ruling import REACH, Ruling, find_frames

# Upright rules must part this share of the lines with several cells, and may strike this share of the words.
PARTED_SHARE, STRUCK_SHARE = 0.6, 0.08
# Lines of text fill at least this share of a table's height.
WRITTEN_SHARE = 0.25
# Where this share of the records have two columns between the same rules, white space is the better guide.
UNRULED_SHARE = 0.12
# Lines this many font sizes under a frame may be more of the same table.
NEAR = 2.5
MOST_HEADER_ROWS = 4
# Shares of a frame's width: a rule that parts any cells at all, and one that parts every column.
ANY_SHARE, WHOLE_SHARE = 0.01, 0.95
# Labels beside this share of a frame's rows are its first column.
LABELLED_SHARE = 0.7


def _clip(lines: Sequence[Line], box: Box, inside: bool) -> list[Line]:
    x0, y0, x1, y1 = box
    clipped = []
    for line in lines:
        if line.y1 < y0 or line.y0 > y1:
            clipped += [] if inside else [line]
            continue
        words = [w for w in line.words if (x0 < (w.x0 + w.x1) / 2 < x1 and y0 < middle(w) < y1) == inside]
        if words:
            clipped.append(with_words(line, words))
    return clipped


def _walls(frame: Ruling, line: Line) -> list[float]:
    """Where upright rules pass between a line's words."""
    y = middle(line)
    return [rule.at for rule in frame.down if rule.start <= y <= rule.end]


def _is_drawing(lines: Sequence[Line], frame: Ruling) -> bool:
    """Whether the frame is mostly empty or its rules run through the text, as a chart's do."""
    height = lines[-1].y1 - lines[0].y0
    if sum([line.y1 - line.y0 for line in lines]) < WRITTEN_SHARE * height:
        return True
    struck = 0
    for line in lines:
        walls, slack = _walls(frame, line), line.words[0].size / 2
        struck += sum([bisect(walls, w.x0 + slack) < bisect(walls, w.x1 - slack) for w in line.words])
    return struck > STRUCK_SHARE * sum(len(line.words) for line in lines)


def _split(page: Page, lines: Sequence[Line], frame: Ruling, decimal_mark: str) -> list[CellLine]:
    """Each line's cells, none of which crosses a rule."""
    split = []
    for line in lines:
        walls = _walls(frame, line)
        rooms = groupby(line.words, key=lambda word: bisect(walls, (word.x0 + word.x1) / 2))
        parts = replace(page, lines=tuple([replace(line, words=tuple(words)) for _, words in rooms]))
        cells = [
            cell for part in split_page(parts, decimal_mark) for cell in rephrase(part, decimal_mark).cells
        ]
        split.append(cell_line(line, cells))
    return split


def _drawn_edges(lines: Sequence[CellLine], frame: Ruling) -> tuple[list[float], float]:
    """The rules that stand between two cells somewhere, and the share of rows that have one."""
    edges: set[float] = set()
    parted = several = 0
    for line in lines:
        walls = _walls(frame, line.line)
        rooms = [bisect(walls, (cell.x0 + cell.x1) / 2) for cell in line.cells]
        edges.update(walls[room - 1] for room in rooms if room)
        several += len(rooms) > 1
        parted += rooms[0] != rooms[-1]
    centres = sorted((cell.x0 + cell.x1) / 2 for line in lines for cell in line.cells)
    distinct = {bisect(centres, edge): edge for edge in sorted(edges)}
    return [edge for count, edge in distinct.items() if count], parted / max(1, several)


def _lacks_rules(lines: Sequence[CellLine], edges: Sequence[float]) -> bool:
    """Whether figures or dates stand in columns of their own that no rule marks off."""
    records = [line for line in lines if has_figures(line)]
    crowded = sum(
        any(
            (is_figure(right) or left.type == "date")
            and any(map(str.isalnum, left.text))
            and right.x0 - left.x1 > LOOSE_SPACE * line.size
            and bisect(edges, left.x0 + 1) == bisect(edges, right.x1 - 1)
            for left, right in pairwise(line.cells)
        )
        for line in records
    )
    return crowded >= max(2, UNRULED_SHARE * len(records))


def _place(line: CellLine, frame: Ruling, edges: Sequence[float], decimal_mark: str) -> GridLine:
    """A label that has several columns to itself stands in the first of them."""
    walls = _walls(frame, line.line)
    placed: list[Cell | None] = [None] * (len(edges) + 1)
    for room, group in groupby(line.cells, key=lambda cell: bisect(walls, (cell.x0 + cell.x1) / 2)):
        cells = list(group)
        first = bisect(edges, walls[room - 1]) if room else 0
        spans = len(cells) == 1 and (cells[0].x0 < edges[0] or are_labels(cells))
        for cell in cells:
            at = first if spans else max(first, bisect(edges, (cell.x0 + cell.x1) / 2))
            held = placed[at]
            placed[at] = join_cells(held, cell, decimal_mark) if held else cell
    return GridLine(line.line, tuple(placed), True)


def _count_header_bands(lines: Sequence[GridLine], bands: Sequence[range], frame: Ruling) -> int:
    """The first band unless it holds sums, and those under a label that spans them."""
    x0, _, x1, _ = frame.box
    for count, band in enumerate(bands[:-1]):
        cells = [cell for line in lines[band.start : band.stop] for cell in line.cells if cell]
        sums = not are_labels(cells) and any(cell.type == "money" for cell in cells)
        if sums or count == MOST_HEADER_ROWS:
            return count
        if count:
            above, line = lines[band.start - 1].line, lines[band.start].line
            finer = len(_walls(frame, line)) > len(_walls(frame, above))
            joined = not frame.parts(middle(above), middle(line), x0, x1, WHOLE_SHARE)
            if not (finer or (joined and are_labels(cells))):
                return count
    return len(bands) - 1


def _join_spans(rows: Sequence[Row], frame: Ruling, head: int) -> list[Row]:
    """Move text up to the first of the rows that its cell spans: a rule parts the other cells, but not it."""
    grid = [list(row) for row in rows]
    heights = [[middle(piece) for cell in row for piece in cell] for row in rows]
    between = [frame.between(max(upper), min(lower)) for upper, lower in pairwise(heights)]
    for column in range(len(grid[0])):
        pieces = [piece for row in rows for piece in row[column]]
        if not pieces:
            continue
        x = sorted((piece.x0 + piece.x1) / 2 for piece in pieces)[len(pieces) // 2]
        cuts = [at for at, rules in enumerate(between, 1) if not rules or any(r.covers(x) for r in rules)]
        for start, stop in pairwise([0, *cuts, len(rows)]):
            cells = [grid[at][column] for at in range(start, stop) if grid[at][column]]
            if stop - start > 1 and (stop <= head or _is_one_text(cells, stop - start)):
                for at in range(start, stop):
                    grid[at][column] = ()
                grid[start][column] = tuple(piece for cell in cells for piece in cell)
    return [tuple(row) for row in grid]


def _is_one_text(cells: Sequence[Sequence[Cell]], rows: int) -> bool:
    if len(cells) < 2:
        return True
    if any(cell[0].type != "text" for cell in cells):
        return False
    tight = all(b[0].y0 - a[-1].y1 < (a[-1].y1 - a[-1].y0) / 2 for a, b in pairwise(cells))
    return tight and (len(cells) < rows or rows == 2 or any(cell[0].text[0].islower() for cell in cells[1:]))


def _trim(lines: list[CellLine], frame: Ruling) -> list[CellLine]:
    """Leave out a title and notes that share the table's frame."""
    x0, _, x1, _ = frame.box
    inner = [
        at
        for at, line in enumerate(lines)
        if any(x0 + line.size < wall < x1 - line.size for wall in _walls(frame, line.line))
    ]
    if not inner:
        return []
    start, stop = inner[0], inner[-1] + 1
    while start and len(lines[start - 1].cells) > 1 and not is_caption(lines[start - 1]):
        start -= 1
    while stop < len(lines) and has_figures(lines[stop]):
        stop += 1
    return lines[start:stop]


def _read(lines: list[CellLine], frame: Ruling, decimal_mark: str) -> PlainTable | None:
    edges, parted = _drawn_edges(lines, frame)
    if not edges or parted < PARTED_SHARE or _lacks_rules(lines, edges):
        return None
    placed = [_place(line, frame, edges, decimal_mark) for line in lines]
    bands = _bands(placed, frame)
    head = _count_header_bands(placed, bands, frame)
    start = bands[head].start
    rows = [as_row(placed[band.start : band.stop]) for band in bands[:head]]
    rows += group_rows(placed[start:], [range(b.start - start, b.stop - start) for b in bands[head:]])
    rows = _join_spans(rows, frame, head)
    table = PlainTable(tuple(filter(any, rows)), sum(map(any, rows[:head])))
    return table if is_filled(table.rows) else None


def _bands(lines: Sequence[GridLine], frame: Ruling) -> list[range]:
    """The runs of lines between rules, or between the ends of uprights. An underline reaches no upright."""
    x0, _, x1, _ = frame.box
    ends = {x0, *(rule.at for rule in frame.down), x1}
    whole = [r for r in frame.across if sum(r.start - REACH <= x <= r.end + REACH for x in ends) > 1]
    cuts = {band.start for band in find_bands(lines, Ruling(whole, []), x0, x1, ANY_SHARE)}
    walls = [_walls(frame, line.line) for line in lines[: min(cuts - {0}, default=0)]]
    cuts.update(at for at in range(1, len(walls)) if len(walls[at]) > len(walls[at - 1]))
    return [range(*pair) for pair in pairwise([*sorted(cuts), len(lines)])]


def _goes_beyond(table: PlainTable, box: Box, others: Sequence[Line], page: Page, decimal_mark: str) -> bool:
    """Whether the frame holds only part of a table: rows go on under it, or their labels stand beside it."""
    x0, y0, x1, y1 = box
    size = others[0].words[0].size if others else 0.0
    under = _clip(others, (x0, y1, x1, y1 + NEAR * size), True)
    beside = _clip(others, (0, y0, x0, y1), True)
    lines = [
        rephrase(line, decimal_mark)
        for line in split_page(replace(page, lines=(*under, *beside)), decimal_mark)
    ]
    if any(has_figures(line) and 2 * len(line.cells) > len(table.rows[0]) for line in lines[: len(under)]):
        return True
    body = table.rows[table.header_rows :]
    numbers = {cell[0].line for row in body for cell in row[:1] if cell and is_figure(cell[0])}
    labels = [
        line for line in lines[len(under) :] if line.line.number in numbers and not is_prose(line.cells[-1])
    ]
    return len(labels) > LABELLED_SHARE * len(body) and all(len(line.cells) == 1 for line in labels)


def framed_tables(page: Page, ruling: Ruling, decimal_mark: str) -> tuple[list[PlainTable], Page]:
    """The tables, and the page without them."""
    tables = []
    for frame in find_frames(ruling):
        x0, _, x1, _ = box = frame.box
        if not any(x0 + REACH < rule.at < x1 - REACH for rule in frame.down):
            continue
        inside = _clip(page.lines, box, True)
        if len(inside) < 2 or _is_drawing(inside, frame):
            continue
        lines = _trim(_split(page, inside, frame, decimal_mark), frame)
        table = _read(lines, frame, decimal_mark) if lines else None
        if table is None:
            continue
        others = _clip(page.lines, (x0, lines[0].line.y0, x1, lines[-1].line.y1), False)
        if not _goes_beyond(table, box, others, page, decimal_mark):
            tables.append(table)
            page = replace(page, lines=tuple(others))
    return tables, page
