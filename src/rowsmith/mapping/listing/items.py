"""The steps for a list's items: from a subtable, or from the columns that add up to each row's total."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from msgspec.structs import replace

from rowsmith.core.table import Table
from rowsmith.core.table_class import ItemList
from rowsmith.core.values import to_money
from rowsmith.mapping.steps import quoted
from rowsmith.table.roles import Vocabulary

# Columns are a total's parts when they add up to it on this share of the rows; the rest are then faults.
ADDING_SHARE = 0.8
SAMPLED_ROWS = 200


def _choices(known: list[str], unnamed: list[str]) -> Iterator[list[str]]:
    yield known + unnamed
    yield known
    for header in known + unnamed:
        yield [other for other in known + unnamed if other != header]
    for header in unnamed:
        yield [*known, header]


def _parts_of_total(
    table: Table, known: list[str], total: str, deductions: Sequence[str]
) -> tuple[list[str], list[str]] | None:
    """The columns that add up to the total, and those of them that are taken away."""
    blueprint = table.blueprint
    unnamed = [
        h
        for h, kind in zip(blueprint.headers, blueprint.types, strict=True)
        if h not in blueprint.roles and kind in ("money", "number")
    ]
    rows = [row for row in table.rows[:SAMPLED_ROWS] if row.kind == "data"]
    figures = [
        {h: to_money(row.values.get(h), table.context) or Decimal(0) for h in (*known, *unnamed, total)}
        for row in rows
    ]
    figures = [row for row in figures if row[total]]
    best: tuple[int, list[str], list[str]] = (0, [], [])
    for headers in _choices(known, unnamed):
        for deducted in ([], [header for header in headers if header in deductions]):
            adding = sum(
                sum(-row[h] if h in deducted else row[h] for h in headers) == row[total] for row in figures
            )
            if adding > best[0]:
                best = (adding, headers, deducted)
        if best[0] == len(figures):
            break
    return (best[1], best[2]) if best[0] >= ADDING_SHARE * len(figures) > 0 else None


def _column_items(table: Table, items: ItemList, vocabulary: Vocabulary) -> tuple[Table, str | None]:
    blueprint = table.blueprint
    known = [header for header in blueprint.headers if blueprint.roles.get(header) in items.columns]
    deductions = [
        h
        for h in blueprint.headers
        if items.meanings and vocabulary.meaning(items.meanings, h) == items.deductions
    ]
    totals = [header for header in table.headers_of(items.total) if header in blueprint.headers]
    found = _parts_of_total(table, known, totals[0], deductions) if totals else None
    headers, deducted = found or (known, [])
    headers = [header for header in blueprint.headers if header in headers]
    if all(blueprint.roles.get(header) == items.columns[0] for header in headers):
        return table, None
    roles = blueprint.roles | {
        header: items.columns[-1] for header in headers if header not in blueprint.roles
    }
    table = replace(
        table, blueprint=replace(blueprint, roles=roles), context=table.context | {"deducted": deducted}
    )
    return table, f"column_items(row, context, {quoted(*headers)})"


def plan_items(table: Table, vocabulary: Vocabulary) -> tuple[Table, dict[str, str | None]]:
    """The table with any columns that arithmetic has explained, and the step for each list of items."""
    table_class = vocabulary.table_class
    steps: dict[str, str | None] = {}
    for name, items in table_class.items.items():
        labels, amounts = table.headers_of(items.label), table.headers_of(items.amount)
        steps |= dict.fromkeys((name, items.label, items.amount, *items.columns[1:]))
        if labels and amounts:
            reader = "dated_items" if table_class.fields[items.label].type == "date" else "coded_items"
            steps[name] = f"{reader}(row, context, {quoted(labels[0], labels[0], *amounts)})"
        elif items.columns:
            table, steps[name] = _column_items(table, items, vocabulary)
    return table, steps
