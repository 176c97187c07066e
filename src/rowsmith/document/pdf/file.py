"""Open a PDF, refuse it unless it is whole, and read its pages."""

import hashlib
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cache

import pymupdf

from rowsmith.core.errors import DocumentError
from rowsmith.core.page import Document, Page
from rowsmith.document import ocr
from rowsmith.document.formats import corrupt
from rowsmith.document.limits import check_pages
from rowsmith.document.pdf.page import read_page

pymupdf.TOOLS.mupdf_display_errors(False)
pymupdf.TOOLS.mupdf_display_warnings(False)

_FAILURES = (RuntimeError, ValueError, IndexError, pymupdf.mupdf.FzErrorBase)
_OBJECT = re.compile(rb"\d \d+ obj\b")
# MuPDF carries on past these and only notes them, though part of the page is gone.
_LOSS = re.compile(
    r"zlib error|premature end|read error|content stream is not a stream|cannot load object"
    r"|cannot find XObject|non-page object|page may not be correct|too many syntax errors"
)


def read_pdf(
    name: str, data: bytes, password: str | None, rules: bool, pages: Collection[int] | None
) -> Document:
    digest = cache(lambda: hashlib.sha256(data).hexdigest())
    with open_pdf(name, data, password) as pdf:
        read = [
            ocr.read_pdf_page(pdf_page, page.number, digest()) if ocr.needs_ocr(pdf_page, page) else page
            for pdf_page, page in _text_layers(name, pdf, rules, pages)
        ]
    return Document(name, tuple(read))


def pdf_scan_pages(name: str, data: bytes, password: str | None) -> list[int]:
    with open_pdf(name, data, password) as pdf:
        pictured = {number for number, pdf_page in enumerate(pdf.pages(), 1) if _holds_large_image(pdf_page)}
        layers = _text_layers(name, pdf, False, pictured)
        return [page.number for pdf_page, page in layers if ocr.needs_ocr(pdf_page, page)]


@contextmanager
def open_pdf(name: str, data: bytes, password: str | None) -> Iterator[pymupdf.Document]:
    """The open file. A failure of MuPDF's inside the block becomes a DocumentError too."""
    try:
        with pymupdf.open(stream=data, filetype="pdf") as pdf:
            if _is_cut_short(data, pdf.is_repaired):
                raise corrupt(name, "is cut short")
            _unlock(name, pdf, password)
            if not pdf.page_count:
                raise corrupt(name, "has no pages")
            check_pages(name, pdf.page_count)
            yield pdf
    except _FAILURES as error:
        raise corrupt(name, "is cut short" if _is_cut_short(data, True) else "is damaged") from error
    finally:
        pymupdf.TOOLS.reset_mupdf_warnings()


def _holds_large_image(pdf_page: pymupdf.Page) -> bool:
    """A scan has more pixels each way than its page has points. The page need not be run to see that."""
    short, long = sorted((pdf_page.rect.width, pdf_page.rect.height))
    return any(min(image[2:4]) >= short and max(image[2:4]) >= long for image in pdf_page.get_images())


def _is_cut_short(data: bytes, repaired: bool) -> bool:
    """Wrong offsets are common and repair loses nothing by them, but a lost ending may hold anything."""
    end = data.rfind(b"%%EOF")
    return repaired if end < 0 else _OBJECT.search(data, end) is not None


def _unlock(name: str, pdf: pymupdf.Document, password: str | None) -> None:
    if not pdf.needs_pass:
        return
    if not password:
        raise DocumentError("password-needed", f"{name} needs a password. Give it with --password.")
    if not pdf.authenticate(password):
        raise DocumentError("password-wrong", f"The password does not open {name}. Check it and try again.")


def _text_layers(
    name: str, pdf: pymupdf.Document, rules: bool, pages: Collection[int] | None
) -> Iterator[tuple[pymupdf.Page, Page]]:
    for number in range(1, pdf.page_count + 1):
        if pages is None or number in pages:
            pymupdf.TOOLS.reset_mupdf_warnings()
            pdf_page = pdf[number - 1]
            page = read_page(pdf_page, number, rules)
            if _LOSS.search(pymupdf.TOOLS.mupdf_warnings()) or not all(
                map(pdf.xref_is_stream, pdf_page.get_contents())
            ):
                raise corrupt(name, f"is damaged on page {number}")
            yield pdf_page, page
