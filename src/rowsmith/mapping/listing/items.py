"""The steps for a list's items: from a subtable, or from the columns that add up to each row's total."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from msgspec.structs import replace

from rowsmith.core.phrases import tokens
from rowsmith.core.table import Table
from rowsmith.core.table_class import ItemList
from rowsmith.core.values import to_money
from rowsmith.mapping.steps import column_step, quoted
from rowsmith.table.roles import Vocabulary

Steps = dict[str, str | None]
Figures = dict[str, Decimal]

# Columns are a total's parts when they add up to it on this share of the rows; the rest are then faults.
ADDING_SHARE = 0.8
SAMPLED_ROWS = 200


def _choices(known: list[str], unnamed: list[str]) -> Iterator[list[str]]:
    """The sets of columns that are tried, likeliest first. Few, since enough tries make anything add up."""
    yield known + unnamed
    yield known
    for header in reversed(known + unnamed):
        yield [other for other in known + unnamed if other != header]
    for header in unnamed:
        yield [*known, header]


def _sample(table: Table, headers: Sequence[str], total: str) -> list[Figures]:
    """The figures of some rows, from all through the table, that have a total."""
    rows = [row for row in table.rows if row.kind == "data"]
    figures = [
        {
            header: to_money(row.values.get(header), table.context) or Decimal(0)
            for header in (*headers, total)
        }
        for row in rows[:: len(rows) // SAMPLED_ROWS + 1]
    ]
    return [row for row in figures if row[total]]


def _adds_up(row: Figures, headers: Sequence[str], deducted: Sequence[str], total: str) -> bool:
    return sum([-row[header] if header in deducted else row[header] for header in headers]) == row[total]


def _parts_of_total(
    table: Table, known: list[str], total: str, deductions: Sequence[str]
) -> tuple[list[str], list[str]] | None:
    """The columns that add up to the total, and those of them that are taken away."""
    blueprint = table.blueprint
    unnamed = [
        header
        for header, kind in zip(blueprint.headers, blueprint.types, strict=True)
        if header not in blueprint.roles and kind in ("money", "number")
    ]
    rows = _sample(table, known + unnamed, total)
    most, best = 0, None
    for headers in _choices(known, unnamed):
        for deducted in ([], [header for header in headers if header in deductions]):
            adding = sum(_adds_up(row, headers, deducted, total) for row in rows)
            if adding > most:
                most, best = adding, (headers, deducted)
        if most == len(rows):
            break
    return best if most >= ADDING_SHARE * len(rows) else None


def _column_items(table: Table, items: ItemList, vocabulary: Vocabulary) -> tuple[Table, str | None]:
    blueprint = table.blueprint
    known = [header for header in blueprint.headers if blueprint.roles.get(header) in items.columns]
    deductions = [h for h in blueprint.headers if vocabulary.meaning(items.meanings, h) == items.deductions]
    totals = [header for header in table.headers_of(items.total) if header in blueprint.headers]
    found = _parts_of_total(table, known, totals[0], deductions) if totals else None
    parts, deducted = found or (known, [])
    headers = [header for header in blueprint.headers if header in parts]
    if all(blueprint.roles.get(header) == items.columns[0] for header in headers):
        return table, None
    roles = blueprint.roles | {
        header: items.columns[-1] for header in headers if header not in blueprint.roles
    }
    context = table.context | {"deducted": deducted}
    table = replace(table, blueprint=replace(blueprint, roles=roles), context=context)
    return table, f"column_items(row, context, {quoted(*headers)})"


def _total_as_main(table: Table, items: ItemList, vocabulary: Vocabulary) -> Steps:
    """A total with no parts is also the main figure if its header says so, as `Total rent` does."""
    main = items.columns[0]
    for header in () if table.headers_of(main) else table.headers_of(items.total):
        if any(hit.name == main for hit in vocabulary.headers.hits(tokens(header))):
            return {main: column_step(vocabulary.table_class.fields[main], [header])}
    return {}


def _stacked_step(table: Table, items: ItemList, vocabulary: Vocabulary) -> str:
    label, amounts = table.headers_of(items.label)[0], table.headers_of(items.amount)
    period = [header for header in table.blueprint.subtables.get(label, ())[1:] if header not in amounts]
    lines = f"item_lines(row, {label!r})"
    if period:
        lines = f"in_force({lines}, context, {quoted(*period)})"
    reader = "dated_items" if vocabulary.table_class.fields[items.label].type == "date" else "coded_items"
    return f"{reader}({lines}, context, {quoted(label, *amounts)})"


def plan_items(table: Table, vocabulary: Vocabulary) -> tuple[Table, Steps]:
    """The table with any columns that arithmetic has explained, and the step for each list of items."""
    steps: Steps = {}
    for name, items in vocabulary.table_class.items.items():
        steps |= dict.fromkeys((name, items.label, items.amount, *items.columns[1:]))
        if table.headers_of(items.label) and table.headers_of(items.amount):
            steps[name] = _stacked_step(table, items, vocabulary)
        elif items.columns:
            table, steps[name] = _column_items(table, items, vocabulary)
            if steps[name] is None:
                steps |= _total_as_main(table, items, vocabulary)
    return table, steps
