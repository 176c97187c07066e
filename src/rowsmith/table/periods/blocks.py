"""Cut a page into runs of figures, each under the header that dates its columns."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from rowsmith.core.grid import Cell
from rowsmith.core.page import Line, Word
from rowsmith.table.cells import FIGURES, CellLine, make_cell, value_type
from rowsmith.table.columns import cluster_cells

# Labels take at least this share of a page's printed width, so a number left of it is a serial number.
LABEL_SHARE = 0.15
# A column is filled on at least this share of the lines that fill the fullest one.
FILLED_SHARE = 0.25
# More words than this in one cell make a sentence or a title, and no column's header.
HEADER_WORDS = 9

YEAR = re.compile(r"(?<![\d,.])(?:19[89]|20[0-6])\d(?![\d]|[.,]\d)")
DATED = re.compile(
    rf"{YEAR.pattern}|\d\d?[./-]\d\d?[./-]\d\d|[A-Za-z]{{3}}[-'’ ]{{1,2}}\d\d\b"
    r"|\d\d[.,]\d\d[.,]?20\d\d|,20\d\d\b|FY ?['’]?\d\d\b|\b(?:[1-4]Q|Q[1-4]['’ -])\d\d\b"
)
_FIGURE = re.compile(r"[-–−(\[$£€¥₹|_'‘ ]*\.?\d[\d.,' ]*[)\]%*#^|! ]*")
_MISREAD_FIGURE = re.compile(r"(?=.*\d)[-($ ]*[\dOolISB]+(?:,[\dOolISB]{2,3})*[.,][\dOolISB]{2,3}\)?")
_NIL = re.compile(r"[$£€¥₹( ]*(?:[-–—−_~]{1,3}|\.{2,4}|nil|n\.?[am]\.?|n/[am])[)% ]*", re.IGNORECASE)
_DATE_PIECE = re.compile(r"(?:(?:0?[1-9]|[12]\d|3[01]), ?|2[89]|3[01])?(?:(?:19[89]|20[0-6])\d)?[*#^]*")
_MISREAD_DATE = re.compile(r"\.20.*\.20|^[0-3]\d[.,][01]\d(?:[.,]?20|[.,])\d\d$")
# Counts of months and weeks, which a narrow header sets on a line of their own.
_LENGTHS = frozenset({3, 6, 9, 12, 13, 14, 26, 27, 39, 40, 52, 53})
_ORNAMENT = re.compile(r"[$£€¥₹%()*#^|]+")


class Span(Struct, frozen=True):
    """A column of figures."""

    x0: float
    x1: float
    left: float
    """Where its share of the table's width begins. It ends where the next one's begins."""
    right: float
    percent: bool


class Block(Struct):
    above: list[CellLine]
    """The lines since the last figures, down to the last line of the header."""
    body: list[CellLine]
    records: list[CellLine]
    """The figures of each line that has any."""

    @property
    def page(self) -> int:
        return self.body[0].line.page


def is_nil(text: str) -> bool:
    return _NIL.fullmatch(text) is not None


def is_figure(text: str) -> bool:
    return _FIGURE.fullmatch(text) is not None or is_nil(text)


def is_ornament(text: str) -> bool:
    return _ORNAMENT.fullmatch(text) is not None


def words_in(cell: Cell, line: Line) -> list[Word]:
    return [word for word in line.words if cell.x0 <= word.x0 < cell.x1]


def _figures(line: CellLine, margin: float, decimal_mark: str) -> list[Cell]:
    """The figures that end a line. Those of narrow columns may have been read as one cell."""
    found: list[Cell] = []
    for cell in reversed(line.cells):
        if is_ornament(cell.text):
            continue
        words = [word for word in words_in(cell, line.line) if not is_ornament(word.text)]
        if cell.x0 < margin or cell.type == "date":
            break
        if decimal_mark == "." and len(words) > 1 and all(is_figure(word.text) for word in words):
            found[:0] = [make_cell([word], line.line, decimal_mark) for word in words]
        elif cell.type in FIGURES or is_figure(cell.text) or _MISREAD_FIGURE.fullmatch(cell.text):
            found.insert(0, cell)
        elif found or len(cell.text) > 2:
            break
    return found


def _is_header(figures: Sequence[Cell], decimal_mark: str) -> bool:
    """Whether a line's numbers are only years, parts of dates, or the numbers of columns or notes."""
    texts = [cell.text for cell in figures]
    years = [int(year) for text in texts for year in YEAR.findall(text)]
    others = [text for text in texts if not _DATE_PIECE.fullmatch(text)]
    misread_years = len(others) < len(years) and all(re.fullmatch(r"\d{4}", text) for text in others)
    if misread_years or not others:
        close = bool(years) and max(years) - min(years) <= max(2, len(years))
        return close or any("," in text for text in texts)
    counted = [int(text.strip("()")) for text in texts if re.fullmatch(r"\(?\d\d?\)?", text)]
    if len(counted) == len(texts):
        in_turn = (
            len(counted) > 1
            and counted[0] <= 3
            and counted == list(range(counted[0], counted[0] + len(counted)))
        )
        note_ends = all(text.endswith(")") and "(" not in text for text in texts)
        return in_turn or note_ends or _LENGTHS.issuperset(counted)
    return any(value_type(text, decimal_mark) == "date" or _MISREAD_DATE.search(text) for text in texts)


def _dates_columns(line: CellLine, figures: Sequence[Cell]) -> bool:
    start = min(cell.x0 for cell in figures)
    width = max(cell.x1 for cell in figures) - start + 8 * line.size
    return any(
        cell.x1 > start
        and cell.x0 > start - width / len(figures) - 4 * line.size
        and DATED.search(cell.text)
        and len([word for word in cell.text.split() if word.isalpha()]) <= HEADER_WORDS
        for cell in line.cells
    )


def _header_end(waiting: Sequence[CellLine], figures: Sequence[Cell]) -> int:
    """How many of the lines before some figures reach to the end of a header; 0 where there is none."""
    dated = [at for at, line in enumerate(waiting) if _dates_columns(line, figures)]
    if not dated:
        return 0
    start, end = figures[0].x0, dated[-1] + 1
    for at in range(end, len(waiting)):
        if any(cell.x1 > start and cell.x0 > start - 6 * waiting[at].size for cell in waiting[at].cells):
            end = at + 1
    return end


def find_blocks(lines: Sequence[CellLine], decimal_mark: str) -> Iterator[Block]:
    if not lines:
        return
    left = min(line.line.words[0].x0 for line in lines)
    margin = left + LABEL_SHARE * (max(line.line.words[-1].x1 for line in lines) - left)
    block = Block([], [], [])
    waiting: list[CellLine] = []
    for line in lines:
        figures = _figures(line, margin, decimal_mark)
        in_prose = len(figures) == 1 and figures[0].peeled
        stray = len(figures) == 1 and len(figures[0].text) < 4 and not block.records[1:]
        if not figures or in_prose or stray or _is_header(figures, decimal_mark):
            waiting.append(line)
            continue
        end = _header_end(waiting, figures)
        if end or not block.records:
            if block.records:
                yield block
            end = end or max(0, len(waiting) - 2)
            block = Block(waiting[:end], [], [])
        block.body += [*waiting[end:], line]
        block.records.append(replace(line, cells=figures))
        waiting = []
    if block.records:
        block.body += waiting[:2]
        yield block


def find_spans(block: Block) -> list[Span]:
    """The columns, measured on the lines that are as full as most are."""
    counts = Counter([len(record.cells) for record in block.records])
    usual = max(counts, key=lambda count: counts[count] * count)
    full = [record for record in block.records if len(record.cells) >= usual]
    numbers = [
        replace(record, cells=cells)
        for record in full
        if (
            cells := [
                replace(cell, type="money", peeled=False) for cell in record.cells if not is_nil(cell.text)
            ]
        )
    ]
    clusters = cluster_cells(numbers) if numbers else []
    most = max([len(cluster.cells) for cluster in clusters], default=0)
    by_size = sorted(clusters, key=lambda cluster: -len(cluster.cells))
    kept = [c for at, c in enumerate(by_size) if at < usual or len(c.cells) >= FILLED_SHARE * most]
    kept.sort(key=lambda cluster: cluster.x0)
    size = block.records[0].size
    pitch = kept[1].x1 - kept[0].x1 if len(kept) > 1 else 8 * size
    spans: list[Span] = []
    for at, cluster in enumerate(kept):
        before = kept[at - 1].x1 if at else min(cluster.x1 - pitch, cluster.x0 - size)
        after = kept[at + 1].x0 if at + 1 < len(kept) else cluster.x1 + 16 * size
        left = spans[-1].right if spans else before + min(size, (cluster.x0 - before) / 2)
        right = cluster.x1 + min(size if at + 1 < len(kept) else 4 * size, (after - cluster.x1) / 2)
        first = min(cluster.cells, key=lambda cell: cell.line)
        spans.append(Span(cluster.x0, cluster.x1, left, right, _has_percent(first, block)))
    return spans


def _has_percent(cell: Cell, block: Block) -> bool:
    """A column of percentages may print the sign on its first line only, and apart from the figure."""
    line = next(record.line for record in block.records if record.line.number == cell.line)
    following = next((word.text for word in line.words if word.x0 >= cell.x1), "")
    return "%" in cell.text or following.strip(")") == "%"


def place_of(x0: float, x1: float, spans: Sequence[Span]) -> int | None:
    """The column that holds most of a word."""
    middle = (x0 + x1) / 2
    return next((at for at, span in enumerate(spans) if span.left <= middle < span.right), None)
