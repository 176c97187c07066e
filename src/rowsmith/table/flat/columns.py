"""Cut rows so that each column's cells resemble one another.

Each round scores every likely cell by how like it is to what the other rows put in that column, and
then weighs every way to cut each row again. A row never vouches for itself.
"""

from collections.abc import Sequence

import numpy as np

from rowsmith.table.flat.lattice import Cut, Floats, Ints, Lattice, Steps, sums
from rowsmith.table.flat.spans import Spans
from rowsmith.table.flat.tokens import Words
from rowsmith.table.flat.weights import Network

ROUNDS = 6
# Before anything is known of the columns, an empty cell costs this much, and less at the end of a row.
FIRST_EMPTY_COST = 4.0
TRAILING_DISCOUNT = 1.0
# A cell is considered if it has this chance when the first scores are softened by this factor.
LEAST_CHANCE = 1e-3
SOFTENING = 0.55
# The share below which a cell counts as unlike its column.
RARE = 0.04
# What a word among figures costs, or the reverse, in records: it is rarer there than in other tables.
MIXING_COST = 2.0
_ROLES = ("when", "figure", "order", "remark", "person", "place", "text")


def first_scores(lattice: Lattice) -> Floats:
    trailing = lattice.target == lattice.last[lattice.row]
    return np.where(lattice.filled, lattice.gap_score, TRAILING_DISCOUNT * trailing - FIRST_EMPTY_COST)


def header_roles(line: Words, odds: Sequence[float], width: int) -> Floats:
    """For each role and column, the chance that the column's header ends in a word of that role."""
    lattice = Lattice([odds])
    steps = lattice.steps(width)
    chances = steps.chances(first_scores(lattice)[steps.span]).reshape(width, -1)
    roles = np.array([[token.role == role for token in line] for role in _ROLES])
    return np.asarray(np.vstack([roles[:, lattice.end - 1] * lattice.filled, ~lattice.filled]) @ chances.T)


class Columns:
    """The likely cells of some rows, for one number of columns."""

    def __init__(
        self, spans: Spans, roles: Floats, of_figures: bool, of_records: bool, known: Sequence[Cut]
    ) -> None:
        """`roles` is as from `header_roles`. `known` holds the cuts of the first rows, if any."""
        self._spans, width = spans, roles.shape[1]
        self.steps = steps = _likely_steps(spans.lattice, width, known)
        column, row, span = steps.column, steps.row, steps.span
        self.filled, self._rows = spans.lattice.filled[span], spans.lattice.rows
        self._first_scores = first_scores(spans.lattice)[span]
        place = [column == 0, column == width - 1, column / width, np.full(len(span), of_figures)]
        self._fixed = np.vstack([spans.traits[:, span], roles[:, column], place], dtype=np.float32)
        self._alike = _Aspects(spans.keys[:, span], row, column, width)
        self._anywhere = _Aspects(spans.keys[:1, span], row, column * 0, 1)
        words = len(spans.word_rows)
        self._word_columns = np.repeat(np.arange(width), words)
        self._words = _Aspects(
            np.tile(spans.word_keys, width), np.tile(spans.word_rows, width), self._word_columns, width
        )
        self._from, self._to = column * words + spans.start[span], column * words + spans.end[span]
        self._size, self._is_figure = spans.size[span], spans.is_figure[span] * self.filled
        self._mixing_cost = MIXING_COST * of_records
        self._slot = column * (self._rows + 1) + row

    def first_chances(self) -> Floats:
        return self.steps.chances(self._first_scores)

    def settle(self, network: Network) -> Floats:
        """The score of each step once the rounds are over."""
        scores = self._first_scores
        for done in range(ROUNDS):
            scores = self._round(self.steps.chances(scores), done, network)
        return scores

    def replay(self, known: Sequence[Cut], network: Network) -> list[Cut]:
        """Cut the later rows as the first ones are cut."""
        scores = self._round(self.steps.taken(known) * 1.0, ROUNDS - 1, network)
        return self.steps.cuts(self.steps.best(scores))[len(known) :]

    def scores(self, traits: Floats, network: Network) -> Floats:
        return self._first_scores + network.score(traits)

    def likeness(self, chances: Floats) -> Floats:
        """For each aspect and step, the share of the other rows whose cell in that column is alike."""
        count, _ = self._alike.seen(chances)
        return count / (self._others(chances)[0] + 0.5)

    def traits(self, chances: Floats, done: int) -> Floats:
        """The traits of each step, given the chances of the other rows' steps after so many rounds."""
        everyone, _ = self._others(chances)
        filled, beside = self._others(chances * self.filled)
        size, _ = self._others(chances * np.log1p(self._size))
        count, sameness = self._alike.seen(chances)
        share = count / (np.where(self.filled, filled, everyone) + 0.5)
        anywhere = self._anywhere.seen(chances)[0][0]
        longer = (np.log1p(self._size) - size / (filled + 0.01)) * self.filled
        seen, seen_anywhere = count[0].clip(max=1) * self.filled, anywhere.clip(max=1) * self.filled
        fill = (filled + RARE) / (everyone + 2 * RARE)
        others = [
            *(seen, seen_anywhere, seen * np.log1p(self._size), seen_anywhere * np.log1p(self._size)),
            *(longer, abs(longer), 1 - fill, np.log(fill + RARE) * self.filled / 2, beside / 2 - fill),
            *((1 + filled) ** -0.5, np.full(len(fill), 1 / (1 + done))),
        ]
        habits = [np.log(share + RARE) / 2 + 0.7, sameness * (1 - np.sqrt(share))]
        return np.vstack([self._fixed, *habits, others, self._belonging(chances)], dtype=np.float32)

    def _round(self, chances: Floats, done: int, network: Network) -> Floats:
        figures, filled = (self._others(chances * part)[0] for part in (self._is_figure, self.filled))
        unlike = np.where(self._is_figure, filled - figures, figures) / (filled + 0.5) * self.filled
        return np.asarray(self.scores(self.traits(chances, done), network) - self._mixing_cost * unlike)

    def _others(self, values: Floats) -> tuple[Floats, Floats]:
        """For each step, the sum of its column's values in all other rows, and in the two beside it."""
        slots = sums(self._slot, values, self.steps.width * (self._rows + 1))
        totals = sums(self.steps.column, values)[self.steps.column]
        return (totals - slots[self._slot]).clip(min=0), slots[self._slot - 1] + slots[self._slot + 1]

    def _belonging(self, chances: Floats) -> Floats:
        """How much a span's words, each by itself, belong in the column."""
        size = len(self._word_columns) + 1
        held = (sums(self._from, chances, size) - sums(self._to, chances, size)).cumsum()[:-1]
        count = self._words.seen(held)[0].reshape(len(self._spans.word_keys), self.steps.width, -1)
        each = np.log((count + RARE) / (count.mean(axis=1, keepdims=True) + RARE)).reshape(len(count), -1)
        totals = np.hstack([np.zeros((len(each), 1)), each.cumsum(axis=1)])
        return np.asarray((totals[:, self._to] - totals[:, self._from]).clip(-12, 12) / 4)


def _likely_steps(lattice: Lattice, width: int, known: Sequence[Cut]) -> Steps:
    steps = lattice.steps(width)
    scores = first_scores(lattice)[steps.span]
    kept = steps.chances(SOFTENING * scores) > LEAST_CHANCE
    kept[steps.best(scores)] = True
    return steps.only(kept | steps.taken(known) if known else kept)


class _Aspects:
    """Some ways in which things in a column can be alike."""

    def __init__(self, keys: Ints, rows: Ints, columns: Ints, width: int) -> None:
        self._shape = keys.shape
        self._column = np.arange(len(keys))[:, None] * width + columns
        groups = len(keys) * width
        values, self._value = np.unique((keys * groups + self._column).ravel(), return_inverse=True)
        self._value_column = values % groups
        owned = self._value.reshape(keys.shape) * (rows.max() + 1) + rows
        _, self._own = np.unique(owned.ravel(), return_inverse=True)

    def seen(self, chances: Floats) -> tuple[Floats, Floats]:
        """How often other rows have each thing's value in its column, and how uniform that column is."""
        chances = np.tile(chances, self._shape[0])
        totals = sums(self._value, chances)
        count = totals[self._value] - sums(self._own, chances)[self._own]
        sameness = sums(self._value_column, totals**2) / (sums(self._value_column, totals) + 0.5) ** 2
        return count.clip(min=0).reshape(self._shape), sameness[self._column]
