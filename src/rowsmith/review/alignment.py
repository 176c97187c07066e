"""Which item of a corrected list is which item of the list as it was read."""

from collections.abc import Hashable, Sequence
from difflib import SequenceMatcher


def origins(before: Sequence[Hashable], after: Sequence[Hashable]) -> list[int | None]:
    """For each item of `after`, its place in `before`. Changed items pair up in order; the rest are new."""
    if before == after:
        return list(range(len(after)))
    found: list[int | None] = [None] * len(after)
    for _, start, end, new_start, new_end in SequenceMatcher(None, before, after).get_opcodes():
        for old, new in zip(range(start, end), range(new_start, new_end), strict=False):
            found[new] = old
    return found
