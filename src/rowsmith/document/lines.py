"""Words into numbered lines."""

from collections.abc import Iterable
from operator import attrgetter, itemgetter

from rowsmith.core.page import Line, Word

# Words on one line wander by up to a third of their size; a centred cell is off by half a line.
_WANDER = 0.42
# A box's bottom lies about this share of the size below the baseline.
DESCENT = 0.2
# Superscripts and footnote marks are at most this share of their line's size.
_SMALL = 0.8

_left = attrgetter("x0")


def group_lines(words: Iterable[Word], page: int) -> tuple[Line, ...]:
    """Number the lines from the top, with each line's words left to right."""
    lines = []
    for number, row in enumerate(_join_superscripts(_by_baseline(words)), 1):
        row.sort(key=_left)
        top, bottom = min([word.y0 for word in row]), max([word.y1 for word in row])
        lines.append(Line(page, number, tuple(row), top, bottom))
    return tuple(lines)


def _by_baseline(words: Iterable[Word]) -> list[list[Word]]:
    """Measure from a row's first baseline in its smallest size, so that rows never chain."""
    rows: list[list[Word]] = []
    first, size = float("-inf"), 0.0
    placed = sorted([(word.y1 - DESCENT * word.size, word) for word in words], key=itemgetter(0))
    for baseline, word in placed:
        if word.size < size:
            size = word.size
        if baseline - first <= _WANDER * size:
            rows[-1].append(word)
        else:
            rows.append([word])
            first, size = baseline, word.size
    return rows


def _join_superscripts(rows: list[list[Word]]) -> list[list[Word]]:
    joined: list[list[Word]] = []
    for row in rows:
        if joined and all(_is_raised(mark, row) for mark in joined[-1]):
            joined[-1].extend(row)
        else:
            joined.append(row)
    return joined


def _is_raised(mark: Word, row: list[Word]) -> bool:
    """Whether a word is small, and hangs at the shoulder of a word in the row."""
    middle = (mark.y0 + mark.y1) / 2
    if middle < row[0].y0 - mark.size:
        return False
    return any(
        mark.size <= _SMALL * word.size
        and middle >= word.y0
        and min(abs(mark.x0 - word.x1), abs(word.x0 - mark.x1)) <= word.size / 2
        for word in row
    )
