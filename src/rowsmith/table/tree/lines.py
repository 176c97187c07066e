"""Split each line of a panel into its code, its readable label, its marker and its figures."""

from collections.abc import Sequence

from msgspec import Struct

from rowsmith.core.grid import Cell
from rowsmith.core.page import Line, Word
from rowsmith.core.phrases import tokens
from rowsmith.table.cells import CellLine, make_cell
from rowsmith.table.roles import Vocabulary
from rowsmith.table.tree.codes import as_code, segments
from rowsmith.table.tree.panels import Panel

# A marker stands this many font sizes clear of the label, or else within the second figure of other markers.
MARKER_GAP, MARKER_DRIFT = 0.6, 0.3
# Only a code of this many parts is taken from among the words of a second language.
FULL_CODE_PARTS = 3
# A label that names a level ("Sub major head no.") is no longer than this before its code.
MOST_LEVEL_WORDS = 5


class Parts(Struct, gc=False):
    line: Line
    first: Word
    """The word that opens its label."""
    code: Word | None
    words: list[Word]
    figures: dict[int, Cell]
    """By column."""
    marker: Cell | None = None
    labelled: bool = False
    """Whether it prints any label, readable or not."""
    crowded: bool = False
    """Whether two figures fall in one column."""


def split_words(words: Sequence[Word]) -> list[Word]:
    """A sheet's word is a whole cell, whose code and name are wanted apart."""
    if not words or words[0].address is None:
        return list(words)
    return [
        Word(text, word.x0, word.y0, word.x1, word.y1, word.size, word.bold, word.confidence, word.address)
        for word in words
        for text in word.text.split()
    ]


def take_code(words: list[Word], vocabulary: Vocabulary) -> tuple[Word | None, list[Word]]:
    """The code that opens a label, perhaps after the name of its level, and the words after it."""
    at = next((at for at, word in enumerate(words[:MOST_LEVEL_WORDS]) if as_code(word.text)), None)
    if at is None:
        return None, words
    if at:
        before = tuple(t for t in tokens(" ".join([word.text for word in words[:at]])) if t.isalpha())
        hits = vocabulary.labels.hits(before)
        if {i for hit in hits if hit.name == "level" for i in range(hit.start, hit.end)} != set(
            range(len(before) or 1)
        ):
            return None, words
    rest = words[at + 1 :]
    return words[at], rest[1:] if rest and rest[0].text in ("-", "–", "‐", ":") else rest


class Splitter:
    def __init__(self, panel: Panel, vocabulary: Vocabulary, decimal_mark: str) -> None:
        self._panel, self._vocabulary, self._decimal_mark = panel, vocabulary, decimal_mark
        self._nil = {text.casefold() for text in vocabulary.table_class.options.get("nil", ())}
        self._markers = {
            text.casefold()
            for texts in vocabulary.table_class.meanings.get("marker", {}).values()
            for text in texts
        }

    def split(self) -> list[Parts]:
        lines, columns = self._panel.lines, self._panel.columns
        figures = [self._figures(line) for line in lines]
        full = next((cells for cells in figures if len(cells) == len(columns)), None)
        edges = [cell.x1 for cell in full] if full else [column.x1 for column in columns]
        parts = [self._parts(line, cells, edges) for line, cells in zip(lines, figures, strict=True)]
        self._take_markers(parts)
        return parts

    def _figures(self, line: CellLine) -> list[Cell]:
        columns = self._panel.columns
        left = columns[0].x0
        if line.cells[-1].x1 <= left:
            return []
        under = [cell for cell in line.cells if cell.x1 > left]
        plain = [cell for cell in under if cell.type != "text" or cell.text.casefold() in self._nil]
        if len(plain) in (0, len(under)):
            return plain
        # A damaged figure keeps its place, so that it is reported and not taken for a word.
        return [c for c in under if c in plain or (c.x0 > left - line.size and any(map(str.isdigit, c.text)))]

    def _parts(self, line: CellLine, cells: list[Cell], edges: list[float]) -> Parts:
        if len(cells) == len(edges):
            figures = dict(enumerate(cells))
        else:
            figures = {min(range(len(edges)), key=lambda at: abs(edges[at] - c.x1)): c for c in cells}
        words = split_words([word for word in line.line.words if not cells or word.x0 < cells[0].x0])
        legibility = self._panel.legibility
        code, label = None, legibility.label(words)
        first = (label or line.line.words)[0]
        if legibility.side_column is None:
            code, label = take_code(label, self._vocabulary)
        elif words and (printed := as_code(words[0].text)):
            start, end = legibility.side_column
            x = words[0].x0
            if x < start or (x < end and len(segments(printed)) >= FULL_CODE_PARTS):
                first = code = words[0]
        return Parts(line.line, first, code, label, figures, None, bool(words), len(figures) < len(cells))

    def _take_markers(self, lines: list[Parts]) -> None:
        marked = [p for p in lines if p.words and p.words[-1].text.strip("():").casefold() in self._markers]
        starts = [parts.words[-1].x0 for parts in marked if _stands_apart(parts)]
        for parts in marked:
            word = parts.words[-1]
            bracketed = word.text.startswith("(") or (len(word.text) > 2 and len(parts.words) == 1)
            if bracketed or any(abs(word.x0 - x) < MARKER_DRIFT * word.size for x in starts):
                parts.marker = make_cell([parts.words.pop()], parts.line, self._decimal_mark)


def _stands_apart(parts: Parts) -> bool:
    word = parts.words[-1]
    if len(parts.words) == 1:
        return bool(parts.figures)
    before = parts.words[-2]
    return word.x0 - before.x1 > MARKER_GAP * word.size or word.address != before.address
