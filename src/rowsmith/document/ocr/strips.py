"""Cuts a region out of the page as clean strips: dark on white, without rules or neighbouring lines."""

from itertools import pairwise
from typing import NamedTuple, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from rowsmith.document.ocr.marks import INK, Mark, Span, find_marks
from rowsmith.document.ocr.networks import Shades
from rowsmith.document.ocr.pictures import Pixels
from rowsmith.document.ocr.regions import Region
from rowsmith.document.ocr.upright import GLYPH, MIN_CONTRAST

# A pale mark is at least this dark, and this many times the paper's own noise.
PALE, NOISE_TIMES = 0.1, 3.3
# In heights of a capital: a gap that parts two cells, and how far a sign stands from its figure.
CELL_GAP, SIGN_GAP = 1.5, 1.1


class Strip(NamedTuple):
    shades: Shades
    left: int
    """Where its first column lies on the page."""
    baseline: float
    """On the page."""
    cap: float
    """The height of its capitals and digits."""
    inked: NDArray[np.bool_]
    """Which of its columns hold ink."""
    marks: tuple[Mark, ...]
    walled: tuple[bool, bool]
    """Whether a rule stands close by on its left, and on its right."""


def cut_strips(pixels: Pixels, region: Region) -> list[Strip]:
    height = region.bottom - region.top
    left, top = max(region.left - 2 * height, 0), max(region.top - height, 0)
    window = pixels[top : region.bottom + height, left : region.right + 2 * height]
    inner = Region(region.left - left, region.top - top, region.right - left, region.bottom - top)
    measured = _shades(window, inner)
    if measured is None:
        return []
    shades, pale = measured
    walls = _erase_rules(shades, height)
    own = _own_ink(shades, inner)
    if not own.any():
        return []
    baseline, cap = _metrics(own, inner)
    inked = np.asarray(own.any(axis=0))
    # A sign that the finder left out stands further from its figure on the left than on the right.
    first, last = np.flatnonzero(inked)[[0, -1]]
    reach = Span(min(inner.left, first - round(SIGN_GAP * cap)), max(inner.right, last + round(cap / 2)))
    marks = find_marks(shades[max(round(baseline - cap), 0) : round(baseline) + 1], pale, reach, cap)
    for mark in marks:
        inked[mark.left : mark.right] = True
    strips = []
    for span in _cells(inked, walls, cap):
        picture, start = _framed(shades, span, baseline, cap)
        columns = np.pad(inked[span.left : span.right], span.left - start)
        inside = tuple(
            Mark(kind, a - start, b - start) for kind, a, b in marks if span.left <= a < span.right
        )
        before = walls[max(span.left - round(cap), 0) : span.left]
        walled = (bool(before.any()), bool(walls[span.right : span.right + round(cap)].any()))
        strips.append(Strip(picture, left + start, top + baseline, cap, columns, inside, walled))
    return strips


def _shades(window: Pixels, inner: Region) -> tuple[Shades, float] | None:
    """The window's shades, and the least shade that stands out from its paper."""
    core = window[inner.top : inner.bottom, inner.left : inner.right]
    if core.size == 0:
        return None
    darkest, paper, lightest = np.percentile(core, (0.5, 50, 99.5))
    edges = np.median(np.concatenate([core[:2].ravel(), core[-2:].ravel(), core.ravel()[::4]]))
    is_reversed = lightest - edges > 1.5 * (edges - darkest) and lightest - paper > paper - darkest
    paper = np.percentile(core, 35 if is_reversed else 65)
    depth = (lightest if is_reversed else darkest) - paper
    if abs(depth) < MIN_CONTRAST:
        return None
    shades = ((window.astype(np.float32) - paper) / depth).astype(np.float32)
    noise = -float(np.percentile(shades[inner.top : inner.bottom, inner.left : inner.right], 8))
    return np.clip(shades, 0, 1), min(max(PALE, NOISE_TIMES * noise), INK)


def _erase_rules(shades: Shades, height: int) -> NDArray[np.bool_]:
    """Rubs out strokes too long for a glyph, and says which columns held an upright one."""
    ink = (shades > INK * 0.7).astype(np.uint8)
    down = cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones((round(1.25 * height) | 1, 1), np.uint8))
    solid = (shades > INK).astype(np.uint8)
    across = cv2.morphologyEx(solid, cv2.MORPH_OPEN, np.ones((1, 3 * height | 1), np.uint8))
    shades[cv2.dilate(cv2.max(down, across), np.ones((3, 3), np.uint8)) > 0] = 0
    return cast(NDArray[np.bool_], down[len(down) // 2] > 0)


def _own_ink(shades: Shades, inner: Region) -> NDArray[np.bool_]:
    """The ink of this region. Blots of the lines above and below are rubbed out."""
    shades[: max(inner.top - 3, 0)] = shades[inner.bottom + 3 :] = 0
    _, labels, stats, centres = cv2.connectedComponentsWithStats((shades > INK).astype(np.uint8))
    _, y, _, height, area = stats.T
    middle, reach = (inner.top + inner.bottom) / 2, (inner.bottom - inner.top) / 2
    on_line = (y < middle + 0.7 * reach) & (y + height > middle - 0.7 * reach)
    is_own = on_line & (centres[:, 0] > inner.left - 2) & (centres[:, 0] < inner.right + 2) & (area >= 4)
    is_own[0], on_line[0] = False, True
    shades[cv2.dilate((~on_line)[labels].astype(np.uint8), np.ones((3, 3), np.uint8)) > 0] = 0
    return np.asarray(is_own[labels])


def _metrics(own: NDArray[np.bool_], inner: Region) -> tuple[float, float]:
    """The baseline and the height of capitals. Thin strokes break, so a glyph is a run of inked columns."""
    starts = np.flatnonzero(np.diff(own.any(axis=0).astype(np.int8), prepend=0) > 0)
    rows = np.logical_or.reduceat(own, starts, axis=1)
    tops, bottoms = rows.argmax(axis=0), len(rows) - rows[::-1].argmax(axis=0)
    heights = bottoms - tops
    if heights.max() < GLYPH / 2.5:
        return (inner.top + inner.bottom + GLYPH) / 2 - 2, GLYPH
    tall = heights >= 0.6 * np.percentile(heights, 90)
    baseline = float(np.percentile(bottoms[tall], 35, method="nearest"))
    return baseline, max(baseline - float(np.percentile(tops[tall], 4, method="lower")), GLYPH / 2.5)


def _cells(inked: NDArray[np.bool_], walls: NDArray[np.bool_], cap: float) -> list[Span]:
    columns = np.flatnonzero(inked)
    crossed = np.diff(np.cumsum(walls)[columns]) > 0
    breaks = np.flatnonzero((np.diff(columns) > CELL_GAP * cap) | crossed) + 1
    return [Span(int(columns[a]), int(columns[b - 1]) + 1) for a, b in pairwise([0, *breaks, len(columns)])]


def _framed(shades: Shades, span: Span, baseline: float, cap: float) -> tuple[Shades, int]:
    """The span with the margins that the speller expects, and the column where it now starts."""
    margin, top, bottom = round(0.4 * cap) + 1, round(baseline - 1.3 * cap), round(baseline + 0.4 * cap)
    body = shades[max(top, 0) : bottom, max(span.left - 1, 0) : span.right + 1]
    above, before = max(-top, 0), margin - min(span.left, 1)
    after = span.right - span.left + 2 * margin - before - body.shape[1]
    return np.pad(body, ((above, bottom - top - above - len(body)), (before, after))), span.left - margin
