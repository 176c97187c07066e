"""Cut single-spaced lines into a table: try the likely numbers of columns and keep the soundest result."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
from msgspec import Struct

from rowsmith.table import sanity
from rowsmith.table.flat.columns import Columns
from rowsmith.table.flat.gaps import Gaps, inseparable
from rowsmith.table.flat.headers import Setting, best_heading, column_kinds, lone_column
from rowsmith.table.flat.lattice import NEVER_CUT, Cut
from rowsmith.table.flat.lines import headings, labelled
from rowsmith.table.flat.tokens import Words
from rowsmith.table.flat.totals import place_totals
from rowsmith.table.flat.weights import Traits, Weights, weigh, weigh_names

# The columns are learnt from this many lines, and the rest are cut in batches against them.
SAMPLE_LINES = 80
BATCH_LINES = 500
MAX_WIDTH = 60
# A line is cut only within this many words of either end, which bounds the work on a paragraph.
CUT_REACH = 100
MAX_WIDTHS_TRIED = 4


class Split(Struct, frozen=True):
    cuts: list[Cut]
    """One for each line."""
    headings: list[bool]
    """Which lines are headers or titles of sections."""
    traits: Traits


def split_lines(lines: Sequence[Words], weights: Weights, header_odds: list[float] | None = None) -> Split:
    """`header_odds` says that the first line is the only header, and how likely a cut is at its spaces."""
    chosen = sample_of(len(lines))
    sample = Lines([lines[index] for index in chosen], weights, header_odds)
    width = max(sample.widths(), key=lambda width: weigh(sample.split(width).traits, weights.widths))
    best = sample.split(width, thorough=True)
    found = dict(zip(chosen, zip(best.cuts, best.headings, strict=True), strict=True))
    rest = [index for index in range(len(lines)) if index not in found]
    for start in range(0, len(rest), BATCH_LINES):
        batch = rest[start : start + BATCH_LINES]
        both = Lines([*sample.lines, *(lines[index] for index in batch)], weights, header_odds, sample)
        found.update(zip(batch, both.replay(best), strict=True))
    cuts, are_headings = zip(*(found[index] for index in range(len(lines))), strict=True)
    return Split(place_totals(lines, cuts, are_headings), list(are_headings), best.traits)


def sample_of(count: int) -> list[int]:
    """The first lines, where the header is, and others spread evenly over the rest."""
    if count <= SAMPLE_LINES:
        return list(range(count))
    top = SAMPLE_LINES // 4
    return [*range(top), *np.linspace(top, count - 1, SAMPLE_LINES - top).astype(int).tolist()]


class Lines:
    """Some lines, with all that can be known of them before a number of columns is chosen."""

    def __init__(
        self,
        lines: Sequence[Words],
        weights: Weights,
        header_odds: list[float] | None = None,
        sample: "Lines | None" = None,
    ) -> None:
        self.lines, self._weights = lines, weights
        self.of_figures: bool = sample.of_figures if sample else header_odds is None and labelled(lines)
        known: list[bool] = sample.headings if sample else []
        self.headings = known + headings(lines, self.of_figures)[len(known) :]
        if header_odds is not None:
            self.headings = [True] + [False] * (len(lines) - 1)
        if all(self.headings):
            self.headings = [False] * len(lines)
        self.body = [index for index, heading in enumerate(self.headings) if not heading]
        self._rows = [lines[index] for index in self.body]
        gaps = Gaps(self._rows, self.of_figures)
        self.gap_traits = [
            list(gaps.of_heading(line) if heading else gaps.of_row(line))
            for line, heading in zip(lines, self.headings, strict=True)
        ]
        self.odds = [[weigh_names(names, weights.gaps) for names in line] for line in self.gap_traits]
        if header_odds is not None:
            self.odds[0] = header_odds
        for index in self.body:
            for place, (a, b) in enumerate(pairwise(lines[index])):
                if inseparable(a, b) or CUT_REACH < place < len(lines[index]) - CUT_REACH:
                    self.odds[index][place] = 2 * NEVER_CUT
        self.columns = Columns(self._rows, [self.odds[index] for index in self.body], self.of_figures)
        self._counts = [1 + sum(1 / (1 + math.exp(-value)) for value in line) for line in self.odds]
        self._header_count = max(self._counts[: self.body[0]], default=0.0)

    def widths(self) -> list[int]:
        """The numbers of columns worth trying: near what the fuller rows and the header suggest."""
        counts = sorted(self._counts[index] for index in self.body)
        typical = counts[len(counts) * 2 // 3]
        hints = [typical, typical, counts[len(counts) * 9 // 10]]
        hints += [self._header_count] * (1 if self.of_figures else 2) if self.headings[0] else []
        longest = min(MAX_WIDTH, max(map(len, self.lines)))
        votes = {
            width: sum(math.exp(-abs(width - hint)) for hint in hints) for width in range(1, longest + 1)
        }
        return sorted(votes, key=lambda width: -votes[width])[:MAX_WIDTHS_TRIED]

    def split(self, width: int, thorough: bool = False) -> Split:
        lattice = self.columns.lattice
        scores = self.columns.settle(width, self._weights, thorough)
        path = lattice.best(scores)
        body = lattice.cuts(path)
        cuts, heading_scores = self._with_headings(body)
        filled = self.columns.filled[path]
        table = "figures" if self.of_figures else "text"
        traits = {
            "width": float(width),
            "gaps": float(lattice.gap_score[path].clip(min=-15).sum()) / lattice.rows,
            "cells": float(np.take_along_axis(scores, path, axis=1).sum()) / lattice.rows,
            "empty cells": float((~filled).sum()) / lattice.rows,
            "full rows": float(filled.all(axis=0).mean()),
            "any full row": float(filled.all(axis=0).any()),
            "empty columns": float((~filled.any(axis=1)).sum()),
            "sparse columns": float((filled.mean(axis=1) < 0.3).sum()),
            "headings": sum(heading_scores) / max(1, len(heading_scores)),
            "rows of this count": sum(round(self._counts[i]) == width for i in self.body) / lattice.rows,
            "a word for each header": float(self.headings[0] and len(self.lines[0]) == width),
            "fewer than the header": max(0.0, self._header_count - width),
            "more than the header": max(0.0, width - self._header_count) * self.headings[0],
            "fewer than the fullest row": max(0.0, max(self._counts[i] for i in self.body) - width) ** 0.5,
            **self._soundness(body),
        }
        return Split(
            cuts, self.headings, traits | {f"{table} {name}": value for name, value in traits.items()}
        )

    def replay(self, sample: Split) -> list[tuple[Cut, bool]]:
        """Cut the lines after the sample's as those were cut."""
        known = [cut for cut, heading in zip(sample.cuts, sample.headings, strict=True) if not heading]
        cuts, _ = self._with_headings(known + self.columns.replay(known, self._weights.cells))
        return list(zip(cuts, self.headings, strict=True))[len(sample.cuts) :]

    def setting(self, index: int, kinds: tuple[str, ...], cuts: Mapping[int, Cut]) -> Setting:
        """`cuts` holds those of the lines below this one."""
        top = self.body[0]
        if index > top:
            place = "inside"
        else:
            place = "only" if top == 1 else "first" if index == 0 else "last" if index == top - 1 else "upper"
        below = cuts[index + 1] if self.headings[index + 1 : index + 2] == [True] else None
        spanning = next(filter(None, (lone_column(cuts[lower]) for lower in range(index + 1, top))), None)
        return Setting(self.of_figures, kinds, place, below, spanning)

    def _with_headings(self, body: list[Cut]) -> tuple[list[Cut], list[float]]:
        """The cuts of all lines, and the scores of the headings above the first row."""
        kinds = column_kinds(self._rows, body, len(body[0]) - 1)
        cuts = dict(zip(self.body, body, strict=True))
        scores = []
        repeated: dict[tuple[str, ...], Cut] = {}
        top = self.body[0]
        for index in [*reversed(range(top)), *reversed(range(top, len(self.lines)))]:
            if index in cuts:
                continue
            line = self.lines[index]
            # A header printed again further down is cut as it was the first time, whatever its year.
            key = tuple([token.kind if token.kind == "year" else token.text for token in line])
            if key not in repeated or index < top:
                setting = self.setting(index, kinds, cuts)
                repeated[key], traits = best_heading(line, self.odds[index], setting, self._weights.headers)
                if index < top:
                    scores.append(weigh(traits, self._weights.headers))
            cuts[index] = repeated[key]
        return [cuts[index] for index in range(len(self.lines))], scores

    def _soundness(self, body: list[Cut]) -> Traits:
        grid = [
            [" ".join([token.text for token in line[start:end]]) for start, end in pairwise(cut)]
            for line, cut in zip(self._rows, body, strict=True)
        ]
        violations, goodness, badness = sanity.judge(grid, header_rows=0)
        broken = Counter(violation.rule for violation in violations)
        return {"goodness": goodness, "badness": badness} | {
            rule: n / len(grid) for rule, n in broken.items()
        }
