"""A workbook as one page for each visible sheet."""

from rowsmith.core.errors import DocumentError
from rowsmith.core.page import Document
from rowsmith.document.formats import ZIP_SIGNATURE
from rowsmith.document.sheet.archive import inspect_archive
from rowsmith.document.sheet.cells import read_sheets
from rowsmith.document.sheet.grid import sheet_page


def read_workbook(name: str, data: bytes) -> Document:
    warnings = inspect_archive(name, data) if data.startswith(ZIP_SIGNATURE) else ()
    sheets = read_sheets(name, data)
    pages = tuple(
        sheet_page(sheet.rows, number, sheet.name, {(row, first): last for row, first, last in sheet.merged})
        for number, sheet in enumerate(sheets, 1)
    )
    if not any(page.lines for page in pages):
        raise DocumentError(
            "empty", f"{name} has no cells on its visible sheets. Check that it is the right file."
        )
    return Document(name, pages, warnings)
