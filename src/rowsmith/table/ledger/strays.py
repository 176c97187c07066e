"""Account for what looks like a transaction and is not read as one."""

from collections.abc import Collection, Iterator, Sequence

from msgspec.structs import replace

from rowsmith.core.grid import Grid, GridLine
from rowsmith.core.table import LeftOut, Row, Table
from rowsmith.table.drafts import leave_out
from rowsmith.table.fitting import Fitted
from rowsmith.table.ledger.columns import AMOUNTS, DATES
from rowsmith.table.roles import Vocabulary

# Edges this close, in font sizes, are in line.
IN_LINE = 1.0


def left_out_rows(rows: Sequence[Row], reason: str, doubtful: bool) -> list[LeftOut]:
    return [
        LeftOut(row.page, row.line_start, " ".join(row.values.values()), reason, doubtful)
        for row in rows
        if row.kind == "data"
    ]


def without_void_rows(table: Table, vocabulary: Vocabulary) -> tuple[Table, list[LeftOut]]:
    """An export may list payments that were declined or cancelled, and so moved no money."""
    for header in table.headers_of("state"):
        states = {row.values.get(header, "") for row in table.rows}
        if void := {state for state in states if "void" in vocabulary.labels.names(state)}:
            gone = [row for row in table.rows if row.values.get(header) in void]
            kept = tuple(row for row in table.rows if row.values.get(header) not in void)
            return replace(table, rows=kept), left_out_rows(gone, "marked as not carried out", True)
    return table, []


def is_in_line(line: GridLine, date_starts: Collection[float], amount_ends: Collection[float]) -> bool:
    near = IN_LINE * line.line.words[0].size
    cells = [cell for cell in line.cells if cell]
    return (
        any(cell.type == "date" and abs(cell.x0 - x) < near for cell in cells for x in date_starts)
        and any(cell.type == "money" and abs(cell.x1 - x) < near for cell in cells for x in amount_ends)
        and any(cell.type == "text" for cell in cells)
    )


def rows_outside(grids: Sequence[Grid], fitted: Sequence[Fitted]) -> Iterator[LeftOut]:
    """Lines of other grids with a date and an amount in line with the ledger's, as on a misread page."""
    taken = {(item.grid.page, line.line.number) for item in fitted for line in item.grid.lines[:1]}
    date_starts = {round(item.grid.columns[at].x0) for item in fitted for at in item.columns_of(*DATES)}
    amount_ends = {round(item.grid.columns[at].x1) for item in fitted for at in item.columns_of(*AMOUNTS)}
    sheets = {item.grid.page for item in fitted}
    for grid in grids:
        first = grid.lines[0].line
        on_other_sheet = first.words[0].address is not None and grid.page not in sheets
        if (grid.page, first.number) not in taken and not on_other_sheet:
            for line in grid.lines:
                if is_in_line(line, date_starts, amount_ends):
                    yield leave_out(line.line, "in line with the rows, but under other headers", True)
