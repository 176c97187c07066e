"""Gather a ledger's lines into rows. An amount makes a row; the lines between go to one row or the next."""

from collections.abc import Sequence
from itertools import pairwise

from msgspec import Struct

from rowsmith.core.blueprint import Blueprint
from rowsmith.core.grid import GridLine
from rowsmith.core.page import Line
from rowsmith.core.table import LeftOut, Row, RowKind
from rowsmith.table.cells import VALUES
from rowsmith.table.drafts import RowDraft, leave_out, number_rows, text_of
from rowsmith.table.fitting import Fitted
from rowsmith.table.ledger.lines import HEADING_WORDS, LineKind, LineReader
from rowsmith.table.ledger.sections import grid_heading, heading_way, is_short_heading
from rowsmith.table.ledger.spacing import measure
from rowsmith.table.roles import Vocabulary

SECOND_DATE = "Second date"
# At the top of a page, a line with this many words is prose and not the rest of the last row.
PROSE_WORDS = 12
# Where this share of the rows have text above their amount, text that opens a page leads the first row.
LED_SHARE = 0.25
_BODY: tuple[LineKind, ...] = ("data", "text", "dated")


class Gathered(Struct, frozen=True):
    blueprint: Blueprint
    rows: list[Row]
    undated: list[Row]
    """Amounts under a heading of their own and with no date, such as a card's interest. They may be rows."""


class _Gatherer:
    """Reads the grids of one shape in order, keeping the open row and section from page to page."""

    def __init__(
        self, blueprint: Blueprint, vocabulary: Vocabulary, made: list[RowDraft], left_out: list[LeftOut]
    ) -> None:
        self.blueprint = blueprint
        self.rows: list[RowDraft] = []
        self.undated: list[RowDraft] = []
        self._vocabulary, self._made, self._left_out = vocabulary, made, left_out
        self._page = 0
        self._sections: tuple[str, ...] = ()
        # The row that wrapped text may still join, and the lines with no amount that have come since.
        self._open: RowDraft | None = None
        self._waiting: list[tuple[GridLine, LineKind]] = []
        # A date on a line of its own, for the next row to take.
        self._day: GridLine | None = None
        self._ended = True
        self._has_dated_row = self._after_gap = self._after_heading = False
        # Above 0 where more rows print their amount on their last line than on their first.
        self._amount_last = 0
        self._rows_with_lead = 0

    def read(self, fitted: Fitted) -> None:
        self._reader = LineReader(fitted, self._vocabulary)
        lines = fitted.grid.lines
        kinds = [self._reader.kind(line) for line in lines]
        self._learn(lines, kinds)
        self._enter(fitted)
        amounts = [at for at, kind in enumerate(kinds) if kind == "data"] or [len(lines), -1]
        first, last = amounts[0], amounts[-1]
        for at, (line, kind) in enumerate(zip(lines, kinds, strict=True)):
            if at > first and line.line.y1 - lines[at - 1].line.y1 > self._spacing.reach:
                self._after_gap = True
            if kind == "data":
                self._take_amount(line)
            elif kind == "heading" or (
                kind == "text" and self._is_heading(line.line, lines[at + 1 : at + 2])
            ):
                self._take_heading(line, inside=at < last and (at > first or bool(fitted.grid.header)))
            elif kind == "text" or kind == "dated":
                self._waiting.append((line, kind))
            elif kind == "undated":
                self._take_undated(line)
            elif kind == "stray":
                self._leave(line, "beside the table's columns")
            else:
                self._take_labelled(line, kind)
        self.flush(keep_start=True)
        self._page = fitted.grid.page

    def _learn(self, lines: Sequence[GridLine], kinds: Sequence[LineKind]) -> None:
        body = [(line, kind) for line, kind in zip(lines, kinds, strict=True) if kind in _BODY]
        date_of = self._reader.date_of
        self._spacing = measure([(line.line, kind == "data") for line, kind in body], lines[0].line)
        self._grid_has_dates = any(kind != "text" and date_of(line) for line, kind in body)
        for (line, kind), (_, following) in pairwise(body):
            if kind == "dated" and text_of(line):
                self._amount_last += 1
            elif kind == "data" and following == "text" and date_of(line):
                self._amount_last -= 1

    def _enter(self, fitted: Fitted) -> None:
        """A title gives the section. A new page with no telling title stays in the section it was in."""
        grid = fitted.grid
        same_page = grid.page == self._page
        heading, telling = grid_heading(fitted, self._vocabulary)
        titled = grid.continues and telling and not same_page and any(map(is_short_heading, grid.titles[-1:]))
        if titled or (grid.header and (telling or self._ended or same_page)):
            self._after_heading = telling and heading != self._sections
            self._sections = heading
        if same_page and (grid.header or fitted.panel):
            self._open = None
            self.flush()
        self._ended = self._ended and not (grid.header or titled)
        self._after_gap = self._after_gap and same_page

    def _is_heading(self, line: Line, below: Sequence[GridLine]) -> bool:
        """A line in the descriptions' own column is a heading only by its words, and its place or type."""
        if len(line.words) > HEADING_WORDS or not heading_way(line.text, self._vocabulary):
            return False
        if below and self._spacing.is_solid(below[0].line.y1 - line.y1):
            return False
        if self._ended or not self.rows:
            return True
        row = self.rows[-1]
        return line.words[0].bold and not row.last.words[-1].bold and not row.first.words[0].bold

    def _take_heading(self, line: GridLine, inside: bool) -> None:
        telling = heading_way(line.line.text, self._vocabulary) is not None
        if inside or (telling and is_short_heading(line.line)):
            self.flush()
            self._sections, self._ended = (line.line.text,), False
            if telling:
                self._open, self._after_heading = None, True
        else:
            self._leave(line, "a heading or a note")

    def _leave(self, line: GridLine, reason: str, doubtful: bool = False) -> None:
        if doubtful or any(cell and cell.type in ("money", "date") for cell in line.cells):
            self._left_out.append(leave_out(line.line, reason, doubtful or self._reader.could_be_row(line)))

    def _start(self, kind: RowKind, lines: Sequence[GridLine], rows: list[RowDraft]) -> RowDraft:
        row = RowDraft(kind, lines[0].line, self._sections)
        for line in lines:
            row.add(line.line, zip(self.blueprint.headers, line.cells, strict=True))
        rows.append(row)
        self._made.append(row)
        return row

    def _take_labelled(self, line: GridLine, kind: RowKind) -> None:
        self.flush()
        self._start(kind, [line], self.rows)
        if kind in ("total", "closing"):
            self._open, self._ended = None, True
        elif kind == "opening":
            self._open, self._day, self._ended, self._has_dated_row = None, None, False, False
        if kind in ("opening", "carried") and self._reader.date_of(line):
            self._day = line

    def _take_amount(self, line: GridLine) -> None:
        reader = self._reader
        dated = reader.date_of(line) is not None
        leading = self._share_waiting(line, dated) if self._waiting else []
        if not dated and not any(map(reader.date_of, leading)) and not self._follows_on(line, leading):
            self._take_undated(line)
            return
        row = self._start("data", [*leading, reader.numbered(line)], self.rows)
        self._rows_with_lead += bool(leading)
        if self._day is not None:
            self._give_date(row, self._day)
        self._open, self._day = row, None
        self._has_dated_row = True
        self._ended = self._after_gap = self._after_heading = False

    def _give_date(self, row: RowDraft, day: GridLine) -> None:
        cells = {self.blueprint.headers[at]: day.cells[at] for at in self._reader.dates}
        if not cells.keys() & row.cells.keys():
            dates = {header: (cell,) for header, cell in cells.items() if cell and cell.type == "date"}
            row.cells = dates | row.cells

    def _take_undated(self, line: GridLine) -> None:
        if self._reader.is_zero(line):
            self._left_out.append(leave_out(line.line, "an amount of zero with no date"))
        elif self._after_heading and not self._ended and text_of(line):
            self._start("data", [self._reader.described(line)], self.undated)
        else:
            self._leave(line, "an amount with no date, apart from the rows", doubtful=True)

    def _follows_on(self, line: GridLine, leading: Sequence[GridLine]) -> bool:
        """Whether an undated amount comes in the run of rows, where there is a date to carry down to it."""
        described = bool(leading) or self._reader.has_more_than_amounts(line)
        if self._ended or not described:
            return False
        if self._day is not None:
            return self._has_dated_row or self._grid_has_dates
        return self._has_dated_row and not self._after_gap and not self._after_heading

    def _share_waiting(self, line: GridLine, dated: bool) -> list[GridLine]:
        """Give the open row its part of the lines since it, and return the part that leads this one."""
        waiting = self._waiting
        last_dated = max((at for at, (_, kind) in enumerate(waiting) if kind == "dated"), default=-1)
        cut = last_dated if last_dated >= 0 and not dated else self._first_leading(line, last_dated + 1)
        leading = [other for other, _ in waiting[cut:]]
        del waiting[cut:]
        self.flush()
        return leading

    def _first_leading(self, line: GridLine, after: int) -> int:
        """Two rows divide at the widest gap. Between equal gaps, the table's habit decides."""
        lines = [other.line for other, _ in self._waiting] + [line.line]
        if self._open is None:
            return self._spacing.paragraph_start(lines, after)
        descriptions = self._reader.descriptions
        lacks_text = bool(descriptions) and not any(line.cells[at] for at in descriptions)
        starts_above = lacks_text or self._amount_last > 0
        centred = self._rows_with_lead > LED_SHARE * len(self.rows)
        widest = self._spacing.widest_gaps(self._open.last, lines, after, starts_above or centred)
        return widest[0] if starts_above else widest[-1]

    def flush(self, keep_start: bool = False) -> None:
        """Join the waiting lines to the open row for as long as they follow it closely.

        With `keep_start`, a row that begins at the foot of a page waits for its amount on the next.
        """
        waiting, self._waiting = self._waiting, []
        row = self._open
        for at, (line, kind) in enumerate(waiting):
            if keep_start and row is not None and kind == "dated" and text_of(line):
                limit = line.line.y1 + self._spacing.reach
                self._waiting = [(other, its) for other, its in waiting[at:] if other.line.y1 < limit]
                return
            if row is not None and self._continues(row, line.line, kind):
                self._extend(row, line)
                continue
            row = None
            if kind == "dated" and not text_of(line):
                self._day = line
            else:
                self._leave(line, "a line with no amount")

    def _continues(self, row: RowDraft, line: Line, kind: LineKind) -> bool:
        if row.last.page != line.page:
            opens_page = self._page != line.page and not self._ended
            return kind == "text" and opens_page and len(line.words) < PROSE_WORDS
        step = line.y1 - row.last.y1
        return self._spacing.is_within_row(step) if kind == "dated" else self._spacing.wraps(step)

    def _extend(self, row: RowDraft, line: GridLine) -> None:
        kept = []
        for at, (header, cell) in enumerate(zip(self.blueprint.headers, line.cells, strict=True)):
            if cell is None:
                continue
            if header in row.cells and self._reader.is_second_date(at, cell):
                row.extras.setdefault(SECOND_DATE, (cell,))
            elif header in row.cells and cell.type in VALUES and at in self._reader.balances:
                self._leave(line, "a second balance under a row")
            else:
                kept.append((header, cell))
        row.add(line.line, kept)


def gather_rows(fitted: Sequence[Fitted], vocabulary: Vocabulary) -> tuple[list[Gathered], list[LeftOut]]:
    """The rows of each shape, numbered in the order of the whole document, and the lines left out."""
    made: list[RowDraft] = []
    left_out: list[LeftOut] = []
    shapes: dict[tuple[str, ...], _Gatherer] = {}
    for item in fitted:
        if item.grid.lines:
            headers = item.blueprint.headers
            if headers not in shapes:
                shapes[headers] = _Gatherer(item.blueprint, vocabulary, made, left_out)
            shapes[headers].read(item)
    for shape in shapes.values():
        shape.flush()
    positions = number_rows(made)

    def finished(rows: list[RowDraft]) -> list[Row]:
        return [row.finish(positions[id(row)]) for row in rows]

    return [Gathered(s.blueprint, finished(s.rows), finished(s.undated)) for s in shapes.values()], left_out
