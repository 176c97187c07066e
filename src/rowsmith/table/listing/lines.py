"""What each line of a list is: the start of a row, more of one, a heading or a total."""

import re
from collections import Counter
from statistics import median
from typing import Literal

from rowsmith.core.grid import Cell, GridLine
from rowsmith.core.phrases import tokens
from rowsmith.table.cells import FIGURES, VALUES
from rowsmith.table.facts import is_page_number
from rowsmith.table.fitting import Fitted
from rowsmith.table.roles import Vocabulary

LineKind = Literal["keyed", "more", "heading", "total", "item-total", "stray"]

HEADING_WORDS = 14
# A key with a digit in it is believed up to this length, though no other key looks like it.
SHORT_KEY = 10
_SAMPLED_LINES = 500
_LABELLED_NUMBER = re.compile(r"[^\W\d_].{2,14} \d{5,}\b")
_PAIR = re.compile(r"([^\W\d_][^\d:]{1,24}?)[: ]+(\d[\d/.,-]*|[^\W\d_]{3,9} \d\d?, \d{4})")


def key_shape(text: str) -> str:
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d_]+", "A", text))


def labelled_value(cell: Cell) -> tuple[str, str] | None:
    """The key and the value of text such as `Expires 12/31/2024`."""
    match = _PAIR.fullmatch(cell.text) if cell.type == "text" else None
    return (match[1], match[2]) if match else None


class LineReader:
    def __init__(self, fitted: Fitted, vocabulary: Vocabulary, shapes: Counter[str]) -> None:
        """`shapes` counts the looks of the table's keys, and grows with each grid."""
        self._vocabulary, self._shapes = vocabulary, shapes
        table_class = vocabulary.table_class
        self.key = next((at for field in table_class.key for at in fitted.columns_of(field)), 0)
        self._keyed_by_value = fitted.grid.columns[self.key].type in ("date", "money")
        self.items = {
            name: (labels[0], fitted.columns_of(items.amount))
            for name, items in table_class.items.items()
            if (labels := fitted.columns_of(items.label))
        }
        self.item_columns = {at for label, amounts in self.items.values() for at in (label, *amounts)}
        self._totalled = {
            at
            for items in table_class.items.values()
            if items.total
            for at in fitted.columns_of(items.amount, items.total)
        }
        self._statuses = fitted.columns_of(*table_class.options.get("meanings_of", {}).get("status", ()))
        roles = fitted.blueprint.roles
        self._singles = [
            at
            for at, header in enumerate(fitted.blueprint.headers)
            if header in roles and at not in self.item_columns
        ]
        self._labels: dict[str, list[str]] = {}
        keyed = [
            line
            for line in fitted.grid.lines[:_SAMPLED_LINES]
            if line.fits and line.cells[self.key] and self._values(line) and not self._is_aside(line)
        ]
        shapes.update(key_shape(cell.text) for line in keyed if (cell := line.cells[self.key]))
        self._filled = median([sum(map(bool, line.cells)) for line in keyed] or [0])

    def _values(self, line: GridLine) -> int:
        return sum(
            [cell is not None and cell.type in VALUES for at, cell in enumerate(line.cells) if at != self.key]
        )

    def _names(self, text: str) -> list[str]:
        if text not in self._labels:
            self._labels[text] = [hit.name for hit in self._vocabulary.labels.hits(tokens(text))]
        return self._labels[text]

    def looks_like_key(self, cell: Cell) -> bool:
        return self._shapes[key_shape(cell.text)] > 1 and any(map(str.isdigit, cell.text))

    def _sums_up(self, line: GridLine, key: Cell | None) -> bool:
        """Whether a line's words call it a total. A tenant may be called Total too."""
        if key is not None and key.type == "text":
            names = self._names(key.text)
            if "total" in names or "average" in names or ("count" in names and key.text[0].isdigit()):
                return True
        if key is not None and key.type != "blank" and sum(map(bool, line.cells)) >= self._filled:
            return False
        for cell in line.cells:
            if cell is not None and cell.type == "text":
                names = self._names(cell.text)
                counted = "count" in names and cell.text[0].isdigit()
                if ("total" in names or "average" in names or counted) and (
                    key is None
                    or key.type == "blank"
                    or (len(tokens(cell.text)) == names.count("total") + names.count("average"))
                ):
                    return True
        return False

    def _states(self, cell: Cell, line: GridLine) -> bool:
        """Whether a lone text says what state the rows below are in. A status that wraps does not."""
        phrases = self._vocabulary.meanings.get("section")
        return (
            phrases is not None
            and bool(phrases.names(cell.text))
            and line.cells.index(cell) not in self._statuses
        )

    def _is_aside(self, line: GridLine) -> bool:
        """Whether words in the keys' column only add to the row above, as `Lease ID 0041` does."""
        alone = not any(line.cells[at] for at in self._singles if at != self.key)
        return alone and _LABELLED_NUMBER.match(line.line.text) is not None

    def kind(self, line: GridLine) -> LineKind:
        key = line.cells[self.key]
        values = self._values(line)
        if self._sums_up(line, key):
            figures = {at for at, cell in enumerate(line.cells) if cell and cell.type in FIGURES}
            if (
                key is None
                and self.items
                and figures
                and figures & self._totalled
                and not any(at < min(self.item_columns) for at in figures)
            ):
                return "item-total"
            if figures or any(map(str.isdigit, line.line.text)):
                return "total"
        cells = [cell for cell in line.cells if cell]
        if len(cells) < 5 and is_page_number(line.line) and not any(cell.type == "money" for cell in cells):
            return "stray"
        if len(cells) == 1 and key is None and " " in cells[0].text and self._states(cells[0], line):
            return "heading"
        if key is None or key.type == "blank":
            return "more" if line.fits or values else "heading" if len(cells) == 1 else "stray"
        if self._keyed_by_value and key.type not in VALUES and values:
            return "stray"
        if line.fits and values and len(cells) >= self._filled:
            return "keyed"
        if not self.looks_like_key(key) and self._is_aside(line):
            return "more"
        if line.fits and not key.text.endswith(":"):
            numbered = len(key.text) <= SHORT_KEY and any(map(str.isdigit, key.text)) and len(cells) > 1
            if self.looks_like_key(key) or numbered or (values and 2 * len(cells) >= self._filled):
                return "keyed"
        is_heading = (
            len(cells) <= 2
            and len(line.line.words) <= HEADING_WORDS
            and not any(cell.type == "money" for cell in cells)
        )
        return (
            "heading" if is_heading and (len(cells) == 1 or key.text.endswith(":") or not values) else "stray"
        )
