"""Whether a text still has its layout."""

from itertools import islice, pairwise

from rowsmith.core.page import Document, Line
from rowsmith.document.text import CHARACTER_WIDTH

SAMPLE_LINES = 300
# Text is aligned when more than this share of its lines have a run of spaces inside them.
ALIGNED_SHARE = 1 / 3


def is_single_spaced(document: Document) -> bool:
    """Whether a document is typed text with one space between its cells, as between its words."""
    if any(page.source != "text" for page in document.pages):
        return False
    lines = (line for page in document.pages for line in page.lines if len(line.words) > 1)
    gaps = [_widest_gap(line) for line in islice(lines, SAMPLE_LINES)]
    typed = bool(gaps) and all(gap % CHARACTER_WIDTH == 0 for gap in gaps)
    return typed and sum(gap > CHARACTER_WIDTH for gap in gaps) <= ALIGNED_SHARE * len(gaps)


def _widest_gap(line: Line) -> float:
    return max(b.x0 - a.x1 for a, b in pairwise(line.words))
