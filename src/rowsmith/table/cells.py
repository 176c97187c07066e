"""Split a line into typed cells: at wide gaps, then by peeling dates and money off the ends of text."""

import re
from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from rowsmith.core.grid import Cell, ValueType
from rowsmith.core.page import Document, Line, Page, Word
from rowsmith.core.values import CURRENCIES, date_parts, month_number, to_figure

# A space is about 0.3 of the font size, and 0.6 in a fixed-width font. OCR boxes are looser.
CELL_GAP = {"text": 0.5, "ocr": 0.68}
# How near a gap must be to both neighbours' character width to be one fixed-width space.
# OCR gives typewritten words their full width, which leaves their spaces under its own threshold.
FIXED_WIDTH_TOLERANCE = {"text": 0.06, "ocr": 0.0}
# A CR, a DR or a trailing minus is set at most this far from its figure.
MARK_GAP = 1.6
# The most words in one date ("Mon 02 May 2023 08:21") and in one figure ("- 10 426,76 $").
DATE_WORDS, FIGURE_WORDS = 5, 4

FIGURES: frozenset[ValueType] = frozenset({"money", "number"})
VALUES: frozenset[ValueType] = frozenset({"money", "number", "date"})

_DIGIT = re.compile(r"[0-9]")
_BLANK = re.compile(r"[$£€₦₹]? ?[-–—]{1,3}|- -|[Nn]/[Aa]|\.{2,4}")
_DATE_SHAPE = re.compile(
    r"\d{1,4}([/.\-‐–])\d{1,2}\1\d{1,4}(?![\d.,/])|\d{1,2}[/\-]\d{1,2}\*?$|\d\d\.\d\d\.( \d+)?$"
    r"|\d\d[/ ]\d\d \d{4}$"
    r"|\d\d/\d\d \d\d:|\d\d \d\d \d\d$|\d{1,4} ?[年月]|.{0,12}[^\W\d_]{3}"
)
_PLAIN_MONEY = re.compile(r"-?(?:[0-9]+|[0-9]{1,3}(?:,[0-9]{3})+)\.[0-9]{2}")
_LONG_FIRST_WORD = re.compile(r"[A-Za-z]{4,}(?= )")
_DOTTED_DAY = re.compile(r"\d\d\.\d\d")
_BARE_NUMBER = re.compile(r"[-+]?\d{1,3}(?:[,.'’ ]\d{2,3})*[,.'’ ]\d{3}|[-+*]?\d+[.*]?")
_FUSED = {
    ".": re.compile(r"(?<=\d\.\d\d)(?=[-−(]?[$£€₹]?\d{1,3}(?:,?\d{3})*\.\d\d(?![.\d]))"),
    ",": re.compile(r"(?<=\d,\d\d)(?=[-−(]?[$£€₹]?\d{1,3}(?:\.?\d{3})*,\d\d(?![,\d]))"),
}
_RANGE = re.compile(r"\S*\d\S* ?(?:[-–]|to) ?\S*\d\S*")
_POINT_CENTS = re.compile(r"(?<![\d.])(?:\d{1,3}(?:[,']\d{2,3})+|\d*)\.\d\d(?![.\d])")
_COMMA_CENTS = re.compile(r"(?<![\d,])(?:\d{1,3}(?:\.\d{3})+|\d+),\d\d(?![,\d])")
_TRAILING_MARKS = frozenset({"CR", "DR", "Cr", "Dr", "Cr.", "Dr.", "cr", "dr", "OD", "DB", "(Cr)", "(Dr)"})
_SAMPLED_LINES = 2000


class CellLine(Struct, frozen=True, gc=False):
    line: Line
    cells: list[Cell]
    values: int
    """How many of the cells are dates or figures."""
    spaced: bool = True
    """Whether its cells are set apart, as a table's are and a sentence's are not."""

    @property
    def is_record(self) -> bool:
        return self.spaced and self.values > 0 and len(self.cells) > 1

    @property
    def size(self) -> float:
        return self.line.words[0].size


def find_decimal_mark(document: Document) -> str | None:
    """The mark before the cents in most of the document's figures; None where it prints no cents."""
    lines = [line for page in document.pages[:20] for line in page.lines[:_SAMPLED_LINES]][:_SAMPLED_LINES]
    text = " ".join([word.text for line in lines for word in line.words if not word.text.isalpha()])
    points, commas = _POINT_CENTS.findall(text), _COMMA_CENTS.findall(text)
    if commas:
        points = [
            point for point in points if not (_DOTTED_DAY.fullmatch(point) and date_parts(point, "dmy"))
        ]
    if not points and not commas:
        return None
    return "," if len(commas) > len(points) else "."


@lru_cache(maxsize=1 << 12)
def _may_start_value(word: str) -> bool:
    """Whether a word is a month, a weekday, a currency or a unit. Most that start a description are none."""
    return bool(month_number(word.lower()) or date_parts(f"{word} 1/1", "dmy") or to_figure(f"{word} 1", "."))


@lru_cache(maxsize=1 << 16)
def value_type(text: str, decimal_mark: str) -> ValueType:
    if len(text) > 40 or not _DIGIT.search(text):
        return "blank" if _BLANK.fullmatch(text) else "text"
    if text.isdigit():
        return "number"
    if decimal_mark == "." and _PLAIN_MONEY.fullmatch(text):
        return "money"
    if (word := _LONG_FIRST_WORD.match(text)) and not _may_start_value(word[0]):
        return "text"
    dated = _DATE_SHAPE.match(text) or (decimal_mark == "," and _DOTTED_DAY.fullmatch(text))
    if dated and (date_parts(text, "dmy") or date_parts(text, "mdy")):
        return "date"
    if to_figure(text, decimal_mark) is None or (text[0].isalpha() and not re.search(r"[.,$]", text)):
        return "text"
    return "number" if _BARE_NUMBER.fullmatch(text) else "money"


def make_cell(words: Sequence[Word], line: Line, decimal_mark: str, peeled: bool = False) -> Cell:
    first, last = words[0], words[-1]
    if first is last:
        text, confidence = first.text, first.confidence
    else:
        text = " ".join([word.text for word in words])
        confidence = min([word.confidence for word in words])
    kind = value_type(text, decimal_mark)
    return Cell(
        text,
        kind,
        line.page,
        line.number,
        first.x0,
        first.y0,
        last.x1,
        last.y1,
        confidence,
        first.address,
        peeled,
    )


def join_cells(left: Cell, right: Cell, decimal_mark: str) -> Cell:
    text = f"{left.text} {right.text}"
    return replace(
        left,
        text=text,
        type=value_type(text, decimal_mark),
        x1=max(left.x1, right.x1),
        confidence=min(left.confidence, right.confidence),
        peeled=False,
    )


def _runs(words: Sequence[Word], source: str) -> list[list[Word]]:
    widest, tolerance = CELL_GAP[source], FIXED_WIDTH_TOLERANCE[source]
    before = words[0]
    runs = [[before]]
    for word in words[1:]:
        gap, size = word.x0 - before.x1, word.size
        if gap > widest * size and (
            abs(gap - (word.x1 - word.x0) / len(word.text)) > tolerance * size
            or abs(gap - (before.x1 - before.x0) / len(before.text)) > tolerance * size
        ):
            runs.append([word])
        else:
            runs[-1].append(word)
        before = word
    return runs


def _unfuse(word: Word, decimal_mark: str) -> list[Word]:
    """Two figures that touch, cut apart."""
    pieces = _FUSED[decimal_mark].split(word.text)
    width = (word.x1 - word.x0) / len(word.text)
    words, x = [], word.x0
    for piece in pieces:
        words.append(replace(word, text=piece, x0=x, x1=x + width * len(piece)))
        x += width * len(piece)
    return words


def _value_length(texts: list[str], decimal_mark: str, from_end: bool) -> int:
    """How many words at one end of a run make a date or a sum of money; 0 if none do."""
    near = texts[-2:] if from_end else texts[:2]
    if near[0].isalpha() and near[-1].isalpha():
        return 0
    for count in range(min(DATE_WORDS, len(texts)), 0, -1):
        words = texts[-count:] if from_end else texts[:count]
        kind = value_type(" ".join(words), decimal_mark)
        if kind == "date" and words[0].islower() is False and words[-1] != "-":
            return count
        spaced_groups = count > 1 and decimal_mark == "." and words[0].isdigit() and words[1][0].isdigit()
        labelled = from_end and count < len(texts) and texts[-count - 1].endswith(":")
        if (
            kind == "money"
            and count <= FIGURE_WORDS
            and (labelled or not spaced_groups)
            and (from_end or words[-1] != "-")
        ):
            return count
    return 0


def _peel(run: list[Word], line: Line, decimal_mark: str) -> list[Cell]:
    if any(len(word.text) > 9 and _FUSED[decimal_mark].search(word.text) for word in run):
        run = [piece for word in run for piece in _unfuse(word, decimal_mark)]
    texts = [word.text for word in run]
    start, end = 0, len(run)
    head: list[Cell] = []
    tail: list[Cell] = []
    while start < end and (count := _value_length(texts[start:end], decimal_mark, from_end=False)):
        head.append(make_cell(run[start : start + count], line, decimal_mark, peeled=True))
        start += count
    while start < end and (count := _value_length(texts[start:end], decimal_mark, from_end=True)):
        tail.insert(0, make_cell(run[end - count : end], line, decimal_mark, peeled=True))
        end -= count
    middle = [make_cell(run[start:end], line, decimal_mark)] if start < end else []
    return head + middle + tail


def peel_sheet_cell(cell: Cell, line: Line, decimal_mark: str) -> list[Cell]:
    """The label and the values in one cell of a sheet, such as `Opening balance: 12.00`."""
    if cell.type != "text" or not _DIGIT.search(cell.text):
        return [cell]
    words = [
        replace(line.words[0], text=text, x0=cell.x0, x1=cell.x1, address=cell.address)
        for text in cell.text.split()
    ]
    return _peel(words, line, decimal_mark)


def _attach_marks(cells: list[Cell], size: float, decimal_mark: str) -> list[Cell]:
    """Join a currency sign set apart before a figure, and a mark set apart after one."""
    joined = [cells[0]]
    for cell in cells[1:]:
        before = joined[-1]
        if before.type in FIGURES and cell.text in _TRAILING_MARKS and cell.x0 - before.x1 < MARK_GAP * size:
            joined[-1] = join_cells(before, cell, decimal_mark)
        elif cell.type != "text" and not before.text.isalpha() and f" {before.text} " in CURRENCIES:
            joined[-1] = replace(join_cells(before, cell, decimal_mark), x0=cell.x0)
        else:
            joined.append(cell)
    return joined


def _split_line(line: Line, source: str, decimal_mark: str) -> CellLine:
    if source == "sheet":
        cells, spaced = [make_cell((word,), line, decimal_mark) for word in line.words], True
    else:
        cells, runs = [], _runs(line.words, source)
        for run in runs:
            cell = make_cell(run, line, decimal_mark)
            if cell.type == "text" and _DIGIT.search(cell.text) and not _RANGE.fullmatch(cell.text):
                cells += _peel(run, line, decimal_mark)
            else:
                cells.append(cell)
        if len(cells) > 1:
            cells = _attach_marks(cells, line.words[0].size, decimal_mark)
        spaced = len(runs) > 1 or (cells[0].type == "date" and cells[-1].type == "money")
    values = len([cell for cell in cells if cell.type in VALUES])
    return CellLine(line, cells, values, spaced)


def split_page(page: Page, decimal_mark: str) -> list[CellLine]:
    return [_split_line(line, page.source, decimal_mark) for line in page.lines]
