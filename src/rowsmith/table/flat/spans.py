"""What each possible cell looks like by itself, and the ways in which two of them can be alike."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from zlib import crc32

import numpy as np

from rowsmith.table.flat.lattice import Floats, Ints, Lattice
from rowsmith.table.flat.tokens import FIGURES, Token, Words

_WORDS_IN_CELL = (1, 2, 3, 4, 6, 9)
_LETTERS_IN_CELL = (1, 2, 3, 5, 8, 13, 21, 40)


class Spans:
    def __init__(self, lines: Sequence[Words], odds: Sequence[Sequence[float]]) -> None:
        self.lattice = lattice = Lattice(odds)
        words = [token for line in lines for token in line]
        lengths = np.array([len(line) for line in lines])
        offsets = (lengths.cumsum() - lengths)[lattice.row]
        self.start, self.end = offsets + lattice.start, offsets + lattice.end
        self.size = self.end - self.start
        self._first, self._last = self.start.clip(max=len(words) - 1), self.end - 1
        self.word_rows = np.repeat(np.arange(len(lines)), lengths)
        self.word_keys = np.array([_keys(token) for token in words]).T
        """For each word, a number for its text, one for its shape and one for its sort."""
        self.keys = self._keys(np.array([len(token.text) for token in words]))
        """For each aspect and span, a number that is the same where spans are alike. Text comes first."""
        gaps = np.array([value for line in odds for value in (0.0, *line)] + [0.0]).clip(-6, 6) / 4
        flags = np.array([_flags(token) for token in words], dtype=np.float64)
        self.is_figure = flags[self._first, 0]
        starts, ends = lattice.start == 0, lattice.end == lengths[lattice.row]
        filled, empty = lattice.filled, ~lattice.filled
        of_words = [
            lattice.gap_score.clip(min=-12) / 4,
            *(gaps[self.start], gaps[self.end], np.log1p(self.size), self.size == 1, self.size == 2),
            self._echoes(lengths[lattice.row]),
            *flags[self._first].T,
            *flags[self._last].T,
            *(self._total(flags) / self.size.clip(min=1)[:, None]).T,
        ]
        of_place = [
            *(empty, empty & starts, empty & ends, empty * gaps[self.start]),
            np.log(lengths / np.median(lengths)).clip(-1, 1)[lattice.row],
            lattice.row == len(lines) - 1,
            flags[offsets, 0],
        ]
        self.traits: Floats = np.concatenate([np.array(of_words) * filled, np.array(of_place)])

    def _total(self, values: Floats | Ints) -> Floats:
        """The sum over each span of a value for each word."""
        totals = np.concatenate([values[:1] * 0, values.cumsum(axis=0)])
        return np.asarray(totals[self.end] - totals[self.start])

    def _keys(self, letters: Ints) -> Ints:
        text, shape, sort = self.word_keys
        changes = sort * (sort != np.roll(sort, 1))
        first, last = self._first, self._last
        keys = [
            *(self._total(text), self._total(shape), self._total(changes) - changes[first] + sort[first]),
            *(text[first], text[last], shape[first], shape[last], sort[first], sort[last]),
            np.searchsorted(_WORDS_IN_CELL, self.size) + 1,
            np.searchsorted(_LETTERS_IN_CELL, self._total(letters)) + 1,
        ]
        return np.asarray(np.array(keys) * self.lattice.filled)

    def _echoes(self, lengths: Ints) -> Floats:
        """Whether the same words stand just before or after, as when a cell is repeated across columns."""
        totals = np.concatenate([[0], self.word_keys[0].cumsum()])
        before = totals[self.start] - totals.take(self.start - self.size, mode="clip")
        after = totals.take(self.end + self.size, mode="clip") - totals[self.end]
        room_before, room_after = self.lattice.start >= self.size, self.lattice.end + self.size <= lengths
        return np.asarray((room_before & (before == self.keys[0])) | (room_after & (after == self.keys[0])))


@lru_cache(maxsize=1 << 14)
def _keys(token: Token) -> tuple[int, ...]:
    sort = "figure" if token.kind in FIGURES else token.kind
    return _numbers((token.text, token.shape + token.part * (token.part == "country"), sort))


def _numbers(texts: Iterable[str]) -> tuple[int, ...]:
    return tuple([crc32(text.encode(errors="replace")) for text in texts])


@lru_cache(maxsize=1 << 14)
def _flags(token: Token) -> tuple[bool, ...]:
    return (
        token.kind in FIGURES,
        token.kind in ("year", "years", "date", "month"),
        token.kind == "capital",
        token.kind in ("lower", "joiner"),
        token.part == "given",
        token.part in ("country", "region"),
    )
