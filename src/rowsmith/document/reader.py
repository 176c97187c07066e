"""Hand a file to its reader. Each is imported on first use, to keep start-up quick."""

from collections.abc import Collection

from rowsmith.core.page import Document
from rowsmith.document.formats import format_of


def read_document(
    name: str,
    data: bytes,
    *,
    password: str | None = None,
    rules: bool = False,
    pages: Collection[int] | None = None,
) -> Document:
    """Read a file, or raise DocumentError.

    `rules` asks for a PDF's drawn lines too. `pages` keeps only the pages with those numbers, from 1.
    """
    found = format_of(name, data)
    if found == "pdf":
        from rowsmith.document.pdf.file import read_pdf

        return read_pdf(name, data, password, rules, pages)
    if found == "workbook":
        from rowsmith.document.sheet.workbook import read_workbook

        return _only(read_workbook(name, data), pages)
    if found == "text":
        from rowsmith.document.text import read_text

        return _only(read_text(name, data), pages)
    from rowsmith.document.ocr import read_image

    return _only(Document(name, read_image(name, data)), pages)


def scan_pages(name: str, data: bytes, password: str | None = None) -> list[int]:
    """The numbers of the scanned pages, found quickly. Reading may find garbled pages to OCR as well."""
    found = format_of(name, data)
    if found == "pdf":
        from rowsmith.document.pdf.file import pdf_scan_pages

        return pdf_scan_pages(name, data, password)
    if found == "image":
        from rowsmith.document.ocr.pictures import count_frames

        return list(range(1, count_frames(name, data) + 1))
    return []


def _only(document: Document, pages: Collection[int] | None) -> Document:
    kept = tuple(page for page in document.pages if pages is None or page.number in pages)
    return Document(document.name, kept, document.warnings)
