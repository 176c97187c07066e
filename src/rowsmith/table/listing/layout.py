"""Where one shape of list keeps its key and its items, and what its rows usually look like."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from statistics import median

from rowsmith.core.grid import Cell, GridLine
from rowsmith.core.table_class import TableClass
from rowsmith.table.cells import FIGURES, VALUES
from rowsmith.table.fitting import Fitted

SAMPLED_LINES = 1000
_LABELLED_NUMBER = re.compile(r"[^\W\d_].{2,14} \d{5,}\b")
_WORD, _LETTERS, _DIGITS = re.compile(r"[^\W\d_]{3,}"), re.compile(r"[^\W\d_]+"), re.compile(r"\d+")


def key_shape(text: str) -> str:
    """A key's look: `#` for a word, `A` for a letter or two, and `9` for a number."""
    return _DIGITS.sub("9", _LETTERS.sub("A", _WORD.sub("#", text)))


def has_digit(text: str) -> bool:
    return _DIGITS.search(text) is not None


def cell_count(line: GridLine) -> int:
    return len([cell for cell in line.cells if cell is not None])


class Layout:
    def __init__(self, grids: Sequence[Fitted], table_class: TableClass) -> None:
        """`grids` are all those of one shape."""
        first = grids[0]
        self.blueprint = first.blueprint
        self.headers = first.blueprint.headers
        self.roles = [first.blueprint.roles.get(header) for header in self.headers]
        self.key = next((at for field in table_class.key for at in first.columns_of(field)), 0)
        self.items = {
            name: (labels[0], first.columns_of(items.amount))
            for name, items in table_class.items.items()
            if (labels := first.columns_of(items.label))
        }
        """The label's column and the amounts', for each list of items that is stacked."""
        self.item_columns = {at for label, amounts in self.items.values() for at in (label, *amounts)}
        self._singles = [
            at
            for at, role in enumerate(self.roles)
            if role and at != self.key and at not in self.item_columns
        ]
        self._types = {at: table_class.fields[role].type for at in self._singles if (role := self.roles[at])}
        keyed = (
            (key.text, line)
            for item in grids
            for line in item.grid.lines
            if line.fits
            and (key := line.cells[self.key])
            and self.has_values(line)
            and not self.is_note(line)
        )
        sample = list(islice(keyed, SAMPLED_LINES))
        self._shapes = Counter(key_shape(text) for text, _ in sample)
        coded = [line for text, line in sample if has_digit(text) or not _WORD.search(text)]
        self.keys_are_codes = len(coded) > 1
        self.usual_cells = median(map(cell_count, coded or [line for _, line in sample])) if sample else 0

    def has_values(self, line: GridLine) -> bool:
        for at, cell in enumerate(line.cells):
            if cell is not None and cell.type in VALUES and at != self.key:
                return True
        return False

    def is_full(self, line: GridLine) -> bool:
        return cell_count(line) >= self.usual_cells

    def looks_like_key(self, cell: Cell) -> bool:
        """Whether a text has the look of other keys. Words alone never have."""
        shape = key_shape(cell.text)
        return self._shapes[shape] > 1 and ("9" in shape or "#" not in shape)

    def is_note(self, line: GridLine) -> bool:
        """Whether words in the keys' column only add to the row above, as `Lease ID 0041` does."""
        alone = not any(line.cells[at] for at in self._singles)
        return alone and _LABELLED_NUMBER.match(line.line.text) is not None

    def is_foreign(self, line: GridLine) -> bool:
        """Whether a line has a date where rows have none, or a figure where they have dates."""
        return any(
            cell.type in FIGURES if kind == "date" else cell.type == "date"
            for at, kind in self._types.items()
            if (cell := line.cells[at]) and kind != "text"
        )
