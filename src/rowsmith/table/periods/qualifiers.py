"""Settle what a header leaves to the rest of the document: basis, unit, currency, year to date."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from functools import cached_property

from rowsmith.core.page import Document
from rowsmith.table.periods.blocks import is_nil
from rowsmith.table.periods.ends import dates_in
from rowsmith.table.periods.fiscal import months_before, months_to_date
from rowsmith.table.periods.header import QUARTER, YEAR_LENGTH
from rowsmith.table.periods.latest import assume_latest_quarter
from rowsmith.table.periods.settings import Settings
from rowsmith.table.periods.statements import TITLE_WORDS, Statement
from rowsmith.table.periods.wording import Wording

DAYS_IN_MONTH = 365.25 / 12
# A report on one basis may mention the other in passing, but no more than this leaves room for.
CLEAR_MAJORITY = 0.75

_ENDED = re.compile(r"\b(?:ended|ending|as of|as at) (.{8,24})", re.IGNORECASE)


def _only(values: Iterable[str | None]) -> str | None:
    distinct = set(filter(None, values))
    return distinct.pop() if len(distinct) == 1 else None


def _rival_bases(statement: Statement, statements: Sequence[Statement]) -> set[str]:
    """The bases on which statements of its kind give any of its periods."""
    spans = {(period.end, period.length) for period in statement.header.periods}
    rivals = [p for other in statements if other.kind == statement.kind for p in other.header.periods]
    return {p.basis for p in rivals if p.basis and (p.end, p.length) in spans}


class Qualifier:
    def __init__(self, document: Document, settings: Settings, wording: Wording) -> None:
        self._settings, self._wording = settings, wording
        self._pages = {page.number: [line.text for line in page.lines] for page in document.pages}

    def settle(self, statements: Sequence[Statement]) -> None:
        for statement in statements:
            self._read_own(statement)
            self._date_fiscal_periods(statement, statements)
            self._assume_latest_quarter(statement)
        units = _only(statement.unit for statement in statements)
        currencies = _only(statement.currency for statement in statements)
        stated = [(s, {p.basis for p in s.header.periods if p.basis}) for s in statements]
        for statement, bases in stated:
            statement.unit = statement.unit or units
            statement.currency = statement.currency or currencies or self._commonest_currency()
            if not bases and statement.header.bases_clear:
                self._set_basis(statement, self._implied_basis(statement, stated))
            self._count_months(statement, statements)
        for statement in statements:
            if not any(period.basis for period in statement.header.periods):
                self._set_basis(statement, self._likeliest_basis(statement, statements))
                statement.header.bases_clear = False

    def _nearest(self, name: str, texts: Iterable[str]) -> list[str]:
        return next(filter(None, (self._wording.mentions(name, text) for text in texts)), [])

    def _on_pages(self, name: str, pages: Iterable[int]) -> list[str]:
        texts = [text for page in pages for text in self._pages[page] if len(text.split()) <= TITLE_WORDS]
        return [meaning for text in texts for meaning in self._wording.mentions(name, text)[:1]]

    def _read_own(self, statement: Statement) -> None:
        titles = statement.titles
        units = self._nearest("unit", titles)
        statement.unit = units[0] if units else _only(self._on_pages("unit", [statement.page]))
        signs = [line.text for item in statement.items[:2] for line in item.lines]
        statement.currency = next(iter(self._nearest("currency", [*titles, *signs])), None)
        if not any(period.basis for period in statement.header.periods) and statement.header.bases_clear:
            self._set_basis(statement, _only(self._nearest("basis", titles)))

    def _date_fiscal_periods(self, statement: Statement, statements: Sequence[Statement]) -> None:
        """The latest period ends on the title's date. Any other date of the document is only a guess."""
        periods = statement.header.periods
        numbered = [period.fiscal for period in periods if period.fiscal is not None]
        if not numbered:
            return
        titled = set(dates_in(self._wording.mended(statement.title), "dmy"))
        dated = [p.end for s in statements for p in s.header.periods if p.end and p.fiscal is None]
        latest = max(titled or dated or self._period_ends, default=None)
        if latest is None:
            return
        quarters = [period.fiscal for period in periods if period.fiscal and period.length == QUARTER]
        for period in periods:
            period.end = months_before(latest, max(quarters or numbered) - (period.fiscal or 0))
        statement.header.ends_clear = len(titled) == 1 and (latest + timedelta(days=1)).day == 1

    def _assume_latest_quarter(self, statement: Statement) -> None:
        """The quarter that a document reports is the one whose end its text names most often."""
        quarterly = any(period.length == QUARTER for period in statement.header.periods) or (
            QUARTER in self._on_pages("months", [statement.page])
        )
        if quarterly and self._settings.statements[statement.kind or ""].quarterly and self._period_ends:
            counts = Counter(self._period_ends)
            assume_latest_quarter(statement.header, max(counts, key=lambda day: (counts[day], day)))

    @cached_property
    def _period_ends(self) -> list[date]:
        """The dates that the text calls the end of a period."""
        pages = [self._wording.mended(" ".join(lines)) for lines in self._pages.values()]
        return [day for page in pages for text in _ENDED.findall(page) for day in dates_in(text, "dmy")[:1]]

    def _commonest_currency(self) -> str | None:
        counts = Counter(self._on_pages("currency", self._pages))
        return counts.most_common(1)[0][0] if counts else None

    @staticmethod
    def _set_basis(statement: Statement, basis: str | None) -> None:
        for period in statement.header.periods:
            period.basis = basis

    def _implied_basis(
        self, statement: Statement, stated: Sequence[tuple[Statement, set[str]]]
    ) -> str | None:
        """A statement with no basis is the counterpart of one that names it, or shares the others'."""
        usual, shown = self._usual_basis(statement), self._basis_of_lines(statement)
        alike = _rival_bases(statement, [other for other, _ in stated])
        named = {basis for _, bases in stated for basis in bases}
        if shown and shown != usual:
            return shown if named == {shown} and not alike else None
        if alike:
            return usual if usual not in alike and statement.kind in statement.titled else None
        if len(named) == 1:
            return named.pop()
        if named:
            return _only(b for other, bases in stated if other.page == statement.page for b in bases)
        texts = [text for lines in self._pages.values() for text in lines]
        mentions = [basis for text in texts for basis in self._wording.mentions("basis", text)]
        return usual if mentions.count(usual or "") >= CLEAR_MAJORITY * len(mentions) else None

    def _usual_basis(self, statement: Statement) -> str | None:
        usual = self._settings.usual_basis
        return usual.get(statement.currency or "", usual.get("other"))

    def _basis_of_lines(self, statement: Statement) -> str | None:
        """Some lines have amounts on one basis only."""
        filled = [
            i
            for i in statement.items
            if not all(is_nil(c.text) or not c.text.strip("0.") for c in i.figures.values())
        ]
        return _only(self._wording.meaning("basis_lines", item.text) for item in filled)

    def _likeliest_basis(self, statement: Statement, statements: Sequence[Statement]) -> str | None:
        """A guess for a statement that is held back: by its lines, its page, custom, then what is left."""
        on_page = Counter(self._on_pages("basis", [statement.page])).most_common(1)
        guesses = [self._basis_of_lines(statement), *dict(on_page), self._usual_basis(statement)]
        taken = _rival_bases(statement, statements)
        return next((b for b in (*guesses, *self._wording.choices("basis")) if b and b not in taken), None)

    def _count_months(self, statement: Statement, statements: Sequence[Statement]) -> None:
        """A year to date runs from the end of the financial year, which other columns show."""
        for period in statement.header.periods:
            if self._settings.statements[statement.kind or ""].instant:
                period.length = None
            elif period.end and period.length and not period.length.isdigit():
                titled = set(self._wording.mentions("months", statement.title)) - {QUARTER}
                period.length = (
                    self._since_year_end(period.end, statements)
                    or _only(length for length in titled if length.isdigit())
                    or months_to_date(" ".join([other.printed for other in statement.header.periods]))
                )

    def _since_year_end(self, end: date, statements: Sequence[Statement]) -> str | None:
        years, instants = [], []
        for statement in statements:
            instant = self._settings.statements[statement.kind or ""].instant
            for period in statement.header.periods:
                if period.end:
                    months = str(round((end - period.end).days / DAYS_IN_MONTH) % 12 or 12)
                    years += [months] if period.length == YEAR_LENGTH else []
                    instants += [months] if instant and months != YEAR_LENGTH else []
        # A balance sheet three months old may be the last quarter's and not the last year's.
        return _only(years) or _only(months for months in instants if months != QUARTER)
