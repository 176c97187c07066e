"""Cut rows so that each column's cells resemble one another.

Each round scores every possible cell by how like it is to what the other rows put in that column, and
then weighs every way to cut each row again. A row never vouches for itself.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from rowsmith.table.flat.lattice import Cut, Floats, Ints, Lattice
from rowsmith.table.flat.tokens import FIGURES, Words
from rowsmith.table.flat.weights import Scale, Weights

ROUNDS = 3
# Before anything is known of the columns, an empty cell costs this much, and less at the end of a row.
FIRST_EMPTY_COST = 4.0
TRAILING_DISCOUNT = 1.0
# The share below which a cell counts as unlike its column.
RARE = 0.04
_LENGTHS = (1, 2, 3, 4, 6, 9)


class Columns:
    def __init__(self, lines: Sequence[Words], odds: Sequence[Sequence[float]], of_figures: bool) -> None:
        self._of_figures = float(of_figures)
        self.lattice = lattice = Lattice(odds)
        self.filled = lattice.end > lattice.start
        self._leading = ~self.filled & (lattice.start == 0)
        self._trailing = ~self.filled & (lattice.end == np.array([len(line) for line in lines])[lattice.row])
        self._cells = np.flatnonzero(self.filled)
        rows, starts, ends = (
            part[self._cells].tolist() for part in (lattice.row, lattice.start, lattice.end)
        )
        cells = [lines[row][start:end] for row, start, end in zip(rows, starts, ends, strict=True)]
        self._aspects = {
            name: _Aspect(keys, lattice.row[self._cells]) for name, keys in _aspects(cells).items()
        }
        words = [token for line in lines for token in line]
        lengths = [len(line) for line in lines]
        offsets = np.cumsum([0, *lengths])[lattice.row[self._cells]]
        self._from, self._to = offsets + lattice.start[self._cells], offsets + lattice.end[self._cells]
        self._word_rows = np.repeat(np.arange(len(lines)), lengths)
        self._word_aspects = {
            "words": _Aspect([token.text for token in words], self._word_rows),
            "word shapes": _Aspect([token.shape for token in words], self._word_rows),
            "word kinds": _Aspect([token.kind in FIGURES or token.kind for token in words], self._word_rows),
        }
        self._figure = np.zeros(len(self.filled))
        self._figure[self._cells] = [cell[0].kind in FIGURES for cell in cells]

    def first_chances(self, width: int, empty_cost: float = FIRST_EMPTY_COST) -> Floats:
        empty = empty_cost * ~self.filled - TRAILING_DISCOUNT * self._trailing
        return self.lattice.chances(np.tile(self.lattice.gap_score - empty, (width, 1)))

    def settle(self, width: int, weights: Weights, thorough: bool) -> Floats:
        """The score of each column and span once the rounds are over.

        The rounds can agree on a mistake, so a thorough search runs longer, and from a second start.
        """
        drafts, cells = [weights.drafts] * ROUNDS, [weights.cells] * ROUNDS
        if not thorough:
            return self._rounds(self.first_chances(width), drafts + cells)
        softer = [{name: value / 2 for name, value in weights.cells.items()}]
        ends = [
            self._rounds(self.first_chances(width), drafts + cells),
            self._rounds(self.first_chances(width), drafts * 2 + softer * ROUNDS + cells * 2),
            self._rounds(self.first_chances(width, TRAILING_DISCOUNT), drafts[:1] + softer + cells),
        ]
        return max(ends, key=lambda scores: self._agreement(scores, weights.cells))

    def _rounds(self, chances: Floats, scales: Sequence[Scale]) -> Floats:
        for scale in scales[:-1]:
            chances = self.lattice.chances(self.scores(chances, scale))
        return self.scores(chances, scales[-1])

    def _agreement(self, scores: Floats, scale: Scale) -> float:
        """How well the best cuts vouch for one another."""
        chosen = self.lattice.certain(self.lattice.cuts(self.lattice.best(scores)))
        return float((self.scores(chosen, scale) * chosen).sum())

    def replay(self, known: Sequence[Cut], scale: Scale) -> list[Cut]:
        """Cut the later lines as the first ones are cut."""
        scores = self.scores(self.lattice.certain(known), scale)
        return self.lattice.cuts(self.lattice.best(scores))[len(known) :]

    def scores(self, chances: Floats, scale: Scale) -> Floats:
        total = np.zeros(chances.shape)
        for name, values in self.emptiness(chances):
            total += scale.get(name, 0.0) * values
        likeness = np.zeros((len(chances), len(self._cells)))
        for name, values in self.likeness(chances):
            likeness += scale.get(name, 0.0) * values
        total[:, self._cells] += likeness
        return total

    def emptiness(self, chances: Floats) -> Iterator[tuple[str, Floats]]:
        """The traits of every span that do not depend on its words."""
        row, empty = self.lattice.row, ~self.filled
        by_row = _sums(row, chances * empty, self.lattice.rows)
        others = max(0.0, float(chances[0].sum()) - 1)
        share = ((by_row.sum(axis=1, keepdims=True) - by_row + RARE) / (others + 2 * RARE))[:, row].clip(0, 1)
        column = np.arange(len(chances))[:, None]
        yield "gaps", self.lattice.gap_score.clip(min=-30)
        yield "empty", empty * 1.0
        yield "empty at the start", self._leading * 1.0
        yield "empty at the end", self._trailing * 1.0
        yield "empty first column", empty * (column == 0) * 1.0
        yield "empty last column", empty * (column == len(chances) - 1) * 1.0
        yield "empty like others", empty * np.log(share + RARE)
        yield "filled like others", self.filled * np.log(1 - share + RARE)
        yield "empty where others are", empty * share
        yield "gaps among figures", self.lattice.gap_score.clip(min=-30) * self._of_figures
        yield "empty among figures", empty * self._of_figures
        yield "empty among few rows", empty / (1 + others) ** 0.5
        yield "empty at the end like others", self._trailing * np.log(share + RARE)
        yield "empty further right", empty * column / len(chances)
        yield "figure in first column", self._figure * (column == 0)

    def likeness(self, chances: Floats) -> Iterator[tuple[str, Floats]]:
        """The traits of each filled span, by how other rows' cells in the column share its aspects."""
        cells = chances[:, self._cells]
        rows = self.lattice.row[self._cells]
        by_row = _sums(rows, cells, self.lattice.rows)
        others = (by_row.sum(axis=1, keepdims=True) - by_row)[:, rows] + 0.5
        for name, aspect in self._aspects.items():
            count, sameness = aspect.seen(cells)
            share = count / others
            yield f"{name} share", np.log(share + RARE)
            yield f"{name} breaks habit", sameness * (1 - np.sqrt(share))
            if name == "text":
                anywhere = count.sum(axis=0).clip(max=1)
                yield "text seen", count.clip(max=1)
                yield "text seen in any column", anywhere
                yield "words of text seen", count.clip(max=1) * (self._to - self._from).clip(max=5)
                yield "words of text seen in any column", anywhere * (self._to - self._from).clip(max=5)
        yield from self._belonging(cells)

    def _belonging(self, cells: Floats) -> Iterator[tuple[str, Floats]]:
        """How much a span's words, each by itself, belong in the column."""
        size = len(self._word_rows) + 1
        held = (_sums(self._from, cells, size) - _sums(self._to, cells, size)).cumsum(axis=1)[:, :-1]
        for name, aspect in self._word_aspects.items():
            count, _ = aspect.seen(held)
            each = np.log((count + RARE) / (count.sum(axis=0) / len(held) + RARE))
            totals = np.concatenate([np.zeros((len(held), 1)), each.cumsum(axis=1)], axis=1)
            yield f"{name} belong", totals[:, self._to] - totals[:, self._from]


class _Aspect:
    """One way in which cells can be alike."""

    def __init__(self, keys: Sequence[object], rows: Ints) -> None:
        numbers: dict[object, int] = {}
        self._value = np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=np.intp)
        self._values = len(numbers)
        owned, self._own = np.unique(rows * self._values + self._value, return_inverse=True)
        self._owned = len(owned)

    def seen(self, cells: Floats) -> tuple[Floats, Floats]:
        """How often other rows have each cell's value in each column, and how uniform each column is."""
        totals = _sums(self._value, cells, self._values)
        count = totals[:, self._value] - _sums(self._own, cells, self._owned)[:, self._own]
        sameness = (totals**2).sum(axis=1) / (totals.sum(axis=1) + 0.5) ** 2
        return count.clip(min=0), sameness[:, None]


def _aspects(cells: Sequence[Words]) -> dict[str, list[object]]:
    return {
        "text": [tuple([token.text for token in cell]) for cell in cells],
        "first word": [cell[0].text for cell in cells],
        "last word": [cell[-1].text for cell in cells],
        "shapes": [tuple([token.shape for token in cell]) for cell in cells],
        "outline": [tuple([kind for kind, _ in groupby([token.kind for token in cell])]) for cell in cells],
        "first shape": [cell[0].shape for cell in cells],
        "last shape": [cell[-1].shape for cell in cells],
        "first kind": [cell[0].kind in FIGURES or cell[0].kind for cell in cells],
        "length": list(np.searchsorted(_LENGTHS, [len(cell) for cell in cells]).tolist()),
    }


def _sums(groups: Ints, values: Floats, size: int) -> Floats:
    """For each column, the sum of its values in each group."""
    places = groups + size * np.arange(len(values))[:, None]
    sums = np.bincount(places.ravel(), values.ravel(), size * len(values))
    return sums.reshape(len(values), size).astype(np.float64, copy=False)
