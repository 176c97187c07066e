"""What the summaries below a list say of it: a sum for each item's code, and totals under known headers."""

from collections.abc import Container, Iterable, Iterator, Sequence

from rowsmith.core.grid import Grid, GridLine
from rowsmith.core.table import Fact, Table
from rowsmith.table.cells import FIGURES
from rowsmith.table.fitting import name_columns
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


def _code_sums(lines: Iterable[GridLine], codes: set[str]) -> Iterator[Fact]:
    for line in lines:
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
    grids: Sequence[Grid],
    tables: Sequence[Table],
    in_rows: Container[tuple[int, int]],
    vocabulary: Vocabulary,
) -> list[Fact]:
    """The sums on the lines that follow the list's first row and are in no row."""
    if not tables:
        return []
    start, codes = tables[0].rows[0].place, _item_codes(tables)
    facts: list[Fact] = []
    for grid in grids:
        lines = [
            line
            for line in grid.lines
            if (place := (grid.page, line.line.number)) not in in_rows and place > start
        ]
        facts += _code_sums(lines, codes)
        if len(lines) == len(grid.lines):
            facts += _column_sums(grid, vocabulary)
    return facts
