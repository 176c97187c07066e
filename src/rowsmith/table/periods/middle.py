"""Tables with their labels in the middle, and columns of figures on both sides."""

from collections.abc import Sequence
from itertools import takewhile
from statistics import median

from msgspec import Struct
from msgspec.structs import replace

from rowsmith.core.page import Line, Page, Word
from rowsmith.table.periods.blocks import is_figure, is_nil
from rowsmith.table.periods.header import runs_of
from rowsmith.table.periods.items import Item

# Fewer lines than this with figures at both ends are chance.
FEWEST_LINES = 5
# A shorter number may be a line's serial.
SHORTEST_AMOUNT = 3


class Middle(Struct, frozen=True):
    """The stretch of a page's width that holds the labels."""

    x0: float
    x1: float

    def moved_left(self, page: Page) -> Page:
        """The page with its labels left of everything else, at an x below 0."""
        return replace(page, lines=tuple(map(self._moved, page.lines)))

    def _moved(self, line: Line) -> Line:
        amounts = [word for word in _amounts(line.words) if word.x0 < self.x0]
        runs = runs_of([word for word in line.words if word not in amounts])
        if any(run[0].x0 < self.x0 - run[0].size and self.x0 + run[0].size < run[-1].x1 for run in runs):
            return line
        words = [
            replace(word, x0=word.x0 - self.x1, x1=word.x1 - self.x1)
            if self.x0 <= run[0].x0 and word.x1 <= self.x1
            else word
            for run in runs
            for word in run
        ]
        return replace(line, words=tuple(sorted([*amounts, *words], key=lambda word: word.x0)))

    def put_back(self, item: Item) -> None:
        """Give a label's cells the boxes that they have on the page."""
        item.label = [replace(c, x0=c.x0 + self.x1, x1=c.x1 + self.x1) if c.x0 < 0 else c for c in item.label]


def _amounts(words: Sequence[Word]) -> list[Word]:
    figures = takewhile(lambda word: is_figure(word.text), words)
    return [word for word in figures if len(word.text) >= SHORTEST_AMOUNT or is_nil(word.text)]


def find_middle(page: Page) -> Middle | None:
    starts, ends = [], []
    for line in page.lines:
        left = _amounts(line.words)
        right = _amounts(line.words[::-1]) if len(left) > 1 else []
        if len(right) > 1 and left[-1].x1 < right[-1].x0:
            starts.append(left[-1].x1)
            ends.append(right[-1].x0)
    if len(starts) < FEWEST_LINES:
        return None
    return Middle(median(starts), sorted(ends)[len(ends) // FEWEST_LINES])
