"""Small tables with a caption and a header of their own, set under the row that they belong to."""

from bisect import bisect_right
from collections.abc import Sequence

from msgspec.structs import replace

from rowsmith.core.grid import Grid
from rowsmith.core.phrases import Phrases
from rowsmith.core.table import Row, SubRow, Table
from rowsmith.table.fitting import name_columns
from rowsmith.table.roles import Vocabulary

# A captioned table belongs to a row that ends on its own page or the one before.
PAGES_BACK = 1


def _caption(grid: Grid, captions: Phrases) -> tuple[str, str] | None:
    """The list of items that a grid holds, and the caption that says so."""
    for text in (grid.columns[0].header, *(line.text for line in grid.titles[-1:])):
        if (names := captions.names(text)) and not any(map(str.isdigit, text)):
            return names[0], text
    return None


def _columns(grid: Grid, name: str, vocabulary: Vocabulary) -> tuple[int, int] | None:
    """Where an item's label and its amount are: the first column of each type that is headed for it."""
    items = vocabulary.table_class.items[name]
    wanted = vocabulary.table_class.fields[items.label].type
    label = next((at for at, column in enumerate(grid.columns) if column.type == wanted and at), None)
    amount = next((at for at, column in enumerate(grid.columns) if column.type == "money"), None)
    return None if label is None or amount is None else (label, amount)


def attach_captioned(table: Table, grids: Sequence[Grid], vocabulary: Vocabulary) -> Table:
    table_class = vocabulary.table_class
    captions = Phrases(
        {
            name: items.captions
            for name, items in table_class.items.items()
            if not table.headers_of(items.label)
        }
    )
    rows: list[Row] = list(table.rows)
    places = [row.place for row in rows]
    roles, subtables = dict(table.blueprint.roles), dict(table.blueprint.subtables)
    for grid in grids:
        found = _caption(grid, captions)
        columns = found and _columns(grid, found[0], vocabulary)
        at = bisect_right(places, (grid.page, grid.lines[0].line.number)) - 1
        if (
            not found
            or not columns
            or at < 0
            or rows[at].kind != "data"
            or grid.page - rows[at].page > PAGES_BACK
        ):
            continue
        names = name_columns(grid.columns)
        headers = tuple(f"{found[1]}: {names[column]}" for column in columns)
        pairs = [(line.cells[columns[0]], line.cells[columns[1]]) for line in grid.lines if line.fits]
        lines = tuple(
            SubRow(
                {headers[0]: label.text, headers[1]: amount.text},
                {headers[0]: (label,), headers[1]: (amount,)},
            )
            for label, amount in pairs
            if label and amount and amount.type == "money" and label.type == grid.columns[columns[0]].type
        )
        row, items = rows[at], table_class.items[found[0]]
        rows[at] = replace(
            row, subtables=row.subtables | {headers[0]: row.subtables.get(headers[0], ()) + lines}
        )
        roles |= {headers[0]: items.label, headers[1]: items.amount}
        subtables[headers[0]] = headers
    return replace(
        table, blueprint=replace(table.blueprint, roles=roles, subtables=subtables), rows=tuple(rows)
    )
