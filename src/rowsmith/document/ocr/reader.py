"""The ways into OCR. A page that was read before comes from the cache, without loading the engine."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

import msgspec

from rowsmith.core.page import Box, Page
from rowsmith.document.formats import format_of

if TYPE_CHECKING:
    import pymupdf

# Part of every cache key. Raise it with any change to what a picture is read as.
ENGINE_VERSION = 5


def read_pdf_page(pdf_page: pymupdf.Page, number: int, digest: str) -> Page:
    def read() -> Page:
        from rowsmith.document.ocr import engine, pictures

        return engine.read_picture(pictures.render(pdf_page), number)

    return _cached(digest, number, read)


def read_image(name: str, data: bytes) -> tuple[Page, ...]:
    from rowsmith.document.ocr import pictures

    def read(number: int) -> Page:
        from rowsmith.document.ocr import engine

        return engine.read_picture(pictures.decode(name, data, number), number)

    digest = hashlib.sha256(data).hexdigest()
    numbers = range(1, pictures.count_frames(name, data) + 1)
    return tuple(_cached(digest, number, partial(read, number)) for number in numbers)


def reread(name: str, data: bytes, password: str | None, page: Page, boxes: Sequence[Box]) -> Page:
    """The page after a closer look at the words in those boxes. Lines and boxes stay as they are."""
    if page.source != "ocr" or not boxes:
        return page

    def read() -> Page:
        import pymupdf

        from rowsmith.document.ocr import engine, pictures

        if format_of(name, data) == "image":
            return engine.read_again(pictures.decode(name, data, page.number), page, boxes)
        with pymupdf.open(stream=data, filetype="pdf") as pdf:
            pdf.authenticate(password or "")
            return engine.read_again(pictures.render(pdf[page.number - 1]), page, boxes)

    digest = hashlib.sha256(data + msgspec.json.encode((page, boxes))).hexdigest()
    return _cached(digest, page.number, read)


def _cached(digest: str, number: int, read: Callable[[], Page]) -> Page:
    from rowsmith.core.cache import cache_get, cache_put

    key = f"ocr:{ENGINE_VERSION}:{digest}:{number}"
    with suppress(msgspec.DecodeError):
        return msgspec.json.decode(cache_get(key) or b"", type=Page)
    page = read()
    cache_put(key, msgspec.json.encode(page))
    return page
