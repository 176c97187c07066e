"""Pasted lists whose rows are a date, free text and sums of money.

Free text has no habits to learn from, so such rows are cut by their two ends alone.
"""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise
from statistics import mode

from msgspec import Struct

from rowsmith.core.values import to_figure
from rowsmith.table.cells import CellLine
from rowsmith.table.flat.tokens import Words

# Fewer rows than this share end in one more sum only because their text does.
COLUMN_SHARE = 0.15
# Header words that name an identifier and not an amount.
_IDENTIFIERS = frozenset({"#", "check", "cheque", "chq", "id", "no", "number", "ref"})


class Entry(Struct, frozen=True):
    """One line: its leading dates, its text and its trailing sums."""

    dates: list[str]
    text: str
    sums: list[str]

    @property
    def is_dated(self) -> bool:
        return bool(self.dates and self.sums)


def entry_of(line: CellLine) -> Entry:
    texts = [cell.text for cell in line.cells]
    types = [cell.type for cell in line.cells]
    start = next((index for index, kind in enumerate(types) if kind != "date"), len(types))
    end = len(types)
    while end > start and types[end - 1] == "money":
        end -= 1
    return Entry(texts[:start], " ".join(texts[start:end]), texts[end:])


class DatedList:
    """The columns of one run of entries."""

    def __init__(
        self, entries: Sequence[Entry], decimal_mark: str, header: Words, odds: Sequence[float]
    ) -> None:
        self._entries, self._mark, self._header, self._odds = entries, decimal_mark, header, odds
        dated = [entry for entry in entries if entry.is_dated]
        self._dates = mode(len(entry.dates) for entry in dated)
        counts = Counter(len(entry.sums) for entry in dated)
        enough = min(len(dated), max(2, COLUMN_SHARE * len(dated)))
        self._sums = max(count for count in counts if sum(counts[c] for c in counts if c >= count) >= enough)
        self._text_end = self._text_header_end()
        if header:
            self._sums = max(1, min(self._sums, len(self._sum_starts(1))))

    def header(self) -> list[str]:
        """Where more headers than sums follow the text, as with two columns of which each row fills one,
        nothing printed says which a sum was under. They then head one column together."""
        starts = self._sum_starts(self._sums)
        if len(starts) > self._sums:
            starts = [starts[0], *starts[len(starts) - self._sums + 1 :]]
        bounds = [0, *self._date_ends(), *starts, len(self._header)]
        words = [token.text for token in self._header]
        return [" ".join(words[a:b]) for a, b in pairwise(bounds)]

    def rows(self) -> list[list[str]]:
        return [self._row(index) for index in range(len(self._entries))]

    def _row(self, index: int) -> list[str]:
        entry = self._entries[index]
        spare = max(0, len(entry.sums) - self._sums)
        text = " ".join([*entry.dates[self._dates :], entry.text, *entry.sums[:spare]])
        dates, sums = entry.dates[: self._dates], entry.sums[spare:]
        if len(sums) == 1 and self._sums > 1 and self._is_running_figure(index):
            sums = [""] * (self._sums - 1) + sums
        return [*dates, *[""] * (self._dates - len(dates)), text, *sums]

    def _is_running_figure(self, index: int) -> bool:
        """Whether a row's only sum belongs in the last column: it is named so, or its neighbours agree."""
        entry = self._entries[index]
        if self._header and self._header[-1].word in entry.text.casefold().split():
            return True
        value = self._value(entry.sums[0])
        before = self._entries[index - 1].sums if index else []
        after = self._entries[index + 1].sums if index + 1 < len(self._entries) else []
        if len(before) > 1 and self._value(before[-1]) == value:
            return True
        return len(after) > 1 and abs(self._value(after[-1]) - value) == self._value(after[-2])

    def _value(self, text: str) -> Decimal:
        figure = to_figure(text, self._mark)
        return abs(figure[0]) if figure else Decimal(0)

    def _date_ends(self) -> list[int]:
        named = [index for index, token in enumerate(self._header, 1) if token.role == "when"]
        if len(named) >= self._dates:
            return named[: self._dates]
        cuts = [index for index, value in enumerate(self._odds, 1) if value > 0]
        return cuts[: self._dates] if len(cuts) > self._dates else list(range(1, self._dates + 1))

    def _text_header_end(self) -> int:
        """After the last word that names text. What is unknown may name a sum."""
        start = self._date_ends()[-1]
        words = self._header
        named = [
            index
            for index in range(start, len(words) - 1)
            if words[index].role in ("text", "person", "place", "remark", "when")
            or words[index].word in _IDENTIFIERS
        ]
        end = max(named, default=start) + 1
        while (
            end < len(words) - 1 and self._odds[end - 1] <= 0 and words[end].role not in ("figure", "order")
        ):
            end += 1
        return end

    def _sum_starts(self, least: int) -> list[int]:
        gaps = sorted(range(self._text_end + 1, len(self._header)), key=lambda gap: -self._odds[gap - 1])
        likely = sum(1 for gap in gaps if self._odds[gap - 1] > 0)
        return [self._text_end, *sorted(gaps[: max(likely, least - 1)])]
