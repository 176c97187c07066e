"""Gather a list's lines into rows. A key starts a row; the lines under it add items, text and extra data."""

from collections.abc import Mapping, Sequence

from rowsmith.core.grid import Cell, Grid, GridLine
from rowsmith.core.table import LeftOut, RowKind, Table
from rowsmith.table.cells import FIGURES, VALUES
from rowsmith.table.drafts import RowDraft, leave_out, number_rows, text_of
from rowsmith.table.fitting import Fitted
from rowsmith.table.listing.filling import RowFiller
from rowsmith.table.listing.headings import Headings
from rowsmith.table.listing.layout import Layout, cell_count, has_digit
from rowsmith.table.listing.lines import LineKind, LineReader
from rowsmith.table.roles import Vocabulary

# Wrapped text follows its row within this many font sizes, baseline to baseline.
WRAP_PITCH = 2.3
# Text set around a row's line, as a centred cell is, stands less than a font size from it.
CENTRED_PITCH = 0.95
# Below a total, a line whose key is only words is a row if it has this many cells, and nearly all of a row's.
CONVINCING_CELLS, CONVINCING_SHARE = 4, 0.7


def _has_value(line: GridLine) -> bool:
    return any(cell and cell.type in VALUES for cell in line.cells)


def _leads(line: GridLine, following: GridLine) -> bool:
    """Whether a line is the top of a text that is centred on the row below."""
    near = following.line.y1 - line.line.y1 < CENTRED_PITCH * line.line.words[0].size
    return near and not _has_value(line)


def _is_apart(row: RowDraft, line: GridLine) -> bool:
    gap = line.line.y1 - row.last.y1
    return row.last.page == line.line.page and gap > WRAP_PITCH * line.line.words[0].size


class _Gatherer:
    """Reads the grids of one table in order, keeping the open row and its headings from page to page."""

    def __init__(
        self, layout: Layout, vocabulary: Vocabulary, made: list[RowDraft], left_out: list[LeftOut]
    ) -> None:
        self.rows: list[RowDraft] = []
        self.filler = RowFiller(layout, vocabulary, left_out)
        self.closed = False
        """Whether a total has been printed since the last row."""
        self._in_appendix = False
        """Whether something else, such as expenses or a summary, has begun in the same columns."""
        self._layout, self._vocabulary, self._made, self._left_out = layout, vocabulary, made, left_out
        self._reader = LineReader(layout, vocabulary)
        self._headings = Headings(layout, vocabulary, self.filler)
        self._open: RowDraft | None = None
        self._fresh_heading: Cell | None = None

    def read(self, grid: Grid, is_last: bool) -> None:
        self._headings.enter(grid, between_groups=self.closed or not self.rows)
        lines = grid.lines
        kinds = [self._reader.kind(line) for line in lines]
        if is_last:
            self._disown_legend(lines, kinds)
        last = max((at for at, kind in enumerate(kinds) if kind in ("keyed", "more")), default=-1)
        leading: list[GridLine] = []
        for at, (line, kind) in enumerate(zip(lines, kinds, strict=True)):
            next_row = lines[at + 1] if at < last and kinds[at + 1] == "keyed" else None
            if kind == "keyed":
                self._take_keyed(line, leading, next_row)
                leading = []
            elif kind == "more" and next_row and _leads(line, next_row):
                leading.append(line)
            else:
                self._take(line, kind, among_rows=at < last)

    def _disown_legend(self, lines: Sequence[GridLine], kinds: list[LineKind]) -> None:
        """Keys with only words beside them, below the last total and the last value, are notes on rows."""
        for at in reversed(range(len(lines))):
            if kinds[at] == "total":
                kinds[at:] = ["stray" if kind == "keyed" else kind for kind in kinds[at:]]
            if kinds[at] == "total" or (kinds[at] == "keyed" and self._layout.has_values(lines[at])):
                return

    def _take(self, line: GridLine, kind: LineKind, among_rows: bool) -> None:
        if kind == "heading" or (kind == "more" and among_rows and self._stands_alone(line)):
            self._take_heading(line, among_rows)
        elif kind == "more":
            self._take_more(line)
        elif kind == "appendix" and self.rows:
            self._open, self.closed, self._in_appendix = None, True, True
            self._leave(line, "below the table's rows", doubtful=False)
        elif kind == "aside" and not self._in_appendix:
            self._take_figures("aside", line)
            self._left_out.append(leave_out(line.line, "counted in the total, but not one of the rows"))
        elif kind == "item-total" and self._open is not None and self.filler.close_items(self._open, line):
            return
        elif kind in ("total", "item-total"):
            self._take_total(line)
        else:
            self._leave(
                line, "beside the table's rows", doubtful=among_rows and not self.closed and line.fits
            )

    def _stands_alone(self, line: GridLine) -> bool:
        """Whether a lone text outside the keys' column is a heading: no row is open, or it is set in bold."""
        cells = [cell for cell in line.cells if cell]
        if len(cells) > 1 or cells[0].type != "text":
            return False
        return self._open is None or (line.line.words[0].bold and not self._open.first.words[-1].bold)

    def _leave(self, line: GridLine, reason: str, doubtful: bool) -> None:
        """Totals after a line that may be a row are still checked, so that they can show that it is one."""
        if not _has_value(line):
            return
        self._left_out.append(leave_out(line.line, reason, doubtful and not self._in_appendix))
        if self.closed and not doubtful and line.fits and cell_count(line) > 1:
            self._in_appendix = True

    def _start(self, kind: RowKind, line: GridLine) -> RowDraft:
        row = RowDraft(kind, line.line, self._headings.sections)
        self.rows.append(row)
        self._made.append(row)
        return row

    def _take_heading(self, line: GridLine, among_rows: bool) -> None:
        text = line.line.text
        # A text at the top of a page may stand above the rest of a row.
        inside_row = self._open is not None and self._open.last.page != line.line.page
        counts = among_rows or self._vocabulary.sole_state(text)
        if counts and self._headings.take(line, may_name_group=not inside_row):
            self._open, self._fresh_heading = None, next(cell for cell in line.cells if cell)
        else:
            self._leave(line, "beside the table's rows", doubtful=False)

    def _take_figures(self, kind: RowKind, line: GridLine) -> None:
        self._start(kind, line).add(line.line, zip(self._layout.headers, line.cells, strict=True))
        self._open = self._fresh_heading = None

    def _take_total(self, line: GridLine) -> None:
        if self._in_appendix or (self.closed and "appendix" in self._vocabulary.labels.names(text_of(line))):
            self._leave(line, "a total of something else", doubtful=False)
        else:
            self._take_figures("total", line)
            self.closed = True

    def _take_keyed(self, line: GridLine, leading: Sequence[GridLine], next_row: GridLine | None) -> None:
        if self._headings.take_parent(line, next_row):
            self._open = None
            self._leave(line, "a heading over the rows below", doubtful=False)
        elif self._layout.items and self._open is not None and self._repeats(line, self._open):
            self.filler.add_items(self._open, line)
        elif self.closed and not self._resumes_rows(line):
            self._leave(line, "below the table's total", doubtful=True)
        else:
            self._open_row(line, leading)

    def _resumes_rows(self, line: GridLine) -> bool:
        """Whether a keyed line below a total is one more row, and not an expense or a line of a summary."""
        layout, key = self._layout, line.cells[self._layout.key]
        if key is None or layout.looks_like_key(key) or (has_digit(key.text) and not self._in_appendix):
            return True
        if self._reader.is_unheld(line):
            return False
        least = CONVINCING_CELLS if layout.keys_are_codes or self._in_appendix else 0
        return cell_count(line) >= max(
            least, CONVINCING_SHARE * layout.usual_cells
        ) and not layout.is_foreign(line)

    def _open_row(self, line: GridLine, leading: Sequence[GridLine] = ()) -> RowDraft:
        row = self._start("data", leading[0] if leading else line)
        row.extras.update(self._headings.banners)
        for other in leading:
            row.add(other.line, zip(self._layout.headers, other.cells, strict=True))
        self.filler.open(row, line)
        self._open, self._fresh_heading = row, None
        self.closed = self._in_appendix = False
        return row

    def _repeats(self, line: GridLine, row: RowDraft) -> bool:
        """Whether a line says its row's own values again, beside another item than its first."""
        layout = self._layout
        items = {layout.headers[at]: cell.text for at in layout.item_columns if (cell := line.cells[at])}
        first = {
            header: cells[0].text for lines in row.subtables.values() for header, cells in lines[0].items()
        }
        if not items or items == first:
            return False
        return all(
            header in row.cells and row.cells[header][0].text == cell.text
            for header, cell in self.filler.own_cells(line)
            if header in self._layout.blueprint.roles
        )

    def _take_more(self, line: GridLine) -> None:
        """A line with no key: an unlabelled total, a second block under the last key, or more of that row."""
        row, roles = self._open, self._layout.blueprint.roles
        values = [(header, cell) for header, cell in self.filler.own_cells(line) if cell.type in VALUES]
        fields = self._vocabulary.table_class.fields
        # A number under a name is the end of that name, as in a shop called after its street number.
        wraps = row is not None and len(values) == 1 and not _is_apart(row, line)
        mapped = [
            header
            for header, _ in values
            if header in roles and not (wraps and fields[roles[header]].type == "text")
        ]
        only_figures = bool(mapped) and all(cell.type in FIGURES for _, cell in values) and not text_of(line)
        clashes = sum(header in row.cells for header in mapped) if row else 0
        if only_figures and (row is None or clashes > 1 or (clashes and self._ends_rows(row, line))):
            self._take_total(line)
        elif row is None:
            self._take_orphan(line)
        elif clashes > 1 and self._layout.is_foreign(line):
            self._leave(line, "out of step with the table's columns", doubtful=True)
        elif clashes > 1:
            self.filler.inherit(self._open_row(line), row)
        elif _has_value(line) or not _is_apart(row, line):
            self.filler.add_items(row, line)
            self.filler.extend(row, line)

    def _ends_rows(self, row: RowDraft, line: GridLine) -> bool:
        """Whether one more figure in a column that the row has filled is a total, not a stacked value."""
        return _is_apart(row, line) or (not self._layout.items and cell_count(line) == 1)

    def _take_orphan(self, line: GridLine) -> None:
        """The one row of a group, such as a house, may leave its key to the heading above it."""
        layout, heading = self._layout, self._fresh_heading
        if (
            heading
            and not self._in_appendix
            and cell_count(line) >= max(CONVINCING_CELLS, layout.usual_cells - 2)
        ):
            self._open_row(line).cells[layout.headers[layout.key]] = (heading,)
        else:
            self._leave(line, "under no row", doubtful=not self.closed)


def gather_rows(
    fitted: Sequence[Fitted], vocabulary: Vocabulary, subjects: Mapping[int, str], decimal_mark: str
) -> tuple[list[Table], list[LeftOut]]:
    """The tables, and the lines left out of them. A new subject starts a new part."""
    shapes: dict[tuple[str, ...], list[Fitted]] = {}
    for item in fitted:
        shapes.setdefault(item.blueprint.headers, []).append(item)
    layouts = {headers: Layout(grids, vocabulary.table_class) for headers, grids in shapes.items()}
    made: list[RowDraft] = []
    left_out: list[LeftOut] = []
    gatherers: dict[tuple[int, tuple[str, ...]], _Gatherer] = {}
    parts: list[str | None] = []
    latest = None
    for item in fitted:
        headers, subject = item.blueprint.headers, subjects.get(item.grid.page)
        on_sheet = item.grid.lines[0].line.words[0].address is not None
        if latest is None or ((latest.closed or on_sheet) and subject and parts[-1] not in (None, subject)):
            parts.append(subject)
        key = (len(parts) - 1, headers)
        if key not in gatherers:
            gatherers[key] = _Gatherer(layouts[headers], vocabulary, made, left_out)
        latest = gatherers[key]
        latest.read(item.grid, is_last=on_sheet or item is shapes[headers][-1])
    positions = number_rows(made)
    tables = [
        Table(
            gatherer.filler.blueprint(),
            tuple([row.finish(positions[id(row)]) for row in gatherer.rows]),
            {"decimal_mark": decimal_mark, "subject": parts[part]},
            part,
        )
        for (part, _), gatherer in gatherers.items()
    ]
    return tables, left_out
