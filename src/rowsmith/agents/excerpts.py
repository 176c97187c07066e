"""Parts of a document, of a bounded size however long it is."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby

from rowsmith.agents.prompt import quote
from rowsmith.core.page import Document, Line
from rowsmith.document.layout import layout_text

# How many of the first and of the last lines of each look are shown, tried in turn until they fit.
_KEPT = (6, 3, 2, 1)
_FIGURE = re.compile(r"\d[\d ,.'/-]*\d|\d")
_WORDS = re.compile(r"[^\d\s][^\d]*")


def shown(document: Document, lines: Iterable[Line]) -> str:
    """The lines as numbered layout text, under their pages' numbers."""
    pages = {page.number: page for page in document.pages}
    ordered = sorted(lines, key=lambda line: (line.page, line.number))
    parts = [
        f"Page {number}\n{layout_text(pages[number], group)}"
        for number, group in groupby(ordered, lambda line: line.page)
    ]
    return quote("\n".join(parts))


def excerpt(lines: Sequence[Line], characters: int) -> list[Line]:
    """A few lines of each look, so that rare ones, such as balances and totals, are among them."""
    if _size(lines) <= characters:
        return list(lines)
    alike: dict[str, dict[str, Line]] = defaultdict(dict)
    for line in lines:
        masked = _FIGURE.sub("9", line.text)
        alike[_WORDS.sub("a", masked)].setdefault(masked, line)
    groups = [list(group.values()) for group in alike.values()]
    for count in _KEPT:
        places = {(line.page, line.number) for group in groups for line in (*group[:count], *group[-count:])}
        kept = [line for line in lines if (line.page, line.number) in places]
        if _size(kept) <= characters:
            return kept
    half = max(1, len(kept) * characters // _size(kept) // 2)
    return kept[:half] + kept[half:][-half:]


def _size(lines: Iterable[Line]) -> int:
    """Laid out, a line takes about twice its own letters."""
    return sum(2 * len(line.text) for line in lines)
