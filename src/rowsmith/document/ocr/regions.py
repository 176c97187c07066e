"""Finds where a level page has text and rules."""

from typing import NamedTuple, cast

import cv2
import numpy as np

from rowsmith.document.ocr.networks import text_odds
from rowsmith.document.ocr.pictures import Pixels
from rowsmith.document.ocr.upright import GLYPH, MIN_CONTRAST, blots, darkness, ink_mask

# The finder's time grows with its pixels, and it still tells lines apart with glyphs this high.
FINDER_GLYPH = 6.5
# The finder's memory grows with its pixels too.
FINDER_PIXELS = 3_000_000
TEXT_ODDS = 0.25
# The finder marks a line's core. Its text reaches further by this share of the core's height.
CORE_MARGIN = 0.7
# No stroke of a glyph is this long.
RULE_LENGTH = 4 * GLYPH
# A region this high has room for two lines.
STACK_HEIGHT = 3 * GLYPH
# Regions on one line share this much of their height.
SAME_LINE = 0.6
# The paper's grain hardly ever reaches this many times its median.
GRAIN_TIMES = 8


class Region(NamedTuple):
    """A box in pixels that holds one line's run of text."""

    left: int
    top: int
    right: int
    bottom: int


def find_regions(pixels: Pixels) -> tuple[list[Region], list[Region]]:
    """The regions of text, and the rules."""
    ink = ink_mask(pixels, GLYPH // 2)
    across = cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones((1, RULE_LENGTH + 1), np.uint8))
    down = cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones((RULE_LENGTH + 1, 1), np.uint8))
    ruled = cv2.dilate(cv2.max(across, down), np.ones((5, 5), np.uint8))
    ink[ruled > 0] = 0
    marked = _marked_regions(pixels, cast(Pixels, ruled))
    found = [line for region in marked for line in _unstacked(region, ink)]
    found += _missed_regions(pixels, cast(Pixels, ruled), found)
    rules = [blot for mask in (across, down) for blot in blots(cast(Pixels, mask)).tolist()]
    return _joined(found), [Region(x, y, x + width, y + height) for x, y, width, height, _ in rules]


def _unstacked(region: Region, ink: Pixels) -> list[Region]:
    """The finder takes a column of lone digits, and sometimes two close lines, for one run of text.

    Around a short word it also marks too much, and takes in halves of the lines above and below.
    """
    left, top, right, bottom = region
    if bottom - top < STACK_HEIGHT:
        return [region]
    inked_rows = np.asarray(ink[top:bottom, left:right].any(axis=1), np.uint8)
    bands = [
        (top + y, height)
        for _, y, _, height, _ in blots(inked_rows[:, None]).tolist()
        if height >= 0.6 * GLYPH and 0 < y < len(inked_rows) - height
    ]
    if len(bands) < 2 and not any(y < (top + bottom) / 2 < y + height for y, height in bands):
        return [region]
    return [Region(left, max(y - height // 4, 0), right, y + height + height // 4) for y, height in bands]


def _joined(regions: list[Region]) -> list[Region]:
    """The finder sometimes breaks a line in the middle of a word or figure."""
    joined: list[Region] = []
    for region in sorted(regions):
        left, top, right, bottom = region
        for index, other in enumerate(joined):
            if left - other.right > GLYPH / 3:
                continue
            upper, lower = min(top, other.top), max(bottom, other.bottom)
            if min(bottom, other.bottom) - max(top, other.top) > SAME_LINE * (lower - upper):
                joined[index] = Region(other.left, upper, max(right, other.right), lower)
                break
        else:
            joined.append(region)
    return joined


def _near_marks(small: Pixels, ruled: Pixels) -> Pixels:
    """Where the page shows anything but paper and rules, however pale, and a margin around that."""
    reach = round(FINDER_GLYPH)
    contrast = cv2.absdiff(small, cv2.medianBlur(small, 2 * reach + 1))
    marked = contrast > max(MIN_CONTRAST / 2, GRAIN_TIMES * float(np.median(contrast)))
    marked &= cv2.resize(ruled, small.shape[::-1], interpolation=cv2.INTER_NEAREST) == 0
    return cast(
        Pixels, cv2.dilate(marked.astype(np.uint8), np.ones((2 * reach + 1, 4 * reach + 1), np.uint8))
    )


def _marked_regions(pixels: Pixels, ruled: Pixels) -> list[Region]:
    """What the finder marks, shown the page without its empty rows and columns."""
    zoom = min(FINDER_GLYPH / GLYPH, (FINDER_PIXELS / pixels.size) ** 0.5)
    size = (int(pixels.shape[1] * zoom) + 1, int(pixels.shape[0] * zoom) + 1)
    small = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)
    near = _near_marks(cast(Pixels, small), ruled)
    if not near.any():
        return []
    kept = np.ix_(near.any(axis=1), near.any(axis=0))
    cores = np.zeros(small.shape, np.uint8)
    cores[kept] = text_odds(cast(Pixels, small[kept])) > TEXT_ODDS
    scale_x, scale_y = pixels.shape[1] / size[0], pixels.shape[0] / size[1]
    regions = []
    for x, y, width, height, area in blots(cores).tolist():
        margin = max(CORE_MARGIN * area / width, FINDER_GLYPH / 3)
        left, right = (x - margin) * scale_x, (x + width + margin) * scale_x
        top, bottom = (y - margin) * scale_y, (y + height + margin) * scale_y
        regions.append(Region(max(round(left), 0), max(round(top), 0), round(right), round(bottom)))
    return regions


def _missed_regions(pixels: Pixels, ruled: Pixels, found: list[Region]) -> list[Region]:
    """The finder overlooks lone digits and dashes, which are whole cells on a line with other text."""
    depth = darkness(cast(Pixels, cv2.blur(pixels, (3, 3))), GLYPH // 2)
    ink = (depth > max(MIN_CONTRAST * 0.7, float(np.median(depth[::4, ::4])) * 4)) & (ruled == 0)
    for left, top, right, bottom in found:
        ink[top:bottom, max(left - GLYPH // 3, 0) : right + GLYPH // 3] = False
    joined = cv2.morphologyEx(ink.astype(np.uint8), cv2.MORPH_CLOSE, np.ones((3, GLYPH + 1), np.uint8))
    middles = np.array([(region.top + region.bottom) / 2 for region in found])
    regions = []
    for x, y, width, height, area in blots(cast(Pixels, joined)).tolist():
        is_text = 0.7 * GLYPH <= height <= 2 * GLYPH and width >= GLYPH / 4 and area >= 2 * GLYPH
        is_dash = height <= GLYPH / 3 and max(1.4 * height, GLYPH / 4) <= width <= 1.5 * GLYPH
        middle = y + height // 2
        if (is_text or is_dash) and (abs(middles - middle) < GLYPH / 3).any():
            half = max(height, GLYPH) * 3 // 4
            regions.append(Region(max(x - 2, 0), max(middle - half, 0), x + width + 2, middle + half))
    return regions
