"""What each line of a ledger is: an amount, a date, more text, a heading, a balance or a total."""

from functools import cached_property
from typing import Literal

from rowsmith.core.grid import Cell, GridLine
from rowsmith.core.phrases import Tokens, tokens
from rowsmith.core.table import RowKind
from rowsmith.core.values import month_number
from rowsmith.table.cells import FIGURES
from rowsmith.table.drafts import text_of
from rowsmith.table.facts import is_page_number, label_name
from rowsmith.table.fitting import Fitted
from rowsmith.table.ledger.columns import AMOUNTS, DATES
from rowsmith.table.roles import Vocabulary

LineKind = RowKind | Literal["dated", "text", "heading", "stray"]

HEADING_WORDS = 10
# Wrapped text starts no further left of its column than this many font sizes.
OUTDENT = 0.6
LONGEST_DATE = 20
_BALANCES: dict[str, RowKind] = {
    "opening": "opening",
    "closing": "closing",
    "carried": "carried",
    "balance": "carried",
}


def _has_figure(line: GridLine, columns: list[int]) -> bool:
    for at in columns:
        cell = line.cells[at]
        if cell is not None and cell.type in FIGURES:
            return True
    return False


class LineReader:
    def __init__(self, fitted: Fitted, vocabulary: Vocabulary) -> None:
        self._vocabulary, self._grid = vocabulary, fitted.grid
        self.dates = fitted.columns_of(*DATES)
        self.amounts = fitted.columns_of(*AMOUNTS)
        self.balances = fitted.columns_of("balance")
        self.descriptions = fitted.columns_of("description")
        self._valued = {*self.dates, *self.amounts, *self.balances}

    def date_of(self, line: GridLine) -> Cell | None:
        for at in self.dates:
            cell = line.cells[at]
            if cell is not None and (cell.type == "date" or self._stands_for_date(cell, line)):
                return cell
        return None

    def _stands_for_date(self, cell: Cell, line: GridLine) -> bool:
        """A date that cannot be read, or a form's `mm/dd/yyyy`, still starts a row. The checks will say so."""
        digits = sum(map(str.isdigit, cell.text))
        placeholder = cell.type == "text" and " " not in cell.text and not cell.text.isalpha()
        damaged = 3 * digits >= len(cell.text) and digits > 1
        return len(cell.text) < LONGEST_DATE and (placeholder or damaged) and _has_figure(line, self.amounts)

    def kind(self, line: GridLine) -> LineKind:
        amount, balance = _has_figure(line, self.amounts), _has_figure(line, self.balances)
        dated = self.date_of(line) is not None
        text = text_of(line)
        words = tokens(text)
        names = {hit.name for hit in self._vocabulary.labels.hits(words)}
        if names and (labelled := self._labelled(line, names, dated and amount, balance)):
            if amount or balance:
                return labelled
            if labelled != "total" or any(cell and cell.type == "money" for cell in line.cells):
                return "stray"
        if amount:
            return "data" if dated or self._keeps_to_columns(line) else "stray"
        if balance and not text and not dated:
            return "carried"
        if dated:
            return "dated"
        if is_page_number(line.line) or ("total" in names and not self._is_payee(words)):
            return "stray"
        if self._keeps_to_columns(line):
            return "text"
        has_money = any(cell and cell.type == "money" for cell in line.cells)
        return "heading" if text and len(line.line.words) <= HEADING_WORDS and not has_money else "stray"

    def _labelled(self, line: GridLine, names: set[str], dated_amount: bool, balance: bool) -> RowKind | None:
        """A balance or a total, told by its label. A transaction's description may hold the same words."""
        text = text_of(line)
        words = tokens(text)
        first = next(cell.text for cell in line.cells if cell and cell.type == "text")
        for label in (text, first) if names & _BALANCES.keys() else ():
            name = label_name(label, self._vocabulary, _BALANCES if label is text else ("opening", "closing"))
            if name is not None and not (dated_amount and self._is_payee(tokens(label))):
                return _BALANCES[name]
        if dated_amount:
            return "total" if "total" in names and not balance and not self._is_payee(words) else None
        if "total" in names:
            return None if (balance or self._carries_dates) and self._is_payee(words) else "total"
        if names & {"total_in", "total_out"} and not (
            balance or self._carries_dates or self._is_payee(words)
        ):
            return "total"
        return None

    def _is_payee(self, words: Tokens) -> bool:
        """Whether a text has a word of its own, besides the class's words and the small ones between them."""
        vocabulary = self._vocabulary
        lists = (vocabulary.labels, vocabulary.headers, *vocabulary.meanings.values())
        known = {at for phrases in lists for hit in phrases.hits(words) for at in range(hit.start, hit.end)}
        return any(
            at not in known and len(word) > 3 and word.isalpha() and not month_number(word)
            for at, word in enumerate(words)
        )

    @cached_property
    def _carries_dates(self) -> bool:
        """Whether rows here go without a date of their own, so that a line's lack of one says little."""
        lines = [line for line in self._grid.lines if _has_figure(line, self.amounts) and line.fits]
        undated = [line for line in lines if not self.date_of(line)]
        return sum("total" not in self._vocabulary.labels.names(text_of(line)) for line in undated) > max(
            1, len(lines) / 5
        )

    def _keeps_to_columns(self, line: GridLine) -> bool:
        """Whether a line's words stand where a row's words do."""
        size = line.line.words[0].size
        for at, cell in enumerate(line.cells):
            if cell is not None and cell.type == "text":
                column = self._grid.columns[at]
                more_date = at in self.dates and len(cell.text) <= 12 and any(map(str.isdigit, cell.text))
                if at in self._valued and not more_date:
                    return False
                if column.type == "text" and cell.x0 < column.x0 - OUTDENT * size:
                    return False
        return line.fits
