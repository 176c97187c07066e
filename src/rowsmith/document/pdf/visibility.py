"""Find the text that is not part of what a person reads: hidden, covered, or a watermark.

Colours and drawing order raise the suspicion. Only then is the page drawn to settle it.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property, lru_cache
from statistics import median

import pymupdf

from rowsmith.core.page import Box
from rowsmith.document.pdf.layer import Layer, Shape, Span

_WHITE = 0xFFFFFF
_OPAQUE = 255
# Colours this close in every channel (of 255) look the same, and ink this thin looks like none.
_SAME = 12
# A shape thinner than this many points is a line, and neither backs nor covers text.
_THINNEST_FILL = 3.0
# A watermark is at least this many times the size of the text that it lies across.
_WATERMARK_SCALE = 3.0
_SMALLEST_WATERMARK = 24.0
# A large figure, bullet or initial is no watermark.
_LETTERS = re.compile(r"(?:[^\W\d] ?){3}")
# A colour is the ground of a box when it fills this share. Letters fill much less.
_GROUND_SHARE = 0.4
# The longest side, in pixels, at which a page is drawn to look at it.
_LOOK_PIXELS = 1000


def hide_unseen(layer: Layer) -> None:
    """Set `hidden` on each span that a person does not read."""
    placed = [(run.block, span) for run in layer.runs for span in run.spans if not span["text"].isspace()]
    spans = [span for _, span in placed]
    backs, covers = _fills_around(placed, layer.shapes)
    view = _View(layer)
    hidden = _watermarks(spans)
    faint = []
    for index, span in enumerate(spans):
        if span["alpha"] <= _SAME:
            unseen = not view.has_image_at(span["bbox"])
        elif index in covers and _is_covered(span, covers[index], placed, view):
            unseen = True
        else:
            if _look_alike(span["color"], backs.get(index, _WHITE)):
                faint.append(span)
            continue
        if unseen:
            hidden.append(span)
    if faint:
        view = _View(layer, [span["bbox"] for span in faint])
        hidden += [span for span in faint if view.has_ground(span["bbox"], span["color"])]
    for span in hidden:
        span["hidden"] = True


def is_scanners_text(layer: Layer) -> bool:
    """Whether most of what `hide_unseen` kept is invisible text over a picture."""
    kept = [span["alpha"] for run in layer.runs for span in run.spans if "hidden" not in span]
    return 2 * len([alpha for alpha in kept if alpha <= _SAME]) > len(kept)


class _View:
    """The page, or the part of it around some boxes, as it is drawn. It is made only when asked for."""

    def __init__(self, layer: Layer, around: Sequence[Box] = ()) -> None:
        self._layer, self._around = layer, around
        self._zoom = _LOOK_PIXELS / max(layer.width, layer.height, 1.0)

    @cached_property
    def _pixels(self) -> pymupdf.Pixmap:
        matrix = pymupdf.Matrix(self._zoom, self._zoom).prerotate(self._layer.turn)
        if self._around and not self._layer.turn:
            x0, y0, x1, y1 = zip(*self._around, strict=True)
            return self._layer.page.get_pixmap(matrix=matrix, clip=(min(x0), min(y0), max(x1), max(y1)))
        pixels: pymupdf.Pixmap = self._layer.page.get_pixmap(matrix=matrix)
        pixels.set_origin(0, 0)
        return pixels

    @cached_property
    def _images(self) -> list[Box]:
        boxes = [
            pymupdf.Rect(image["bbox"]) * self._layer.matrix for image in self._layer.page.get_image_info()
        ]
        return [(box.x0, box.y0, box.x1, box.y1) for box in boxes]

    def has_image_at(self, box: Box) -> bool:
        """Invisible text over an image is the OCR layer of a scan."""
        return any(_holds_middle(image, box) for image in self._images)

    def has_ground(self, box: Box, colour: int) -> bool:
        colours = self._colours(box)
        alike = sum(count for seen, count in colours.items() if _look_alike(seen, colour))
        return alike >= _GROUND_SHARE * sum(colours.values())

    def is_blank(self, box: Box) -> bool:
        return len(self._colours(box)) <= 1

    def _colours(self, box: Box) -> dict[int, int]:
        clip = pymupdf.Rect(box) * self._zoom & self._pixels.irect
        counts = {} if clip.is_empty else self._pixels.color_count(colors=True, clip=clip)
        return {int.from_bytes(colour): count for colour, count in counts.items()}


def _fills_around(
    placed: list[tuple[int, Span]], shapes: list[Shape]
) -> tuple[dict[int, int], dict[int, int]]:
    """For each span's index, the colour last filled behind it, and when a fill was last drawn over it."""
    backs: dict[int, int] = {}
    covers: dict[int, int] = {}
    fills = [shape for shape in shapes if _is_solid_fill(shape)]
    if not fills:
        return backs, covers
    middles = sorted([((span["bbox"][1] + span["bbox"][3]) / 2, i) for i, (_, span) in enumerate(placed)])
    heights = [middle for middle, _ in middles]
    for fill in fills:
        x0, y0, x1, y1 = fill["bbox"]
        for _, index in middles[bisect_left(heights, y0) : bisect_right(heights, y1)]:
            block, span = placed[index]
            left, _, right, _ = span["bbox"]
            if x0 <= (left + right) / 2 <= x1:
                if fill["number"] < block:
                    backs[index] = fill["color"]
                elif fill["isrect"] and x0 - 1 <= left and right <= x1 + 1:
                    covers[index] = fill["number"]
    return backs, covers


def _is_solid_fill(shape: Shape) -> bool:
    x0, y0, x1, y1 = shape["bbox"]
    return bool(
        y1 - y0 >= _THINNEST_FILL
        and x1 - x0 >= _THINNEST_FILL
        and not shape["stroked"]
        and shape["alpha"] == _OPAQUE
    )


def _is_covered(span: Span, cover: int, placed: list[tuple[int, Span]], view: _View) -> bool:
    """A highlighter is a fill over text too. A cover leaves nothing to see, or has new text on it."""
    box = _core(span)
    return view.is_blank(box) or any(block > cover and _overlap(box, _core(other)) for block, other in placed)


def _core(span: Span) -> Box:
    """The band of a span's box that the middle of every letter crosses."""
    x0, y0, x1, y1 = span["bbox"]
    inset = (y1 - y0) / 3
    return x0 + 1, y0 + inset, x1 - 1, y1 - inset


def _watermarks(spans: list[Span]) -> list[Span]:
    """Huge text that lies across other text. A title stands clear of it."""
    huge = [span for span in spans if span["size"] >= _SMALLEST_WATERMARK and _LETTERS.search(span["text"])]
    if not huge:
        return []
    usual = median([span["size"] for span in spans])
    body = [span["bbox"] for span in spans if span["size"] < _WATERMARK_SCALE * usual]
    return [
        span
        for span in huge
        if span["size"] >= _WATERMARK_SCALE * usual and any(_overlap(_core(span), box) for box in body)
    ]


@lru_cache(maxsize=1024)
def _look_alike(one: int, other: int) -> bool:
    return all(abs((one >> shift & 255) - (other >> shift & 255)) <= _SAME for shift in (0, 8, 16))


def _holds_middle(outer: Box, inner: Box) -> bool:
    x, y = (inner[0] + inner[2]) / 2, (inner[1] + inner[3]) / 2
    return outer[0] <= x <= outer[2] and outer[1] <= y <= outer[3]


def _overlap(one: Box, other: Box) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]
