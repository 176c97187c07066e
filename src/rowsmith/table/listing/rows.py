"""Gather a list's lines into rows. A key starts a row; the lines under it add items, text and extra data."""

from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from rowsmith.core.blueprint import RULES, Blueprint
from rowsmith.core.grid import Cell, GridLine
from rowsmith.core.table import LeftOut, Row, RowKind
from rowsmith.table.cells import FIGURES, VALUES, value_type
from rowsmith.table.drafts import RowDraft, leave_out, number_rows, text_of
from rowsmith.table.fitting import Fitted
from rowsmith.table.listing.lines import HEADING_WORDS, LineReader, key_shape, labelled_value
from rowsmith.table.roles import EXACT, Vocabulary

# Wrapped text follows its row within this many font sizes, baseline to baseline.
WRAP_PITCH = 2.3
# Text set around a row's line, as a centred cell is, stands less than a font size from it.
CENTRED_PITCH = 0.95


class _Gatherer:
    """Reads the grids of one shape in order, keeping the open row and its headings from page to page."""

    def __init__(
        self, blueprint: Blueprint, vocabulary: Vocabulary, made: list[RowDraft], left_out: list[LeftOut]
    ) -> None:
        self.rows: list[RowDraft] = []
        self._blueprint, self._headers = blueprint, blueprint.headers
        self._vocabulary, self._made, self._left_out = vocabulary, made, left_out
        self._column_roles = {role for header, role in blueprint.roles.items() if header in blueprint.headers}
        self._unmapped = [header for header in blueprint.headers if header not in blueprint.roles]
        self._shapes: Counter[str] = Counter()
        self._extra_roles: dict[str, str] = {}
        self._group = self._state = self._parent_shape = ""
        self._banner: dict[str, tuple[Cell, ...]] = {}
        self._open: RowDraft | None = None
        self._titles: set[str] = set()
        self.closed = False

    def read(self, fitted: Fitted) -> None:
        self._reader = reader = LineReader(fitted, self._vocabulary, self._shapes)
        self._enter(fitted)
        lines = fitted.grid.lines
        kinds = [reader.kind(line) for line in lines]
        last = max((at for at, kind in enumerate(kinds) if kind in ("keyed", "more")), default=-1)
        leading: list[GridLine] = []
        for at, (line, kind) in enumerate(zip(lines, kinds, strict=True)):
            if kind == "keyed" and self._heads_rows(
                line, lines[at + 1] if at < last and kinds[at + 1] == "keyed" else None
            ):
                self._group, self._open = line.line.text, None
                self._leave(line, "a heading over the rows below", doubtful=False)
            elif kind == "keyed":
                self._take_keyed(line, leading)
                leading = []
            elif kind == "more" and at < last and kinds[at + 1] == "keyed" and _leads(line, lines[at + 1]):
                leading.append(line)
            elif kind == "more" and at < last and self._stands_alone(line):
                self._take_heading(line)
            elif kind == "more":
                self._take_more(line)
            elif kind == "heading" and (
                at < last or self._vocabulary.sole_meaning("section", line.line.text)
            ):
                self._take_heading(line)
            elif kind == "item-total" and self._open is not None and self._take_item_total(line, self._open):
                continue
            elif kind in ("total", "item-total"):
                self._take_total(line)
            else:
                self._leave(
                    line, "beside the table's rows", doubtful=at < last and not self.closed and line.fits
                )

    def _enter(self, fitted: Fitted) -> None:
        """A title that is new, after a total, heads a new group. One that repeats is the page's own."""
        titles = [line.text for line in fitted.grid.titles if len(line.words) <= HEADING_WORDS]
        if fitted.grid.header and self.closed:
            self._state = ""
        for title in titles[-1:] if fitted.grid.header else ():
            if self._vocabulary.sole_meaning("section", title):
                self._state = title
            elif (
                title not in self._titles
                and (self.closed or not self.rows)
                and "group" in self._vocabulary.labels.names(title)
            ):
                self._group = title
        self._titles.update(titles)

    def _stands_alone(self, line: GridLine) -> bool:
        """Whether a lone text outside the keys' column is a heading: no row is open, or it is set in bold."""
        cells = [cell for cell in line.cells if cell]
        if len(cells) > 1 or cells[0].type != "text":
            return False
        return self._open is None or (line.line.words[0].bold and not self._open.first.words[-1].bold)

    def _leave(self, line: GridLine, reason: str, doubtful: bool) -> None:
        if any(cell and cell.type in VALUES for cell in line.cells):
            self._left_out.append(leave_out(line.line, reason, doubtful))

    def _start(self, kind: RowKind, line: GridLine) -> RowDraft:
        row = RowDraft(kind, line.line, tuple([text for text in (self._group, self._state) if text]))
        self.rows.append(row)
        self._made.append(row)
        return row

    def _take_heading(self, line: GridLine) -> None:
        text = line.line.text
        key, _, value = text.partition(":")
        role = self._role_of(key) if value.strip() else None
        if role is not None and role not in self._column_roles:
            self._extra_roles[key] = role
            self._banner[key] = (
                replace(next(cell for cell in reversed(line.cells) if cell), text=value.strip()),
            )
        elif self._vocabulary.meanings.get("section") and self._vocabulary.meanings["section"].names(text):
            self._state = text
        elif self._open is not None and self._open.last.page != line.line.page:
            return  # The top of a page, above the rest of a row.
        else:
            self._group, self._state = text, ""
        self._open, self.closed = None, False

    def _role_of(self, key: str) -> str | None:
        if key in self._blueprint.extra_keys and key in self._blueprint.roles:
            return self._blueprint.roles[key]
        scores = self._vocabulary.scores(key)
        best = max(scores, key=scores.__getitem__, default=None)
        return best if best is not None and scores[best] > EXACT / 2 else None

    def _take_total(self, line: GridLine) -> None:
        self._start("total", line).add(line.line, zip(self._headers, line.cells, strict=True))
        self._open, self.closed = None, True

    def _take_item_total(self, line: GridLine, row: RowDraft) -> bool:
        """A total under one row's items becomes that row's extra data, if it has none yet."""
        name, (label, amounts) = next(iter(self._reader.items.items()))
        role = self._vocabulary.table_class.items[name].total
        if any(self._extra_roles.get(key) == role for key in row.extras):
            return False
        printed = line.cells[label] or next(cell for cell in line.cells if cell and cell.type == "text")
        key = next(
            (key for key, known in self._extra_roles.items() if known == role),
            "".join(c for c in printed.text if not c.isdigit()).rstrip(": "),
        )
        figure = next((cell for at in amounts if (cell := line.cells[at]) and cell.type in FIGURES), None)
        if figure is not None and len(amounts) == 1 and role not in self._column_roles:
            self._extra_roles[key] = role
            row.extras[key] = (figure,)
        rest = tuple(
            None if at in self._reader.item_columns or cell is printed else cell
            for at, cell in enumerate(line.cells)
        )
        self._extend(row, GridLine(line.line, rest, line.fits))
        return True

    def _take_keyed(self, line: GridLine, leading: Sequence[GridLine]) -> None:
        reader = self._reader
        if self._open is not None and reader.items and self._repeats(line, self._open):
            self._take_items(self._open, line)
            self._open.last = line.line
            return
        key = line.cells[reader.key]
        if (
            self.closed
            and key is not None
            and not reader.looks_like_key(key)
            and not any(map(str.isdigit, key.text))
        ):
            self._leave(line, "below the table's total", doubtful=True)
            return
        row = self._start("data", leading[0] if leading else line)
        row.extras.update(self._banner)
        for other in leading:
            row.add(other.line, zip(self._headers, other.cells, strict=True))
        if reader.items:
            self._take_items(row, line)
            row.add(
                line.line,
                [
                    (self._headers[at], cell)
                    for at, cell in enumerate(line.cells)
                    if at not in reader.item_columns
                ],
            )
        else:
            row.add(line.line, zip(self._headers, line.cells, strict=True))
        for header in self._unmapped:
            if (
                header in row.cells
                and (pair := labelled_value(row.cells[header][-1]))
                and self._role_of(pair[0])
            ):
                self._take_pair(row, row.cells[header][-1], pair)
        self._open, self.closed = row, False

    def _take_pair(self, row: RowDraft, cell: Cell, pair: tuple[str, str]) -> None:
        self._set_extra(row, pair[0], replace(cell, text=pair[1], type=value_type(pair[1], ".")))

    def _repeats(self, line: GridLine, row: RowDraft) -> bool:
        """Whether a line says its row's own values again, beside one more item."""
        others = [
            (self._headers[at], cell)
            for at, cell in enumerate(line.cells)
            if cell and at not in self._reader.item_columns
        ]
        same = all(
            header in row.cells and row.cells[header][0].text == cell.text
            for header, cell in others
            if header in self._blueprint.roles
        )
        return same and any(line.cells[at] for at in self._reader.item_columns)

    def _take_items(self, row: RowDraft, line: GridLine) -> None:
        for label, amounts in self._reader.items.values():
            cells = {self._headers[at]: (cell,) for at in (label, *amounts) if (cell := line.cells[at])}
            if cells:
                row.subtables.setdefault(self._headers[label], []).append(cells)

    def _take_more(self, line: GridLine) -> None:
        row, reader = self._open, self._reader
        own = [
            (self._headers[at], cell)
            for at, cell in enumerate(line.cells)
            if cell and at not in reader.item_columns
        ]
        figures = [header for header, cell in own if cell.type in FIGURES and header in self._blueprint.roles]
        clashes = [
            header
            for header, cell in own
            if cell.type in VALUES and header in self._blueprint.roles and row and header in row.cells
        ]
        if (
            figures
            and not text_of(line)
            and not any(cell.type == "date" for _, cell in own)
            and (row is None or len(clashes) > 1 or (clashes and self._is_apart(row, line)))
        ):
            self._take_total(line)
        elif row is None:
            self._leave(line, "under no row", doubtful=not self.closed)
        elif len(clashes) > 1 and (len(set(clashes) - set(figures)) > 0 or text_of(line)):
            self._take_keyed(line, ())
            if self._open is not None:
                self._inherit(self._open, row)
        elif any(cell and cell.type in VALUES for cell in line.cells) or not self._is_apart(row, line):
            self._take_items(row, line)
            self._extend(row, line)

    def _inherit(self, row: RowDraft, parent: RowDraft) -> None:
        """A second block under one key prints the key, and what describes it, only once."""
        table_class = self._vocabulary.table_class
        shared = (*table_class.key, *table_class.options.get("describes_key", ()))
        for header, cells in parent.cells.items():
            if self._blueprint.roles.get(header) in shared:
                row.cells.setdefault(header, cells)

    def _heads_rows(self, line: GridLine, following: GridLine | None) -> bool:
        """Whether a keyed line only describes the rows below, which leave its columns empty: a room's beds."""
        filled = [at for at, cell in enumerate(line.cells) if cell and at != self._reader.key]
        described = self._vocabulary.table_class.options.get("describes_key", ())
        if not filled or any(self._blueprint.roles.get(self._headers[at]) not in described for at in filled):
            return False
        shapes = [
            key_shape(cell.text)
            for each in (line, following)
            if each and (cell := each.cells[self._reader.key])
        ]
        if following and len(set(shapes)) == 2 and not any(following.cells[at] for at in filled):
            self._parent_shape = shapes[0]
        return shapes[0] == self._parent_shape

    def _is_apart(self, row: RowDraft, line: GridLine) -> bool:
        return (
            row.last.page == line.line.page
            and line.line.y1 - row.last.y1 > WRAP_PITCH * line.line.words[0].size
        )

    def _extend(self, row: RowDraft, line: GridLine) -> None:
        kept = []
        for at, cell in enumerate(line.cells):
            if cell is None or cell.type == "blank" or at in self._reader.item_columns:
                continue
            header = self._headers[at]
            pair = labelled_value(cell) if header in row.cells or header in self._unmapped else None
            if pair and (
                self._role_of(pair[0]) or value_type(pair[1], ".") == "date" or at == self._reader.key
            ):
                self._take_pair(row, cell, pair)
            elif header in row.cells and row.cells[header][0].type in VALUES and cell.type in VALUES:
                self._take_second(row, header, cell, line)
            elif at == self._reader.key:
                continue
            elif header not in row.cells or row.cells[header][0].type == "text":
                kept.append((header, cell))
            elif row.cells[header][0].type == "blank":
                row.cells[header] = (cell,)
        row.add(line.line, kept)

    def _set_extra(self, row: RowDraft, key: str, cell: Cell) -> None:
        role = self._role_of(key)
        if role is not None and role not in self._column_roles and role not in self._extra_roles.values():
            self._extra_roles[key] = role
        row.extras.setdefault(key, (cell,))

    def _take_second(self, row: RowDraft, header: str, cell: Cell, line: GridLine) -> None:
        """A second value in a column whose header stacks two labels belongs to the lower label."""
        words = header.split()
        lower = next(
            (
                " ".join(words[cut:])
                for cut in range(1, len(words))
                if self._role_of(" ".join(words[:cut])) and self._role_of(" ".join(words[cut:]))
            ),
            None,
        )
        if lower is not None:
            self._set_extra(row, lower, cell)
        else:
            self._left_out.append(
                leave_out(line.line, f"a second value under {header!r}", header in self._blueprint.roles)
            )

    def blueprint(self) -> Blueprint:
        blueprint = self._blueprint
        subtables = {
            self._headers[label]: tuple(self._headers[at] for at in (label, *amounts))
            for label, amounts in self._reader.items.values()
        }
        roles = blueprint.roles | {
            key: role
            for key, role in self._extra_roles.items()
            if blueprint.author == RULES or key not in blueprint.roles
        }
        return replace(
            blueprint,
            roles=roles,
            row_start=(self._headers[self._reader.key],),
            subtables=subtables,
            extra_keys=tuple(key for key in roles if key not in self._headers),
        )


def _leads(line: GridLine, following: GridLine) -> bool:
    return following.line.y1 - line.line.y1 < CENTRED_PITCH * line.line.words[0].size and not any(
        cell and cell.type in VALUES for cell in line.cells
    )


def gather_rows(
    fitted: Sequence[Fitted], vocabulary: Vocabulary, subjects: Mapping[int, str]
) -> tuple[list[tuple[int, str | None, Blueprint, list[Row]]], list[LeftOut]]:
    """Each table's part, subject, blueprint and rows, and the lines left out. A new subject starts a part."""
    made: list[RowDraft] = []
    left_out: list[LeftOut] = []
    tables: dict[tuple[int, tuple[str, ...]], _Gatherer] = {}
    parts: list[str | None] = []
    latest = None
    for item in fitted:
        subject = subjects.get(item.grid.page)
        ended = latest is not None and (latest.closed or item.grid.lines[0].line.words[0].address is not None)
        if not parts or (ended and subject and parts[-1] and subject != parts[-1]):
            parts.append(subject)
        key = (len(parts) - 1, item.blueprint.headers)
        if key not in tables:
            tables[key] = _Gatherer(item.blueprint, vocabulary, made, left_out)
        latest = tables[key]
        latest.read(item)
    positions = number_rows(made)
    return [
        (part, parts[part], table.blueprint(), [row.finish(positions[id(row)]) for row in table.rows])
        for (part, _), table in tables.items()
    ], left_out
