"""The date on which each column's period ends, from a header that may print it in pieces."""

import re
from calendar import monthrange
from collections.abc import Sequence
from datetime import date

from rowsmith.core.page import Word
from rowsmith.core.values import month_number, to_date
from rowsmith.table.periods.blocks import YEAR, Span
from rowsmith.table.periods.spread import Label, spread

# The most words in a date with its lead-in: "As at 31 March 2024".
DATE_WORDS = 5

_DAY = r"(?<!\d)([0-3]?\d)(?!\d) ?(?:st|nd|rd|th)?"
_LAST_DAYS = re.compile(r"(?:2[89]|3[01])(?:st|th)?", re.IGNORECASE)
_MONTH_NAME = re.compile(r"[^\W\d_]{3,9}")
_DAY_BEFORE = re.compile(rf"{_DAY}(?: of)?[-/., ]*$", re.IGNORECASE)
_DAY_AFTER = re.compile(rf"[-., ]*{_DAY}", re.IGNORECASE)
_SHORT_YEAR = re.compile(r"[-/.,'’ ]*(\d\d)(?!\d)")
_LONG_YEAR = re.compile(r"(?:19[89]|20[0-6])\d")
_IN_FIGURES = re.compile(
    r"(?<!\d)(\d\d?) ?[-/.,] ?(\d\d?) ?[-/.,] ?(\d{4}|\d\d(?!\d))"
    r"|(\d{4})[-/.](\d\d)[-/.](\d\d)|(\d\d)\.?(\d\d)\.?(20\d\d)"
)
_ZERO = re.compile(r"(?<=[23])[oO](?=(?:th|TH)?\b)")


def _iso(text: str, order: str) -> date | None:
    found = to_date(text, {"date_order": order})
    return date.fromisoformat(found) if found else None


def _named_months(text: str) -> list[tuple[int, int | None, str]]:
    """Each month that the text names, with the day beside it and the text that follows both."""
    found = []
    text = _ZERO.sub("0", text)
    for name in _MONTH_NAME.finditer(text):
        word = name[0].casefold()
        month = month_number(word) or month_number(re.sub("^(?:st|nd|rd|th)", "", word))
        if month:
            before, rest = _DAY_BEFORE.search(text[: name.start()]), text[name.end() :]
            after = None if before else _DAY_AFTER.match(rest)
            day = before or after
            found.append((month, int(day[1]) if day else None, rest[after.end() :] if after else rest))
    return found


def dates_in(text: str, order: str) -> list[date]:
    """The whole dates in a text. A month with a year and no day stands for the month's end."""
    found = [_iso("/".join(filter(None, match.groups())), order) for match in _IN_FIGURES.finditer(text)]
    for month, day, rest in _named_months(text):
        long, short = _LONG_YEAR.search(rest), _SHORT_YEAR.match(rest)
        if not long and not short:
            continue
        year = int(long[0]) if long else 2000 + int(short[1] if short else 0)
        found.append(_iso(f"{year}/{month}/{day or monthrange(year, month)[1]}", "ymd"))
    return [day for day in found if day]


def _month_end(text: str) -> date | None:
    """`Dec-25` or `Mar'24`: with no day before it, the number is the year."""
    match = re.search(r"([^\W\d_]{3,9})(?:-|,? ?['’])(\d\d)(?![\d,'’-])", text)
    month = month_number(match[1].casefold()) if match else None
    if match is None or month is None or _DAY_BEFORE.search(text[: match.start()]):
        return None
    year = 2000 + int(match[2])
    return date(year, month, monthrange(year, month)[1])


def _days(text: str) -> list[str]:
    return [f"{month}/{day}" for month, day, _ in _named_months(text) if day]


def is_one_date(text: str) -> bool:
    """Whether the text is one date, or its day and month, or its year, and little else."""
    days, years = _days(text), YEAR.findall(text)
    return len(text.split()) <= DATE_WORDS and max(len(days), len(years)) == 1 and text.count(",") <= 1


def text_of(words: Sequence[Word]) -> str:
    return " ".join([word.text for word in words])


def _is_broken_day(words: Sequence[Word]) -> bool:
    """Whether a header prints a month without its day or a day without its month."""
    text = text_of(words)
    return not _days(text) and bool(
        _named_months(text) or re.search(r"\b\d\d?,$|\b(?:2[89]|3[01])(?!\d)[^\d./]", text)
    )


def apart_at_dates(words: Sequence[Word]) -> list[list[Word]]:
    """The dates of narrow columns may touch. A day or a month after a whole day and month starts the next."""
    pieces: list[list[Word]] = []
    for word in words:
        opens = _LAST_DAYS.fullmatch(word.text) or _named_months(word.text)
        if not pieces or (opens and _days(text_of(pieces[-1]))):
            pieces.append([])
        pieces[-1].append(word)
    return pieces


def _rejoined(phrases: Sequence[Sequence[Word]]) -> list[list[Word]]:
    """A label that wraps between its day and its month is made one again."""
    joined: list[list[Word]] = []
    for phrase in phrases:
        over = [p for p in joined if p[-1].y0 < phrase[0].y0 - 1 and _overlap(p, phrase)]
        upper = max(over, key=lambda p: p[-1].y0, default=None)
        apart = upper is None or _days(text_of(upper)) or _days(text_of(phrase))
        if upper and not apart and _days(text_of([upper[-1], phrase[0]])):
            upper += phrase
        else:
            joined.append(list(phrase))
    return joined


def _overlap(one: Sequence[Word], other: Sequence[Word]) -> bool:
    return one[0].x0 < other[-1].x1 and other[0].x0 < one[-1].x1


def column_ends(
    stacks: Sequence[str], phrases: Sequence[Sequence[Word]], spans: Sequence[Span], title: str, order: str
) -> list[date | None]:
    """`stacks` holds the words over each column, and `phrases` the header's runs of words."""
    own = [_month_end(stack) or next(reversed(dates_in(stack, order)), None) for stack in stacks]
    years = [next(reversed(YEAR.findall(stack)), None) for stack in stacks]
    phrases = _rejoined(phrases)
    labels = [
        Label(day, min(word.x0 for word in words), max(word.x1 for word in words))
        for words in phrases
        for day in _days(text_of(words))
    ]
    spanning = any(year and not _days(stack) for year, stack in zip(years, stacks, strict=True))
    if all(end or not year for end, year in zip(own, years, strict=True)) and not (labels and spanning):
        return own
    printed = {label.meaning for label in labels} or set(_days(title))

    def years_differ(_: str, run: range) -> bool:
        under = [years[at] for at in run if years[at]]
        return len(set(under)) == len(under)

    shared = None
    if len(printed) > 1:
        shared = spread(labels, spans, years_differ) or spread(labels, spans, lambda *_: True)
    days = shared.meanings if shared and shared.clear else [*printed] * len(spans)
    if any(own) and not labels:
        return own
    whole = any(is_one_date(text) and dates_in(text, order) for text in map(text_of, phrases))
    if len(days) != len(spans) or whole or any(map(_is_broken_day, phrases)):
        return [
            end if _days(stack) or _IN_FIGURES.search(stack) else None
            for end, stack in zip(own, stacks, strict=True)
        ]
    return [
        _iso(f"{year}/{day}", "ymd") if year and not _IN_FIGURES.search(stack) else end
        for end, year, day, stack in zip(own, years, days, stacks, strict=True)
    ]
