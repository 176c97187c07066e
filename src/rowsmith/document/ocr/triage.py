"""Decides whether a PDF page's own text can be trusted, or the page must be read from its picture."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from rowsmith.core.page import Page

if TYPE_CHECKING:
    import pymupdf

# A stamp, a page number and a fax header together stay under this many words.
FEW_WORDS = 40
# Pictures that cover this share of a page with next to no text may hold its content.
PICTURE_SHARE = 0.15
# At a glance, this share of a page of print is nearly as light (by the second figure) as its lightest parts.
PAPER_SHARE, PAPER_SHADE = 0.75, 0.6
GLANCE_DPI = 12
# Only a document of this many pages has a cover.
BOOK_PAGES = 20
# The spread of a pixel's red, green and blue, out of 255, that tinted paper stays under.
STRONG_COLOUR = 90
# Letters drawn as outlines take several curves each; rules and a logo take fewer than this in all.
OUTLINE_CURVES = 600
# A broken font map spoils most characters. A second script or some symbols spoil far fewer.
GARBLED_SHARE = 0.3
# The share of letters, digits and everyday marks under which text is no language at all.
LEGIBLE_SHARE = 0.6
# Judging the characters of this many lines, spread over the page, is enough.
SAMPLE_LINES = 8

_UNMAPPED = re.compile(r"[\x00-\x08\x0e-\x1f\ufffd\ue000-\uf8ff]")
_LEGIBLE = re.compile(r"[\w\s.,/()*=$-]|[^\x00-\x7f]")
_FIGURE_CAPTION = re.compile(r"(?i)(?:figure|fig\.|chart|graph) \S{0,4}\d")


def needs_ocr(pdf_page: pymupdf.Page, page: Page) -> bool:
    """A scanner's own OCR is read again: it carries no confidence, and misreads figures that ours reads."""
    if page.source == "ocr" or _is_garbled(page):
        return True
    if sum([len(line.words) for line in page.lines]) >= FEW_WORDS:
        return False
    if _is_cover(pdf_page) or any(_FIGURE_CAPTION.match(line.text) for line in page.lines):
        return False
    if _picture_share(pdf_page) >= PICTURE_SHARE and (not page.lines or _is_mostly_paper(pdf_page)):
        return True
    return _has_outlined_text(pdf_page)


def _is_cover(pdf_page: pymupdf.Page) -> bool:
    """The first page of a book that has a text layer, mostly in strong colours, which no scanned paper is."""
    book = pdf_page.parent
    if pdf_page.number or book.page_count < BOOK_PAGES or not book[book.page_count // 2].get_fonts():
        return False
    samples = pdf_page.get_pixmap(dpi=GLANCE_DPI).samples
    pixels = zip(samples[::3], samples[1::3], samples[2::3], strict=True)
    return 2 * sum([max(pixel) - min(pixel) > STRONG_COLOUR for pixel in pixels]) > len(samples) // 3


def _is_mostly_paper(pdf_page: pymupdf.Page) -> bool:
    """Whether the page has one light ground, as it has under a pasted table and not under photographs."""
    import pymupdf

    shades = sorted(pdf_page.get_pixmap(dpi=GLANCE_DPI, colorspace=pymupdf.csGRAY).samples)
    return bool(shades[int(len(shades) * (1 - PAPER_SHARE))] >= PAPER_SHADE * shades[len(shades) * 9 // 10])


def _is_garbled(page: Page) -> bool:
    step = len(page.lines) // SAMPLE_LINES + 1
    text = "".join([word.text for line in page.lines[::step] for word in line.words])
    if len(text) < FEW_WORDS:
        return False
    unmapped = len(_UNMAPPED.findall(text))
    return unmapped > GARBLED_SHARE * len(text) or len(_LEGIBLE.findall(text)) < LEGIBLE_SHARE * len(text)


def _picture_share(pdf_page: pymupdf.Page) -> float:
    frame = pdf_page.rect * pdf_page.derotation_matrix
    covered = sum((frame & picture["bbox"]).get_area() for picture in pdf_page.get_image_info())
    return float(covered / max(frame.get_area(), 1))


def _has_outlined_text(pdf_page: pymupdf.Page) -> bool:
    paths = pdf_page.get_cdrawings()
    return sum(item[0] == "c" for path in paths for item in path["items"]) >= OUTLINE_CURVES
