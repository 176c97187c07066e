"""Gives words the boxes that a text layer would: as wide as their type, not only as their ink.

It matters on typewritten pages, where the white between two words' ink is as wide as a column gap.
"""

from statistics import median

from msgspec.structs import replace

from rowsmith.core.page import Word
from rowsmith.document.ocr.words import resized

# The white beside a word's ink, both sides together, as a share of the pitch.
BEARINGS = 0.2
# Words shorter than this measure the pitch too roughly.
MIN_LETTERS = 4
# A typewritten page has most of its words within this share of one pitch, and no other page does.
PITCH_SPREAD, MOST = 0.03, 0.6
MIN_WORDS = 8
# A typewriter face's pitch as a share of its font size.
PITCH_SHARE = 0.6


def with_type_widths(words: list[Word]) -> list[Word]:
    pitch = _common_pitch(words)
    return words if pitch is None else [_typewritten(word, pitch) for word in words]


def _common_pitch(words: list[Word]) -> float | None:
    # Digits have one width in most faces, so only letters tell.
    pitches = [
        (word.x1 - word.x0) / (len(word.text) - BEARINGS)
        for word in {word.text: word for word in words}.values()
        if word.text.isalpha() and len(word.text) >= MIN_LETTERS
    ]
    if len(pitches) < MIN_WORDS:
        return None
    pitch = median(pitches)
    return (
        pitch
        if sum(abs(each / pitch - 1) < PITCH_SPREAD for each in pitches) >= MOST * len(pitches)
        else None
    )


def _typewritten(word: Word, pitch: float) -> Word:
    spare = len(word.text) * pitch - (word.x1 - word.x0)
    if not -pitch / 4 < spare < pitch:
        return word
    before = spare / 2 if word.text[-1].isalnum() or len(word.text) == 1 else min(spare, BEARINGS * pitch) / 2
    return replace(resized(word, pitch / PITCH_SHARE), x0=word.x0 - before, x1=word.x1 + spare - before)
