"""The verbatim table: a document's own words under its own headers."""

from typing import Any, Literal

from msgspec import Struct

from rowsmith.core.blueprint import Blueprint
from rowsmith.core.grid import Cell

Json = dict[str, Any]
RowKind = Literal["data", "total", "opening", "closing", "carried", "aside"]
"""An `aside` is a line that totals include but that is no record, such as tax on an invoice."""


class SubRow(Struct, frozen=True, gc=False):
    values: dict[str, str]
    cells: dict[str, tuple[Cell, ...]]


class Row(Struct, frozen=True, gc=False):
    kind: RowKind
    values: dict[str, str]
    """Text by header. An empty cell has no entry."""
    cells: dict[str, tuple[Cell, ...]]
    """Where each value and each piece of extra data is printed, a piece for each line."""
    page: int
    line_start: int
    page_end: int
    line_end: int
    sections: tuple[str, ...] = ()
    """The headings above the row, outermost first."""
    subtables: dict[str, tuple[SubRow, ...]] = {}
    extra_data: dict[str, str] = {}
    position: int = 0
    """The row's place among the document's data rows, from 0, in printed order."""

    @property
    def place(self) -> tuple[int, int]:
        return (self.page, self.line_start)


class Table(Struct, frozen=True):
    """The rows of one shape that share one context, stitched over pages."""

    blueprint: Blueprint
    rows: tuple[Row, ...]
    context: Json
    """What belongs to this document and not to its layout, as plain JSON."""
    part: int = 0
    """Tables of one account, period or property have the same part, and are proven together."""

    def headers_of(self, field: str) -> list[str]:
        """The headers and extra-data keys that carry a field, in the table's order."""
        return [header for header, role in self.blueprint.roles.items() if role == field]

    def mapper_input(self) -> Json:
        """The table as a script's `map_table` receives it."""
        rows = [
            {
                "rows": [index],
                "kind": row.kind,
                "position": row.position,
                "sections": list(row.sections),
                "values": row.values,
                "subtables": {name: [sub.values for sub in subs] for name, subs in row.subtables.items()},
                "extra_data": row.extra_data,
            }
            for index, row in enumerate(self.rows)
        ]
        return {"headers": list(self.blueprint.headers), "context": self.context, "rows": rows}


class Fact(Struct, frozen=True):
    """A labelled value printed anywhere in the document, such as an opening balance."""

    name: str
    """Which of the class's label lists matched."""
    label: str
    cell: Cell
    texts: tuple[str, ...] = ()
    """The printed values, where they are only parts of the cell: a period's two ends, say."""
    column: str = ""
    """The field under whose header it stands, where it is a row of a table."""

    @property
    def place(self) -> tuple[int, int]:
        return (self.cell.page, self.cell.line)


class LeftOut(Struct, frozen=True):
    """A line in or beside a table that holds a date or an amount and is in no row."""

    page: int
    line: int
    text: str
    reason: str
    doubtful: bool = False
    """Whether it could be a row, so that only arithmetic can excuse it."""
