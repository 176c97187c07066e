"""Every way to cut some lines into a given number of cells, and dynamic programming over those ways.

A node is a place between words where a line may be cut. A span runs from one node to a later one,
or to itself for an empty cell. A cut of a line is a path of one span for each column.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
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
        self.row, self.start, self.end, self._source, self._target = np.array(spans, dtype=np.intp).T.copy()
        self.gap_score: Floats = np.array(scores)
        self.rows = len(odds)
        self._nodes = first_nodes[-1]
        self._first, self._last = np.array(first_nodes[:-1]), np.array(first_nodes[1:]) - 1
        self._arrivals = np.searchsorted(self._target, np.arange(self._nodes + 1))

    def chances(self, scores: Floats) -> Floats:
        """From a score for each column and span, the chance that the span is that column's cell."""
        odds = np.exp(scores.clip(*_SCORE_RANGE))
        forward = self._sweep(odds, self._first, self._source, self._target)
        backward = self._sweep(odds[::-1], self._last, self._target, self._source)[::-1]
        total = forward[-1, self._last][self.row] + _TINY
        chances: Floats = forward[:-1, self._source] * odds * backward[1:, self._target] / total
        return chances

    def best(self, scores: Floats) -> Ints:
        """The span of each column and line on the best path."""
        best = np.full(self._nodes, -np.inf)
        best[self._first] = 0.0
        choices = []
        for column in scores:
            reached = best[self._source] + column
            best = np.maximum.reduceat(reached, self._arrivals[:-1])
            winners = np.where(reached >= best[self._target], np.arange(len(reached)), len(reached))
            choices.append(np.minimum.reduceat(winners, self._arrivals[:-1]))
        path, nodes = [], self._last
        for choice in reversed(choices):
            path.append(choice[nodes])
            nodes = self._source[path[-1]]
        return np.array(path[::-1])

    def cuts(self, path: Ints) -> list[Cut]:
        return [(0, *ends) for ends in self.end[path].T.tolist()]

    def certain(self, cuts: Sequence[Cut]) -> Floats:
        """Known cuts of the first lines, in the form of `chances`."""
        known = np.array(cuts).T
        rows = self.row.clip(max=len(cuts) - 1)
        hits = (known[:-1, rows] == self.start) & (known[1:, rows] == self.end) & (self.row < len(cuts))
        chances: Floats = hits.astype(np.float64)
        return chances

    def _sweep(self, odds: Floats, origin: Ints, source: Ints, target: Ints) -> Floats:
        totals = np.zeros((len(odds) + 1, self._nodes))
        totals[0, origin] = 1.0
        for step, column in enumerate(odds):
            totals[step + 1] = np.bincount(target, totals[step, source] * column, self._nodes)
        return totals
