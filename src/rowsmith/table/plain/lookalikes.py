"""Tell tables from what only lines up like one: charts, lists, contents, and columns of prose."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise

from rowsmith.core.grid import Cell, PlainTable
from rowsmith.core.page import Page, Word
from rowsmith.table.plain.lines import is_marker
from rowsmith.table.plain.rows import Row

# At least this share of a table's rows hold two cells, and this share of their places are filled.
FULL_ROWS, FILLED = 0.4, 0.3
# A table with this share of its places filled is no chart, whatever its first column counts.
DENSE = 0.9
# So many numbers that fall by equal steps, at heights equal to within so many points, are an axis.
TICKS, TICK_SLACK = 4, 2.0
# A cell with more words than this is a paragraph.
PARAGRAPH_WORDS = 12

# Years are left out: tables list them downward too.
_TICK = re.compile(r"\$?(?!(?:19|20)\d\d$)(-?\d{1,3}(?:,?\d{3}){0,3}(?:\.\d+)?)%?")


def _axes(page: Page) -> set[tuple[int, float]]:
    """The line and the left edge of each number on an upright axis."""
    stacks: dict[int, list[tuple[float, int, Word]]] = {}
    for line in page.lines:
        for word in line.words:
            if match := _TICK.fullmatch(word.text):
                value = float(match[1].replace(",", ""))
                stacks.setdefault(round(word.x1 / TICK_SLACK), []).append((value, line.number, word))
    ticks = set()
    for stack in stacks.values():
        for step, group in groupby(pairwise(stack), key=lambda pair: round(pair[0][0] - pair[1][0], 6)):
            pairs = list(group)
            drops = [lower[2].y1 - upper[2].y1 for upper, lower in pairs]
            if step > 0 and len(pairs) >= TICKS - 1 and max(drops) - min(drops) < TICK_SLACK:
                ticks.update([(number, word.x0) for pair in pairs for _, number, word in pair])
    return ticks


def is_chart(table: PlainTable, page: Page) -> bool:
    """Whether the first column is an axis, with a chart's labels scattered beside it."""
    body = table.rows[table.header_rows :]
    filled = sum(bool(cell) for row in body for cell in row)
    if table.header_rows and len(body) > 2 and filled >= DENSE * len(body) * len(body[0]):
        return False
    ends = [(piece, piece.text.split()) for row in table.rows for piece in row[0]]
    counted = [piece for piece, words in ends if _TICK.fullmatch(words[0]) or _TICK.fullmatch(words[-1])]
    if page.source == "sheet" or len(counted) < 2:
        return False
    ticks = _axes(page)
    return 2 * sum((piece.line, piece.x0) in ticks for piece in counted) >= len(counted)


def is_filled(rows: Sequence[Row]) -> bool:
    counts = [sum(map(bool, row)) for row in rows]
    full = [count for count in counts if count > 1]
    used = sum(map(any, zip(*rows, strict=True)))
    return len(full) >= max(2, FULL_ROWS * len(rows)) and sum(full) >= FILLED * len(full) * used


def _figures_make_table(table: PlainTable, body: Sequence[Row], width: int, signs: int) -> bool:
    """Two bare columns are a list of contents, unless they hold money. Figures with no words need more."""
    if not any(piece.type == "text" for row in table.rows for cell in row for piece in cell):
        return len(body) > 2 and width > 2
    labels = list(zip(*table.rows[: table.header_rows], strict=True))
    labelled = bool(labels) and all(map(any, labels[1:]))
    if len(body) == 1:
        return labelled and (signs > 1 or width > 3)
    money = 2 * sum(bool(row[-1]) and row[-1][-1].type == "money" for row in body) > len(body)
    return labelled or signs > 1 or money or (width > 2 and len(body) > 2)


def _is_paragraph(cell: Sequence[Cell]) -> bool:
    return sum([piece.text.count(" ") + 1 for piece in cell]) > PARAGRAPH_WORDS


def _words_make_table(body: Sequence[Row], width: int, signs: int) -> bool:
    """With no rules to show it, text needs three columns beside any bullets, and short cells."""
    if signs > 1:
        return len(body) > 1
    listed = 2 * sum(bool(row[0]) and is_marker(row[0][0]) for row in body) > len(body)
    wordy = 2 * sum(_is_paragraph(cell) for row in body for cell in row) > len(body) * width
    return not wordy and width - listed + signs > 2 and len(body) > 2


def is_table_without_frame(table: PlainTable, signs: int) -> bool:
    """`signs` counts its marks of a table: rules above, below and under the header, and a bold header."""
    body = [row for row in table.rows[table.header_rows :] if sum(map(bool, row)) > 1]
    if not body or not is_filled(table.rows):
        return False
    cells = [cell[0] for row in body for cell in row[1:] if cell]
    if cells[0].address is not None:
        return True
    width = sorted(sum(map(bool, row)) for row in body)[len(body) // 2]
    if sum(cell.type != "text" for cell in cells) >= min(len(cells) / 2, 0.8 * len(body)):
        return _figures_make_table(table, body, width, signs)
    return _words_make_table(body, width, signs)
