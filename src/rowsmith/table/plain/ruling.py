"""A page's drawn rules, mended into whole lines and gathered into frames."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec import Struct

from rowsmith.core.page import Box

# In points: rules this close side by side are one (a double rule), and ends this close meet.
SNAP, REACH = 2.6, 3.5
# A shorter rule, in points, is a tick or a dash.
SHORTEST = 6.0


class Rule(NamedTuple):
    at: float
    start: float
    end: float

    def covers(self, position: float) -> bool:
        return self.start <= position <= self.end

    def shared(self, start: float, end: float) -> float:
        return min(self.end, end) - max(self.start, start)


class Ruling(Struct, frozen=True):
    across: list[Rule]
    """Top first."""
    down: list[Rule]
    """Leftmost first."""

    @property
    def box(self) -> Box:
        return (
            min(self.down[0].at, *(rule.start for rule in self.across)),
            min(self.across[0].at, *(rule.start for rule in self.down)),
            max(self.down[-1].at, *(rule.end for rule in self.across)),
            max(self.across[-1].at, *(rule.end for rule in self.down)),
        )

    def between(self, top: float, bottom: float) -> list[Rule]:
        """The horizontal rules between two heights."""
        return self.across[bisect_left(self.across, (top,)) : bisect_right(self.across, (bottom,))]

    def parts(self, top: float, bottom: float, x0: float, x1: float, share: float = 0.7) -> bool:
        """Whether rules between two heights run along this share of a width."""
        lengths: dict[float, float] = {}
        for rule in self.between(top, bottom):
            lengths[rule.at] = lengths.get(rule.at, 0) + max(0, rule.shared(x0, x1))
        return any(length >= share * (x1 - x0) for length in lengths.values())


def _mend(pieces: Iterable[Rule]) -> list[Rule]:
    tracks: list[list[Rule]] = []
    for piece in sorted(pieces):
        if tracks and piece.at - tracks[-1][0].at <= SNAP:
            tracks[-1].append(piece)
        else:
            tracks.append([piece])
    rules = []
    for track in tracks:
        at = (track[0].at + track[-1].at) / 2
        spans = sorted([piece[1:] for piece in track])
        start, end = spans[0]
        for left, right in spans:
            if left > end + REACH:
                rules.append(Rule(at, start, end))
                start = left
            end = max(end, right)
        rules.append(Rule(at, start, end))
    return [rule for rule in rules if rule.end - rule.start >= SHORTEST]


def read_ruling(boxes: Sequence[Box]) -> Ruling:
    return Ruling(
        _mend([Rule(y0, x0, x1) for x0, y0, x1, y1 in boxes if y0 == y1]),
        _mend([Rule(x0, y0, y1) for x0, y0, _, y1 in boxes if y0 != y1]),
    )


def find_frames(ruling: Ruling) -> list[Ruling]:
    """The sets of rules that touch one another, smallest first."""
    owners: dict[Rule, Ruling] = {}
    for upright in ruling.down:
        frame = Ruling([], [upright])
        for rule in ruling.between(upright.start - REACH, upright.end + REACH):
            if not rule.start - REACH <= upright.at <= rule.end + REACH:
                continue
            other = owners.get(rule) or Ruling([rule], [])
            if other is not frame:
                frame, other = (other, frame) if len(other.across) > len(frame.across) else (frame, other)
                frame.across.extend(other.across)
                frame.down.extend(other.down)
                owners.update(dict.fromkeys([rule, *other.across], frame))
    distinct = {id(frame): frame for frame in owners.values()}.values()
    frames = [Ruling(sorted(frame.across), sorted(frame.down)) for frame in distinct]
    return sorted(frames, key=lambda frame: frame.box[3] - frame.box[1])
