"""Tables whose columns are drawn."""

from bisect import bisect
from collections.abc import Sequence
from itertools import groupby, pairwise

from msgspec.structs import replace

from rowsmith.core.grid import Cell, GridLine, PlainTable
from rowsmith.core.page import Box, Line, Page
from rowsmith.table.cells import CellLine, join_cells, split_page
from rowsmith.table.plain.lines import (
    are_labels,
    cell_line,
    is_caption,
    is_figure,
    is_prose,
    middle,
    rephrase,
    with_words,
)
from rowsmith.table.plain.lookalikes import is_table_in_frame
from rowsmith.table.plain.regions import has_figures
from rowsmith.table.plain.rows import Row, as_row, find_bands, group_rows
from rowsmith.table.plain.ruling import Ruling, find_frames
from rowsmith.table.plain.tiers import header_rows
from rowsmith.table.plain.unframed import find_columns

# Upright rules must part this share of the lines with several cells, and may strike this share of the words.
PARTED_SHARE, STRUCK_SHARE = 0.6, 0.08
# Figures on this share of the records make a column, though no rule parts it from the one before.
UNRULED_COLUMN_SHARE = 0.5
# Lines this many font sizes beyond a frame may be more of the same table.
NEAR = 1.5
MOST_HEADER_ROWS = 4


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


def _is_struck(lines: Sequence[Line], frame: Ruling) -> bool:
    """Whether the rules run through the text, as a chart's do."""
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
        rooms = groupby(line.words, key=lambda word: bisect(walls, (word.x0 + word.x1) / 2))  # noqa: B023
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


def _lacks_rules(lines: Sequence[CellLine], edges: Sequence[float]) -> list[float]:
    """The gutters between columns of figures that share a pair of rules."""
    records = [line for line in lines if has_figures(line)]
    if len(records) < 2 or all(
        len({bisect(edges, cell.x1 - 1) for cell in line.cells}) == len(line.cells) for line in records
    ):
        return []
    gutters = []
    for left, right in pairwise(find_columns(records)):
        if bisect(edges, (left.x0 + left.x1) / 2) == bisect(edges, (right.x0 + right.x1) / 2):
            gutter = (left.x1 + right.x0) / 2
            apart = sum(
                left.x0 <= a.x0
                and a.x1 < gutter < b.x0 < right.x1
                and b.type != "text"
                and len(a.text) + a.text.isalnum() > 1
                for line in records
                for a, b in pairwise(line.cells)
            )
            if apart >= max(2, UNRULED_COLUMN_SHARE * len(records)):
                gutters.append(gutter)
    return gutters


def _place(line: CellLine, frame: Ruling, edges: Sequence[float], decimal_mark: str) -> GridLine:
    """Text that has several columns to itself stands in the first of them."""
    walls = _walls(frame, line.line)
    placed: list[Cell | None] = [None] * (len(edges) + 1)
    for room, group in groupby(line.cells, key=lambda cell: bisect(walls, (cell.x0 + cell.x1) / 2)):
        cells = list(group)
        first = bisect(edges, walls[room - 1]) if room else 0
        spans = len(cells) == 1 and are_labels(cells) and (len(walls) > 2 or len(line.cells) == 1)
        apart = not are_labels(cells) or cells[-1].x0 - cells[0].x1 > line.size or len(cells) == 1
        for cell in cells:
            at = first if spans or not apart else max(first, bisect(edges, (cell.x0 + cell.x1) / 2))
            held = placed[at]
            placed[at] = join_cells(held, cell, decimal_mark) if held else cell
    return GridLine(line.line, tuple(placed), True)


def _count_header_bands(lines: Sequence[GridLine], bands: Sequence[range], frame: Ruling) -> int:
    """The first band, and those under a label that spans them. None where the first holds figures."""
    x0, _, x1, _ = frame.box
    count = 0
    for band in bands[: min(MOST_HEADER_ROWS, len(bands) - 1)]:
        row = as_row(lines[band.start : band.stop])
        if sum(is_figure(piece) and piece.type == "money" for cell in row for piece in cell) > len(row):
            break
        if count:
            above, line = lines[band.start - 1].line, lines[band.start].line
            finer = len(_walls(frame, line)) > len(_walls(frame, above))
            joined = not frame.parts(middle(above), middle(line), x0, x1, 0.95)
            if not (finer or (joined and are_labels(cell[0] for cell in row[1:] if cell))):
                break
        elif not are_labels(cell[0] for cell in row if cell) and any(c[0].type == "money" for c in row if c):
            break
        count += 1
    return count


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
    gutters = _lacks_rules(lines, edges)
    if not edges or parted < PARTED_SHARE:
        return None
    placed = [_place(line, frame, sorted(edges + gutters), decimal_mark) for line in lines]
    x0, _, x1, _ = frame.box
    bands = _bands(placed, frame)
    head = _count_header_bands(placed, bands, frame)
    start = bands[head].start
    body = placed[start:]
    groups = group_rows(body, [range(band.start - start, band.stop - start) for band in bands[head:]])
    rows = [as_row(placed[band.start : band.stop]) for band in bands[:head]]
    rows += [as_row(body[group.start : group.stop]) for group in groups]
    rows = _join_spans(rows, frame, head)
    if gutters and head:
        columns = find_columns([line for line in lines[start:] if len(line.cells) > 1], lines[:start])
        if len(columns) == len(rows[0]):
            labels = header_rows(lines[:start], columns, frame)
            rows[:head], head = labels, len(labels)
    table = PlainTable(tuple(filter(any, rows)), sum(map(any, rows[:head])))
    return table if is_table_in_frame(table) else None


def _bands(lines: Sequence[GridLine], frame: Ruling) -> list[range]:
    """The runs of lines between rules. An underline is no rule: it stops short of the uprights."""
    x0, _, x1, _ = frame.box
    ends = [x0, *(rule.at for rule in frame.down), x1]
    whole = [r for r in frame.across if sum(r.start - 4 <= x <= r.end + 4 for x in set(ends)) > 1]
    return find_bands(lines, Ruling(whole, []), x0, x1, 0.01)


def _goes_beyond(table: PlainTable, box: Box, others: Sequence[Line], page: Page, decimal_mark: str) -> bool:
    """Whether the frame holds only part of a table: rows go on under it, or their labels stand beside it."""
    x0, y0, x1, y1 = box
    size = others[0].words[0].size if others else 0.0
    under = _clip(others, (x0, y1, x1, y1 + (NEAR + 1) * size), True)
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
    return len(labels) > 0.7 * len(body) and all(len(line.cells) == 1 for line in labels)


def framed_tables(page: Page, ruling: Ruling, decimal_mark: str) -> tuple[list[PlainTable], Page]:
    """The tables, and the page without them."""
    tables = []
    for frame in find_frames(ruling):
        x0, _, x1, _ = box = frame.box
        if not any(x0 + 5 < rule.at < x1 - 5 for rule in frame.down):
            continue
        inside = _clip(page.lines, box, True)
        if len(inside) < 2 or _is_struck(inside, frame):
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
