"""Cut single-spaced lines into a table: try the likely numbers of columns and keep the soundest result."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
from msgspec import Struct

from rowsmith.table import sanity
from rowsmith.table.flat.columns import Columns, header_roles
from rowsmith.table.flat.gaps import Gaps, inseparable
from rowsmith.table.flat.headers import Setting, best_heading, column_kinds, lone_column
from rowsmith.table.flat.lattice import NEVER_CUT, Cut, Floats, Ints
from rowsmith.table.flat.lines import headings, labelled
from rowsmith.table.flat.spans import Spans
from rowsmith.table.flat.tokens import Words
from rowsmith.table.flat.totals import place_totals
from rowsmith.table.flat.weights import Traits, Weights, weigh, weigh_names

# The columns are learnt from this many lines, and the rest are cut in batches against them.
SAMPLE_LINES = 80
BATCH_LINES = 400
# Where lines are long, both are smaller, so that the sample has about this many words.
SAMPLE_WORDS = 2000
MIN_SAMPLE_LINES = 12
MAX_WIDTH = 60
# A line is cut only within this many words of either end, which bounds the work on a paragraph.
CUT_REACH = 100
MAX_WIDTHS_TRIED = 4


class Split(Struct, frozen=True):
    cuts: list[Cut]
    """One for each line."""
    headings: list[bool]
    """Which lines are headers or titles of sections."""


def split_lines(lines: Sequence[Words], weights: Weights, header_odds: list[float] | None = None) -> Split:
    """`header_odds` says that the first line is the only header, and how likely a cut is at its spaces."""
    ends = [line if len(line) <= 2 * CUT_REACH else line[:CUT_REACH] + line[-CUT_REACH:] for line in lines]
    cuts, are_headings = zip(
        *_cut_all(ends, weights, header_odds and header_odds[: len(ends[0]) - 1]), strict=True
    )
    whole = [
        tuple([place + (len(line) - cut[-1]) * (place > CUT_REACH) for place in cut])
        for line, cut in zip(lines, cuts, strict=True)
    ]
    return Split(place_totals(lines, whole, are_headings), list(are_headings))


def _cut_all(
    lines: Sequence[Words], weights: Weights, header_odds: list[float] | None
) -> list[tuple[Cut, bool]]:
    """Each line's cut, and whether it is a heading."""
    size = max(MIN_SAMPLE_LINES, min(SAMPLE_LINES, SAMPLE_WORDS * len(lines) // sum(map(len, lines))))
    chosen = _sample_of(len(lines), size)
    sample = Lines([lines[index] for index in chosen], weights, header_odds)
    body, _ = max(map(sample.trial, sample.widths()), key=lambda trial: weigh(trial[1], weights.widths))
    best = Split(sample.with_headings(body), sample.headings)
    found = dict(zip(chosen, zip(best.cuts, best.headings, strict=True), strict=True))
    rest = [index for index in range(len(lines)) if index not in found]
    step = size * BATCH_LINES // SAMPLE_LINES
    for start in range(0, len(rest), step):
        batch = rest[start : start + step]
        both = Lines([*sample.lines, *(lines[index] for index in batch)], weights, header_odds, sample)
        found.update(zip(batch, both.replay(best), strict=True))
    return [found[index] for index in range(len(lines))]


def _sample_of(count: int, size: int) -> list[int]:
    """The first lines, where the header is, and others spread evenly over the rest."""
    if count <= size:
        return list(range(count))
    top = size // 4
    return [*range(top), *np.linspace(top, count - 1, size - top).astype(int).tolist()]


class Lines:
    """Some lines, with all that can be known of them before a number of columns is chosen."""

    def __init__(
        self,
        lines: Sequence[Words],
        weights: Weights,
        header_odds: list[float] | None = None,
        sample: "Lines | None" = None,
    ) -> None:
        self.lines, self._weights, self._header_odds = lines, weights, header_odds
        self.of_figures: bool = sample.of_figures if sample else header_odds is None and labelled(lines)
        known: list[bool] = sample.headings if sample else []
        self.headings: list[bool] = known + headings(lines, self.of_figures)[len(known) :]
        if header_odds is not None:
            self.headings = [True] + [False] * (len(lines) - 1)
        if all(self.headings):
            self.headings = [False] * len(lines)
        self.body = [index for index, heading in enumerate(self.headings) if not heading]
        self._rows = [lines[index] for index in self.body]
        gaps = Gaps(self._rows, self.of_figures)
        self.gap_traits = [
            list(gaps.of_heading(line, index > self.body[0]) if self.headings[index] else gaps.of_row(line))
            for index, line in enumerate(lines)
        ]

    @cached_property
    def odds(self) -> list[list[float]]:
        """The log odds of a cut at each space of each line."""
        odds = [[weigh_names(names, self._weights.gaps) for names in line] for line in self.gap_traits]
        if self._header_odds is not None:
            odds[0] = self._header_odds
        for index in self.body:
            for place, (a, b) in enumerate(pairwise(self.lines[index])):
                if inseparable(a, b):
                    odds[index][place] = 2 * NEVER_CUT
        return odds

    @cached_property
    def _spans(self) -> Spans:
        return Spans(self._rows, [self.odds[index] for index in self.body])

    @cached_property
    def _counts(self) -> list[float]:
        """How many cells each line seems to have."""
        return [1 + sum(1 / (1 + math.exp(-value)) for value in line) for line in self.odds]

    @property
    def _header_count(self) -> float:
        return max(self._counts[: self.body[0]], default=0.0)

    def columns(self, width: int, known: Sequence[Cut] = ()) -> Columns:
        header = max(range(self.body[0]), key=lambda index: self._counts[index], default=0)
        roles = header_roles(self.lines[header], self.odds[header], width) * self.headings[0]
        return Columns(self._spans, roles, self.of_figures, self._header_odds is not None, known)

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

    def trial(self, width: int) -> tuple[list[Cut], Traits]:
        """The rows cut into so many columns, and what speaks for that number."""
        columns = self.columns(width)
        scores = columns.settle(self._weights.cells)
        path = columns.steps.best(scores)
        body = columns.steps.cuts(path)
        counts = [self._counts[index] for index in self.body]
        gaps = self._spans.lattice.gap_score[columns.steps.span[path]].clip(min=-15)
        traits = {
            "width": float(width),
            "gaps": float(gaps.sum()) / len(body),
            "worst column's gaps": float(gaps.mean(axis=1).min()),
            "rows of this count": sum(round(count) == width for count in counts) / len(body),
            "a word for each header": float(self.headings[0] and len(self.lines[0]) == width),
            "fewer than the header": max(0.0, self._header_count - width),
            "more than the header": max(0.0, width - self._header_count) * self.headings[0],
            "fewer than the fullest row": max(0.0, max(counts) - width) ** 0.5,
            **_steadiness(columns, scores, path),
            **self._header_fit(body),
            **self._soundness(body),
        }
        table = "figures" if self.of_figures else "text"
        return body, traits | {f"{table} {name}": value for name, value in traits.items()}

    def replay(self, sample: Split) -> list[tuple[Cut, bool]]:
        """Cut the lines after the sample's as those were cut."""
        known = [cut for cut, heading in zip(sample.cuts, sample.headings, strict=True) if not heading]
        rest = self.columns(len(known[0]) - 1, known).replay(known, self._weights.cells)
        return list(zip(self.with_headings(known + rest), self.headings, strict=True))[len(sample.cuts) :]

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

    def with_headings(self, body: list[Cut]) -> list[Cut]:
        """The cuts of all lines, from those of the rows."""
        kinds = column_kinds(self._rows, body, len(body[0]) - 1)
        cuts = dict(zip(self.body, body, strict=True))
        repeated: dict[tuple[str, ...], Cut] = {}
        top = self.body[0]
        for index in [*reversed(range(top)), *reversed(range(top, len(self.lines)))]:
            if index in cuts:
                continue
            # A header printed again further down is cut as it was the first time, whatever its year.
            key = tuple([token.kind if token.kind == "year" else token.text for token in self.lines[index]])
            if key not in repeated or index < top:
                repeated[key], _ = self._heading(index, kinds, cuts)
            cuts[index] = repeated[key]
        return [cuts[index] for index in range(len(self.lines))]

    def _heading(self, index: int, kinds: tuple[str, ...], cuts: Mapping[int, Cut]) -> tuple[Cut, Traits]:
        setting = self.setting(index, kinds, cuts)
        return best_heading(self.lines[index], self.odds[index], setting, self._weights.headers)

    def _header_fit(self, body: list[Cut]) -> Traits:
        """How well the lines above the rows head these columns."""
        kinds = column_kinds(self._rows, body, len(body[0]) - 1)
        cuts: dict[int, Cut] = {}
        scores, lost = [], 0.0
        for index in reversed(range(self.body[0])):
            cuts[index], traits = self._heading(index, kinds, cuts)
            scores.append(weigh(traits, self._weights.headers))
            lost += traits.get("text gaps", 0.0) + traits.get("figures gaps", 0.0)
        headed = {c for cut in cuts.values() for c, (start, end) in enumerate(pairwise(cut)) if end > start}
        return {
            "headings": sum(scores) / max(1, len(scores)),
            "headings' gaps": max(-10.0, lost),
            "unheaded columns": len(set(range(1, len(kinds))) - headed) * self.headings[0],
        }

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


def _steadiness(columns: Columns, scores: Floats, path: Ints) -> Traits:
    """How full the columns are, how alike their cells, and how sure the cuts."""
    filled, chances = columns.filled[path], columns.steps.chances(scores)
    likeness = columns.likeness(chances)[:, path].mean(axis=2)
    traits = {
        "cells": scores[path].sum(axis=0).mean(),
        "doubt": (1 - chances[path]).sum(axis=0).mean(),
        "empty cells": (~filled).sum(axis=0).mean(),
        "full rows": filled.all(axis=0).mean(),
        "any full row": filled.all(axis=0).any(),
        "empty columns": (~filled.any(axis=1)).sum(),
        "empty last column": ~filled[-1].any(),
        "sparse columns": (filled.mean(axis=1) < 0.3).sum(),
        **{f"unlike in aspect {aspect}": (1 - shares).sum() for aspect, shares in enumerate(likeness)},
    }
    return {name: float(value) for name, value in traits.items()}
