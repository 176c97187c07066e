"""A table as geometry alone shows it, before any class gives it meaning."""

from typing import Literal

from msgspec import Struct

from rowsmith.core.page import Box, Line

ValueType = Literal["text", "date", "money", "number", "blank"]
"""`money` has cents, a currency or a mark; `number` is any other figure; `blank` is a dash or nothing."""


class Cell(Struct, frozen=True, gc=False):
    """Neighbouring words of one line that make one value."""

    text: str
    type: ValueType
    page: int
    line: int
    x0: float
    y0: float
    x1: float
    y1: float
    confidence: float = 1.0
    address: str | None = None
    peeled: bool = False
    """Cut from a longer run of text by its look alone, so it may belong to that text."""

    @property
    def box(self) -> Box:
        return (self.x0, self.y0, self.x1, self.y1)


class Column(Struct, frozen=True):
    header: str
    """The printed header, its lines joined; empty where there is none."""
    type: ValueType
    x0: float
    x1: float
    group: str = ""
    """A header that spans this column and its neighbours."""


class GridLine(Struct, frozen=True, gc=False):
    line: Line
    cells: tuple[Cell | None, ...]
    """One place for each column."""
    fits: bool
    """Whether the line keeps to the columns. Headings, notes and long total labels do not."""


class Grid(Struct, frozen=True):
    """One table's part of one page."""

    page: int
    columns: tuple[Column, ...]
    lines: tuple[GridLine, ...]
    header: tuple[Line, ...] = ()
    """The header's lines; empty where the page prints none."""
    titles: tuple[Line, ...] = ()
    """The few lines of text just above, top first."""
    continues: bool = False
    """Whether the columns' headers are inherited from the grid before."""


class PlainTable(Struct, frozen=True):
    """A table read with no class: what `rowsmith table` gives."""

    rows: tuple[tuple[tuple[Cell, ...], ...], ...]
    """Rows of cells, header rows first. A cell is its printed pieces, one for each line; it may have none."""
    header_rows: int
    title: str = ""
