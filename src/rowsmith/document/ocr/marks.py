"""Small and pale marks, found by their shape in the ink, and the doubts that they cast on a figure.

The speller can pass over a plain minus or decimal point and still be sure of itself.
"""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from msgspec.structs import replace

from rowsmith.core.page import Word
from rowsmith.document.ocr.networks import Shades
from rowsmith.document.ocr.upright import blots

Kind = Literal["dash", "point", "faint"]

# Shades run from 0 for paper to 1 for a region's darkest ink. Glyphs are at least this dark.
INK = 0.42
# The confidence of a figure whose ink and spelling disagree.
DISPUTED = 0.5

DIGIT = re.compile(r"\d")
_DASHES = "-−–—"
_FIGURE = re.compile(r"\W*\d[\d.,]*\W*")
# One mark cannot both group thousands and begin the cents.
_MISGROUPED = re.compile(r"\d([.,])\d{3}\1\d{2}\W*$")
_THOUSANDS, _CENTS = re.compile(r"\d[.,]\d{3}$"), re.compile(r"\d\d\W*")


class Span(NamedTuple):
    left: int
    right: int


class Mark(NamedTuple):
    kind: Kind
    left: int
    right: int


def find_marks(band: Shades, pale: float, reach: Span, cap: float) -> list[Mark]:
    """The marks with columns to themselves, in a band as high as a capital. Darkens them in place."""
    darkest = band.max(axis=0)
    dark = darkest > INK
    # A glyph's blurred edge would join a mark to it.
    free = dark | (np.convolve(dark, np.ones(3), "same") == 0)
    marks = []
    for left, _, width, _, _ in blots((free & (darkest > pale)).astype(np.uint8)[None]).tolist():
        patch = band[:, left : left + width]
        if reach.left <= left + width and left <= reach.right and (kind := _kind(patch, cap)):
            marks.append(Mark(kind, left, left + width))
            if kind != "point":
                patch /= patch.max()
    return marks


def _kind(patch: Shades, cap: float) -> Kind | None:
    """Judges the largest blot of a patch, measured at half its own depth and in heights of a capital."""
    found = blots((patch > patch.max() / 2).astype(np.uint8))
    _, top, width, height, area = found[found[:, 4].argmax()] / cap
    middle, is_solid = top + height / 2, area / cap >= 0.55 * width * height
    if is_solid and height <= 0.3 and max(0.22, 1.4 * height) <= width <= 1.6 and 0.35 <= middle <= 0.8:
        return "dash"
    if patch.max() <= INK:
        return "faint" if height >= 0.8 and 0.25 <= width <= 1.2 else None
    is_dot = is_solid and 0.09 <= min(width, height) <= max(width, height) <= 0.35
    return "point" if is_dot and middle > 0.8 and len(found) == 1 else None


def checked(words: list[Word], marks: Sequence[Mark]) -> list[Word]:
    """The words of one strip, held against its marks. Cents that stand apart have lost their point."""
    words = [_checked(word, marks) for word in words]
    if len(words) > 1 and _THOUSANDS.search(words[-2].text) and _CENTS.fullmatch(words[-1].text):
        words[-2:] = [replace(word, confidence=min(word.confidence, DISPUTED)) for word in words[-2:]]
    return words


def _checked(word: Word, marks: Sequence[Mark]) -> Word:
    """Gives a figure the dash that its ink begins or ends with, and lowers its confidence in any dispute."""
    if not DIGIT.search(word.text):
        return word
    text, points = word.text, 0
    for kind, left, right in marks:
        points += kind == "point" and word.x0 < left and right < word.x1
        if kind == "dash" and left <= word.x0 < right and text[0] not in _DASHES:
            text = "-" + text
        elif kind == "dash" and left < word.x1 <= right and text[-1] not in _DASHES:
            text += "-"
    lacks_point = _FIGURE.fullmatch(text) and points > text.count(".") + text.count(",")
    if text != word.text or lacks_point or _MISGROUPED.search(text):
        return replace(word, text=text, confidence=min(word.confidence, DISPUTED))
    return word
