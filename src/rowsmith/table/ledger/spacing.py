"""How a ledger spaces its lines, which tells to which row a line of wrapped text belongs."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from msgspec import Struct

from rowsmith.core.page import Line

# One gap is wider than another when it is so by this many font sizes. OCR places lines less exactly.
CLEARLY_WIDER, CLEARLY_WIDER_IN_SCANS = 0.07, 0.25
# Wrapped text follows its row within this many font sizes, baseline to baseline, or within the rows' pitch.
WRAP_PITCH = 1.9
# Lines this close, in font sizes, are set as one paragraph.
SOLID_PITCH = 1.1
# The pitch, in font sizes, of a table with too few rows to measure.
USUAL_PITCH = 2.5
# An amount with no date is a row only within this many of the table's row heights from the row before.
UNDATED_REACH = 1.6


class Spacing(Struct, frozen=True):
    size: float
    margin: float
    """The least difference between two gaps that means something."""
    pitch: float
    """From a line with an amount to the line above it."""
    reach: float
    """A wider gap than this breaks the run of rows."""

    def wraps(self, step: float) -> bool:
        return step <= max(WRAP_PITCH * self.size, self.pitch + self.margin)

    def is_solid(self, step: float) -> bool:
        return step < SOLID_PITCH * self.size

    def is_within_row(self, step: float) -> bool:
        return step < self.pitch - self.margin

    def paragraph_start(self, lines: Sequence[Line], after: int) -> int:
        """Where the run of close lines that ends with the last one begins, at `after` or later."""
        breaks = [
            at
            for at in range(after + 1, len(lines))
            if lines[at].y1 - lines[at - 1].y1 > WRAP_PITCH * self.size
        ]
        return max([after, *breaks])

    def widest_gaps(self, above: Line, lines: Sequence[Line], after: int, starts_above: bool) -> list[int]:
        """The lines, from `after` on, that have the widest gap over them."""
        steps = [b.y1 - a.y1 if a.page == b.page else None for a, b in pairwise([above, *lines])]
        measured = [step for step in steps if step is not None]
        solid = bool(measured) and self.is_within_row(measured[-1]) and self.is_solid(measured[-1])
        # Where rows start above their amount, a page break is taken for the gap between two rows.
        page_break = max([self.pitch, *measured[-1:]]) + 2 * self.margin if starts_above or solid else 0.0
        gaps = [page_break if step is None else step for step in steps]
        least = max(gaps[after:]) - self.margin
        return [at for at in range(after, len(gaps)) if gaps[at] > least]


def measure(body: Sequence[tuple[Line, bool]], first: Line) -> Spacing:
    """`body` has a grid's lines of rows and of their text, each with whether it holds an amount."""
    size = (body[0][0] if body else first).words[0].size
    margin = size * (CLEARLY_WIDER if first.words[0].confidence == 1 else CLEARLY_WIDER_IN_SCANS)
    steps = [line.y1 - above.y1 for (above, _), (line, has_amount) in pairwise(body) if has_amount]
    pitch = max(median(steps) if steps else USUAL_PITCH * size, size)
    heights = [b - a for a, b in pairwise([line.y1 for line, has_amount in body if has_amount])]
    return Spacing(size, margin, pitch, UNDATED_REACH * max(pitch, median(heights or [0])))
