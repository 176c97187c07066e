"""Put each cell of a line into a column."""

from collections.abc import Sequence

from rowsmith.core.grid import Cell, Column, GridLine
from rowsmith.table.cells import VALUES, CellLine, join_cells, make_cell

# Edges this close, in font sizes, are flush.
FLUSH = 0.5
# A value that touches no column goes to a column of values at most this many font sizes away.
VALUE_DRIFT = 3.0


class Placer:
    def __init__(self, columns: Sequence[Column], decimal_mark: str) -> None:
        self._columns = columns
        self._decimal_mark = decimal_mark
        self._spans = [(at, column.x0, column.x1) for at, column in enumerate(columns)]
        self._by_start = {column.x0: at for at, column in enumerate(columns)}

    def place(self, line: CellLine) -> GridLine:
        placed: list[Cell | None] = [None] * len(self._columns)
        fits, before = True, -1
        pending = line.cells[::-1]
        while pending:
            cell = pending.pop()
            at = self._by_start.get(cell.x0) if cell.address is not None else None
            if at is None:
                x0, x1 = cell.x0, cell.x1
                touched = [at for at, left, right in self._spans if left < x1 and x0 < right]
                if len(touched) > 1 and cell.type == "text" and (parts := self._cut(cell, line, touched)):
                    pending += parts[::-1]
                    continue
                at = (
                    touched[0]
                    if len(touched) == 1 and not cell.peeled
                    else self._choose(cell, touched, before, line.size)
                )
                if len(touched) > 1 and cell.type == "text":
                    fits = fits and self._columns[at].type in ("text", "blank")
            held = placed[at]
            if held is not None:
                fits = fits and (self._columns[at].type not in VALUES or cell.peeled or held.peeled)
                cell = join_cells(held, cell, self._decimal_mark)
            placed[at], before = cell, at
        return GridLine(line.line, tuple(placed), fits)

    def _cut(self, cell: Cell, line: CellLine, touched: list[int]) -> list[Cell]:
        """Two cells that a narrow gutter left as one: each part is flush with its own column."""
        if not line.is_record:
            return []
        words = [word for word in line.line.words if cell.x0 <= word.x0 < cell.x1][: cell.text.count(" ") + 1]
        first, second = self._columns[touched[0]], self._columns[touched[1]]
        for cut in range(1, len(words)):
            near = 0.15 * words[cut].size
            left, right = (
                make_cell(part, line.line, self._decimal_mark) for part in (words[:cut], words[cut:])
            )
            starts = abs(right.x0 - second.x0) < near and (left.type in VALUES or first.type == "text")
            ends = abs(right.x1 - second.x1) < near and right.type in VALUES and second.type in VALUES
            if ends or (starts and (right.type in VALUES or second.type == "text")):
                return [left, right]
        return []

    def _choose(self, cell: Cell, touched: list[int], before: int, size: float) -> int:
        columns = self._columns

        def shared(at: int) -> float:
            return min(columns[at].x1, cell.x1) - max(columns[at].x0, cell.x0)

        if cell.type == "text" and touched:
            flush = [at for at in touched if abs(columns[at].x0 - cell.x0) < FLUSH * size]
            return (flush or [at for at in touched if columns[at].type == "text"] or touched)[0]
        best = max(touched or range(len(columns)), key=shared)
        column = columns[best]
        if cell.peeled and before >= 0 and columns[before].type == "text":
            flush_with = min(abs(column.x0 - cell.x0), abs(column.x1 - cell.x1)) < FLUSH * size
            return (
                best
                if flush_with or (column.type in VALUES and shared(best) > (cell.x1 - cell.x0) / 2)
                else before
            )
        if touched or (cell.type != "text" and column.type != "text" and -shared(best) < VALUE_DRIFT * size):
            return best
        left = [at for at, x0, _ in self._spans if x0 <= cell.x0]
        return left[-1] if left and columns[left[-1]].type in ("text", "blank") else best
