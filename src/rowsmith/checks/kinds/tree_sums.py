"""Every printed total of a tree equals the sum of its children, in every column."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec import Struct

from rowsmith.checks.tree import Amounts, TreeLine, added, head_of, mismatch, tree_lines
from rowsmith.core.reading import Plan
from rowsmith.core.result import Check, Finding
from rowsmith.core.table_class import CheckRule, TableClass


class _Child(Struct, frozen=True, gc=False):
    """A line, or a heading that its total has closed, waiting for the total above it."""

    sections: tuple[str, ...]
    by_marker: dict[str | None, Amounts]
    kind: str
    """The kind of the rows at the bottom of it: detail and summary are never added together."""
    closed: bool


def _take_children(waiting: list[_Child], sections: tuple[str, ...]) -> list[_Child]:
    """What stands under a heading since it was last totalled, and is of the same kind as the latest."""
    under: list[_Child] = []
    while waiting and waiting[-1].sections[: len(sections)] == sections:
        if waiting[-1].closed and waiting[-1].sections == sections:
            break
        under.append(waiting.pop())
    waiting += [child for child in reversed(under) if child.kind != under[0].kind]
    return [child for child in under if child.kind == under[0].kind]


def _by_marker(children: Sequence[_Child], totals: Sequence[TreeLine]) -> dict[str | None, Amounts]:
    """The children's sums. Where the totals print one marker only, unmarked children have that one."""
    printed = {total.marker for total in totals} - {None}
    implied = printed.pop() if len(printed) == 1 else None
    parts: dict[str | None, list[Amounts]] = {}
    for child in children:
        for marker, amounts in child.by_marker.items():
            parts.setdefault(marker or implied, []).append(amounts)
    return {marker: added(amounts) for marker, amounts in parts.items()}


def _compare(lines: Sequence[TreeLine], waiting: list[_Child]) -> Iterator[Finding | None]:
    """One outcome for each total. A parent adds up its children's printed totals, so a fault shows once."""
    for (is_total, sections), group in groupby(lines, lambda x: (x.row.kind == "total", x.row.sections)):
        run = list(group)
        if not is_total:
            waiting += [_Child(sections, {x.marker: x.amounts}, x.row.kind, False) for x in run]
            continue
        children = _take_children(waiting, sections)
        sums = _by_marker(children, run)
        for total in run:
            subject = f"The {f'{total.marker} ' if total.marker else ''}total of {head_of(total.row)}"
            found = sums.get(total.marker, {}) if total.marker else added(sums.values())
            yield mismatch("tree-total", subject, total.row, total.amounts, found)
        printed = {total.marker: total.amounts for total in run if total.marker or len(sums) < 2}
        marked = {marker: amounts for marker, amounts in printed.items() if marker}
        carried = sums | marked if marked or not printed else {next(iter(sums), None): printed[None]}
        # Children with a marker that no total here prints are still unproven.
        unproven = marked and None not in {total.marker for total in run} and sums.keys() - marked.keys()
        if unproven and any(any(sums[marker].values()) for marker in unproven):
            row = run[0].row
            yield Finding(
                "tree-total", f"Some lines under {head_of(row)} are in none of its totals.", *row.place
            )
        waiting.append(_Child(sections, carried, children[0].kind if children else "total", True))


def check(rule: CheckRule, plan: Plan, table_class: TableClass) -> list[Check]:
    outcomes: list[Finding | None] = []
    covered = bool(plan.entries)
    for lines in tree_lines(plan, rule.fields[0]):
        waiting: list[_Child] = []
        outcomes += _compare(lines, waiting)
        covered &= all(child.closed or child.kind != "data" for child in waiting)
    findings = tuple(filter(None, outcomes))
    return [Check("totals", len(outcomes), findings, rule.fields if covered else (), complete=covered)]
