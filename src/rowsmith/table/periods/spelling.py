"""Put right the words that OCR damaged, where they are close to ones that the class knows."""

import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches

# How alike a damaged word must be to a known one: one wrong letter in six.
MISREAD_LIKENESS = 0.83
# One change turns a shorter word into another, so it is mended only for letters that look alike.
SHORTEST_MISREAD = 5
SHORTEST_LOOK_ALIKE = 3
# Longer runs of letters are not searched for lost spaces.
LONGEST_RUN = 60

_LOOK_ALIKES = str.maketrans("l1tfj0acu5b", "iiiiiooensh")
_RUN = re.compile(r"[^\W_]+")
_LETTERS = re.compile(r"[^\W\d_]+")
_AMONG_DIGITS = re.compile(r"(?=.*\d)[\dOolI]+")
_DIGITS = str.maketrans("OolI", "0011")


def _outline(word: str) -> str:
    return word.replace("rn", "m").translate(_LOOK_ALIKES)


def _with_a_gap(word: str) -> Iterator[str]:
    return (f"{word[:at]}?{word[at + 1 :]}" for at in range(len(word)))


class Speller:
    def __init__(self, words: Iterable[str]) -> None:
        self._stems = sorted({word for word in words if word.isalpha() and len(word) > 1})
        forms = [word + end for end in ("", "s", "es") for word in self._stems if len(word) > 2 or not end]
        self._known = frozenset(forms)
        self._outlines = {_outline(word): word for word in reversed(forms)}
        self._gapped = {gapped: word for word in reversed(forms) for gapped in _with_a_gap(word)}
        self._mended: dict[str, str] = {}

    def mended(self, text: str) -> str:
        return _RUN.sub(lambda run: self._word(run[0]), text)

    def _word(self, printed: str) -> str:
        if printed not in self._mended:
            word = printed.casefold()
            if _AMONG_DIGITS.fullmatch(printed):
                self._mended[printed] = printed.translate(_DIGITS)
            elif word in self._known or len(word) < SHORTEST_LOOK_ALIKE:
                self._mended[printed] = printed
            else:
                self._mended[printed] = self._respelt(word) or printed
        return self._mended[printed]

    def _respelt(self, word: str) -> str | None:
        if 2 * sum(map(str.isalpha, word)) > len(word) and _outline(word) in self._outlines:
            return self._outlines[_outline(word)]
        if re.search(r"\d\d|^[2-9]|\d$", word):
            return _LETTERS.sub(lambda letters: self._word(letters[0]), word)
        if not SHORTEST_MISREAD <= len(word) <= LONGEST_RUN:
            return None
        one_off = next(filter(None, map(self._gapped.get, _with_a_gap(word))), None)
        return one_off or self._spaced(word) or self._closest(word)

    def _spaced(self, word: str) -> str | None:
        """The fewest known words that were run together."""
        best: dict[int, list[str]] = {0: []}
        for end in range(2, len(word) + 1):
            ways = [[*head, piece] for at, head in best.items() if (piece := self._piece(word[at:end]))]
            if ways:
                best[end] = min(ways, key=len)
        return " ".join(best.get(len(word), ())) or None

    def _piece(self, piece: str) -> str | None:
        if piece in self._known:
            return piece
        return self._outlines.get(_outline(piece)) if len(piece) >= SHORTEST_LOOK_ALIKE else None

    def _closest(self, word: str) -> str | None:
        alike = [known for known in self._stems if abs(len(known) - len(word)) < 2]
        return next(iter(get_close_matches(word, alike, 1, MISREAD_LIKENESS)), None)
