"""A layer's upright text as words: quickly from MuPDF's own, or glyph by glyph where those mislead."""

from collections.abc import Iterator
from itertools import pairwise
from operator import attrgetter

import pymupdf

from rowsmith.core.page import Line, Word
from rowsmith.document.lines import DESCENT, group_lines
from rowsmith.document.pdf.layer import Layer, Run, Span

# Marks that take no room in print. A soft hyphen that was drawn is a hyphen.
_UNPRINTED = {**dict.fromkeys([*range(32), 0x200B, 0x200C, 0x200D, 0x2060, 0xFEFF]), 0xAD: "-"}
# Bitmap fonts state a size in their own units. A box this many times taller gives the true one.
_FALSE_SIZE = 4.0
# Text is drawn again this close, as a share of its size, to look bold or to cast a shadow.
_REDRAWN = 0.25
# A gap of this share of the size parts two words.
_WORD_GAP = 0.15
# Doubled glyphs leave each about a quarter of the size. No real digit is this narrow.
_DOUBLED_WIDTH = 0.36

_Style = tuple[float, float, float, bool]


def read_lines(layer: Layer, number: int) -> tuple[Line, ...]:
    """Only runs that are partly hidden, or near text that looks drawn twice, are read by the glyph."""
    whole, partial = [], []
    for run in layer.runs:
        if run.turn == 0:
            hidden = sum(["hidden" in span for span in run.spans])
            if not hidden:
                whole.append(run)
            elif hidden < len(run.spans):
                partial.append(run)
    headers = _standing_headers(layer)
    lines = group_lines(_quick_words(layer, whole) + _careful_words(layer, partial) + headers, number)
    doubtful = [line for line in lines if _looks_redrawn(line)]
    if not doubtful:
        return lines
    clear: list[Run] = []
    for run in whole:
        near = any(line.y0 <= run.spans[0]["origin"][1] <= line.y1 for line in doubtful)
        (partial if near else clear).append(run)
    return group_lines(_quick_words(layer, clear) + _careful_words(layer, partial) + headers, number)


def _quick_words(layer: Layer, wanted: list[Run]) -> list[Word]:
    """MuPDF's words, each with the baseline, size and weight of the span that holds its middle."""
    runs = {run.key: run.spans for run in wanted}
    words: list[Word] = []
    styled: Span | None = None
    for x0, _, x1, _, text, block, index, place in layer.text.extractWORDS():
        spans = runs.get((block, index))
        if spans is None:
            continue
        span = spans[0] if len(spans) == 1 else _span_at(spans, (x0 + x1) / 2)
        if span is not styled:
            styled = span
            y0, y1, size, bold = _style(span)
        if not text.isascii():
            text = text.translate(_UNPRINTED)
        word = Word(text, x0, y0, x1, y1, size, bold)
        if not (index or place) and words and _is_cut_off_mark(words[-1], word):
            words[-1] = _joined(words[-1], word)
        elif text:
            words.append(word)
    return words


def _looks_redrawn(line: Line) -> bool:
    """Whether some text may be drawn twice: words that overlap, or one whose glyphs come in pairs."""
    before = None
    for word in line.words:
        text = word.text
        if before and before.x1 - word.x0 > _WORD_GAP * word.size and text[0] in before.text:
            return True
        if text[0] == text[1:2] and _has_pairs(word):
            return True
        before = word
    return False


def _has_pairs(word: Word) -> bool:
    narrow = word.x1 - word.x0 < _DOUBLED_WIDTH * word.size * len(word.text)
    return narrow and any(letter.isalnum() for letter in word.text)


def _careful_words(layer: Layer, wanted: list[Run]) -> list[Word]:
    """Words built from single glyphs, leaving out the hidden ones and those drawn a second time."""
    words: list[Word] = []
    drawn: dict[tuple[str, int], list[Word]] = {}
    spaced = True
    for glyph in _glyphs(layer, wanted):
        if glyph.text.isspace():
            spaced = spaced or glyph.x1 > words[-1].x1
        elif not _is_redrawn(glyph, drawn):
            if not spaced and _continues(words[-1], glyph):
                words[-1] = _joined(words[-1], glyph)
            else:
                words.append(glyph)
            spaced = False
    return words


def _standing_headers(layer: Layer) -> list[Word]:
    """Column headers turned on end, laid flat at their foot. Lone vertical text is a margin note."""
    standing = [run for run in layer.runs if run.turn in (90, 270) and "hidden" not in run.spans[0]]
    if len(standing) < 2:
        return []
    lying = [run.box for run in layer.runs if run.turn == 0]
    heads = [
        run
        for run in standing
        if sum(y0 >= run.box[3] and x0 < run.box[2] and x1 > run.box[0] for x0, y0, x1, _ in lying) >= 2
    ]
    words = []
    for run in heads:
        x0, top, x1, bottom = run.box
        feet = [other.box[3] for other in heads if other.box[1] < bottom and other.box[3] > top]
        texts = "".join(span["text"] for span in run.spans).split()
        if len(feet) < 2 or not texts:
            continue
        _, _, size, bold = _style(run.spans[0])
        size, foot = min(size, x1 - x0), max(feet)
        edges = [x0 + (x1 - x0) * step / len(texts) for step in range(len(texts) + 1)]
        for text, (left, right) in zip(texts, pairwise(edges), strict=True):
            words.append(Word(text, left, foot - size, right, foot, size, bold))
    return words


def _span_at(spans: list[Span], x: float) -> Span:
    for span in spans:
        if x <= span["bbox"][2]:
            return span
    return spans[-1]


def _style(span: Span) -> _Style:
    """Top, bottom, size and weight. Fonts misstate their heights, so the box comes from the baseline."""
    size, box = span["size"], span["bbox"]
    if box[3] - box[1] > _FALSE_SIZE * size and abs(span["origin"][1] - box[3]) > size:
        size = box[3] - box[1]
    bottom = span["origin"][1] + DESCENT * size
    bold = bool(span["flags"] & pymupdf.TEXT_FONT_BOLD) or "Bold" in span["font"]
    return bottom - size, bottom, size, bold


def _glyphs(layer: Layer, wanted: list[Run]) -> Iterator[Word]:
    if not wanted:
        return
    spelled = layer.spelled_runs
    for run in sorted(wanted, key=attrgetter("key")):
        for span, raw_span in zip(run.spans, spelled[run.key].spans, strict=True):
            if "hidden" in span:
                continue
            y0, y1, size, bold = _style(span)
            for glyph in raw_span["chars"]:
                if text := glyph["c"].translate(_UNPRINTED):
                    yield Word(text, glyph["bbox"][0], y0, glyph["bbox"][2], y1, size, bold)


def _is_redrawn(glyph: Word, drawn: dict[tuple[str, int], list[Word]]) -> bool:
    """Whether the same glyph is there already. If not, note it in `drawn`, by text and whole point."""
    reach = min(_REDRAWN * glyph.size, (glyph.x1 - glyph.x0) / 2)
    for point in range(int(glyph.x0 - reach), int(glyph.x0 + reach) + 1):
        for other in drawn.get((glyph.text, point), ()):
            if abs(other.x0 - glyph.x0) < reach and abs(other.y1 - glyph.y1) < _REDRAWN * glyph.size:
                return True
    drawn.setdefault((glyph.text, int(glyph.x0)), []).append(glyph)
    return False


def _is_cut_off_mark(word: Word, other: Word) -> bool:
    """MuPDF ends a word wherever a shape is drawn, which parts an underlined figure from its bracket."""
    return _continues(word, other) and not all(any(map(str.isalnum, part.text)) for part in (word, other))


def _joined(word: Word, other: Word) -> Word:
    right = max(word.x1, other.x1)
    return Word(word.text + other.text, word.x0, word.y0, right, word.y1, word.size, word.bold)


def _continues(word: Word, glyph: Word) -> bool:
    size = max(word.size, glyph.size)
    return -size / 2 < glyph.x0 - word.x1 < _WORD_GAP * size and abs(glyph.y1 - word.y1) < size / 2
