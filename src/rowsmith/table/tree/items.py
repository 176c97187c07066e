"""Join lines into items: a heading, a leaf or a total, each with its wrapped label and its figures."""

import re
from collections.abc import Sequence
from statistics import median

from msgspec import Struct

from rowsmith.core.grid import Cell
from rowsmith.core.page import Line, Word
from rowsmith.core.phrases import tokens
from rowsmith.table.cells import make_cell
from rowsmith.table.roles import Vocabulary
from rowsmith.table.tree.codes import as_code, plain_dashes
from rowsmith.table.tree.lines import Parts, Splitter, split_words, take_code
from rowsmith.table.tree.panels import Panel

# Edges this close, in font sizes, are flush.
FLUSH = 0.4
# The white space above a wrapped line, in font sizes. A second language between the two adds its own lines.
WRAP_LEADING = 0.8

_REFERENCE = re.compile(r"\[[^\]]*\]")


class Figures(Struct, gc=False):
    line: Line
    cells: dict[int, Cell]
    marker: Cell | None


class Item(Struct, eq=False):
    line: Line
    code: str
    code_cell: Cell | None
    label: list[Cell]
    figures: list[Figures]
    indent: float
    """In font sizes from the first column of figures, which moves with the page's margins."""
    text_x: float | None = None
    bold: bool = False
    total: bool = False
    title: "Item | None" = None
    """The coded title of its page, which is the heading above all the page's items."""

    @property
    def text(self) -> str:
        text = ""
        for cell in self.label:
            piece = plain_dashes(cell.text)
            broken = text.endswith("-") and text[-2:-1].isalpha()
            text += piece if broken or not text else f" {piece}"
        return text


def is_total(words: Sequence[Word], vocabulary: Vocabulary, coded: bool) -> bool:
    """A total's word opens or ends its label. After a code it must end it, as a name may start with one."""
    said = tokens(" ".join([word.text for word in words]))
    return any(
        hit.name in ("total", "grand_total") and (hit.end == len(said) or (hit.start == 0 and not coded))
        for hit in vocabulary.labels.hits(said)
    )


class Gatherer:
    """Takes the panels of one table in order, so that a label may wrap over a page."""

    def __init__(self, vocabulary: Vocabulary, decimal_mark: str) -> None:
        self._vocabulary, self._decimal_mark = vocabulary, decimal_mark
        self.items: list[Item] = []
        self.crowded: list[Line] = []
        self._title: Item | None = None
        self._marker: Cell | None = None
        self._origin = self._size = 0.0
        self._coded = self._one_column = False
        self._before: Line | None = None

    def add(self, panel: Panel, title: Item | None) -> None:
        lines = Splitter(panel, self._vocabulary, self._decimal_mark).split()
        self._one_column = panel.legibility.side_column is not None
        self._title, self._origin = title, panel.columns[0].x0
        self._size = self._size or (median([line.size for line in panel.lines]) if panel.lines else 0.0)
        totals = [bool(p.words) and is_total(p.words, self._vocabulary, p.code is not None) for p in lines]
        leaves = [p for p, total in zip(lines, totals, strict=True) if p.figures and p.words and not total]
        if leaves:
            self._coded = 2 * sum([parts.code is not None for parts in leaves]) >= len(leaves)
        for at, parts in enumerate(lines):
            below = lines[at + 1] if at + 1 < len(lines) else None
            if below and totals[at + 1] and not below.figures and not parts.words and not parts.code:
                parts.labelled = True  # Its label is on the next line.
            self._take(parts, totals[at] and self._has_figures(parts, below))
            self._before = parts.line

    def _has_figures(self, parts: Parts, below: Parts | None) -> bool:
        """Whether a label has figures on its line, or on a line of their own beside it."""
        last = self.items[-1] if self.items else None
        unnamed = last is not None and not last.code and not last.label
        apart = below is not None and bool(below.figures) and not below.code
        return bool(parts.figures) or unnamed or (apart and parts.code is None)

    def _take(self, parts: Parts, total: bool) -> None:
        last = self.items[-1] if self.items and self.items[-1].title is self._title else None
        if last and parts.code and not parts.figures and self._wraps_at_number(parts, last):
            parts.words, parts.code = [parts.code, *parts.words], None
        if last is None or parts.code or not self._continues(parts, last, total):
            if not (parts.code or parts.words or parts.figures):
                return
            last = self._start(parts)
        elif total and not last.label:
            last.indent = self._indent(parts.words[0])
        last.total |= total
        if parts.words:
            cell = make_cell(parts.words, parts.line, self._decimal_mark)
            if not _REFERENCE.fullmatch(cell.text):
                last.label.append(cell)
                last.text_x = cell.x0 - self._origin if last.text_x is None else last.text_x
        self._add_figures(parts, last)

    def _add_figures(self, parts: Parts, item: Item) -> None:
        if parts.figures:
            item.figures.append(Figures(parts.line, parts.figures, parts.marker or self._marker))
            self._marker = None
            self.crowded += [parts.line] if parts.crowded else []
        elif parts.marker and item.figures and _overlap(item.figures[-1].line, parts.line):
            item.figures[-1].marker = item.figures[-1].marker or parts.marker
        elif parts.marker:
            self._marker = parts.marker

    def _indent(self, word: Word) -> float:
        return (word.x0 - self._origin) / self._size

    def _start(self, parts: Parts) -> Item:
        item = new_item(parts.line, parts.code, [], self._decimal_mark)
        item.indent, item.bold, item.title = self._indent(parts.first), parts.first.bold, self._title
        self.items.append(item)
        return item

    def _flush(self, word: Word, item: Item) -> bool:
        return item.text_x is not None and abs(word.x0 - self._origin - item.text_x) < FLUSH * word.size

    def _wraps_at_number(self, parts: Parts, last: Item) -> bool:
        """Whether a number that opens a line is more of the label above: it stands where that label does."""
        if parts.code is None or not last.code or not self._flush(parts.code, last):
            return False
        return bool(last.figures) or not parts.words or not parts.words[0].text[0].isupper()

    def _continues(self, parts: Parts, last: Item, total: bool) -> bool:
        if not last.code and not last.label:
            return not parts.figures
        if total:
            return False
        if not parts.words:
            return not (parts.figures and last.figures and parts.labelled and not parts.marker)
        word = parts.words[0]
        if parts.figures and last.figures:
            markers = [figures.marker and figures.marker.text for figures in last.figures]
            return self._coded and parts.marker is not None and parts.marker.text not in markers
        if last.text_x is None or not word.text[0].isupper():
            return True
        before = self._before
        near = (
            before is None
            or before.page != parts.line.page
            or parts.line.y0 - before.y1 < WRAP_LEADING * word.size
        )
        if last.total:
            return near and self._coded and not parts.figures and word.x0 - self._origin > last.text_x - 1
        flush = self._one_column or self._flush(word, last)
        return near and flush and bool(last.code) and (self._coded or not parts.figures)


def _overlap(upper: Line, lower: Line) -> bool:
    return upper.page == lower.page and lower.y0 < upper.y1 - (upper.y1 - upper.y0) / 3


def new_item(line: Line, code: Word | None, words: list[Word], decimal_mark: str) -> Item:
    cell = make_cell([code], line, decimal_mark) if code else None
    label = [make_cell(words, line, decimal_mark)] if words else []
    return Item(line, (code and as_code(code.text)) or "", cell, label, [], float("-inf"))


def coded_title(panel: Panel, vocabulary: Vocabulary, decimal_mark: str) -> Item | None:
    """The last title that is a code and a name. A year that the columns print is no code."""
    periods = " ".join(panel.headers)
    for title in reversed(panel.titles):
        first, readable = title.cells[0], panel.legibility.readable(title.line.words)
        words = split_words([word for word in readable if word.x0 < first.x1])
        code, name = take_code(words, vocabulary)
        if code and not name and len(title.cells) > 1:
            name = [word for word in readable if first.x1 < word.x0 < title.cells[1].x1]
        dated = code is not None and len(code.text) > 3 and plain_dashes(code.text) in periods
        if code and name and name[0].text[0].isalpha() and not (dated and _names_column(name, vocabulary)):
            return new_item(title.line, code, name, decimal_mark)
    return None


def _names_column(words: list[Word], vocabulary: Vocabulary) -> bool:
    return "amounts" in vocabulary.headers.names(" ".join([word.text for word in words]))
