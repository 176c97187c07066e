"""Stands a picture's lines of text level, judging by where its glyphs lie."""

import math
from collections.abc import Callable
from typing import NamedTuple, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from rowsmith.document.ocr.pictures import Picture, Pixels

Floats = NDArray[np.float64]

# Every picture is scaled so that its usual glyph is this many pixels high.
GLYPH = 18
# Enlarging stops here, however small the print.
MAX_PIXELS = 24_000_000
# Fewer glyphs than this say nothing about a page's angle.
MIN_GLYPHS = 20
MAX_SKEW_DEGREES = 20
# The opposite edges of a hand-held photo differ in length by less than this share.
MAX_TAPER = 0.16
# Perspective is corrected only where it lines the glyphs up this much better than turning alone.
PERSPECTIVE_GAIN = 1.08
# Ink is darker than the paper around it by at least this many grey levels of 255.
MIN_CONTRAST = 30


class View(NamedTuple):
    """A picture with level lines, which may still be upside down."""

    pixels: Pixels
    points_per_pixel: float
    turn: float

    def flipped(self) -> "View":
        return View(np.ascontiguousarray(self.pixels[::-1, ::-1]), self.points_per_pixel, self.turn + 180)


def darkness(pixels: Pixels, stroke: int) -> Pixels:
    """How much darker than its surroundings each mark thinner than `stroke` is, whatever the lighting."""
    return cast(
        Pixels, cv2.morphologyEx(pixels, cv2.MORPH_BLACKHAT, np.ones((stroke | 1, stroke | 1), np.uint8))
    )


def ink_mask(pixels: Pixels, stroke: int) -> Pixels:
    depth = darkness(pixels, stroke)
    level, _ = cv2.threshold(depth, 0, 1, cv2.THRESH_OTSU)
    return (depth > max(level, MIN_CONTRAST)).astype(np.uint8)


def blots(mask: Pixels) -> NDArray[np.int32]:
    """The left, top, width, height and area of each connected patch."""
    return np.asarray(cv2.connectedComponentsWithStats(mask)[2][1:], np.int32)


def level(picture: Picture, glyph: int = GLYPH) -> View:
    pixels, quarter = picture.pixels, 0
    glyphs = _glyphs(pixels)
    if len(glyphs) < MIN_GLYPHS:
        return _warped(picture, np.eye(3), 1.0, 0.0)
    if _runs_down(glyphs):
        pixels, quarter = np.ascontiguousarray(np.rot90(pixels, -1)), 90
        glyphs = _glyphs(pixels)
    height = float(np.percentile(glyphs[:, 3], 60))
    feet = glyphs[:, :2] + glyphs[:, 2:4] * (0.5, 1) - np.array(pixels.shape[::-1]) / 2
    skew = _skew(feet, height)
    matrix = _perspective(_moved(feet, _rotation(skew)), glyphs[:, 2], height) @ _rotation(skew)
    return _warped(Picture(pixels, picture.points_per_pixel), matrix, glyph / height, quarter + skew)


def level_as(picture: Picture, turn: float, glyph: int = GLYPH) -> View:
    """The view in which a page with that turn was read."""
    view = level(picture, glyph)
    return view.flipped() if 90 < (turn - view.turn) % 360 < 270 else view


def _glyphs(pixels: Pixels) -> Floats:
    """The blots that are shaped like a letter or a few joined letters."""
    side = max(pixels.shape)
    found = blots(ink_mask(pixels, max(side // 150, 7)))
    short, long = found[:, 2:4].min(axis=1), found[:, 2:4].max(axis=1)
    shaped = (short >= 2) & (long >= max(side / 500, 5)) & (long < max(side / 25, 60)) & (long < 6 * short)
    return np.asarray(found[shaped], np.float64)


def _runs_down(glyphs: Floats) -> bool:
    """A glyph's nearest neighbour is the next one in its word."""
    centres = glyphs[:, :2] + glyphs[:, 2:4] / 2
    down = 0
    sample = centres[:: len(centres) // 300 + 1]
    for centre in sample:
        offsets = np.abs(centres - centre)
        across, up = offsets[np.argpartition((offsets**2).sum(axis=1), 1)[1]]
        down += up > across
    return 2 * down > len(sample)


def _sharpness(positions: Floats, height: float) -> float:
    """How tightly the positions bunch."""
    counts = np.bincount(((positions - positions.min()) * 12 / height).astype(np.intp))
    return float((np.convolve(counts, (1, 2, 3, 2, 1)) ** 2).sum())


def _moved(points: Floats, matrix: Floats) -> Floats:
    return cast(Floats, cv2.perspectiveTransform(points[None], matrix)[0])


def _rotation(degrees: float) -> Floats:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


def _best(score: Callable[[float], float], around: float, reach: float, steps: int) -> float:
    """The value that scores highest and, among equals, lies nearest to `around`."""
    offsets = sorted(np.linspace(-reach, reach, 2 * steps + 1), key=abs)
    return max((around + float(offset) for offset in offsets), key=score)


def _skew(feet: Floats, height: float) -> float:
    def score(degrees: float) -> float:
        return _sharpness(_moved(feet, _rotation(degrees))[:, 1], height)

    return round(_best(score, _best(score, 0, MAX_SKEW_DEGREES, 80), 0.24, 12), 2)


def _perspective(feet: Floats, widths: Floats, height: float) -> Floats:
    """Makes rows parallel by the glyphs' feet, then columns by their left and right edges."""
    rows = _unfanned(feet, 1, height)
    feet, half = _moved(feet, rows), np.outer(widths / 2, (1, 0))
    return _unfanned(np.vstack([feet - half, feet + half]), 0, height) @ rows


def _unfanned(points: Floats, axis: int, height: float) -> Floats:
    """The shear and taper that bunch the points best along an axis, if they clearly help."""
    other = 1 - axis
    span = max(float(np.ptp(points[:, other])), height)

    def matrix(shear: float, taper: float) -> Floats:
        result = np.eye(3)
        result[axis, other], result[2, other] = shear, taper / span
        return result

    def score(shear: float, taper: float) -> float:
        return _sharpness(_moved(points, matrix(shear, taper))[:, axis], height)

    tapers = np.linspace(-MAX_TAPER, MAX_TAPER, 33)
    shears = np.linspace(-MAX_TAPER / 4, MAX_TAPER / 4, 17)
    _, shear, taper = max((score(shear, taper), shear, taper) for shear in shears for taper in tapers)
    shear = _best(lambda value: score(value, taper), shear, shears[1] - shears[0], 5)
    taper = _best(lambda value: score(shear, value), taper, tapers[1] - tapers[0], 5)
    return matrix(shear, taper) if score(shear, taper) > PERSPECTIVE_GAIN * score(0, 0) else np.eye(3)


def _warped(picture: Picture, matrix: Floats, zoom: float, turn: float) -> View:
    """Applies a matrix about the picture's centre, and scales the result."""
    pixels = picture.pixels
    zoom = min(zoom, math.sqrt(MAX_PIXELS / pixels.size))
    size = (math.ceil(pixels.shape[1] * zoom), math.ceil(pixels.shape[0] * zoom))
    scaled = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC)
    placed = np.array([[zoom, 0, size[0] / 2], [0, zoom, size[1] / 2], [0, 0, 1]])
    whole = placed @ matrix @ np.linalg.inv(placed)
    paper = float(np.median(pixels[::8, ::8]))
    warped = cv2.warpPerspective(scaled, whole, size, flags=cv2.INTER_LINEAR, borderValue=(paper,))
    return View(cast(Pixels, warped), picture.points_per_pixel / zoom, turn)
