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

ORDERS: tuple[DateOrder, ...] = ("mdy", "dmy")
# Without a period, yearless rows lie at most this long before and after a date that the document prints.
BEFORE_ANCHOR, AFTER_ANCHOR = timedelta(325), timedelta(40)
# A date that the last row is this near to is likely the statement's own; the second figure is a looser try.
NEAR_ANCHOR = (timedelta(35), timedelta(100))
_PACKED_YEAR_FIRST = re.compile(r"(?:19|20)\d\d[01]\d[0-3]\d")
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
        _day(f"{first}/{end.month}/{end.year}", "dmy")
        if first.isdigit()
        else _day(first, order, end - timedelta(364))
    )
    return (start, end) if start is not None and start <= end else None


def _year_from(start: date, end: date) -> date:
    """Where the twelve months begin that have the period in their middle."""
    return start - timedelta(max(0, 364 - (end - start).days) * 2 // 3)


def _best_period(
    texts: Collection[str], facts: Sequence[Fact], order: DateOrder
) -> tuple[float, tuple[date, date] | None]:
    """The printed period that holds most of the rows' dates, and the share that it holds."""
    best: tuple[float, tuple[date, date] | None] = (0.0, None)
    printed = {fact.texts: fact for fact in facts if fact.name == "period"}
    for start, end in filter(None, (_period(fact, order) for fact in printed.values())):
        days = [_day(text, order, _year_from(start, end)) for text in texts]
        share = sum(day is not None and start <= day <= end for day in days) / len(days) if days else 1.0
        # A later period replaces an earlier one only if it is much better: offers and fee periods come later.
        if best[1] is None or share > best[0] + 0.3:
            best = (share, (start, end))
    return best


def _span(texts: Collection[str], order: DateOrder) -> int:
    parts = [part for text in texts if (part := date_parts(text, order))]
    days = [(year or 0) * 372 + month * 31 + day for year, month, day in parts]
    return max(days) - min(days) if days else 0


def choose_order(texts: Collection[str], facts: Sequence[Fact]) -> tuple[DateOrder, bool]:
    """The order of day and month in the rows' dates, and whether the document settles it."""
    if texts and all(_PACKED_YEAR_FIRST.fullmatch(text) for text in texts):
        return "ymd", True
    others = {text for fact in facts if fact.name in ("date", "as_of") for text in fact.texts}
    for evidence in (texts, others):
        readable = [sum(date_parts(text, order) is not None for text in evidence) for order in ORDERS]
        if readable[0] != readable[1]:
            return ORDERS[readable[1] > readable[0]], True
        if evidence is texts:
            if all(date_parts(text, "dmy") == date_parts(text, "mdy") for text in texts):
                continue
            shares = [_best_period(texts, facts, order)[0] for order in ORDERS]
            if max(shares) > 0.9 and abs(shares[0] - shares[1]) > 0.2:
                return ORDERS[shares[1] > shares[0]], True
    if any(_DOTTED.match(text) for text in texts):
        return "dmy", True
    settled = all(date_parts(text, "dmy") == date_parts(text, "mdy") for text in texts)
    return min(ORDERS, key=lambda order: _span(texts, order)), settled


def order_doubt(texts: Collection[str], order: DateOrder) -> Finding:
    example = next(text for text in texts if date_parts(text, "dmy") != date_parts(text, "mdy"))
    message = f"Nothing shows whether {example} has the day or the month first; it was read as {order}. Say which with --date-order."
    return Finding("date-order", message, question=Question("date_order", "date_order", ("dmy", "mdy")))


def _anchored(yearless: Collection[str], facts: Sequence[Fact], order: DateOrder) -> tuple[date | None, bool]:
    """Where yearless dates' year begins, going by the other dates printed, and whether those agree."""
    for name, near in product(("as_of", "date"), NEAR_ANCHOR):
        votes: Counter[tuple[date, ...]] = Counter()
        starts: dict[tuple[date, ...], date] = {}
        for anchor in filter(None, (_day(fact.texts[0], order) for fact in facts if fact.name == name)):
            days = tuple(day for text in yearless if (day := _day(text, order, anchor - BEFORE_ANCHOR)))
            if days and max(days) > anchor - near:
                votes[days] += 1
                starts.setdefault(days, anchor - BEFORE_ANCHOR)
        if votes:
            days, count = votes.most_common(1)[0]
            return starts[days], 3 * count >= 2 * votes.total()
    years = list(dict.fromkeys(fact.texts[0] for fact in facts if fact.name == "year"))
    months = {parts[1] for text in yearless if (parts := date_parts(text, order))}
    return (date(int(years[0]), 1, 1), len(years) == 1 and not {1, 12} <= months) if years else (None, False)


def date_context(texts: Collection[str], facts: Sequence[Fact], order: DateOrder) -> Dating:
    """The period of some rows and the year of their yearless dates. `facts` come nearest first."""
    share, period = _best_period(texts, facts, order)
    yearless = [text for text in texts if (parts := date_parts(text, order)) and parts[0] is None]
    if period is not None and share == 0 and yearless:
        period = None
    as_of = next(filter(None, (_day(fact.texts[0], order) for fact in facts if fact.name == "as_of")), None)
    context: Json = {
        "date_order": order,
        "period_start": period[0].isoformat() if period else None,
        "period_end": (end := period[1] if period else as_of) and end.isoformat(),
    }
    if period is not None:
        start, sure = _year_from(*period), (period[1] - period[0]).days < 366
    else:
        start, sure = _anchored(yearless, facts, order) if yearless else (None, True)  # type: ignore[assignment]
    context["year_from"] = start and start.isoformat()
    if yearless and not sure:
        return Dating(
            context, (Finding("year-unknown", f"The document does not settle the year of {yearless[0]}."),)
        )
    return Dating(context)
