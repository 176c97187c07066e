"""Which form a text's table has, which decides how it is cut."""

import re
from collections.abc import Sequence

from rowsmith.table.flat.dialect import SAMPLE_LINES

_WIDE_GAP = re.compile(r"\S(?: {2,}|\t)\s*\S")


def is_aligned(lines: Sequence[str]) -> bool:
    """Whether runs of spaces still set the columns apart, as in a printed report."""
    sample = [line for line in lines[:SAMPLE_LINES] if len(line.split()) > 1]
    return 3 * sum(1 for line in sample if _WIDE_GAP.search(line)) > len(sample)
