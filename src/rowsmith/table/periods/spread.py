"""Share a table's columns among the labels that span them."""

from collections.abc import Callable, Sequence
from itertools import combinations, pairwise
from math import comb

from msgspec import Struct

from rowsmith.table.periods.blocks import Span

# Labels are mostly centred, so one that is flush with an edge counts as this far off, in column widths.
FLUSH_COST = 0.3
# Two sharings whose labels are off by amounts this close, in column widths, cannot be told apart.
CLEAR_LEAD = 0.2
MOST_SHARINGS = 20_000


class Label(Struct, frozen=True):
    meaning: str
    x0: float
    x1: float


class Sharing(Struct, frozen=True):
    meanings: list[str | None]
    """One for each column."""
    clear: bool
    """False where another sharing fits about as well."""


def _is_over(label: Label, first: Span, last: Span) -> bool:
    return first.left < label.x1 and label.x0 < last.right


def _offsets(label: Label, run: Sequence[Span]) -> tuple[float, float]:
    """How far a label is from its place if each is set in its own way, and if all are flush left."""
    first, last = run[0], run[-1]
    right = min(last.right, last.x1 + (last.x1 - last.x0) / 4)
    width = (right - first.left) / len(run)
    middle = (label.x0 + label.x1) / 2
    centred = min(abs(middle - (first.left + right) / 2), abs(middle - (first.x0 + last.x1) / 2))
    flush = min(abs(label.x0 - first.left), abs(label.x0 - first.x0), abs(label.x1 - last.x1))
    return min(centred / width, flush / width + FLUSH_COST), abs(label.x0 - first.left) / width


def spread(
    labels: Sequence[Label], spans: Sequence[Span], allowed: Callable[[str, range], bool], first: int = 0
) -> Sharing | None:
    """The sharing that fits best; None where none is allowed.

    `allowed` says whether one label can cover a run of columns. Those before `first` have no label.
    """
    labels = sorted(labels, key=lambda label: label.x0 + label.x1)
    if not 0 < len(labels) <= len(spans) - first or comb(len(spans) - 1, len(labels) - 1) > MOST_SHARINGS:
        return None
    costs: dict[tuple[str, ...], float] = {}
    for cuts in combinations(range(first + 1, len(spans)), len(labels) - 1):
        runs = list(zip(labels, [range(*ends) for ends in pairwise((first, *cuts, len(spans)))], strict=True))
        if all(
            _is_over(label, spans[run[0]], spans[run[-1]]) and allowed(label.meaning, run)
            for label, run in runs
        ):
            meanings = tuple(
                ["" if spans[at].percent else label.meaning for label, run in runs for at in run]
            )
            offsets = [_offsets(label, spans[run.start : run.stop]) for label, run in runs]
            cost = min(map(sum, zip(*offsets, strict=True)))
            costs[meanings] = min(cost, costs.get(meanings, cost))
    ranked = sorted(costs, key=costs.__getitem__)
    if not ranked:
        return None
    clear = len(ranked) == 1 or costs[ranked[1]] - costs[ranked[0]] >= CLEAR_LEAD
    return Sharing([meaning or None for meaning in ("",) * first + ranked[0]], clear)
