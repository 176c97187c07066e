"""Tell tables from what only lines up like one: charts, lists, contents, and columns of prose."""

from collections.abc import Sequence
from itertools import pairwise

from rowsmith.core.grid import Cell, PlainTable
from rowsmith.core.values import to_figure
from rowsmith.table.plain.lines import is_figure, is_marker
from rowsmith.table.plain.rows import Row

# At least this share of a table's rows hold two cells, and this share of its places are filled.
FULL_ROWS, FILLED = 0.4, 0.3
# So many numbers that fall by equal steps are an axis.
TICKS = 4
# A cell with more words than this is a paragraph.
PARAGRAPH_WORDS = 12


def _words(cell: Sequence[Cell]) -> int:
    return sum([piece.text.count(" ") + 1 for piece in cell])


def _is_axis(column: Sequence[Sequence[Cell]]) -> bool:
    pieces = [piece for cell in column for piece in cell]
    figures = [to_figure(piece.text.rstrip("%"), ".") for piece in pieces if is_figure(piece)]
    ticks = [-size if form == "minus" else size for size, form in filter(None, figures)]
    steps = [upper - lower for upper, lower in pairwise(ticks)]
    even = max([steps.count(step) for step in set(steps[:TICKS]) if step > 0], default=0)
    years = all(1900 < tick < 2100 for tick in ticks)
    return even >= max(TICKS - 1, 0.6 * len(pieces)) and not years


def _is_filled(rows: Sequence[Row]) -> bool:
    counts = [sum(map(bool, row)) for row in rows]
    full = [count for count in counts if count > 1]
    used = sum(map(any, zip(*rows, strict=True)))
    return len(full) >= max(2, FULL_ROWS * len(rows)) and sum(full) >= FILLED * len(full) * used


def _is_chart(table: PlainTable) -> bool:
    body = table.rows[table.header_rows :]
    columns = list(zip(*body, strict=True))
    dense = len(columns) > 2 and table.header_rows > 0 and all(map(all, body))
    return bool(columns) and not dense and _is_axis(columns[0])


def is_table_in_frame(table: PlainTable) -> bool:
    return _is_filled(table.rows) and not _is_chart(table)


def is_table_without_frame(table: PlainTable, signs: int) -> bool:
    """`signs` counts the marks of a table about it: rules above, below and under its header, a bold header."""
    if not is_table_in_frame(table):
        return False
    body = [row for row in table.rows[table.header_rows :] if sum(map(bool, row)) > 1]
    cells = [cell for row in body for cell in row[1:] if cell]
    if not cells:
        return False
    width = sorted(sum(map(bool, row)) for row in body)[len(body) // 2]
    if cells[0][0].address is not None:
        return True
    if 2 * sum(cell[0].type != "text" for cell in cells) >= len(cells):
        if not any(piece.type == "text" for row in table.rows for cell in row for piece in cell):
            return len(body) > 2 and width > 2
        labelled = table.header_rows > 0 and all(
            map(any, list(zip(*table.rows[: table.header_rows], strict=True))[1:])
        )
        if len(body) == 1:
            return labelled and (signs > 1 or width > 3)
        money = 2 * sum(cell[-1].type == "money" for cell in cells) > len(cells)
        return labelled or signs > 1 or money or (width > 2 and len(body) > 2)
    if signs > 1:
        return len(body) > 1
    listed = 2 * sum(bool(row[0]) and is_marker(row[0][0]) for row in body) > len(body)
    wordy = 2 * sum(_words(cell) > PARAGRAPH_WORDS for row in body for cell in row) > len(body) * width
    valued = any(all(row[at] and row[at][0].type != "text" for row in body) for at in range(1, len(body[0])))
    return not wordy and width - listed + signs > 2 and len(body) + valued > 2
