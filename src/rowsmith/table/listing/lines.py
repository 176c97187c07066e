"""What each line of a list is: the start of a row, more of one, a heading, a total or an aside."""

import re
from typing import Literal

from rowsmith.core.grid import Cell, GridLine
from rowsmith.core.phrases import Hit, tokens
from rowsmith.table.cells import FIGURES, VALUES
from rowsmith.table.facts import is_page_number
from rowsmith.table.listing.layout import Layout, has_digit
from rowsmith.table.roles import Vocabulary

LineKind = Literal["keyed", "more", "heading", "total", "item-total", "aside", "appendix", "stray"]

HEADING_WORDS, HEADING_CELLS = 14, 2
# A key is believed up to this length though no other looks like it: with a digit in it, and without.
SHORT_NUMBERED_KEY, SHORT_KEY = 10, 2
FOOTER_CELLS = 4
_FOOTNOTE_MARK = re.compile(r"[(\[]\w[)\]]|\d[.)]|\W+")
_SUMS = ("total", "average")


class LineReader:
    def __init__(self, layout: Layout, vocabulary: Vocabulary) -> None:
        self._layout, self._vocabulary = layout, vocabulary
        table_class = vocabulary.table_class
        totalled = {
            field
            for items in table_class.items.values()
            if items.total
            for field in (items.amount, items.total)
        }
        statuses = table_class.options.get("meanings_of", {}).get("status", ())
        holders = table_class.options.get("only_rows_have", ())
        self._totalled = {at for at, role in enumerate(layout.roles) if role in totalled}
        self._statuses = [at for at, role in enumerate(layout.roles) if role in statuses]
        self._holders = [at for at, role in enumerate(layout.roles) if role in holders]
        key_field = table_class.fields.get(layout.roles[layout.key] or "")
        self._keyed_by_value = key_field is not None and key_field.type in ("date", "money")

    def kind(self, line: GridLine) -> LineKind:
        layout = self._layout
        key = line.cells[layout.key]
        if key is not None and key.type == "blank":
            key = None
        cells = [cell for cell in line.cells if cell is not None]
        full, valued = len(cells) >= layout.usual_cells, layout.has_values(line)
        labels = self._labels(key) if key is not None else []
        if key is not None and full and valued and line.fits and not labels and not self._keyed_by_value:
            return "keyed"
        if self._sums_up(cells, key, full):
            if key is None and self._totals_items(line):
                return "item-total"
            if has_digit(line.line.text):
                return "total"
        if len(cells) <= FOOTER_CELLS and not _has_money(cells) and is_page_number(line.line):
            return "stray"
        if valued and (apart := self._kind_apart(line, cells, key)):
            return apart
        if key is None:
            return self._unkeyed_kind(line, cells, valued)
        if self._keyed_by_value and key.type not in VALUES and valued:
            return "stray"
        return "keyed" if full and valued and line.fits else self._sparse_kind(line, cells, key, valued)

    def _labels(self, cell: Cell) -> list[Hit]:
        return self._vocabulary.labels.hits(tokens(cell.text)) if cell.type == "text" else []

    def _sums_up(self, cells: list[Cell], key: Cell | None, full: bool) -> bool:
        """Whether a line's words call it a total. A tenant or a fund may be called Total too."""
        for cell in cells:
            hits = self._labels(cell)
            sums = [hit for hit in hits if hit.name in _SUMS]
            counts = cell.text[0].isdigit() and any(hit.name == "count" for hit in hits)
            if not sums and not counts:
                continue
            length = len(tokens(cell.text))
            if cell is key:
                at_an_end = any(hit.start == 0 or hit.end == length for hit in sums)
                dated = any(other.type == "date" for other in cells)
                if counts or not full or length == len(sums) or (at_an_end and not dated):
                    return True
            elif key is None or (not full and length == len(sums)):
                return True
        return False

    def _totals_items(self, line: GridLine) -> bool:
        """Whether a total's figures start under the stacked items, so that it closes only one row."""
        figures = {at for at, cell in enumerate(line.cells) if cell and cell.type in FIGURES}
        stacked = self._layout.item_columns
        return bool(stacked and figures & self._totalled) and min(figures) >= min(stacked)

    def is_unheld(self, line: GridLine) -> bool:
        """Whether a line has none of what only rows have, such as a tenant, in a table with such columns."""
        return bool(self._holders) and not any(line.cells[at] for at in self._holders)

    def _kind_apart(self, line: GridLine, cells: list[Cell], key: Cell | None) -> LineKind | None:
        """The kind of a line whose label shows that it is no row: laundry income, a tax, an expense."""
        layout, label = self._layout, key or cells[0]
        if layout.items or any(cell.type == "date" for cell in cells):
            return None
        if key is not None and layout.looks_like_key(key):
            return None
        if key is not None and layout.is_full(line) and not (layout.keys_are_codes or self.is_unheld(line)):
            return None
        holders = (line.cells[at] for at in self._holders)
        if any(cell and cell is not label and cell.type == "text" for cell in holders):
            return None
        names = {hit.name for hit in self._labels(label)}
        return "appendix" if "appendix" in names else "aside" if "aside" in names else None

    def _heading_kind(self, text: str) -> LineKind:
        names = self._vocabulary.labels.names(text)
        return "appendix" if "appendix" in names and not has_digit(text) else "heading"

    def _unkeyed_kind(self, line: GridLine, cells: list[Cell], valued: bool) -> LineKind:
        if len(cells) == 1 and self._states_a_section(cells[0], line):
            return "heading"
        if line.fits or valued:
            return "more"
        return self._heading_kind(line.line.text) if len(cells) == 1 else "stray"

    def _states_a_section(self, cell: Cell, line: GridLine) -> bool:
        """Whether a lone text says what state the rows below are in. A status that wraps does not."""
        is_status = line.cells.index(cell) in self._statuses
        return (
            " " in cell.text and not is_status and bool(self._vocabulary.states_in(cell.text, spare_words=0))
        )

    def _sparse_kind(self, line: GridLine, cells: list[Cell], key: Cell, valued: bool) -> LineKind:
        """The kind of a line that has something in the keys' column, and less than a row elsewhere."""
        layout = self._layout
        familiar = layout.looks_like_key(key)
        if not familiar and layout.is_note(line):
            return "more"
        is_label = key.text.endswith(":")
        if line.fits and not is_label:
            half_full = valued and 2 * len(cells) >= layout.usual_cells
            if familiar or half_full or (len(cells) > 1 and _is_short_key(key.text)):
                return "keyed"
        if len(cells) > HEADING_CELLS or len(line.line.words) > HEADING_WORDS or _has_money(cells):
            return "stray"
        return self._heading_kind(key.text) if len(cells) == 1 or is_label or not valued else "stray"


def _has_money(cells: list[Cell]) -> bool:
    return any(cell.type == "money" for cell in cells)


def _is_short_key(text: str) -> bool:
    longest = SHORT_NUMBERED_KEY if has_digit(text) else SHORT_KEY
    return len(text) <= longest and not _FOOTNOTE_MARK.fullmatch(text)
