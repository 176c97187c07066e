"""Lines as a report sets them: leaders and typed rules taken out, phrases whole, percentages as figures."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

from msgspec.structs import replace

from rowsmith.core.grid import Cell, ValueType
from rowsmith.core.page import Box, Line, Page, Word
from rowsmith.table.cells import VALUES, CellLine, join_cells

# In font sizes: a space between words, a fixed-width one, a loose one, and the widest in justified text.
THIN_SPACE, SPACE, LOOSE_SPACE, JUSTIFIED_SPACE = 0.34, 0.62, 0.85, 2.5
# Justified text stretches all its spaces alike, to within this share of the font size.
EVEN = 0.08
PROSE_WORDS = 8

_LEADER = re.compile(r"(?:\.{4,}|…{2,}|_{4,}|·{4,})[.…]*")
_TYPED_RULE = re.compile(r"[-=_─—–]{5,}")
_FIGURE = re.compile(
    r"[-–−+±<>≤≥~$€£(\[*†‡ ]*\.?\d[-–−+±\d.,%$€£()\[\]/:*†‡§!#x× ]*(?:[a-z]|pp|bn|mn|[KMB])?\)?"
)
_MISSING = re.compile(r"\(?(?:[-–—−.…*†‡#]{1,3}|[Nn][./]?[AaDdSs]\.?|[xXZSD])\)?")
_MARKER = re.compile(r"[^\w\s$€£%#<>]|o|\(?(?:\d{1,3}|[A-Za-z]|[ivx]{2,4})[.)]|\d{1,2}(?:\.\d{1,2})+\.")
# Figures that name a column: a year, or a band of ages or sizes.
_NAMING = re.compile(r"(?:19|20)\d\d(?:[-–/]\d{1,4})?(?: ?[*a-z\d])?|\d{1,3}[-–]\d{1,3}|\d+\+|\(0{3}\)\**")
_OPEN_ENDS = (",", "-", "–", "/", "&", " and", " of", " or", " for", " the", " in", " to", " with", " by")
_CAPTION = re.compile(
    r"(?:Table|Tab\.|Figure|Fig\.|Exhibit|Chart|Schedule) +[A-Z]{0,3}[-.]?[\dIVX]|(?:Source|Note)s? ?[:.]",
    re.IGNORECASE,
)


def middle(item: Word | Cell | Line) -> float:
    return (item.y0 + item.y1) / 2


def white_space(upper: Line, lower: Line) -> float:
    """Between two lines, in font sizes, measured at their feet, which raised marks leave alone."""
    size = max(lower.words[0].size, lower.words[-1].size)
    return (lower.y1 - upper.y1) / size - 1


def with_words(line: Line, words: Sequence[Word]) -> Line:
    if len(words) == len(line.words):
        return replace(line, words=tuple(words))
    top, bottom = min([word.y0 for word in words]), max([word.y1 for word in words])
    return replace(line, words=tuple(words), y0=top, y1=bottom)


def words_of(cell: Cell, line: Line) -> list[Word]:
    return [word for word in line.words if cell.x0 < word.x1 and word.x0 < cell.x1]


def _without_leaders(words: Sequence[Word]) -> list[Word]:
    kept = []
    dots = [word.text in (".", "…") for word in words]
    for at, word in enumerate(words):
        if dots[at] and sum(dots[max(0, at - 2) : at + 3]) > 2:
            continue
        width, start = (word.x1 - word.x0) / len(word.text), 0
        for piece in filter(None, _LEADER.split(word.text)):
            start = word.text.index(piece, start)
            x0 = word.x0 + start * width
            kept.append(replace(word, text=piece, x0=x0, x1=x0 + len(piece) * width))
            start += len(piece)
    return kept


def clean_page(page: Page) -> Page:
    """The page without its dot leaders, and with rules typed as dashes among its drawn ones."""
    if page.source == "sheet":
        return page
    lines = []
    typed: list[Box] = []
    for line in page.lines:
        text = line.text
        if _TYPED_RULE.match(text) and all(_TYPED_RULE.fullmatch(word.text) for word in line.words):
            typed += [(word.x0, middle(line), word.x1, middle(line)) for word in line.words]
        elif ". . ." not in text and not _LEADER.search(text):
            lines.append(line)
        elif words := _without_leaders(line.words):
            lines.append(with_words(line, words))
    return replace(page, lines=tuple(lines), rules=(*page.rules, *typed))


@lru_cache(maxsize=1 << 14)
def _report_type(text: str) -> ValueType:
    return "number" if _FIGURE.fullmatch(text) else "blank" if _MISSING.fullmatch(text) else "text"


def _retyped(cell: Cell) -> Cell:
    kind = _report_type(cell.text) if cell.type == "text" and len(cell.text) < 30 else cell.type
    return cell if kind == cell.type and not cell.peeled else replace(cell, type=kind, peeled=False)


def _is_justified(gap: float, line: CellLine) -> bool:
    words = line.line.words
    alike = sum([abs(b.x0 - a.x1 - gap) < EVEN * line.size for a, b in pairwise(words)])
    return alike > 2 and 3 * sum([word.text.islower() for word in words]) > len(words)


def _is_one_phrase(left: Cell, right: Cell, line: CellLine) -> bool:
    gap = (right.x0 - left.x1) / line.size
    if left.address is not None or gap > JUSTIFIED_SPACE:
        return False
    if "text" not in (left.type, right.type):
        qualifies = right.text[0] in "([%*±" or left.text[-1] == "±" or "blank" in (left.type, right.type)
        return gap < (SPACE if qualifies else THIN_SPACE)
    if gap < (LOOSE_SPACE if left.type == right.type and not right.text[0].isupper() else SPACE):
        return True
    bullet = len(left.text) == 1 and is_marker(left) and (left.type == "text" or left is line.cells[0])
    return (bullet and right.type == "text") or _is_justified(right.x0 - left.x1, line)


def cell_line(line: Line, cells: list[Cell]) -> CellLine:
    values = sum([cell.type in VALUES for cell in cells])
    return CellLine(line, cells, values, values > 0 and len(cells) > 1)


def rephrase(line: CellLine, decimal_mark: str) -> CellLine:
    """Put back together what only a stretched space, or the look of a figure, had parted."""
    cells: list[Cell] = []
    for cell in map(_retyped, line.cells):
        if cells and _is_one_phrase(cells[-1], cell, line):
            cells[-1] = _retyped(join_cells(cells[-1], cell, decimal_mark))
        else:
            cells.append(cell)
    return cell_line(line.line, cells)


def is_marker(cell: Cell) -> bool:
    """A bullet, or the number of a paragraph."""
    return _MARKER.fullmatch(cell.text) is not None


def is_caption(line: CellLine) -> bool:
    return any(map(_CAPTION.match, (line.line.text, line.cells[-1].text)))


def goes_on(cell: Cell) -> bool:
    """Whether text starts in the middle of a phrase."""
    return cell.type == "text" and cell.text.lstrip("(")[:1].islower()


def ends_open(cell: Cell) -> bool:
    return cell.type == "text" and cell.text.endswith(_OPEN_ENDS)


def is_prose(cell: Cell) -> bool:
    return cell.text.count(" ") >= PROSE_WORDS - 1


def is_figure(cell: Cell | None) -> bool:
    return cell is not None and cell.type in ("money", "number")


def are_labels(cells: Iterable[Cell]) -> bool:
    """Whether cells read as a header's: words, dates and years, with at most an odd figure among them."""
    figures = words = 0
    for cell in cells:
        if is_figure(cell) and not _NAMING.fullmatch(cell.text):
            figures += 1
        elif cell.type != "blank":
            words += 1
    return words > 2 * figures
