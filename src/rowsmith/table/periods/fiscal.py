"""Columns that name a period of a financial year and no date: `Q3 FY25`, `Second Quarter 2023`."""

import re
from calendar import monthrange
from datetime import date

from msgspec import Struct

_ORDINALS = ("first|1st", "second|2nd", "third|3rd", "fourth|4th")
_QUARTERS = [re.compile(rf"\bq ?{n}|\b{n}q|\b(?:{w}) quarter") for n, w in enumerate(_ORDINALS, 1)]
_TO_DATE = {6: re.compile(r"\bh ?1|\b1h|\b6 ?m(?![a-eg-z])"), 9: re.compile(r"\b9 ?m(?![a-eg-z])")}
_YEAR = re.compile(
    r"(?:fy|q ?[1-4]|[1-4]q|h1|1h|9m)[-'’ ]*(?:(?:20)?\d\d[-/])?(?:20)?(\d\d)\b"
    r"|\b(?:20\d\d[-/](?:20)?|20)(\d\d)\b"
)
# A period counted in weeks may end this many days into the next month.
SPILL_DAYS = 7


class Fiscal(Struct, frozen=True):
    end: int
    """Months from the start of the company's year 0."""
    months: int


def _quarters(text: str) -> list[int]:
    return [n for n, pattern in enumerate(_QUARTERS, 1) if pattern.search(text)]


def months_to_date(header: str) -> str | None:
    """How long the year has run, where a header says which quarter it is."""
    named = _quarters(header.casefold())
    return str(3 * named[0]) if len(named) == 1 else None


def fiscal_period(stack: str, header: str, length: str | None) -> Fiscal | None:
    """`stack` holds the words over the column, and `length` is that of the label that spans it."""
    stack = stack.casefold()
    years = _YEAR.findall(stack)
    if len(years) != 1:
        return None
    start = 12 * int("".join(years[0]))
    if own := _quarters(stack):
        return Fiscal(start + 3 * own[0], 3)
    months = next((n for n, pattern in _TO_DATE.items() if pattern.search(stack)), None)
    if months or length in ("6", "9", "12"):
        months = months or int(length or 0)
        return Fiscal(start + months, months)
    shared = _quarters(header.casefold())
    if length == "3" and len(shared) == 1:
        return Fiscal(start + 3 * shared[0], 3)
    return Fiscal(start + 12, 12) if "fy" in stack and length is None else None


def months_before(day: date, months: int) -> date:
    """The end of an earlier month. A day in a month's first week closes the month before."""
    year, month = divmod(12 * day.year + day.month - 1 - months - (day.day <= SPILL_DAYS), 12)
    return date(year, month + 1, monthrange(year, month + 1)[1]) if months else day
