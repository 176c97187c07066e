"""One layout's way of writing words, dates and money."""

import tomllib
from datetime import date
from functools import cache
from pathlib import Path

from generator.locales import LOCALES, decimal
from generator.report import Cell
from generator.statements.layout import Signs, StatementLayout

# For each way of signing: the pattern of a negative figure, then of a positive one.
SIGN_PATTERNS: dict[Signs, tuple[str, str]] = {
    "minus": ("-{}", "{}"),
    "both": ("-{}", "+{}"),
    "brackets": ("({})", "{}"),
    "trailing minus": ("{}-", "{}"),
    "trailing both": ("{}-", "{}+"),
}


@cache
def _wording() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_name("wording.toml").read_text(encoding="utf-8"))


class Voice:
    def __init__(self, layout: StatementLayout) -> None:
        self.layout, self.locale = layout, LOCALES[layout.locale]
        self._words: dict[str, str] = {}
        for table in ("en", self.locale.language, layout.locale, "card" if layout.card else ""):
            for key, text in _wording().get(table, {}).items():
                choices = text.split("|")
                self._words[key] = choices[layout.wording % len(choices)]

    def word(self, key: str) -> str:
        return self._words[key].replace("/~", "/").replace("~", " ")

    def words(self, key: str) -> list[str]:
        return self._words[key].split(";")

    def header(self, key: str) -> str:
        return self._words[key].replace("~", "\n") if self.layout.two_line_header else self.word(key)

    def day(self, day: date, time: str = "00:00") -> Cell:
        text = self.locale.date(day, self.layout.date_format or self.locale.row_dates)
        return Cell(text.replace("hh:mm", time), day)

    def long_day(self, day: date) -> str:
        return self.locale.date(day, self.locale.period_dates)

    def mark(self, cents: int) -> str:
        return self.words("marks")[cents >= 0]

    def unsigned(self, cents: int) -> Cell:
        figure, symbol = self.locale.figure(cents, self.layout.grouped), self.locale.symbol
        text = {"none": figure, "before": symbol + figure, "after": f"{figure} {symbol.strip()}"}
        return Cell(text[self.layout.symbol], decimal(abs(cents)))

    def signed(self, cents: int, signs: Signs = "minus") -> Cell:
        """A figure that is positive in the holder's favour, turned round on a card."""
        shown = -cents if self.layout.card else cents
        return Cell(SIGN_PATTERNS[signs][shown >= 0].format(self.unsigned(cents).text), decimal(shown))

    def marked(self, cents: int) -> Cell:
        return Cell(f"{self.unsigned(cents).text} {self.mark(cents)}")

    def amount(self, cents: int) -> Cell:
        """The figure in a single amount column."""
        signs = self.layout.signs
        if signs in SIGN_PATTERNS:
            return self.signed(cents, signs)
        if signs == "marks" or (signs == "credit mark" and cents > 0):
            return self.marked(cents)
        if signs == "plus" and cents > 0:
            return Cell("+" + self.unsigned(cents).text)
        return self.unsigned(cents)

    def balance(self, cents: int) -> Cell:
        signs = self.layout.signs
        if self.layout.balance_marks:
            return self.marked(cents)
        return self.signed(
            cents, signs if signs in ("brackets", "trailing minus", "trailing both") else "minus"
        )
