"""Turns a PDF page or a frame of an image file into grey pixels."""

from __future__ import annotations

import io
import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from rowsmith.core.errors import DocumentError
from rowsmith.document.formats import corrupt
from rowsmith.document.limits import check_pages

if TYPE_CHECKING:
    import pymupdf

Pixels = NDArray[np.uint8]

MAX_MEGAPIXELS = 200
# A4 at 400 dpi. More pixels cost time and show the recogniser nothing new.
WORKING_PIXELS = 16_000_000
# A scan is rendered at its own resolution, within these bounds.
MIN_DPI, MAX_DPI = 150, 300
# An image file's stated resolution is often made up, so its longer side is taken to be A4's.
LONG_SIDE_POINTS = 842


class Picture(NamedTuple):
    pixels: Pixels
    points_per_pixel: float


def render(pdf_page: pymupdf.Page) -> Picture:
    import pymupdf

    area = max(pdf_page.rect.get_area(), 1)
    scanned = max((image[2] * image[3] for image in pdf_page.get_images()), default=0)
    own_zoom = math.sqrt(scanned / area) if scanned > area else MAX_DPI / 72
    zoom = min(max(own_zoom, MIN_DPI / 72), MAX_DPI / 72, math.sqrt(WORKING_PIXELS / area))
    pixmap = pdf_page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom), colorspace=pymupdf.csGRAY)
    return Picture(np.frombuffer(pixmap.samples, np.uint8).reshape(pixmap.height, pixmap.width), 1 / zoom)


def count_frames(name: str, data: bytes) -> int:
    with _opened(name, data) as image:
        # Only TIFF frames are pages. A phone's JPEG holds previews and depth maps as frames.
        count = int(getattr(image, "n_frames", 1)) if image.format == "TIFF" else 1
    check_pages(name, count)
    return count


def decode(name: str, data: bytes, number: int) -> Picture:
    with _opened(name, data) as image:
        image.seek(number - 1)
        if image.width * image.height > MAX_MEGAPIXELS * 1_000_000:
            raise _too_large(name)
        grey = _grey(image)
        across, down = (float(dpi) for dpi in image.info.get("dpi", (1, 1)))
        # A fax has half as many rows to the inch as columns.
        height = grey.height * (across / down if across > 0 and down > 0 else 1)
        shrink = min(1, math.sqrt(WORKING_PIXELS / (grey.width * height)))
        size = (math.ceil(grey.width * shrink), math.ceil(height * shrink))
        grey = grey.resize(size, Image.Resampling.BICUBIC)
        grey.info = image.info
        pixels = np.asarray(ImageOps.exif_transpose(grey))
    return Picture(pixels, LONG_SIDE_POINTS / max(pixels.shape))


def _grey(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I;16"):
        return Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if not image.has_transparency_data:
        return image.convert("L")
    layers = image.convert("RGBA")
    paper = Image.new("L", image.size, "white")
    paper.paste(layers, mask=layers)
    return paper


@contextmanager
def _opened(name: str, data: bytes) -> Iterator[Image.Image]:
    # Pillow refuses at twice this figure, and only warns below that.
    Image.MAX_IMAGE_PIXELS = MAX_MEGAPIXELS * 1_000_000 // 2
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data)) as image:
            yield image
    except Image.DecompressionBombError as fault:
        raise _too_large(name) from fault
    except (OSError, EOFError, SyntaxError, TypeError, ValueError) as fault:
        raise corrupt(name, "is a damaged or incomplete image") from fault


def _too_large(name: str) -> DocumentError:
    message = f"{name} has more than {MAX_MEGAPIXELS} megapixels. Save it at a lower resolution."
    return DocumentError("too-large", message)
