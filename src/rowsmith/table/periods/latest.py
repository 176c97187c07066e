"""The likeliest period of a statement's first column, where its header is lost or misread.

A guess made here always leaves the header unclear, so the document is held back.
"""

from collections.abc import Sequence
from datetime import date

from rowsmith.table.periods.fiscal import months_before
from rowsmith.table.periods.header import QUARTER, SEASON_DAYS, Header, Period

# The latest quarter is set beside its year to date, the quarter before, and that of a year earlier.
COMPARED_MONTHS = (0, 3, 12)


def _compared(end: date) -> set[date]:
    return {months_before(end, months) for months in COMPARED_MONTHS}


def _near(one: date, other: date) -> bool:
    return abs((one - other).days) <= SEASON_DAYS


def _is_misdated(first: Period, others: Sequence[Period], latest: date) -> bool:
    """Whether the first column has no date, or one that fits no other column while the latest does."""
    if first.end is None:
        return True
    ends = {period.end for period in others}
    fits = not ends.isdisjoint(_compared(first.end)) or any(
        _near(first.end, day) for day in _compared(latest)
    )
    return not fits and not ends.isdisjoint(_compared(latest))


def assume_latest_quarter(header: Header, latest: date) -> None:
    """Where no column of a basis is surely the quarter that the document reports, its first column is."""
    for basis in {period.basis for period in header.periods}:
        first, *others = [period for period in header.periods if period.basis == basis]
        rivals = [period for period in others if (period.end, period.length) == (latest, QUARTER)]
        leads = bool(others) and others[0].end == months_before(latest, int(QUARTER))
        longer = first.length not in (QUARTER, None) and header.lengths_clear
        if (rivals or longer) and not leads:
            continue
        if _is_misdated(first, others, latest):
            first.end, first.other_end, header.ends_clear = latest, None, False
        if first.end == latest and (rivals or first.length != QUARTER):
            first.length, header.lengths_clear = QUARTER, False
            for rival in rivals:
                rival.length = None
