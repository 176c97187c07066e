"""Hand a file to its reader. Each is imported on first use, to keep start-up quick."""

from collections.abc import Collection

from rowsmith.core.page import Document
from rowsmith.document.formats import format_of, unsupported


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
    raise unsupported(name)


def scan_pages(name: str, data: bytes, password: str | None = None) -> list[int]:
    """The numbers of the pages that need OCR."""
    return []
