"""Pictures of upright pages. Each covers exactly its page's width and height, so boxes scale onto it."""

from __future__ import annotations

import io
import math
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from PIL import Image

from rowsmith.core.errors import DocumentError
from rowsmith.core.page import Page
from rowsmith.document.formats import format_of

if TYPE_CHECKING:
    import pymupdf

    from rowsmith.document.ocr.pictures import Picture

# A poster is drawn at a lower resolution, to stay within these many pixels in all and along a side.
_MOST_PIXELS = 25_000_000
_LONGEST_SIDE = 20_000
_JPEG_QUALITY = 80


def render_page(name: str, data: bytes, page: Page, *, dpi: int, password: str | None = None) -> bytes:
    """A JPEG of one page of a PDF or image file."""
    (picture,) = render_pages(name, data, [page], dpi=dpi, password=password)
    return picture


def render_pages(
    name: str, data: bytes, pages: Iterable[Page], *, dpi: int, password: str | None = None
) -> Iterator[bytes]:
    """A JPEG of each page in turn, opening the file once."""
    found = format_of(name, data)
    if found == "pdf":
        from rowsmith.document.pdf.file import open_pdf

        with open_pdf(name, data, password) as pdf:
            for page in pages:
                yield _jpeg(_drawn(pdf[page.number - 1], page, dpi), page, dpi)
    elif found == "image":
        from rowsmith.document.ocr.pictures import decode

        for page in pages:
            yield _jpeg(_levelled(decode(name, data, page.number), page), page, dpi)
    else:
        raise DocumentError("no-picture", f"{name} holds cells or plain text, so it has no page to draw.")


def _drawn(pdf_page: pymupdf.Page, page: Page, dpi: int) -> Image.Image:
    import pymupdf

    if page.source == "ocr":
        from rowsmith.document.ocr.pictures import render

        return _levelled(render(pdf_page), page)
    zoom = _zoom(page, dpi)
    pixels = pdf_page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom).prerotate(page.turn))
    return Image.frombytes("RGB", (pixels.width, pixels.height), pixels.samples)


def _levelled(picture: Picture, page: Page) -> Image.Image:
    """The picture as OCR saw it, with skew and perspective taken out."""
    from rowsmith.document.ocr.upright import level

    view = level(picture)
    return Image.fromarray((view.flipped() if 90 < (page.turn - view.turn) % 360 < 270 else view).pixels)


def _zoom(page: Page, dpi: int) -> float:
    by_area = math.sqrt(_MOST_PIXELS / (page.width * page.height))
    return min(dpi / 72, by_area, _LONGEST_SIDE / max(page.width, page.height))


def _jpeg(image: Image.Image, page: Page, dpi: int) -> bytes:
    zoom = _zoom(page, dpi)
    saved = io.BytesIO()
    size = (math.ceil(page.width * zoom), math.ceil(page.height * zoom))
    image.resize(size).save(saved, "JPEG", quality=_JPEG_QUALITY)
    return saved.getvalue()
