"""A list with no rows: its header is followed by nothing but a summary of zeros."""

from itertools import takewhile

from rowsmith.core.grid import Column, Grid, GridLine
from rowsmith.core.values import to_money
from rowsmith.table.cells import FIGURES, CellLine
from rowsmith.table.facts import is_page_number
from rowsmith.table.grids import Survey
from rowsmith.table.roles import Vocabulary

# A line of fewer labels is more likely a title than a header.
FEWEST_LABELS = 4


def _is_all_zero(line: CellLine, decimal_mark: str) -> bool:
    context = {"decimal_mark": decimal_mark}
    return all(
        cell.type in FIGURES and not to_money(cell.text, context)
        for cell in line.cells
        if any(map(str.isdigit, cell.text))
    )


def _as_grid(header: CellLine, total: CellLine) -> Grid:
    """The total's figures stand under the summary's columns, so only its label is kept."""
    columns = tuple(Column(cell.text, "blank", cell.x0, cell.x1) for cell in header.cells)
    line = GridLine(total.line, (total.cells[0], *[None] * (len(columns) - 1)), fits=True)
    return Grid(header.line.page, columns, (line,), (header.line,))


def empty_grids(survey: Survey, vocabulary: Vocabulary) -> list[Grid]:
    """The first header over its total, where the document is one page with only zeros below that header."""
    if len(survey.lines) != 1:
        return []
    (lines,) = survey.lines.values()
    body = [line for line in lines if not is_page_number(line.line)]
    start = len(body)
    while start and _is_all_zero(body[start - 1], survey.decimal_mark):
        start -= 1
    zeros = body[start:]
    totals = [
        line for line in zeros if line.values and "total" in vocabulary.labels.names(line.cells[0].text)
    ]
    for line in takewhile(lambda line: not line.values, zeros) if totals else ():
        if len(line.cells) >= FEWEST_LABELS:
            return [_as_grid(line, totals[-1])]
    return []
