"""Every way to cut some lines into a given number of cells, and dynamic programming over those ways.

A node is a place between words where a line may be cut. A span runs from one node to a later one,
or to itself for an empty cell. A step is a span in a column, and a cut of a line is a path of steps.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Ints = NDArray[np.intp]
Cut = tuple[int, ...]
"""Where each cell starts, in words, and where the last one ends."""

# Log odds below which a space is never cut, and the most that one cell may cost by the spaces left uncut.
NEVER_CUT = -6.5
MAX_CELL_COST = 12.0
MAX_CELL_NODES = 30
# Keeps products of many cells' odds inside the range of a float.
_SCORE_RANGE = (-40.0, 10.0)
_TINY = 1e-300


class Lattice:
    def __init__(self, odds: Sequence[Sequence[float]]) -> None:
        """`odds` holds, for each line, the log odds of a cut at each of its spaces."""
        spans: list[tuple[int, int, int, int, int]] = []
        scores: list[float] = []
        first_nodes = [0]
        for row, line in enumerate(odds):
            places = [0, *(i for i, value in enumerate(line, 1) if value > NEVER_CUT), len(line) + 1]
            gaps = np.array([0.0, *line])
            uncut = np.logaddexp(0, gaps).cumsum().tolist()
            cut = [0.0, *(-np.logaddexp(0, -gaps[1:])).tolist()]
            base, last = first_nodes[-1], len(places) - 1
            for b, end in enumerate(places):
                spans.append((row, end, end, base + b, base + b))
                scores.append(0.0)
                for a in range(b - 1, -1, -1):
                    cost = uncut[end - 1] - uncut[places[a]]
                    # Any cell that ends the line is kept, so that every width has a path.
                    if b < last and b - a > 1 and (cost > MAX_CELL_COST or b - a > MAX_CELL_NODES):
                        break
                    spans.append((row, places[a], end, base + a, base + b))
                    scores.append(cut[places[a]] - cost)
            first_nodes.append(base + len(places))
        self.row, self.start, self.end, self.source, self.target = np.array(spans, dtype=np.intp).T.copy()
        self.gap_score: Floats = np.array(scores)
        self.filled = self.end > self.start
        self.rows, self.nodes = len(odds), first_nodes[-1]
        self.first, self.last = np.array(first_nodes[:-1]), np.array(first_nodes[1:]) - 1

    def steps(self, width: int) -> "Steps":
        """Every span in every column."""
        column, span = np.divmod(np.arange(width * len(self.row)), len(self.row))
        return Steps(self, width, column, span)


class Steps:
    """Some spans in some columns, in the order of their columns."""

    def __init__(self, lattice: Lattice, width: int, column: Ints, span: Ints) -> None:
        self._lattice, self.width, self.column, self.span = lattice, width, column, span
        self.row, self._source, self._target = lattice.row[span], lattice.source[span], lattice.target[span]
        self._columns = [slice(*ends) for ends in pairwise(np.searchsorted(column, range(width + 1)))]

    def only(self, kept: NDArray[np.bool_]) -> "Steps":
        return Steps(self._lattice, self.width, self.column[kept], self.span[kept])

    def chances(self, scores: Floats) -> Floats:
        """From a score for each step, the chance that its line's cut takes it."""
        odds, lattice = np.exp(scores.clip(*_SCORE_RANGE)), self._lattice
        before, totals = self._sweep(odds, self._columns, lattice.first, self._source, self._target)
        after, _ = self._sweep(odds, self._columns[::-1], lattice.last, self._target, self._source)
        chances: Floats = before * odds * after / (totals[lattice.last] + _TINY)[self.row]
        return chances

    def best(self, scores: Floats) -> Ints:
        """The step of each column and line on the best path."""
        best = np.full(self._lattice.nodes, -np.inf)
        best[self._lattice.first] = 0.0
        choices = np.zeros((self.width, len(best)), dtype=np.intp)
        for choice, steps in zip(choices, self._columns, strict=True):
            reached, target = best[self._source[steps]] + scores[steps], self._target[steps]
            best = np.full(len(best), -np.inf)
            np.maximum.at(best, target, reached)
            winners = np.flatnonzero(reached >= best[target])
            np.maximum.at(choice, target[winners], winners + steps.start)
        path, nodes = [], self._lattice.last
        for choice in choices[::-1]:
            path.append(choice[nodes])
            nodes = self._source[path[-1]]
        return np.array(path[::-1])

    def cuts(self, path: Ints) -> list[Cut]:
        return [(0, *ends) for ends in self._lattice.end[self.span[path]].T.tolist()]

    def taken(self, cuts: Sequence[Cut]) -> NDArray[np.bool_]:
        """Which steps the known cuts of the first lines take."""
        known, rows = np.array(cuts), self.row.clip(max=len(cuts) - 1)
        starts = known[rows, self.column] == self._lattice.start[self.span]
        ends = known[rows, self.column + 1] == self._lattice.end[self.span]
        taken: NDArray[np.bool_] = starts & ends & (self.row < len(cuts))
        return taken

    def _sweep(
        self, odds: Floats, columns: Sequence[slice], origin: Ints, source: Ints, target: Ints
    ) -> tuple[Floats, Floats]:
        """The odds of all paths from the origin to each step, and through every column to each node."""
        reaching = np.empty(len(odds))
        totals: Floats = np.zeros(self._lattice.nodes)
        totals[origin] = 1.0
        for steps in columns:
            reaching[steps] = totals[source[steps]]
            totals = sums(target[steps], reaching[steps] * odds[steps], len(totals))
        return reaching, totals


def sums(groups: Ints, values: Floats, size: int = 0) -> Floats:
    return np.bincount(groups, values, size).astype(float, copy=False)
