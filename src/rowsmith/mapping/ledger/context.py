"""What a ledger says about itself: its dates, account, holder, issuer and currency."""

import re
from collections.abc import Sequence
from itertools import pairwise

from msgspec.structs import replace

from rowsmith.core.job import FileAnswers
from rowsmith.core.reading import Reading
from rowsmith.core.result import Finding
from rowsmith.core.table import Fact, Json, Table
from rowsmith.core.values import CURRENCIES
from rowsmith.mapping.dates import choose_order, date_context, date_texts, order_doubt
from rowsmith.mapping.ledger.ends import DOCUMENT_END
from rowsmith.table.facts import identifier
from rowsmith.table.ledger.columns import AMOUNTS, DATES

# The signs that stand for one currency only.
_SIGNS = {
    "£": "GBP",
    "€": "EUR",
    "₹": "INR",
    "₦": "NGN",
    "S$": "SGD",
    "HK$": "HKD",
    "A$": "AUD",
    "US$": "USD",
    "R$": "BRL",
}
_CURRENCY = re.compile(r"\b[A-Z]{3}\b|[A-Z]{0,2}\$|[£€₹₦]")
# An issuer's name is a short line at the head of a page.
_NAME_WORDS, _LETTERHEAD_LINES = 6, 6
_CURRENCY_ROWS = 5


def _currency_in(texts: Sequence[str]) -> str | None:
    codes = (_SIGNS.get(found, found) for text in texts for found in _CURRENCY.findall(text))
    return next(
        (code for code in codes if len(code) == 3 and code.isalpha() and f" {code} " in CURRENCIES), None
    )


def _currency(tables: Sequence[Table], facts: Sequence[Fact]) -> str | None:
    headers = [
        (table, header)
        for table in tables
        for field in (*AMOUNTS, "balance")
        for header in table.headers_of(field)
    ]
    figures = [row.values.get(header, "") for table, header in headers for row in table.rows[:_CURRENCY_ROWS]]
    balances = [
        text for fact in facts if fact.name in ("opening", "closing") for text in (fact.cell.text, fact.label)
    ]
    said = [text for fact in facts if fact.name == "currency" for text in (fact.label, *fact.texts)]
    return _currency_in([header for _, header in headers] + figures + balances[:4] + said)


def _names(facts: Sequence[Fact]) -> Json:
    holders = (
        text for fact in facts if fact.name == "holder" for text in fact.texts if text and ":" not in text
    )
    issuers = (
        fact.label
        for fact in facts
        if fact.name == "issuer"
        and fact.label.count(" ") < _NAME_WORDS
        and fact.cell.line < _LETTERHEAD_LINES
    )
    return {"holder": next(holders, None), "issuer": next(issuers, None)}


def _repeats_dates(printed: Sequence[str | None]) -> bool:
    return any(a is not None and a == b for a, b in pairwise(printed))


def undated_doubts(reading: Reading) -> list[Finding]:
    """Where every other row prints its date, an amount with none may be a total under an unknown label."""
    doubts = []
    for table in reading.tables:
        dates = [header for field in DATES for header in table.headers_of(field)]
        vouching = {*dates, *table.headers_of("balance")}
        bare = [row for row in table.rows if row.kind == "data" and vouching.isdisjoint(row.values)]
        if bare and dates and _repeats_dates([row.values.get(dates[0]) for row in table.rows]):
            message = "This amount has no date, and no sum shows that it is a transaction."
            doubts.append(Finding("undated-row", message, *bare[0].place))
    return doubts


def _dating_habit(table: Table) -> Json:
    """With two columns of dates: whether the first is left empty where the row before has the same."""
    made, posted = table.headers_of("date"), table.headers_of("posted_date")
    if not made or not posted:
        return {}
    printed = [row.values.get(made[0]) for row in table.rows if row.kind == "data"]
    once_a_day = printed[0] is not None and not _repeats_dates(printed) and not table.context["owed"]
    return {"date_once_a_day": once_a_day}


def describe(reading: Reading, answers: FileAnswers) -> Reading:
    """The reading with each part's context completed, and the doubts that its dates leave."""
    texts = date_texts(reading.tables, ("date", "posted_date"))
    order, settled = (answers.date_order, True) if answers.date_order else choose_order(texts, reading.facts)
    doubts = [] if settled else [order_doubt(texts, order)]
    parts: dict[int, list[Table]] = {}
    for table in reading.tables:
        parts.setdefault(table.part, []).append(table)
    described, previous_end = [], (0, 0)
    for tables in parts.values():
        places = [row.place for table in tables for row in table.rows if row.kind == "data"] or [DOCUMENT_END]
        start = min(places)
        own = [fact for fact in reading.facts if previous_end < fact.place < start]
        facts = own + list(reading.facts) if len(parts) > 1 else list(reading.facts)
        dating = date_context(
            date_texts(tables, ("date",)) or date_texts(tables, ("posted_date",)), facts, order
        )
        numbers = [number for fact in own if fact.name == "account" and (number := identifier(fact))]
        account = (numbers[-1] if len(parts) > 1 else numbers[0]) if numbers else None
        context = dating.context | _names(facts) | {"account": account, "currency": _currency(tables, facts)}
        described += [
            replace(table, context=table.context | context | _dating_habit(table)) for table in tables
        ]
        doubts += dating.doubts
        previous_end = max(places)
    return replace(reading, tables=tuple(described), doubts=(*reading.doubts, *doubts))
