"""Find header lines by geometry alone: a header puts words where the lines below put values."""

import re
from collections.abc import Sequence

from msgspec import Struct

from rowsmith.core.grid import Cell
from rowsmith.table.cells import FIGURES, VALUES, CellLine

# How many lines above its first record a header may stand, and how many records it is tried against.
REACH, TRIED_RECORDS = 7, 4
MOST_HEADER_LINES = 5
MOST_LABEL_WORDS = 9
# A label set to the left of right-aligned figures ends at most this many font sizes before them.
LABEL_SLACK = 10.0
# A header has labels for at least this share of a record's values.
LABELLED_SHARE = 0.6
# The white space between two lines of one header, and a stricter one for a line that could be a title.
HEADER_LEADING, TIGHT_LEADING = 0.75, 0.35
# A single label is a header only this many font sizes away from any record above.
LONE_LABEL_CLEARANCE = 2.0

_DAMAGED_FIGURE = re.compile(r"\S?[\d., ]{3}")
_YEAR = re.compile(r"(?:19|20)\d\d")


class Header(Struct, frozen=True):
    start: int
    end: int


def overlap(a: Cell, b: Cell) -> float:
    return min(a.x1, b.x1) - max(a.x0, b.x0)


def _heads_figures(line: CellLine, below: CellLine | None) -> bool:
    """Whether a line's only values are dates or years that stand over figures, as periods do."""
    if below is None or line.cells[-1].type == "money":
        return False
    periods = 0
    for cell in line.cells:
        if cell.type in VALUES:
            if cell.type != "date" and not _YEAR.fullmatch(cell.text):
                return False
            under = [other for other in below.cells if overlap(cell, other) > 0]
            if any(other.type == "date" or _YEAR.fullmatch(other.text) for other in under):
                return False
            periods += any(other.type in FIGURES for other in under)
    return periods > 1 or (periods == 1 and len(line.cells) > 2 and line.cells[0].type == "text")


def _body_flags(lines: Sequence[CellLine]) -> list[bool]:
    flags = [False] * len(lines)
    below, below_at = None, 0
    for index in range(len(lines) - 1, -1, -1):
        line = lines[index]
        if line.is_record and not _heads_figures(line, below if below_at - index <= REACH else None):
            flags[index], below, below_at = True, line, index
    return flags


def _labelled_values(cells: Sequence[Cell], record: CellLine) -> int:
    """How many of a record's values have a label of their own among these cells."""
    text_starts = [cell.x0 for cell in record.cells if cell.type == "text"]
    size = record.size
    labels = [cell for cell in cells if all(abs(cell.x0 - x) > 0.1 * size for x in text_starts)]
    count, left = 0, float("-inf")
    for cell in record.cells:
        if cell.type in VALUES and (
            not cell.peeled or cell is record.cells[0] or cell.x1 > record.cells[-2].x0
        ):
            on_sheet = cell.address is not None
            x0, x1 = (
                (cell.x0, cell.x1)
                if on_sheet
                else (max(left, cell.x0 - LABEL_SLACK * size), cell.x1 + 2 * size)
            )
            count += any(label.x0 < x1 and label.x1 > x0 for label in labels)
        left = cell.x1
    return count


def _score(line: CellLine, records: Sequence[CellLine]) -> float:
    """How much like the main line of a header this is; 0 if it labels nothing."""
    cells = line.cells
    if (
        len(cells) < 2
        or not line.spaced
        or sum(cell.text.count(" ") >= MOST_LABEL_WORDS for cell in cells) * 3 >= len(cells)
    ):
        return 0
    if cells[0].text.endswith(":") and len(cells) <= 4:
        return 0
    if 2 * sum(cell.type == "text" and _DAMAGED_FIGURE.match(cell.text) is not None for cell in cells) >= len(
        cells
    ):
        return 0
    best = max(_labelled_values(cells, record) for record in records)
    return best and best + len(cells) / 2


def _labels_a_record(header: Sequence[CellLine], records: Sequence[CellLine]) -> bool:
    cells = [cell for line in header for cell in line.cells]
    widest = max(len(line.cells) for line in header)
    for record in records:
        count = _labelled_values(cells, record)
        if count >= LABELLED_SHARE * record.values and (count > 1 or 2 * widest >= len(record.cells)):
            return True
    return False


def _is_more_text(line: CellLine, records: Sequence[CellLine]) -> bool:
    """Whether a line's words all start where the nearby records start their text, as wrapped text does."""
    starts = [cell.x0 for record in records for cell in record.cells if cell.type == "text" or cell.peeled]
    words = [cell for cell in line.cells if cell.type == "text"]
    return bool(words) and all(any(abs(cell.x0 - x) < 0.2 * line.size for x in starts) for cell in words)


def _is_lone_label(line: CellLine, above: CellLine | None, record: CellLine) -> bool:
    """One short label, flush with the figures at the right end of the records."""
    label, last = line.cells[0], record.cells[-1]
    if above is not None and line.line.y0 - above.line.y1 < LONE_LABEL_CLEARANCE * line.size:
        return False
    flush = abs(label.x1 - last.x1) < 0.5 * line.size and label.address is None
    return len(line.cells) == 1 and label.text.count(" ") < 2 and last.type == "money" and flush


def _joins(line: CellLine, neighbour: CellLine, seed: CellLine) -> bool:
    """Whether a line next to a header is more of that header, and not a title or a section heading."""
    cells, first = line.cells, line.cells[0]
    if any(cell.type == "money" or cell.text.count(" ") >= MOST_LABEL_WORDS for cell in cells):
        return False
    if first.text.endswith(":") or (len(cells) == 1 and first.type in VALUES):
        return False
    at_left = first.x0 < seed.cells[0].x1
    if first.address is not None:
        touching = abs(line.line.number - neighbour.line.number) == 1
        return touching and (not at_left or (len(cells) > 2 and 3 * len(cells) >= len(seed.cells)))
    gap = max(line.line.y0 - neighbour.line.y1, neighbour.line.y0 - line.line.y1) / seed.size
    if gap > HEADER_LEADING or not 0.7 < line.size / seed.size < 1.2:
        return False
    if not at_left:
        under_it = len(cells) == 1 or not line.spaced
        if under_it and line.line.y0 > seed.line.y0:
            bold = line.line.words[0].bold == seed.line.words[0].bold
            return bold and len(line.line.words) < 4 and not any(map(str.isdigit, line.line.text))
        return True
    if len(seed.cells) > 1 and first.x1 > seed.cells[1].x0:
        return False
    same_style = abs(line.size / seed.size - 1) < 0.06 and line.line.words[0].bold == seed.line.words[0].bold
    if len(cells) > 1 and cells[-1].x0 - first.x1 > 1.5 * line.size:
        return same_style or len(cells) > 2
    narrow = len(line.line.words) == 1 or cells[-1].x1 <= seed.cells[0].x1
    return same_style and gap < TIGHT_LEADING and narrow and line.line.y0 < seed.line.y0


def _grow(lines: Sequence[CellLine], seed: int, lowest: int, end: int) -> Header:
    start, stop = seed, seed + 1
    while (
        stop < end and stop - start < MOST_HEADER_LINES and _joins(lines[stop], lines[stop - 1], lines[seed])
    ):
        stop += 1
    while (
        start > lowest
        and stop - start < MOST_HEADER_LINES
        and _joins(lines[start - 1], lines[start], lines[seed])
    ):
        start -= 1
    return Header(start, stop)


def find_headers(lines: Sequence[CellLine]) -> list[Header]:
    """The headers on a page, top first."""
    body = _body_flags(lines)
    headers = []
    free_from = 0
    for index, in_body in enumerate(body):
        if not in_body:
            continue
        if index > free_from:
            ahead = range(index, min(index + 2 * TRIED_RECORDS, len(lines)))
            records = [lines[at] for at in ahead if body[at]][:TRIED_RECORDS]
            candidates = range(max(free_from, index - REACH), index)
            around = [
                *records,
                *(lines[at] for at in range(max(0, free_from - 2 * TRIED_RECORDS), free_from) if body[at]),
            ]
            score, seed = max((_score(lines[at], records), at) for at in candidates)
            if score and free_from and len(lines[seed].cells) < 4 and _is_more_text(lines[seed], around):
                score = 0
            header = _grow(lines, seed, free_from, index) if score else None
            if header and _labels_a_record(lines[header.start : header.end], records):
                headers.append(header)
                # A page may open with its table's header and then, at once, that of a small table inside.
                inner = [at for at in range(header.end, index) if len(lines[at].cells) > 3]
                headers += [Header(at, at + 1) for at in inner[-1:] if _labels_a_record([lines[at]], records)]
            elif _is_lone_label(lines[index - 1], lines[free_from - 1] if free_from else None, lines[index]):
                headers.append(Header(index - 1, index))
        free_from = index + 1
    return headers
