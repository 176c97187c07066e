"""What each line of a list is: the start of a row, more of one, a heading, a total or an aside."""

import re
from typing import Literal

from rowsmith.core.grid import Cell, GridLine
from rowsmith.core.phrases import Hit, tokens
from rowsmith.table.cells import FIGURES, VALUES
from rowsmith.table.facts import is_page_number
from rowsmith.table.listing.layout import Layout, has_digit
from rowsmith.table.roles import Vocabulary

LineKind = Literal["keyed", "more", "heading", "total", "item-total", "aside", "stray"]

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
        self._keyed_by_value = layout.blueprint.types[layout.key] in ("date", "money")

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
        if valued and self._is_aside(line, cells, key):
            return "aside"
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

    def _is_aside(self, line: GridLine, cells: list[Cell], key: Cell | None) -> bool:
        """Whether a line is something else that the total counts, such as laundry income or a tax."""
        layout = self._layout
        if layout.items or any(cell.type == "date" for cell in cells):
            return False
        if key is not None and (
            layout.looks_like_key(key) or (layout.is_full(line) and not layout.keys_are_codes)
        ):
            return False
        label = key or cells[0]
        held = any(
            cell and cell is not label and cell.type == "text"
            for at in self._holders
            if (cell := line.cells[at])
        )
        return not held and any(hit.name == "aside" for hit in self._labels(label))

    def _unkeyed_kind(self, line: GridLine, cells: list[Cell], valued: bool) -> LineKind:
        if len(cells) == 1 and self._states_a_section(cells[0], line):
            return "heading"
        if line.fits or valued:
            return "more"
        return "heading" if len(cells) == 1 else "stray"

    def _states_a_section(self, cell: Cell, line: GridLine) -> bool:
        """Whether a lone text says what state the rows below are in. A status that wraps does not."""
        is_status = line.cells.index(cell) in self._statuses
        return " " in cell.text and not is_status and bool(self._vocabulary.meanings_in("section", cell.text))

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
        return "heading" if len(cells) == 1 or is_label or not valued else "stray"


def _has_money(cells: list[Cell]) -> bool:
    return any(cell.type == "money" for cell in cells)


def _is_short_key(text: str) -> bool:
    longest = SHORT_NUMBERED_KEY if has_digit(text) else SHORT_KEY
    return len(text) <= longest and not _FOOTNOTE_MARK.fullmatch(text)
