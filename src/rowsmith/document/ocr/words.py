"""Spells a strip and parts it into words whose boxes hug their ink."""

import re
import unicodedata
from itertools import pairwise

import numpy as np
from msgspec.structs import replace

from rowsmith.core.page import Word
from rowsmith.document.lines import DESCENT
from rowsmith.document.ocr.marks import DIGIT, DISPUTED, Mark, Span, checked
from rowsmith.document.ocr.networks import STRIP_HEIGHT, Character, spell
from rowsmith.document.ocr.strips import Strip
from rowsmith.document.ocr.upright import GLYPH

# A capital's height as a share of the font size, in most faces.
CAP_SHARE = 0.71
# The same for a letter such as x.
SHORT_SHARE = 0.53
# A figure may touch its cell's rule. Its box stands back by this share of the size, so that a gap shows.
RULE_MARGIN = 0.25
# The speller's time grows with a strip's width, and it reads narrowed text nearly as well.
QUICK_WIDTH = 0.68
# A quick reading with a character under this confidence is done again at full width.
SURE = 0.9
# In heights of a capital: a gap that is a space even where the speller saw none.
WIDE_GAP = 0.85
# In the same unit: a gap too narrow for a space between digits, and a condensed face's character.
NARROW_GAP, CONDENSED = 0.28, 0.62
# A short strip that is read with less confidence than this, and holds no figure, is a speck.
SPECK = 0.6
# So is one this many times as high as the page's usual glyph: a logo or a signature.
LOGO = 2

_SHORT_LETTERS = re.compile(r"[acegmnopqrsuvwxyz.,:]+")
# Alone, these differ from their capitals only in height.
_CASELESS = frozenset("cosuvwxz")
_TRIPLE = re.compile(r"(\w)\1\1")
_DUST = re.compile(r"[.,·'`‘’“”\":;_…]*")


def read_strip(strip: Strip) -> list[Word]:
    dashes = [Span(left, right) for kind, left, right in strip.marks if kind == "dash"]
    if dashes and sum(right - left for left, right in dashes) >= strip.inked.sum():
        # Nothing but dashes, which the speller cannot tell from other strokes without letters beside them.
        return [_word(strip, [Character("-", dash.left, 1.0)], dash) for dash in dashes]
    words = read_once(strip, QUICK_WIDTH)
    if not words or any(_may_need_room(word, strip) for word in words):
        wide = read_once(strip, 1.0)
        words = wide if least_confidence(wide) >= SURE * least_confidence(words) else words
    return [] if _is_speck(words, strip) else _clear_of_rules(words, strip)


def _may_need_room(word: Word, strip: Strip) -> bool:
    """In narrowed text the speller doubts more, and can run a character into its twin without doubting."""
    if not DIGIT.search(word.text):
        return word.confidence < SPECK
    is_condensed = word.x1 - word.x0 < CONDENSED * strip.cap * len(
        word.text.replace(",", "").replace(".", "")
    )
    return word.confidence < SURE or bool(_TRIPLE.search(word.text)) or (is_condensed and len(word.text) > 2)


def least_confidence(words: list[Word]) -> float:
    return min((word.confidence for word in words), default=0.0)


def read_once(strip: Strip, width: float, gamma: float = 1.0) -> list[Word]:
    """One reading, with boxes in pixels. A gamma under 1 darkens pale strokes."""
    pixels = (255 - 255 * strip.shades**gamma).astype(np.uint8)
    characters = spell(pixels, width * pixels.shape[1] * STRIP_HEIGHT / pixels.shape[0])
    words = [_word(strip, group, span) for group, span in _parted(strip, _with_points(strip, characters))]
    if len(words) == 1 and words[0].text in _CASELESS and strip.cap > 0.9 * GLYPH:
        words = [replace(words[0], text=words[0].text.upper())]
    elif all(_SHORT_LETTERS.fullmatch(word.text) for word in words):
        words = [resized(word, strip.cap / SHORT_SHARE) for word in words]
    marks = [Mark(kind, strip.left + left, strip.left + right) for kind, left, right in strip.marks]
    return checked([word for word in words if word.text], marks)


def _with_points(strip: Strip, characters: list[Character]) -> list[Character]:
    """A space that was read between two digits is a point, where the ink shows one."""
    points = [left for kind, left, _ in strip.marks if kind == "point"]
    for index in range(1, len(characters) - 1):
        before, space, after = characters[index - 1 : index + 2]
        is_between_digits = space.text == " " and (before.text + after.text).isdigit()
        if is_between_digits and any(before.x < x < after.x for x in points):
            characters[index] = Character(".", space.x, DISPUTED)
    return characters


def resized(word: Word, size: float) -> Word:
    """The word on the same baseline in another font size."""
    baseline = word.y1 - DESCENT * word.size
    return replace(word, y0=baseline - (1 - DESCENT) * size, y1=baseline + DESCENT * size, size=size)


def _clear_of_rules(words: list[Word], strip: Strip) -> list[Word]:
    first = words[0]
    margin = min(RULE_MARGIN * first.size, (words[-1].x1 - first.x0) / 8)
    if strip.walled[0]:
        words[0] = replace(first, x0=min(first.x0 + margin, first.x1))
    if strip.walled[1]:
        words[-1] = replace(words[-1], x1=max(words[-1].x1 - margin, words[-1].x0))
    return words


def _parted(strip: Strip, characters: list[Character]) -> list[tuple[list[Character], Span]]:
    """The characters of each word, and the columns between which its ink lies."""
    edges = np.flatnonzero(np.diff(strip.inked)) + 1
    gaps = [Span(int(left), int(right)) for left, right in zip(edges[1::2], edges[2::2], strict=False)]
    marks = [(index, character) for index, character in enumerate(characters) if not character.text.isspace()]
    if not marks:
        return []
    groups, cuts = [[marks[0][1]]], [0]
    for (before, last), (index, character) in pairwise(marks):
        between = [gap for gap in gaps if last.x < (gap.left + gap.right) / 2 <= character.x]
        middle = round((last.x + character.x) / 2)
        gap = max(between, key=lambda gap: gap.right - gap.left, default=Span(middle, middle))
        if index > before + 1 or gap.right - gap.left > WIDE_GAP * strip.cap:
            if (last.text + character.text).isdigit() and gap.right - gap.left < NARROW_GAP * strip.cap:
                groups[-1][-1] = last._replace(confidence=min(last.confidence, DISPUTED))
            groups.append([])
            cuts.append((gap.left + gap.right) // 2)
        groups[-1].append(character)
    spans = [Span(left, right) for left, right in pairwise([*cuts, len(strip.inked)])]
    return list(zip(groups, spans, strict=True))


def _word(strip: Strip, characters: list[Character], span: Span) -> Word:
    columns = span.left + np.flatnonzero(strip.inked[span.left : span.right])
    left, right = (int(columns[0]), int(columns[-1]) + 1) if len(columns) else span
    # The speller also knows the full-width forms of brackets and commas, and sometimes prefers them.
    text = "".join(unicodedata.normalize("NFKC", "".join(character.text for character in characters)).split())
    size = strip.cap / CAP_SHARE
    top, bottom = strip.baseline - (1 - DESCENT) * size, strip.baseline + DESCENT * size
    confidence = min(character.confidence for character in characters)
    return Word(
        text.strip("|"), strip.left + left, top, strip.left + right, bottom, size, confidence=confidence
    )


def _is_speck(words: list[Word], strip: Strip) -> bool:
    text = "".join(word.text for word in words)
    if _DUST.fullmatch(text):
        return True
    is_logo = strip.cap > LOGO * GLYPH
    return least_confidence(words) < SPECK and (is_logo or not DIGIT.search(text)) and len(text) <= 2
