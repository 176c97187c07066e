"""Header lines of pasted text, read with the help of any headers that the caller expects."""

import re
from collections.abc import Iterable

from rowsmith.table.flat.gaps import Gaps
from rowsmith.table.flat.lines import has_figure
from rowsmith.table.flat.tokens import Words
from rowsmith.table.flat.weights import fitted, weigh_names

# What an expected phrase adds to the log odds of a cut at its ends, and takes from those inside it.
AT_END = 2.0
INSIDE = 8.0
MAX_PHRASE_WORDS = 4
# A header has at least this many known words, and they are this share of it.
MIN_KNOWN = 2
KNOWN_SHARE = 0.6

_PARTS = re.compile(r"[^\W_]+")


class Phrases:
    def __init__(self, expected: Iterable[str]) -> None:
        self._expected = {_key(phrase) for phrase in expected} - {""}

    def is_header(self, line: Words) -> bool:
        """Whether a line is mostly words that head columns."""
        known = {index for start, end in self._found(line) for index in range(start, end)}
        known |= {index for index, token in enumerate(line) if token.role != "other"}
        words = sum(1 for token in line if token.kind not in ("mark", "currency", "joiner"))
        return len(known) >= max(MIN_KNOWN, KNOWN_SHARE * words) and not has_figure(line)

    def odds(self, line: Words) -> list[float]:
        """The log odds of a cut at each space of a header."""
        odds = [weigh_names(names, fitted().gaps) for names in Gaps((), False).of_heading(line)]
        for start, end in self._found(line):
            for gap in range(max(1, start), min(end + 1, len(line))):
                odds[gap - 1] += AT_END if gap in (start, end) else -INSIDE
        return odds

    def _found(self, line: Words) -> list[tuple[int, int]]:
        """The expected phrases in a line, the longest at each place, from the left."""
        keys = [_key(token.text) for token in line]
        found, start = [], 0
        while start < len(line):
            ends = range(min(len(line), start + MAX_PHRASE_WORDS), start, -1)
            end = next((end for end in ends if keys[start] and "".join(keys[start:end]) in self._expected), 0)
            if end:
                found.append((start, end))
            start = end or start + 1
        return found


def _key(text: str) -> str:
    return "".join(_PARTS.findall(text.casefold()))
