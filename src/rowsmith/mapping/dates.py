"""Settle how a document's dates read: day or month first, the period, and the year of yearless dates."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from datetime import date, timedelta
from itertools import product

from msgspec import Struct

from rowsmith.core.job import DateOrder
from rowsmith.core.result import Finding, Question
from rowsmith.core.table import Fact, Json, Table
from rowsmith.core.values import date_parts, to_date
from rowsmith.table.ledger.columns import PACKED_DATE

ORDERS: tuple[DateOrder, ...] = ("mdy", "dmy")
# Without a period, yearless rows lie at most this long before and after a date that the document prints.
BEFORE_ANCHOR, AFTER_ANCHOR = timedelta(325), timedelta(40)
# A date that the last row is this near to is likely the statement's own; the second figure is a looser try.
NEAR_ANCHOR = (timedelta(35), timedelta(100))
# The share of those dates that must give the same year.
AGREEING_SHARE = 2 / 3
# From a day to the last one of the twelve months that begin with it.
YEAR = timedelta(364)
# A period shows the order of day and month if it holds this share of the dates, and this much more than the
# other order. A later period replaces an earlier only with a greater lead: offers and fee periods come later.
HELD_SHARE, CLEAR_LEAD, LATER_PERIOD_LEAD = 0.9, 0.2, 0.3
# Dates have the year first if they otherwise span more days than this, and so many times more than that way.
LONGEST_LEDGER, YEAR_FIRST_LEAD = 1500, 5
_SHORT_YEAR = re.compile(r"\d\d[-/.]\d\d?[-/.]\d\d")
_TIME = re.compile(r"[ T]\d\d?:\d\d.*")
_DOTTED = re.compile(r"\d\d?\.\d\d?(?:\.|$)")


class Dating(Struct, frozen=True):
    context: Json
    doubts: tuple[Finding, ...] = ()


def date_texts(tables: Sequence[Table], fields: Collection[str]) -> list[str]:
    """The distinct dates that these fields print, without their times of day."""
    texts: dict[str, None] = {}
    for table in tables:
        for header in (header for field in fields for header in table.headers_of(field)):
            for row in table.rows:
                if row.kind == "data" and (text := row.values.get(header) or row.extra_data.get(header)):
                    texts[_TIME.sub("", text) if ":" in text else text] = None
    return list(texts)


def _day(text: str, order: DateOrder, year_from: date | None = None) -> date | None:
    iso = to_date(text, {"date_order": order, "year_from": year_from and year_from.isoformat()})
    return date.fromisoformat(iso) if iso and "1901" < iso < "2200" else None


def _period(fact: Fact, order: DateOrder) -> tuple[date, date] | None:
    first, last = fact.texts
    end = _day(last, order)
    if end is None:
        return None
    start = (
        _day(f"{first}/{end.month}/{end.year}", "dmy") if first.isdigit() else _day(first, order, end - YEAR)
    )
    return (start, end) if start is not None and start <= end else None


def _year_from(start: date, end: date) -> date:
    """Where the twelve months begin that hold the period, with more room before it than after."""
    return start - timedelta(max(0, (YEAR - (end - start)).days) * 2 // 3)


def _best_period(
    texts: Collection[str], facts: Sequence[Fact], order: DateOrder
) -> tuple[float, tuple[date, date] | None]:
    """The printed period that holds most of the rows' dates, and the share that it holds."""
    best: tuple[float, tuple[date, date] | None] = (0.0, None)
    printed = {fact.texts: fact for fact in facts if fact.name == "period"}
    for start, end in filter(None, (_period(fact, order) for fact in printed.values())):
        days = [_day(text, order, _year_from(start, end)) for text in texts]
        share = sum(day is not None and start <= day <= end for day in days) / len(days) if days else 1.0
        if best[1] is None or share > best[0] + LATER_PERIOD_LEAD:
            best = (share, (start, end))
    return best


def _ordinals(texts: Collection[str], order: DateOrder) -> list[int]:
    """Numbers that sort as the dates do, about one apart for each day."""
    parts = [part for text in texts if (part := date_parts(text, order))]
    return [((year or 0) * 12 + month) * 31 + day for year, month, day in parts]


def _span(texts: Collection[str], order: DateOrder) -> int:
    days = _ordinals(texts, order)
    return max(days) - min(days) if days else 0


def _reads_two_ways(text: str) -> bool:
    return date_parts(text, "dmy") != date_parts(text, "mdy")


def _more_readable(texts: Collection[str]) -> DateOrder | None:
    month_first, day_first = (len(_ordinals(texts, order)) for order in ORDERS)
    return None if month_first == day_first else ORDERS[day_first > month_first]


def _better_in_period(texts: Collection[str], facts: Sequence[Fact]) -> DateOrder | None:
    month_first, day_first = (_best_period(texts, facts, order)[0] for order in ORDERS)
    clear = max(month_first, day_first) > HELD_SHARE and abs(month_first - day_first) > CLEAR_LEAD
    return ORDERS[day_first > month_first] if clear else None


def _may_be_year_first(texts: Collection[str]) -> bool:
    """24-03-15 and 24-03-18 lie three days apart with the year first, and three years apart otherwise."""
    if not all(_SHORT_YEAR.fullmatch(text) and date_parts(text, "ymd") for text in texts):
        return False
    others = [_span(texts, order) for order in ORDERS if len(_ordinals(texts, order)) == len(texts)]
    return min(others, default=LONGEST_LEDGER + 1) > max(
        LONGEST_LEDGER, YEAR_FIRST_LEAD * _span(texts, "ymd")
    )


def choose_order(texts: Collection[str], facts: Sequence[Fact]) -> tuple[DateOrder, bool]:
    """The order of day and month in the rows' dates, and whether the document settles it."""
    if texts and all(PACKED_DATE.fullmatch(text) for text in texts):
        return "ymd", True
    if texts and _may_be_year_first(texts):
        return "ymd", _best_period(texts, facts, "ymd")[0] > HELD_SHARE
    ambiguous = any(map(_reads_two_ways, texts))
    others = {text for fact in facts if fact.name in ("date", "as_of") for text in fact.texts}
    order = _more_readable(texts) or (_better_in_period(texts, facts) if ambiguous else None)
    order = order or _more_readable(others)
    if order is None and any(_DOTTED.match(text) for text in texts):
        order = "dmy"
    return (order, True) if order else (min(ORDERS, key=lambda order: _span(texts, order)), not ambiguous)


def order_doubt(texts: Collection[str], order: DateOrder) -> Finding:
    example = next(filter(_reads_two_ways, texts), next(iter(texts)))
    first = "the year" if order == "ymd" else "the day or the month"
    message = (
        f"Nothing shows whether {example} has {first} first; it was read as {order}."
        " Say which with --date-order."
    )
    choices = ("ymd", "dmy", "mdy") if order == "ymd" else ("dmy", "mdy")
    return Finding("date-order", message, question=Question("date_order", "date_order", choices))


def _anchors(facts: Sequence[Fact], name: str, order: DateOrder) -> list[date]:
    """The dates of one kind of fact. A month with its year stands for a day at its end."""
    day = "28 " if name == "month" else ""
    return [found for fact in facts if fact.name == name and (found := _day(day + fact.texts[0], order))]


def _anchored(yearless: Collection[str], facts: Sequence[Fact], order: DateOrder) -> tuple[date | None, bool]:
    """Where yearless dates' year begins, going by the other dates printed, and whether those agree."""
    years = list(dict.fromkeys(int(fact.texts[0]) for fact in facts if fact.name == "year"))
    for names, near in product((("as_of",), ("date", "month")), NEAR_ANCHOR):
        votes: Counter[tuple[date, ...]] = Counter()
        starts: dict[tuple[date, ...], date] = {}
        for anchor in (anchor for name in names for anchor in _anchors(facts, name, order)):
            days = tuple(day for text in yearless if (day := _day(text, order, anchor - BEFORE_ANCHOR)))
            if days and max(days) > anchor - near:
                votes[days] += 1
                starts.setdefault(days, anchor - BEFORE_ANCHOR)
        if votes:
            days, count = votes.most_common(1)[0]
            # A date in the small print may be years old.
            outdated = "as_of" not in names and count == 1 and min(years, default=0) > max(days).year + 1
            return starts[days], count >= AGREEING_SHARE * votes.total() and not outdated
    if not years:
        return None, False
    months = {parts[1] for text in yearless if (parts := date_parts(text, order))}
    return date(years[0], 1, 1), len(years) == 1 and not {1, 12} <= months


def date_context(texts: Collection[str], facts: Sequence[Fact], order: DateOrder) -> Dating:
    """The period of some rows and the year of their yearless dates. `facts` come nearest first."""
    share, period = _best_period(texts, facts, order)
    yearless = [text for text in texts if (parts := date_parts(text, order)) and parts[0] is None]
    if share == 0 and yearless:
        period = None
    start: date | None = None
    year_from: date | None = None
    end, sure = next(iter(_anchors(facts, "as_of", order)), None), True
    if period is not None:
        start, end = period
        year_from, sure = _year_from(start, end), end - start <= YEAR + timedelta(1)
    elif yearless:
        year_from, sure = _anchored(yearless, facts, order)
    days = {"period_start": start, "period_end": end, "year_from": year_from}
    context: Json = {"date_order": order} | {name: day and day.isoformat() for name, day in days.items()}
    if sure or not yearless:
        return Dating(context)
    return Dating(
        context, (Finding("year-unknown", f"The document does not settle the year of {yearless[0]}."),)
    )
