"""In a document that prints no cents, 1.250 may be a thousand. Sums cannot tell: they hold either way."""

import re
from collections import Counter
from collections.abc import Iterator

from rowsmith.core.grid import Cell
from rowsmith.core.reading import Reading
from rowsmith.core.result import Finding, Question
from rowsmith.core.table import Table
from rowsmith.core.table_class import TableClass
from rowsmith.core.values import to_figure

_MARK = re.compile(r"(?<=\d)[.,](?=\d)")
_OTHER_MARK = {".": ",", ",": "."}
_QUESTION = Question("decimal_mark", "decimal_mark", (".", ","))


def open_decimal_mark(reading: Reading, table_class: TableClass) -> list[Finding]:
    """The doubt, if any, about a reading that took the point for want of cents.

    Whole amounts such as 1,250 are too common to ask about, unless other figures have a decimal comma.
    """
    if reading.decimal_mark == ",":  # A planner has settled it, or raised its own doubt.
        return []
    first_open: dict[str, Cell] = {}
    opened: Counter[str] = Counter()
    shown: Counter[str] = Counter()
    for table in reading.tables:
        for cell in _figure_cells(table, table_class):
            marks = _MARK.findall(cell.text)
            figure = to_figure(cell.text, ".") if marks else None
            if figure is None:
                continue
            if figure != to_figure(cell.text, ","):
                opened[marks[-1]] += 1
                first_open.setdefault(marks[-1], cell)
            elif "." in str(figure[0]):  # As in 12,5.
                shown[marks[-1]] += 1
            elif len(marks) > 1:  # As in 1.250.000.
                shown[_OTHER_MARK[marks[-1]]] += 1
    doubtful = shown[","] > shown["."] if shown else opened["."] > opened[","]
    if not opened or not doubtful:
        return []
    cell = first_open[opened.most_common(1)[0][0]]
    message = f"{cell.text!r} could have thousands or decimals, and no cents are printed to show which."
    return [Finding("decimal-mark", message, cell.page, cell.line, question=_QUESTION)]


def _figure_cells(table: Table, table_class: TableClass) -> Iterator[Cell]:
    """The cells under the class's figure fields or, without any, under no field."""
    roles = table.blueprint.roles
    kinds = {
        name for name, field in table_class.fields.items() if field.type in ("money", "number", "integer")
    }
    named = {header for header, role in roles.items() if role in kinds}
    for row in table.rows:
        for held in (row.cells, *(sub.cells for subs in row.subtables.values() for sub in subs)):
            for header, cells in held.items():
                if header in named or not (named or header in roles):
                    yield from cells
