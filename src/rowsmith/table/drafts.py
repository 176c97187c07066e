"""Rows while they are being gathered from lines."""

from collections.abc import Iterable, Sequence

from rowsmith.core.grid import Cell, GridLine
from rowsmith.core.page import Line
from rowsmith.core.table import LeftOut, Row, RowKind, SubRow


def _texts(cells: dict[str, tuple[Cell, ...]]) -> dict[str, str]:
    return {
        header: pieces[0].text if len(pieces) == 1 else " ".join([piece.text for piece in pieces])
        for header, pieces in cells.items()
    }


class RowDraft:
    __slots__ = ("cells", "extras", "first", "kind", "last", "sections", "subtables")

    def __init__(self, kind: RowKind, line: Line, sections: tuple[str, ...]) -> None:
        self.kind = kind
        self.first = self.last = line
        self.sections = sections
        self.cells: dict[str, tuple[Cell, ...]] = {}
        self.extras: dict[str, tuple[Cell, ...]] = {}
        self.subtables: dict[str, list[dict[str, tuple[Cell, ...]]]] = {}

    def add(self, line: Line, cells: Iterable[tuple[str, Cell | None]]) -> None:
        """Take a line's cells, after those already held."""
        held = self.cells
        for header, cell in cells:
            if cell is not None:
                held[header] = (*held[header], cell) if header in held else (cell,)
        self.last = line

    def finish(self, position: int) -> Row:
        subtables = {
            name: tuple([SubRow(_texts(cells), cells) for cells in lines])
            for name, lines in self.subtables.items()
        }
        return Row(
            self.kind,
            _texts(self.cells),
            self.cells | self.extras if self.extras else self.cells,
            self.first.page,
            self.first.number,
            self.last.page,
            self.last.number,
            self.sections,
            subtables,
            _texts(self.extras) if self.extras else {},
            position,
        )


def number_rows(rows: Iterable[RowDraft]) -> dict[int, int]:
    """How many data rows come before each of these, by its `id`."""
    positions, count = {}, 0
    for row in rows:
        positions[id(row)] = count
        count += row.kind == "data"
    return positions


def text_of(line: GridLine) -> str:
    """A line's words apart from its dates and figures."""
    return " ".join([cell.text for cell in line.cells if cell and cell.type == "text"])


def leave_out(line: Line, reason: str, doubtful: bool = False) -> LeftOut:
    return LeftOut(line.page, line.number, line.text, reason, doubtful)


def covered_lines(rows: Iterable[Row]) -> set[tuple[int, int]]:
    """The page and line of every line that gave these rows a cell."""
    places = set()
    for row in rows:
        if row.page == row.page_end:
            places.update([(row.page, number) for number in range(row.line_start, row.line_end + 1)])
        else:
            groups: Sequence[dict[str, tuple[Cell, ...]]] = [
                row.cells,
                *(s.cells for subs in row.subtables.values() for s in subs),
            ]
            places.update(
                (cell.page, cell.line) for group in groups for cells in group.values() for cell in cells
            )
    return places
