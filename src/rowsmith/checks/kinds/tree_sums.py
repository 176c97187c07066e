"""Every printed total of a tree equals the sum of its children, in every column."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import groupby

from msgspec import Struct

from rowsmith.checks.tree import Amounts, TreeLine, added, head_of, mismatch, tree_lines
from rowsmith.core.reading import Plan
from rowsmith.core.result import Check, Finding
from rowsmith.core.table import Row
from rowsmith.core.table_class import CheckRule, TableClass

ByMarker = dict[str | None, Amounts]


class _Child(Struct, frozen=True, gc=False):
    """A line, or a heading that its total has closed, waiting for the total above it."""

    row: Row
    by_marker: ByMarker
    rounding: Decimal
    kind: str
    """The kind of the rows at the bottom of it: detail and summary are never added together."""
    closed: bool = False


def _take_children(waiting: list[_Child], sections: tuple[str, ...]) -> list[_Child]:
    """What stands under a heading since it was last totalled, and is of the same kind as the latest."""
    under: list[_Child] = []
    while waiting and waiting[-1].row.sections[: len(sections)] == sections:
        if waiting[-1].closed and waiting[-1].row.sections == sections:
            break
        under.append(waiting.pop())
    waiting += [child for child in reversed(under) if child.kind != under[0].kind]
    return [child for child in under if child.kind == under[0].kind]


def _by_marker(children: Sequence[_Child], totals: Sequence[TreeLine]) -> ByMarker:
    """The children's sums. Where the totals print one marker only, unmarked children have that one."""
    printed = {total.marker for total in totals} - {None}
    implied = totals[0].marker if len(printed) == 1 else None
    parts: dict[str | None, list[Amounts]] = {}
    for child in children:
        for marker, amounts in child.by_marker.items():
            parts.setdefault(marker or implied, []).append(amounts)
    return {marker: added(amounts) for marker, amounts in parts.items()}


def _covered(at: int, totals: Sequence[TreeLine], sums: ByMarker) -> list[str | None]:
    """The markers that a total is over: its own, or else all that have no total after it."""
    if totals[at].marker:
        return [totals[at].marker]
    later = {total.marker for total in totals[at:]} - {None}
    return [marker for marker in sums if marker not in later]


def _close(totals: Sequence[TreeLine], waiting: list[_Child]) -> Iterator[Finding | None]:
    """One outcome for each total of a heading. Its parent adds up what is printed, so a fault shows once."""
    row = totals[0].row
    children = _take_children(waiting, row.sections)
    sums = _by_marker(children, totals)
    rounding = sum([child.rounding for child in children], totals[0].rounding)
    printed: ByMarker = {}
    untotalled = {marker for marker, amounts in sums.items() if any(amounts.values())}
    for at, total in enumerate(totals):
        markers = _covered(at, totals, sums)
        subject = f"The {f'{total.marker} ' if total.marker else ''}total of {head_of(row)}"
        found = added(sums.get(marker, {}) for marker in markers)
        yield mismatch("tree-total", subject, total.row, total.amounts, found, rounding)
        untotalled.difference_update(markers)
        if len(markers) < 2:
            printed.setdefault(markers[0] if markers else None, total.amounts)
    if untotalled:
        yield Finding("tree-total", f"Some lines under {head_of(row)} are in none of its totals.", *row.place)
    kind = children[0].kind if children else "total"
    waiting.append(_Child(row, sums | printed, totals[0].rounding, kind, closed=True))


def _lost_ends(waiting: Sequence[_Child], depths: set[int]) -> Iterator[Finding]:
    """A heading that no total covers, at a depth where others have one, has lost its end."""
    unended = {
        child.row.sections[:depth]: child.row
        for child in waiting
        for depth in depths
        if child.kind == "data" and 0 < depth < len(child.row.sections) + (not child.closed)
    }
    for sections, row in unended.items():
        message = f"No total follows {sections[-1]!r}, though its like have one. A page may be missing."
        yield Finding("total-missing", message, *row.place)


def _compare(lines: Sequence[TreeLine], waiting: list[_Child]) -> Iterator[Finding | None]:
    depths = set()
    for (kind, sections), run in groupby(lines, lambda line: (line.row.kind, line.row.sections)):
        if kind != "total":
            waiting += [_Child(line.row, {line.marker: line.amounts}, line.rounding, kind) for line in run]
            continue
        yield from _close(list(run), waiting)
        if waiting[-1].kind == "data":
            depths.add(len(sections))
    yield from _lost_ends(waiting, depths)


def check(rule: CheckRule, plan: Plan, table_class: TableClass) -> list[Check]:
    outcomes: list[Finding | None] = []
    covered = bool(plan.entries)
    for lines in tree_lines(plan, rule.fields[0]):
        waiting: list[_Child] = []
        outcomes += _compare(lines, waiting)
        covered &= all(child.closed or child.kind != "data" for child in waiting)
    findings = tuple(filter(None, outcomes))
    return [Check("totals", len(outcomes), findings, rule.fields if covered else (), complete=covered)]
