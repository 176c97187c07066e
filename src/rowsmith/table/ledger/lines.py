"""What each line of a ledger is: an amount, a date, more text, a heading, a balance or a total."""

from typing import Literal

from rowsmith.core.grid import Cell, GridLine
from rowsmith.core.phrases import tokens
from rowsmith.core.table import RowKind
from rowsmith.table.cells import FIGURES
from rowsmith.table.drafts import text_of
from rowsmith.table.facts import label_name, page_number
from rowsmith.table.fitting import Fitted
from rowsmith.table.ledger.columns import AMOUNTS, DATES
from rowsmith.table.roles import Vocabulary

LineKind = RowKind | Literal["dated", "text", "heading", "stray"]

HEADING_WORDS = 10
# Wrapped text starts no further left of its column than this many font sizes.
OUTDENT = 0.6


class LineReader:
    def __init__(self, fitted: Fitted, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._columns = fitted.grid.columns
        self.dates = fitted.columns_of(*DATES)
        self.amounts = fitted.columns_of(*AMOUNTS)
        self.balances = fitted.columns_of("balance")
        self.descriptions = fitted.columns_of("description")
        self._valued = {*self.dates, *self.amounts, *self.balances}
        self._dated = any(self._columns[at].type == "date" for at in self.dates)

    def date_of(self, line: GridLine) -> Cell | None:
        for at in self.dates:
            cell = line.cells[at]
            # Digits in a date column are a date even where they cannot be read: the checks will say so.
            if cell and (cell.type == "date" or (cell.type != "blank" and self._looks_dated(cell, line))):
                return cell
        return None

    def _looks_dated(self, cell: Cell, line: GridLine) -> bool:
        if not self._dated:
            return line.fits and len(cell.text) < 24
        return (
            len(cell.text) < 20
            and sum(map(str.isdigit, cell.text)) > 1
            and self._has(line, self.amounts)
            and "item" not in cell.text
        )

    def _has(self, line: GridLine, columns: list[int]) -> bool:
        for at in columns:
            cell = line.cells[at]
            if cell is not None and cell.type in FIGURES:
                return True
        return False

    def kind(self, line: GridLine) -> LineKind:
        amount, balance = self._has(line, self.amounts), self._has(line, self.balances)
        dated = self.date_of(line) is not None
        text = text_of(line)
        if amount or balance or any(cell and cell.type == "money" for cell in line.cells):
            labelled = self._labelled(text, dated and amount, amount, balance)
            if labelled:
                return labelled
        if amount:
            return "data" if dated or self._keeps_to_columns(line) else "stray"
        if balance and not text and not dated:
            return "carried"
        if dated:
            return "dated"
        if len(line.line.words) < 12 and page_number(line.line.text):
            return "stray"
        if self._keeps_to_columns(line):
            return "text"
        is_heading = (
            text
            and len(line.line.words) <= HEADING_WORDS
            and not any(c and c.type == "money" for c in line.cells)
        )
        return "heading" if is_heading else "stray"

    def _labelled(self, text: str, dated_amount: bool, amount: bool, balance: bool) -> RowKind | None:
        """A balance or a total, told by its label. A transaction's description may hold the same words."""
        names = self._vocabulary.labels.names(text) if text else None
        if not names:
            return None
        name = label_name(text, self._vocabulary, ("opening", "closing", "carried", "balance"))
        words = tokens(text)
        if name is not None:
            hit = next(hit for hit in self._vocabulary.labels.outer_hits(words) if hit.name == name)
            if not dated_amount or (
                hit.start <= 1 and len([w for w in words[hit.end :] if w.isalpha()]) <= 3 - 2 * balance
            ):
                return "opening" if name == "opening" else "closing" if name == "closing" else "carried"
        totalled = any(hit.name == "total" for hit in self._vocabulary.labels.hits(words))
        if (
            totalled
            and not dated_amount
            and not (amount and balance and len(words) > 1 and self._is_payee(words))
        ):
            return "total"
        return "total" if totalled and len(words) == 1 and not balance else None

    def _is_payee(self, words: tuple[str, ...]) -> bool:
        known = {
            at
            for hit in [*self._vocabulary.labels.hits(words), *self._vocabulary.headers.hits(words)]
            for at in range(hit.start, hit.end)
        }
        return len(words) - len(known) > 1

    def _keeps_to_columns(self, line: GridLine) -> bool:
        """Whether a line's words stand where a row's words do."""
        size = line.line.words[0].size
        for at, cell in enumerate(line.cells):
            if cell is not None and cell.type == "text":
                column = self._columns[at]
                if at in self._valued and (
                    at not in self.dates or not any(map(str.isdigit, cell.text)) or len(cell.text) > 12
                ):
                    return False
                if column.type == "text" and cell.x0 < column.x0 - OUTDENT * size:
                    return False
        return line.fits
