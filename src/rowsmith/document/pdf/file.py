"""Open a PDF, refuse it unless it is whole, and read its pages."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager

import pymupdf

from rowsmith.core.errors import DocumentError
from rowsmith.core.page import Document, Page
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
    with open_pdf(name, data, password) as pdf:
        numbers = [n for n in range(1, pdf.page_count + 1) if pages is None or n in pages]
        return Document(name, tuple(_read_whole(name, pdf[n - 1], n, rules) for n in numbers))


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


def _is_cut_short(data: bytes, repaired: bool) -> bool:
    """Wrong offsets are common and repair loses nothing by them, but a lost ending may hold anything."""
    end = data.rfind(b"%%EOF")
    return repaired if end < 0 else _OBJECT.search(data, end) is not None


def _unlock(name: str, pdf: pymupdf.Document, password: str | None) -> None:
    if not pdf.needs_pass:
        return
    if not password:
        raise DocumentError("password_needed", f"{name} needs a password. Give it with --password.")
    if not pdf.authenticate(password):
        raise DocumentError("password_wrong", f"The password does not open {name}. Check it and try again.")


def _read_whole(name: str, pdf_page: pymupdf.Page, number: int, rules: bool) -> Page:
    pymupdf.TOOLS.reset_mupdf_warnings()
    page = read_page(pdf_page, number, rules)
    if _LOSS.search(pymupdf.TOOLS.mupdf_warnings()):
        raise corrupt(name, f"is damaged on page {number}")
    return page
