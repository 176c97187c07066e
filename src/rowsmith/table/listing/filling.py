"""Put a line's cells into a row: under their headers, into its items, or as extra data with a key."""

import re

from msgspec.structs import replace

from rowsmith.core.blueprint import RULES, Blueprint
from rowsmith.core.grid import Cell, GridLine
from rowsmith.core.table import LeftOut
from rowsmith.table.cells import FIGURES, VALUES, value_type
from rowsmith.table.drafts import RowDraft, leave_out
from rowsmith.table.listing.layout import Layout
from rowsmith.table.roles import EXACT, Vocabulary

_PAIR = re.compile(r"([^\W\d_][^\d:]{1,24}?)[: ]+(\d[\d/.,-]*|[^\W\d_]{3,9} \d\d?, \d{4})")


def _labelled_value(cell: Cell) -> tuple[str, Cell] | None:
    """The key and the value of text such as `Expires 12/31/2024`."""
    match = _PAIR.fullmatch(cell.text) if cell.type == "text" else None
    return (match[1], replace(cell, text=match[2], type=value_type(match[2], "."))) if match else None


class RowFiller:
    """Fills the rows of one table, and learns which fields their extra data carry."""

    def __init__(self, layout: Layout, vocabulary: Vocabulary, left_out: list[LeftOut]) -> None:
        self._layout, self._vocabulary, self._left_out = layout, vocabulary, left_out
        self._headers = layout.headers
        self._unmapped = [header for header in layout.headers if header not in layout.blueprint.roles]
        self._extra_roles: dict[str, str] = {}
        self._known_roles: dict[str, str | None] = {}

    def own_cells(self, line: GridLine) -> list[tuple[str, Cell]]:
        """A line's cells that are not items, with their headers."""
        headers, stacked = self._headers, self._layout.item_columns
        return [
            (headers[at], cell)
            for at, cell in enumerate(line.cells)
            if cell is not None and at not in stacked
        ]

    def open(self, row: RowDraft, line: GridLine) -> None:
        """Take the line that holds a row's key."""
        self.add_items(row, line)
        row.add(line.line, self.own_cells(line))
        for header in self._unmapped:
            pair = _labelled_value(row.cells[header][-1]) if header in row.cells else None
            if pair and self._role_of(pair[0]):
                self._set_extra(row, *pair)

    def add_items(self, row: RowDraft, line: GridLine) -> None:
        for label, amounts in self._layout.items.values():
            cells: dict[str, tuple[Cell, ...]] = {
                self._headers[at]: (cell,) for at in (label, *amounts) if (cell := line.cells[at])
            }
            if cells:
                row.subtables.setdefault(self._headers[label], []).append(cells)
        row.last = line.line

    def extend(self, row: RowDraft, line: GridLine) -> None:
        """Take wrapped text, late values and labelled values from a line under the key's."""
        key_header = self._headers[self._layout.key]
        kept = []
        for header, cell in self.own_cells(line):
            if cell.type == "blank":
                continue
            held = row.cells[header][0].type if header in row.cells else None
            pair = _labelled_value(cell) if held or header in self._unmapped else None
            if pair and (header == key_header or pair[1].type == "date" or self._role_of(pair[0])):
                self._set_extra(row, *pair)
            elif held in VALUES and cell.type in VALUES:
                self._take_second(row, header, cell, line)
            elif header != key_header and held in (None, "text"):
                kept.append((header, cell))
            elif header != key_header and held == "blank":
                row.cells[header] = (cell,)
        row.add(line.line, kept)

    def close_items(self, row: RowDraft, line: GridLine) -> bool:
        """Keep the total under a row's items as its extra data. False if the row already has one."""
        name, (label, amounts) = next(iter(self._layout.items.items()))
        role = self._vocabulary.table_class.items[name].total
        key = next((key for key, known in self._extra_roles.items() if known == role), None)
        if key in row.extras:
            return False
        printed = line.cells[label] or next(cell for cell in line.cells if cell and cell.type == "text")
        figure = line.cells[amounts[0]] if len(amounts) == 1 else None
        if figure is not None and figure.type in FIGURES and role not in self._layout.roles:
            key = key or re.sub(r"\d", "", printed.text).rstrip(": ")
            self._extra_roles[key] = role
            row.extras[key] = (figure,)
        self.extend(row, replace(line, cells=tuple(None if cell is printed else cell for cell in line.cells)))
        return True

    def inherit(self, row: RowDraft, parent: RowDraft) -> None:
        """A second block under one key prints the key, and what describes it, only once."""
        table_class = self._vocabulary.table_class
        shared = (*table_class.key, *table_class.options.get("describes_key", ()))
        for header, cells in parent.cells.items():
            if self._layout.blueprint.roles.get(header) in shared:
                row.cells.setdefault(header, cells)

    def adopt(self, key: str) -> bool:
        """Whether a key names a field that no column carries. If so, it carries the field from now on."""
        role = self._role_of(key)
        if role is not None and role not in self._layout.roles and role not in self._extra_roles.values():
            self._extra_roles[key] = role
        return key in self._extra_roles

    def blueprint(self) -> Blueprint:
        blueprint, headers = self._layout.blueprint, self._headers
        learnt, decided = self._extra_roles, blueprint.roles
        roles = decided | learnt if blueprint.author == RULES else decided | learnt | decided
        subtables = {
            headers[label]: tuple(headers[at] for at in (label, *amounts))
            for label, amounts in self._layout.items.values()
        }
        return replace(
            blueprint,
            roles=roles,
            row_start=(headers[self._layout.key],),
            subtables=subtables,
            extra_keys=tuple(key for key in roles if key not in headers),
        )

    def _role_of(self, key: str) -> str | None:
        blueprint = self._layout.blueprint
        if key in blueprint.extra_keys and key in blueprint.roles:
            return blueprint.roles[key]
        if key not in self._known_roles:
            scores = self._vocabulary.scores(key)
            best = max(scores, key=scores.__getitem__, default=None)
            self._known_roles[key] = best if best is not None and scores[best] > EXACT / 2 else None
        return self._known_roles[key]

    def _set_extra(self, row: RowDraft, key: str, cell: Cell) -> None:
        self.adopt(key)
        row.extras.setdefault(key, (cell,))

    def _take_second(self, row: RowDraft, header: str, cell: Cell, line: GridLine) -> None:
        """A second value in a column whose header stacks two labels belongs to the lower label."""
        words = header.split()
        for cut in range(1, len(words)):
            upper, lower = " ".join(words[:cut]), " ".join(words[cut:])
            if self._role_of(upper) and self._role_of(lower):
                self._set_extra(row, lower, cell)
                return
        doubtful = header not in self._unmapped
        self._left_out.append(leave_out(line.line, f"a second value under {header!r}", doubtful))
