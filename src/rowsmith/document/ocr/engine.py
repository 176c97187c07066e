"""One picture to one page, and a second look at some of its words."""

from collections.abc import Iterable, Sequence

import cv2
from msgspec.structs import replace

from rowsmith.core.page import Box, Page, Word
from rowsmith.document.lines import group_lines
from rowsmith.document.ocr.marks import DIGIT
from rowsmith.document.ocr.pictures import Picture
from rowsmith.document.ocr.regions import Region, find_regions
from rowsmith.document.ocr.spacing import with_type_widths
from rowsmith.document.ocr.strips import Strip, cut_strips
from rowsmith.document.ocr.upright import GLYPH, View, level, level_as
from rowsmith.document.ocr.words import QUICK_WIDTH, least_confidence, read_once, read_strip

# Which way is up is judged on this many strips of about this many glyphs.
PROBES, PROBE_GLYPHS = 4, 8
# Text that is upside down never reads with this mean confidence.
SURELY_UPRIGHT = 0.93
# A second look keeps all the detail that the speller's strips can hold.
CLOSE_GLYPH = 28
# The width and gamma of each second look: as it is, wider and darker, and paler.
SECOND_LOOKS = ((0.8, 1.0), (1.1, 0.8), (0.95, 1.4))

cv2.setNumThreads(1)


def read_picture(picture: Picture, number: int) -> Page:
    view = level(picture)
    regions, rules = find_regions(view.pixels)
    if _is_upside_down(view, regions):
        view = view.flipped()
        regions, rules = find_regions(view.pixels)
    strips = _distinct(strip for region in regions for strip in cut_strips(view.pixels, region))
    words = with_type_widths([word for strip in strips for word in read_strip(strip)])
    scale = view.points_per_pixel
    return Page(
        number,
        width=view.pixels.shape[1] * scale,
        height=view.pixels.shape[0] * scale,
        lines=group_lines([_scaled(word, scale) for word in words], number),
        source="ocr",
        rules=tuple((a * scale, b * scale, c * scale, d * scale) for a, b, c, d in rules),
        turn=round((view.turn + 135) % 360 - 135, 2),
    )


def read_again(picture: Picture, page: Page, boxes: Sequence[Box]) -> Page:
    view = level_as(picture, page.turn, CLOSE_GLYPH)
    lines = []
    for line in page.lines:
        words = [_second_look(view, word) if _is_in(word, boxes) else word for word in line.words]
        lines.append(replace(line, words=tuple(words)))
    return replace(page, lines=tuple(lines))


def _is_in(word: Word, boxes: Sequence[Box]) -> bool:
    x, y = (word.x0 + word.x1) / 2, (word.y0 + word.y1) / 2
    return any(left <= x <= right and top <= y <= bottom for left, top, right, bottom in boxes)


def _second_look(view: View, word: Word) -> Word:
    """The reading that most looks agree on. A look that differs takes its share of the confidence away."""
    box = _scaled(word, 1 / view.points_per_pixel)
    edges = (box.x0 - box.size / 8, box.y0 - box.size / 5, box.x1 + box.size / 8, box.y1 + box.size / 8)
    strips = cut_strips(view.pixels, Region(*(max(round(edge), 0) for edge in edges)))
    looks = [word]
    for width, gamma in SECOND_LOOKS:
        seen = [each for strip in strips for each in read_once(strip, width, gamma)]
        own = [each for each in seen if each.x1 > box.x0 and each.x0 < box.x1]
        # Digits that were seen apart are not joined into another figure.
        if own and sum(bool(DIGIT.search(each.text)) for each in own) <= 1:
            looks.append(
                replace(word, text="".join(each.text for each in own), confidence=least_confidence(own))
            )
    votes = {look.text: [each.confidence for each in looks if each.text == look.text] for look in looks}
    agreed = [reading for reading in votes if len(votes[reading]) > 1 or reading == word.text]
    text = max(agreed, key=lambda reading: sum(votes[reading]))
    # The weakest look is set aside, so that a corrected word can still be sure.
    strongest = sorted(votes[text], reverse=True)[: len(SECOND_LOOKS)]
    confidence = sum(strongest) / len(SECOND_LOOKS)
    return replace(word, text=text, confidence=round(confidence, 3))


def _is_upside_down(view: View, regions: list[Region]) -> bool:
    probes = sorted(regions, key=lambda region: abs(region.right - region.left - PROBE_GLYPHS * GLYPH))[
        :PROBES
    ]
    as_it_is = _legibility(view, probes)
    if not probes or as_it_is >= SURELY_UPRIGHT:
        return False
    height, width = view.pixels.shape
    turned = [Region(max(width - c, 0), max(height - d, 0), width - a, height - b) for a, b, c, d in probes]
    return _legibility(view.flipped(), turned) > as_it_is


def _legibility(view: View, regions: list[Region]) -> float:
    strips = [strip for region in regions for strip in cut_strips(view.pixels, region)]
    return sum(least_confidence(read_once(strip, QUICK_WIDTH)) for strip in strips) / max(len(strips), 1)


def _distinct(strips: Iterable[Strip]) -> list[Strip]:
    """Leaves out a strip whose ink lies within a wider one's, as a sign that was also found alone."""
    kept: list[Strip] = []
    for strip in sorted(strips, key=lambda strip: -len(strip.inked)):
        middle = strip.left + len(strip.inked) / 2
        if not any(
            abs(other.baseline - strip.baseline) < 0.6 * other.cap
            and 0 < middle - other.left < len(other.inked)
            for other in kept
        ):
            kept.append(strip)
    return kept


def _scaled(word: Word, scale: float) -> Word:
    x0, y0, x1, y1, size = (
        round(float(value) * scale, 2) for value in (word.x0, word.y0, word.x1, word.y1, word.size)
    )
    return Word(word.text, x0, y0, x1, y1, size, confidence=round(word.confidence, 3))
