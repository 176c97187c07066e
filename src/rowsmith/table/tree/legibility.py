"""Keep the readable words of a page that also prints a second language.

A legacy font draws its script over the codes of Latin letters and signs, so its text layer is noise.
"""

import re
from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from rowsmith.core.page import Word
from rowsmith.table.cells import CellLine

# A page with fewer unmistakable words than this has a stray sign, not a second language.
FEWEST_WORDS = 3
# The second language has a column of its own if the readable text starts this many font sizes further right.
COLUMN_WIDTH = 4.0
# Readable names start in the second language's own column on at most this share of its lines.
STRAY_SHARE = 0.1
# Words this close, in font sizes, are one phrase.
PHRASE_GAP = 0.5

_NOISE = re.compile(r"[a-zà-ÿ][À-Þ]|[¡-¿][A-Za-zÀ-ÿ]*[À-Þ]|[À-Þ][¡-¿]|[\ufffd\ue000-\uf8ff]")
# The readable word that an overrunning word of the second language has fused with.
_FUSED_TAIL = re.compile(r"[A-Z][a-z]{2}[!-~]*$|[A-Z]{3,}[^\w]*$|(?<=[^ -~])[a-z]{3,}[!-~]*$")
_SUSPECT = re.compile(r"[\x80-\xff\ufffd\ue000-\uf8ff]")
_OTHER_SCRIPT = re.compile(r"[\u0370-\u1dff\u3040-\ud7ff]")


def is_second_language(text: str) -> bool:
    return not text.isascii() and bool(_SUSPECT.search(text) or _OTHER_SCRIPT.search(text))


def _commonest(starts: list[float]) -> float:
    return Counter(map(round, starts)).most_common(1)[0][0]


class Legibility:
    """What one page's lines show of its languages."""

    def __init__(
        self, lines: Sequence[CellLine], body: Sequence[CellLine], before: "Legibility | None"
    ) -> None:
        unusual = [word.text for line in lines for word in line.line.words if not word.text.isascii()]
        fewest = 1 if before and before._noisy else FEWEST_WORDS
        self._noisy: bool = sum([bool(_NOISE.search(text)) for text in unusual]) >= fewest
        self.side_column: tuple[float, float] | None = None
        """Where the second language has a column of its own, left of the readable text."""
        if self._noisy or sum([bool(_OTHER_SCRIPT.search(text)) for text in unusual]) >= FEWEST_WORDS:
            self.side_column = _side_column(body)

    def readable(self, words: Sequence[Word]) -> list[Word]:
        """The words without the noise, and without the stray letters and signs in the middle of it."""
        if not self._noisy:
            return list(words)
        kept: list[Word] = []
        noise: Word | None = None
        for word in words:
            if not word.text.isascii() and _SUSPECT.search(word.text):
                if kept and len(kept[-1].text) < 3 and not kept[-1].text.isdigit() and _touch(kept[-1], word):
                    kept.pop()
                noise = word
            elif noise and len(word.text) < 3 and _touch(noise, word):
                noise = word
            else:
                kept.append(word)
                noise = None
        return kept

    def label(self, words: Sequence[Word]) -> list[Word]:
        """The readable words of a row's label."""
        if self.side_column is None:
            return self.readable(words)
        start = self.side_column[1]
        kept = []
        for word in words:
            if not is_second_language(word.text):
                kept += [word] if word.x0 + word.x1 > 2 * start else []
            elif word.x0 < start < word.x1 - word.size and (tail := _FUSED_TAIL.search(word.text)):
                kept.append(replace(word, text=tail[0], x0=start + 1))
        return kept


def _touch(left: Word, right: Word) -> bool:
    return right.x0 - left.x1 < PHRASE_GAP * right.size


def _side_column(lines: Sequence[CellLine]) -> tuple[float, float] | None:
    second, readable = [], []
    for line in lines:
        words = line.line.words
        at = next((at for at, word in enumerate(words) if is_second_language(word.text)), None)
        if at is not None:
            after = next((w for w in words[at:] if w.text[:3].isalpha() and w.text[:3].isascii()), None)
            second.append(words[at].x0)
            if after and not is_second_language(after.text):
                readable.append(after.x0)
    if not readable:
        return None
    left, right, size = _commonest(second), _commonest(readable), lines[0].size
    lined_up = 2 * sum([abs(x - right) <= 1 for x in readable]) >= len(readable)
    if not lined_up or right - left < COLUMN_WIDTH * size:
        return None
    # Where the two languages take turns in one column, readable names start inside it.
    firsts = [line.line.words[0] for line in lines]
    inside = [
        w for w in firsts if w.x0 < right - 1 and len(w.text) > 3 and w.text.isascii() and w.text.isalpha()
    ]
    return None if len(inside) > STRAY_SHARE * len(second) else (left - 1, right - 1)
