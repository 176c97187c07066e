"""Summary tables agree with the detail tables, in their amounts and in the headings that they list."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from msgspec.structs import replace

from rowsmith.checks.tree import TreeLine, added, mismatch, tree_lines
from rowsmith.core.reading import Plan
from rowsmith.core.result import Check, Finding
from rowsmith.core.table_class import CheckRule, TableClass
from rowsmith.table.tree.codes import Key, key_of
from rowsmith.table.tree.rows import KEY_SEPARATOR, SUMMARISES

ByKey = dict[Key, list[TreeLine]]


def leaves_by_heading(tables: Sequence[Sequence[TreeLine]]) -> ByKey:
    """The leaves at any depth under each heading."""
    under: ByKey = {}
    for line in [line for lines in tables for line in lines if line.row.kind == "data"]:
        key = key_of(line.row.sections)
        for depth in range(1, len(key) + 1):
            under.setdefault(key[:depth], []).append(line)
    return under


def summary_lines(lines: Sequence[TreeLine]) -> ByKey:
    """A table's summary lines, by the heading that they stand for."""
    found: ByKey = {}
    for line in lines:
        if line.row.kind == "carried":
            found.setdefault(tuple(line.row.extra_data[SUMMARISES].split(KEY_SEPARATOR)), []).append(line)
    return found


def _amounts(key: Key, summary: Sequence[TreeLine], detail: Sequence[TreeLine]) -> Iterator[Finding | None]:
    """One outcome for each marker where both sources print markers, else one for all together."""
    rounding = sum([line.rounding for line in (*summary, *detail)], Decimal(0))
    marked = all(line.marker for line in (*summary, *detail))
    for marker in dict.fromkeys(line.marker if marked else None for line in (*summary, *detail)):
        own = [line for line in summary if marker in (None, line.marker)]
        sums = added(line.amounts for line in detail if marker in (None, line.marker))
        printed = added(line.amounts for line in own)
        columns = [name for name in summary[0].amounts if name in detail[0].amounts]
        if columns:
            subject = f"The summary of {'-'.join(key)}, against its detail from page {detail[0].row.page}"
            shared = {name: printed.get(name, Decimal(0)) for name in columns}
            yield mismatch("summary-amount", subject, (own or summary)[0].row, shared, sums, rounding)


def _prints_figures(lines: Sequence[TreeLine]) -> bool:
    return any(any(line.amounts.values()) for line in lines)


def _differences(summaries: ByKey, details: ByKey) -> Iterator[tuple[Key, Finding]]:
    """The headings that one source has figures for and the other lacks, among those that a summary lists."""
    for key, lines in summaries.items():
        if key not in details and _prints_figures(lines):
            message = f"{'-'.join(key)} is in a summary and has no detail."
            yield key, Finding("summary-structure", message, *lines[0].row.place)
    listed = {key[:-1] for key in summaries}
    for key, lines in details.items():
        if key[:-1] in listed and key not in summaries and _prints_figures(lines):
            message = f"{'-'.join(key)} has detail and is missing from its summary."
            yield key, Finding("summary-structure", message, *lines[0].row.place)


def _structure(summaries: ByKey, details: ByKey) -> Check:
    """One comparison for each outermost heading."""
    by_root: dict[str, list[Finding]] = {key[0]: [] for key in summaries}
    for key, finding in _differences(summaries, details):
        by_root.setdefault(key[0], []).append(finding)
    findings = [
        replace(found[0], message=" ".join(finding.message for finding in found))
        for found in by_root.values()
        if found
    ]
    return Check("summary-structure", len(by_root), tuple(findings))


def check(rule: CheckRule, plan: Plan, table_class: TableClass) -> list[Check]:
    tables = tree_lines(plan, rule.fields[0])
    details = leaves_by_heading(tables)
    outcomes: list[Finding | None] = []
    everywhere: ByKey = {}
    units = {plan.reading.tables[entry.table].context["unit"] for entry in plan.entries}
    for table, lines in zip(plan.reading.tables, tables, strict=True):
        for key, summary in summary_lines(lines).items():
            everywhere.setdefault(key, []).extend(summary)
            if key in details and units == {table.context["unit"]}:
                outcomes += _amounts(key, summary, details[key])
    amounts = Check("summary-amounts", len(outcomes), tuple(filter(None, outcomes)))
    return [amounts, _structure(everywhere, details)]
