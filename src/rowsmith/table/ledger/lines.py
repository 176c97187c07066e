"""What each line of a ledger is: an amount, a date, more text, a heading, a balance or a total."""

import re
from functools import cached_property
from typing import Literal

from msgspec.structs import replace

from rowsmith.core.grid import Cell, GridLine
from rowsmith.core.phrases import Tokens, tokens
from rowsmith.core.table import RowKind
from rowsmith.core.values import date_parts, month_number
from rowsmith.table.cells import FIGURES
from rowsmith.table.drafts import text_of
from rowsmith.table.facts import is_page_number, label_name
from rowsmith.table.fitting import Fitted
from rowsmith.table.ledger.columns import AMOUNTS, DATES, is_filled
from rowsmith.table.ledger.tidy import is_mark
from rowsmith.table.roles import Vocabulary

LineKind = RowKind | Literal["dated", "undated", "text", "heading", "stray"]

HEADING_WORDS = 10
# Wrapped text starts no further left of its column than this many font sizes.
OUTDENT = 0.6
# In characters: a whole date with its time, and the piece of one that wraps to a second line.
LONGEST_DATE, LONGEST_DATE_PIECE = 20, 12
# Words of this many letters, or fewer, only join the others.
JOINING_WORD = 3
# Where more than this share of the amounts have no date, dates are printed once for each day.
UNDATED_SHARE = 0.2
_BALANCES: dict[str, RowKind] = {
    "opening": "opening",
    "closing": "closing",
    "carried": "carried",
    "balance": "carried",
}
_YEAR = re.compile(r"(?:19|20)\d\d")
# A shop's or a card's number, which no label of a balance has.
_CODE = re.compile(r"#|\d{5}")
_FLOWS = frozenset({"total_in", "total_out"})
_LABELS = frozenset({"total", *_FLOWS, *_BALANCES})


def _has_figure(line: GridLine, columns: list[int]) -> bool:
    for at in columns:
        cell = line.cells[at]
        if cell is not None and cell.type in FIGURES:
            return True
    return False


def _has_money(line: GridLine) -> bool:
    return any(cell and cell.type == "money" for cell in line.cells)


class LineReader:
    def __init__(self, fitted: Fitted, vocabulary: Vocabulary) -> None:
        self._vocabulary, self._grid = vocabulary, fitted.grid
        self.dates = fitted.columns_of(*DATES)
        self.amounts = fitted.columns_of(*AMOUNTS)
        self.balances = fitted.columns_of("balance")
        self.descriptions = fitted.columns_of("description")
        self._cheques = [
            at
            for at in fitted.columns_of("reference")
            if vocabulary.sole_meaning("section", fitted.blueprint.headers[at])
        ]
        self._valued = {*self.dates, *self.amounts, *self.balances}

    def date_of(self, line: GridLine) -> Cell | None:
        for at in self.dates:
            cell = line.cells[at]
            if cell is not None and (cell.type == "date" or self._stands_for_date(cell, line)):
                return cell
        return None

    def _stands_for_date(self, cell: Cell, line: GridLine) -> bool:
        """A date that cannot be read, or a form's `mm/dd/yyyy`, still starts a row, for the checks."""
        digits = sum(map(str.isdigit, cell.text))
        placeholder = cell.type == "text" and " " not in cell.text and not cell.text.isalpha()
        damaged = 3 * digits >= len(cell.text) and digits > 1
        short = len(cell.text) < LONGEST_DATE or cell.address is not None
        return short and (placeholder or damaged) and _has_figure(line, self.amounts)

    def is_second_date(self, at: int, cell: Cell) -> bool:
        """Whether a cell under a row's date is a whole date too, perhaps in brackets."""
        if at not in self.dates:
            return False
        bracketed = cell.text[0] == "(" and (date_parts(cell.text, "dmy") or date_parts(cell.text, "mdy"))
        return cell.type == "date" or bool(bracketed)

    def is_zero(self, line: GridLine) -> bool:
        return not any(is_filled(line.cells[at]) for at in self.amounts)

    def described(self, line: GridLine) -> GridLine:
        """A line with no date, whose words start in the dates' column, with them as its description."""
        cells = list(line.cells)
        for at in self.dates:
            if cells[at] and self.descriptions and not cells[self.descriptions[0]]:
                cells[self.descriptions[0]], cells[at] = cells[at], None
        return GridLine(line.line, tuple(cells), line.fits)

    def numbered(self, line: GridLine) -> GridLine:
        """In a list of cheques whose descriptions are left empty, a cheque's number describes it."""
        if not (self._cheques and self.descriptions and self._has_no_descriptions):
            return line
        cells, at = list(line.cells), self.descriptions[0]
        if cells[at] is None and (number := cells[self._cheques[0]]):
            cells[at] = replace(number, text=number.text.rstrip("*^ "), type="text")
        return replace(line, cells=tuple(cells))

    @cached_property
    def _has_no_descriptions(self) -> bool:
        rows = (line for line in self._grid.lines if self.date_of(line))
        return not any(
            (cell := line.cells[at]) and cell.type == "text" for line in rows for at in self.descriptions
        )

    def _is_year_heading(self, line: GridLine) -> bool:
        """A year alone heads that year's rows, unless most dates have their year on a second line."""
        words = line.line.words
        return len(words) == 1 and self._holds_year(line) and not self._years_wrap

    def _holds_year(self, line: GridLine) -> bool:
        return any((cell := line.cells[at]) and _YEAR.fullmatch(cell.text) for at in self.dates)

    @cached_property
    def _years_wrap(self) -> bool:
        dates = [cell.text for line in self._grid.lines if (cell := self.date_of(line))]
        yearless = sum(not _YEAR.search(text) for text in dates)
        return 2 * sum(map(self._holds_year, self._grid.lines)) > yearless

    def has_more_than_amounts(self, line: GridLine) -> bool:
        """Whether a line has words, a number such as a cheque's, or a balance."""
        return _has_figure(line, self.balances) or any(
            cell and cell.type != "money" and at not in self.amounts for at, cell in enumerate(line.cells)
        )

    def _fills_both_ways(self, line: GridLine) -> bool:
        return sum(is_filled(line.cells[at]) for at in self.amounts) > 1

    def could_be_row(self, line: GridLine) -> bool:
        """Whether a line that is not read as a row may be one whose amount is misplaced, spoilt or lost."""
        money = [at for at, cell in enumerate(line.cells) if cell and cell.type == "money"]
        date = self.date_of(line)
        if date is None:
            return any(at in self.amounts for at in money)
        if date.address is not None:
            return bool(money or text_of(line))
        spoilt = any((cell := line.cells[at]) and any(map(str.isdigit, cell.text)) for at in self.amounts)
        return spoilt or any(at not in self.balances for at in money)

    def kind(self, line: GridLine) -> LineKind:
        amount, balance = _has_figure(line, self.amounts), _has_figure(line, self.balances)
        dated = self.date_of(line) is not None
        text = text_of(line)
        words = tokens(text)
        names = {hit.name for hit in self._vocabulary.labels.hits(words) if hit.name in _LABELS}
        if names:
            labelled = self._balance_kind(line, names, dated) or self._total_kind(line, names, dated)
            if labelled and (amount or balance):
                return labelled
            if labelled and (labelled != "total" or _has_money(line)):
                return "stray"
        if amount and not dated and self._fills_both_ways(line):
            return "total"
        if amount:
            return "data" if dated or self._keeps_to_columns(line) else "undated"
        if balance and not text and not dated:
            return "carried"
        if dated:
            return "dated"
        if self._is_year_heading(line):
            return "stray"
        if is_page_number(line.line) or ("total" in names and not self._is_payee(words)):
            return "stray"
        if self._keeps_to_columns(line):
            return "text"
        return (
            "heading" if text and len(line.line.words) <= HEADING_WORDS and not _has_money(line) else "stray"
        )

    def _balance_kind(self, line: GridLine, names: set[str], dated: bool) -> RowKind | None:
        """A balance, told by its label. A payee's name may hold the same words."""
        if not names & _BALANCES.keys():
            return None
        vocabulary, text = self._vocabulary, text_of(line)
        amount, balance = _has_figure(line, self.amounts), _has_figure(line, self.balances)
        if balance and not amount:
            named = [name for name in vocabulary.labels.names(text) if name in _BALANCES]
            return next((_BALANCES[name] for name in sorted(named, key=lambda name: name == "balance")), None)
        like_a_row = amount and (dated or (bool(self.balances) and self._carries_dates))
        first = next(cell.text for cell in line.cells if cell and cell.type == "text")
        for label, wanted in ((text, tuple(_BALANCES)), (first, ("opening", "closing"))):
            name = label_name(label, vocabulary, wanted)
            payee = self._is_payee(tokens(label)) or (balance and _CODE.search(label))
            if name is not None and not (like_a_row and payee):
                return _BALANCES[name]
        if like_a_row or not amount:
            return None
        leading = [
            hit for hit in vocabulary.labels.outer_hits(tokens(text)) if hit.start == 0 and hit.end > 1
        ]
        return next((_BALANCES[hit.name] for hit in leading if hit.name in ("opening", "closing")), None)

    def _total_kind(self, line: GridLine, names: set[str], dated: bool) -> RowKind | None:
        """A total, told by its label and by not looking like the rows around it."""
        words, balance = tokens(text_of(line)), _has_figure(line, self.balances)
        if dated and _has_figure(line, self.amounts):
            is_total = "total" in names and not balance and not self._is_payee(words)
        elif "total" in names:
            like_a_row = (balance or self._carries_dates) and self._keeps_to_columns(line)
            is_total = not (like_a_row and self._is_payee(words))
        else:
            is_total = bool(names & _FLOWS) and not (balance or self._carries_dates or self._is_payee(words))
        return "total" if is_total else None

    def _is_payee(self, words: Tokens) -> bool:
        """Whether a text has a word of its own, besides the class's words and the small ones between them."""
        vocabulary = self._vocabulary
        lists = (vocabulary.labels, vocabulary.headers, *vocabulary.meanings.values())
        known = {at for phrases in lists for hit in phrases.hits(words) for at in range(hit.start, hit.end)}
        return any(
            at not in known and len(word) > JOINING_WORD and word.isalpha() and not month_number(word)
            for at, word in enumerate(words)
        )

    @cached_property
    def _carries_dates(self) -> bool:
        """Whether rows here go without a date of their own, so that a line's lack of one says little."""
        lines = [line for line in self._grid.lines if _has_figure(line, self.amounts) and line.fits]
        labels = self._vocabulary.labels
        undated = sum(not self.date_of(line) and "total" not in labels.names(text_of(line)) for line in lines)
        return undated > max(1, UNDATED_SHARE * len(lines))

    def _keeps_to_columns(self, line: GridLine) -> bool:
        """Whether a line's words stand where a row's words do."""
        size = line.line.words[0].size
        for at, cell in enumerate(line.cells):
            if cell is None or cell.type != "text":
                continue
            more_date = (
                at in self.dates and len(cell.text) <= LONGEST_DATE_PIECE and any(map(str.isdigit, cell.text))
            )
            column = self._grid.columns[at]
            if at in self._valued and not more_date and not is_mark(cell):
                return False
            if column.type == "text" and cell.x0 < column.x0 - OUTDENT * size:
                return False
        return line.fits
