"""Gather a ledger's lines into rows. An amount makes a row; the lines between two rows go to one or the other."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from rowsmith.core.blueprint import Blueprint
from rowsmith.core.grid import GridLine
from rowsmith.core.page import Line
from rowsmith.core.table import LeftOut, Row, RowKind
from rowsmith.table.cells import VALUES
from rowsmith.table.drafts import RowDraft, leave_out, number_rows, text_of
from rowsmith.table.fitting import Fitted
from rowsmith.table.ledger.lines import HEADING_WORDS, LineKind, LineReader
from rowsmith.table.roles import Vocabulary

# One gap is wider than another when it is so by this many font sizes. OCR places lines less exactly.
CLEARLY_WIDER, CLEARLY_WIDER_IN_SCANS = 0.07, 0.25
# Wrapped text follows its row within this many font sizes, baseline to baseline, or within the rows' own pitch.
WRAP_PITCH = 1.9
# An amount with no date is a row only within this many of the table's widest pitches from the row before.
UNDATED_REACH = 1.6
SECOND_DATE = "Second date"


class _Gatherer:
    """Reads the grids of one shape in order, keeping the open row and section from page to page."""

    def __init__(
        self, blueprint: Blueprint, vocabulary: Vocabulary, made: list[RowDraft], left_out: list[LeftOut]
    ) -> None:
        self.blueprint = blueprint
        self.rows: list[RowDraft] = []
        self._vocabulary, self._made, self._left_out = vocabulary, made, left_out
        self._sections: tuple[str, ...] = ()
        self._open: RowDraft | None = None
        self._ended, self._dated = True, False
        self._gap = False
        self._page = 0
        self._loose: list[tuple[GridLine, LineKind]] = []
        self._day: GridLine | None = None
        self._amount_first = self._amount_last = 0

    def read(self, fitted: Fitted) -> None:
        self._reader = reader = LineReader(fitted, self._vocabulary)
        lines = fitted.grid.lines
        kinds = [reader.kind(line) for line in lines]
        self._learn(lines, kinds)
        self._enter(fitted)
        self._gap = self._gap and fitted.grid.page == self._page
        self._has_dates = self._dated or any(
            kind in ("data", "dated") and reader.date_of(line)
            for line, kind in zip(lines, kinds, strict=True)
        )
        first = next((at for at, kind in enumerate(kinds) if kind == "data"), len(lines))
        last = max((at for at, kind in enumerate(kinds) if kind == "data"), default=-1)
        for at, (line, kind) in enumerate(zip(lines, kinds, strict=True)):
            if at > first and line.line.y1 - lines[at - 1].line.y1 > self._reach:
                self._gap = True
            if kind == "text" and self._is_heading(line):
                kind = "heading"
            if kind == "data":
                self._take_amount(line)
            elif kind in ("text", "dated"):
                self._loose.append((line, kind))
            elif kind == "heading":
                self._take_heading(line, inside=at < last and (at > first or bool(fitted.grid.header)))
            elif kind == "stray":
                self._leave(line, "beside the table's columns")
            else:
                self._take_other(line, kind)
        self.flush(keep_start=True)
        self._page = fitted.grid.page

    def _learn(self, lines: Sequence[GridLine], kinds: Sequence[LineKind]) -> None:
        """Measure the rows' pitch, and whether amounts stand on a row's first line or its last."""
        body = [
            (line, kind) for line, kind in zip(lines, kinds, strict=True) if kind in ("data", "text", "dated")
        ]
        steps = [b.line.y1 - a.line.y1 for (a, _), (b, kind) in pairwise(body) if kind == "data"]
        self._size = size = lines[0].line.words[0].size if not body else body[0][0].line.words[0].size
        self._margin = size * (
            CLEARLY_WIDER if lines[0].line.words[0].confidence == 1 else CLEARLY_WIDER_IN_SCANS
        )
        self._pitch = max(median(steps) if steps else 2.5 * size, size)
        rows = [line.line.y1 for line, kind in body if kind == "data"]
        self._reach = UNDATED_REACH * max(self._pitch, median([b - a for a, b in pairwise(rows)] or [0]))
        for (line, kind), (_, following) in pairwise(body):
            if kind == "dated" and text_of(line):
                self._amount_last += 1
            elif kind == "data" and following == "text" and self._reader.date_of(line):
                self._amount_first += 1

    def _enter(self, fitted: Fitted) -> None:
        """A title gives the section. A new page with no telling title stays in the section it was in."""
        grid = fitted.grid
        titles = [line.text for line in grid.titles if len(line.words) <= HEADING_WORDS]
        telling = [title for title in titles[-2:] if self._vocabulary.sole_meaning("section", title)]
        if not self._reader.descriptions:
            headers = [fitted.blueprint.headers[at] for at in fitted.columns_of("reference")]
            telling = [h for h in headers if self._vocabulary.sole_meaning("section", h)] or telling
        if grid.header and (telling or self._ended or grid.page == self._page):
            self._sections = tuple(telling[-1:] or titles[-1:])
        if grid.page == self._page and (grid.header or fitted.panel):
            self._open = None
            self.flush()
        self._ended = self._ended and not grid.header

    def _is_heading(self, line: GridLine) -> bool:
        """A line in the descriptions' own column is a heading only if its words or its type say so."""
        text = line.line.text
        if len(line.line.words) > HEADING_WORDS or not self._vocabulary.sole_meaning("section", text):
            return False
        if self._ended or not self.rows:
            return True
        return (
            line.line.words[0].bold
            and not self.rows[-1].last.words[-1].bold
            and not self.rows[-1].first.words[0].bold
        )

    def _take_heading(self, line: GridLine, inside: bool) -> None:
        text = line.line.text
        telling = self._vocabulary.sole_meaning("section", text)
        if inside or (telling and not any(map(str.isdigit, text)) and len(line.line.words) < 6):
            self.flush()
            self._sections, self._open, self._ended = (text,), None if telling else self._open, False
        else:
            self._leave(line, "a heading or a note")

    def _leave(self, line: GridLine, reason: str, doubtful: bool = False) -> None:
        """Money in an amounts' column, or anywhere but the balances' on a dated line, could be a row."""
        money = [at for at, cell in enumerate(line.cells) if cell and cell.type == "money"]
        dated = any(cell and cell.type == "date" for cell in line.cells)
        if money or dated:
            reader = self._reader
            could_be = any(
                at in reader.amounts or (reader.date_of(line) and at not in reader.balances) for at in money
            )
            self._left_out.append(leave_out(line.line, reason, doubtful or could_be))

    def _start(self, kind: RowKind, line: Line) -> RowDraft:
        row = RowDraft(kind, line, self._sections)
        self.rows.append(row)
        self._made.append(row)
        return row

    def _take_other(self, line: GridLine, kind: RowKind) -> None:
        self.flush()
        self._start(kind, line.line).add(line.line, zip(self.blueprint.headers, line.cells, strict=True))
        if kind in ("total", "closing"):
            self._open, self._ended = None, True
        elif kind == "opening":
            self._open, self._day, self._ended, self._dated = None, None, False, False
        if kind in ("opening", "carried") and self._reader.date_of(line):
            self._day = line

    def _take_amount(self, line: GridLine) -> None:
        reader, headers = self._reader, self.blueprint.headers
        dated = reader.date_of(line) is not None
        leading = self._share_loose(line, dated) if self._loose else []
        if (
            not dated
            and not any(reader.date_of(other) for other in leading)
            and not self._follows_on(line, leading)
        ):
            self._leave(line, "an amount with no date, apart from the rows", doubtful=True)
            return
        row = self._start("data", (leading[0] if leading else line).line)
        for other in (*leading, line):
            row.add(other.line, zip(headers, other.cells, strict=True))
        if self._day is not None and not any(headers[at] in row.cells for at in reader.dates):
            row.cells = {
                headers[at]: (cell,)
                for at in reader.dates
                if (cell := self._day.cells[at]) and cell.type == "date"
            } | row.cells
        self._open, self._day = row, None
        self._dated, self._ended, self._gap = True, False, False

    def _follows_on(self, line: GridLine, leading: Sequence[GridLine]) -> bool:
        """Whether an undated amount comes in the run of rows, where there is a date to carry down to it."""
        described = bool(leading) or sum(map(bool, line.cells)) > 1
        has_day = self._dated or (self._day is not None and self._has_dates)
        return described and has_day and not self._ended and (not self._gap or self._day is not None)

    def _share_loose(self, line: GridLine, dated: bool) -> list[GridLine]:
        """Give the open row its part of the lines since it, and return the part that leads this one."""
        loose = self._loose
        starts = [at for at, (_, kind) in enumerate(loose) if kind == "dated"]
        cut = (
            starts[-1]
            if starts and not dated
            else self._widest_gap(line, after=starts[-1] + 1 if starts else 0)
        )
        leading = [other for other, _ in loose[cut:]]
        del loose[cut:]
        self.flush()
        return leading

    def _widest_gap(self, line: GridLine, after: int) -> int:
        lines = [other.line for other, _ in self._loose] + [line.line]
        if self._open is None:
            apart = [
                at
                for at in range(after + 1, len(lines))
                if lines[at].y1 - lines[at - 1].y1 > WRAP_PITCH * self._size
            ]
            return max([after, *apart])
        above = self._open.last
        steps = [
            b.y1 - a.y1 if a.page == b.page else None for a, b in zip([above, *lines], lines, strict=False)
        ]
        bare = bool(self._reader.descriptions) and not any(line.cells[at] for at in self._reader.descriptions)
        downward = self._amount_last > self._amount_first
        margin = self._margin
        # Where rows start above their amount, a page break is taken for the gap between two rows.
        near = [step for step in steps if step is not None]
        tight = bool(near) and near[-1] < min(self._pitch - margin, 1.1 * self._size)
        unknown = self._pitch if downward or bare or tight else 0.0
        gaps = [unknown + margin * 2 if step is None and unknown else step or 0.0 for step in steps]
        widest = [at for at in range(after, len(gaps)) if gaps[at] > max(gaps[after:]) - margin]
        return widest[0] if downward or (bare and len(widest) > 1) else widest[-1]

    def flush(self, keep_start: bool = False) -> None:
        """Join the waiting lines to the open row for as long as they follow it closely."""
        loose, self._loose = self._loose, []
        row = self._open
        for at, (line, kind) in enumerate(loose):
            if keep_start and row is not None and kind == "dated" and text_of(line):
                self._loose = [
                    (other, its) for other, its in loose[at:] if other.line.y1 - line.line.y1 < self._reach
                ]
                return
            if row is not None and self._continues(row, line, kind):
                self._extend(row, line)
                continue
            row = None
            if kind == "dated" and not text_of(line):
                self._day = line
            else:
                self._leave(line, "a line with no amount")

    def _continues(self, row: RowDraft, line: GridLine, kind: LineKind) -> bool:
        if row.last.page != line.line.page:
            return (
                kind == "text"
                and self._page != line.line.page
                and not self._ended
                and len(line.line.words) < 12
            )
        step = line.line.y1 - row.last.y1
        if kind == "dated":
            return step < self._pitch - self._margin
        return step <= max(WRAP_PITCH * self._size, self._pitch + self._margin)

    def _extend(self, row: RowDraft, line: GridLine) -> None:
        kept = []
        for at, (header, cell) in enumerate(zip(self.blueprint.headers, line.cells, strict=True)):
            if cell is None:
                continue
            if cell.type == "date" and at in self._reader.dates and header in row.cells:
                row.extras.setdefault(SECOND_DATE, (cell,))
            elif header in row.cells and cell.type in VALUES and at in self._reader.balances:
                self._leave(line, "a second balance under a row")
            else:
                kept.append((header, cell))
        row.add(line.line, kept)


def gather_rows(
    fitted: Sequence[Fitted], vocabulary: Vocabulary
) -> tuple[list[tuple[Blueprint, list[Row]]], list[LeftOut]]:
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
    return [
        (shape.blueprint, [row.finish(positions[id(row)]) for row in shape.rows]) for shape in shapes.values()
    ], left_out
