"""What the summaries below a list say of it: a sum for each item's code, and totals under known headers."""

from collections.abc import Iterator, Sequence

from rowsmith.core.grid import Grid
from rowsmith.core.table import Fact, Table
from rowsmith.table.cells import FIGURES
from rowsmith.table.fitting import Fitted, name_columns
from rowsmith.table.roles import Vocabulary


def _item_codes(tables: Sequence[Table]) -> set[str]:
    return {
        line.values[name]
        for table in tables
        for row in table.rows
        for name, lines in row.subtables.items()
        for line in lines
        if name in line.values and line.cells[name][0].type == "text"
    }


def _code_sums(grid: Grid, codes: set[str]) -> Iterator[Fact]:
    for line in grid.lines:
        cells = [cell for cell in line.cells if cell]
        if cells[0].text in codes:
            yield from (Fact("code_sum", cells[0].text, cell) for cell in cells[1:] if cell.type in FIGURES)


def _column_sums(grid: Grid, vocabulary: Vocabulary) -> Iterator[Fact]:
    names = vocabulary.labels.names
    if not any(
        "summary" in names(text) for text in (grid.columns[0].header, *(t.text for t in grid.titles[-1:]))
    ):
        return
    headers = name_columns(grid.columns)
    roles = vocabulary.assign(headers, [column.type for column in grid.columns])
    for line in grid.lines:
        label = next(cell.text for cell in line.cells if cell)
        if names(label) == ["total"] and not vocabulary.meanings_in("section", label):
            for header, cell in zip(headers, line.cells, strict=True):
                if cell and cell.type in FIGURES and header in roles:
                    yield Fact("column_sum", header, cell, column=roles[header])


def summary_facts(
    grids: Sequence[Grid], fitted: Sequence[Fitted], tables: Sequence[Table], vocabulary: Vocabulary
) -> list[Fact]:
    """The sums in the grids that follow the list's first row and are not the list."""
    if not tables:
        return []
    listed = {(item.grid.page, item.grid.lines[0].line.number) for item in fitted}
    start = tables[0].rows[0].place
    later = [
        grid
        for grid in grids
        if (place := (grid.page, grid.lines[0].line.number)) > start and place not in listed
    ]
    codes = _item_codes(tables) if later else set()
    return [fact for grid in later for fact in (*_code_sums(grid, codes), *_column_sums(grid, vocabulary))]
