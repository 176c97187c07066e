"""Settle what a header leaves to the rest of the document: basis, unit, currency, year to date."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date

from rowsmith.core.page import Document
from rowsmith.table.periods.header import QUARTER
from rowsmith.table.periods.settings import Settings
from rowsmith.table.periods.statements import TITLE_WORDS, Statement
from rowsmith.table.periods.wording import Wording

DAYS_IN_MONTH = 365.25 / 12
YEAR_LENGTH = "12"
# A report on one basis may mention the other in passing, but no more than this leaves room for.
CLEAR_MAJORITY = 0.75


def _only(values: Iterable[str | None]) -> str | None:
    distinct = set(filter(None, values))
    return distinct.pop() if len(distinct) == 1 else None


class Qualifier:
    def __init__(self, document: Document, settings: Settings, wording: Wording) -> None:
        self._settings, self._wording = settings, wording
        self._pages = {page.number: [line.text for line in page.lines] for page in document.pages}

    def settle(self, statements: Sequence[Statement]) -> None:
        for statement in statements:
            self._read_own(statement)
        units = _only(statement.unit for statement in statements)
        currencies = _only(statement.currency for statement in statements)
        stated = [(s, {p.basis for p in s.header.periods if p.basis}) for s in statements]
        for statement, bases in stated:
            statement.unit = statement.unit or units
            statement.currency = statement.currency or currencies or self._commonest_currency()
            if not bases and statement.header.bases_clear:
                self._set_basis(statement, self._implied_basis(statement, stated))
            self._count_months(statement, statements)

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
        usual = self._settings.usual_basis.get(
            statement.currency or "", self._settings.usual_basis.get("other")
        )
        spans = {(period.end, period.length) for period in statement.header.periods}
        rivals = [p for other, _ in stated if other.kind == statement.kind for p in other.header.periods]
        alike = {p.basis for p in rivals if p.basis and (p.end, p.length) in spans}
        named = {basis for _, bases in stated for basis in bases}
        if alike:
            return usual if usual not in alike and statement.kind in statement.titled else None
        if len(named) == 1:
            return named.pop()
        if named:
            return _only(b for other, bases in stated if other.page == statement.page for b in bases)
        texts = [text for lines in self._pages.values() for text in lines]
        mentions = [basis for text in texts for basis in self._wording.mentions("basis", text)]
        return usual if mentions.count(usual or "") >= CLEAR_MAJORITY * len(mentions) else None

    def _count_months(self, statement: Statement, statements: Sequence[Statement]) -> None:
        """A year to date runs from the end of the financial year, which other columns show."""
        for period in statement.header.periods:
            if self._settings.statements[statement.kind or ""].instant:
                period.length = None
            elif period.end and period.length and not period.length.isdigit():
                titled = set(self._wording.mentions("months", statement.title)) - {QUARTER}
                period.length = self._since_year_end(period.end, statements) or _only(
                    length for length in titled if length.isdigit()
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
