"""Spells a strip and parts it into words whose boxes hug their ink."""

import re
import unicodedata
from itertools import pairwise

import numpy as np
from msgspec.structs import replace

from rowsmith.core.page import Word
from rowsmith.document.ocr.networks import STRIP_HEIGHT, Character, spell
from rowsmith.document.ocr.strips import Span, Strip

# A capital's height as a share of the font size, in most faces.
CAP_SHARE = 0.71
# The speller's time grows with a strip's width, and it reads narrowed text nearly as well.
QUICK_WIDTH = 0.65
# A quick reading with a character under this confidence is done again at full width.
SURE = 0.9
# In heights of a capital: a gap that is a space even where the speller saw none, and one that cannot be.
WIDE_GAP, NO_GAP = 0.85, 0.14
# The confidence of a sign that shows in the ink but that the speller did not read.
UNREAD_SIGN = 0.5
# A short strip that is read with less confidence than this, and holds no figure, is a speck.
SPECK = 0.6

_DIGIT = re.compile(r"\d")
_DASHES = "-−–—"


def read_strip(strip: Strip) -> list[Word]:
    words = read_once(strip, QUICK_WIDTH)
    if not words or any(word.confidence < SURE and _DIGIT.search(word.text) for word in words):
        words = max(words, read_once(strip, 1.0), key=least_confidence)
    return [] if _is_speck(words) else words


def least_confidence(words: list[Word]) -> float:
    return min((word.confidence for word in words), default=0.0)


def read_once(strip: Strip, width: float, gamma: float = 1.0) -> list[Word]:
    """One reading, with boxes in pixels. A gamma under 1 darkens pale strokes."""
    shades = strip.shades**gamma
    for left, right in strip.dashes:
        shades[:, left:right] /= max(shades[:, left:right].max(), 0.1)
    pixels = (255 - 255 * shades).astype(np.uint8)
    characters = spell(pixels, width * pixels.shape[1] * STRIP_HEIGHT / pixels.shape[0])
    words = [_word(strip, group, span) for group, span in _parted(strip, characters)]
    return [_signed(word, strip) for word in words if word.text]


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
            groups.append([])
            cuts.append((gap.left + gap.right) // 2)
        groups[-1].append(character)
    spans = [Span(left, right) for left, right in pairwise([*cuts, len(strip.inked)])]
    return list(zip(groups, spans, strict=True))


def _word(strip: Strip, characters: list[Character], span: Span) -> Word:
    columns = span.left + np.flatnonzero(strip.inked[span.left : span.right])
    left, right = (int(columns[0]), int(columns[-1]) + 1) if len(columns) else span
    size = strip.cap / CAP_SHARE
    # The speller also knows the full-width forms of brackets and commas, and sometimes prefers them.
    text = "".join(unicodedata.normalize("NFKC", "".join(character.text for character in characters)).split())
    top, bottom = strip.baseline - 0.8 * size, strip.baseline + 0.2 * size
    confidence = min(character.confidence for character in characters)
    return Word(
        text.strip("|"), strip.left + left, top, strip.left + right, bottom, size, confidence=confidence
    )


def _signed(word: Word, strip: Strip) -> Word:
    """Gives a figure the dash that its ink begins or ends with, as a doubt."""
    if not _DIGIT.search(word.text):
        return word
    text = word.text
    for left, right in strip.dashes:
        if strip.left + left <= word.x0 < strip.left + right and text[0] not in _DASHES:
            text = "-" + text
        elif strip.left + left < word.x1 <= strip.left + right and text[-1] not in _DASHES:
            text += "-"
    return (
        word if text == word.text else replace(word, text=text, confidence=min(word.confidence, UNREAD_SIGN))
    )


def _is_speck(words: list[Word]) -> bool:
    text = "".join(word.text for word in words)
    if len(text) > 2 or _DIGIT.search(text) or text in _DASHES:
        return False
    return least_confidence(words) < SPECK or text in ".,·'`:;_"
