import io

import openpyxl
import pymupdf
import pytest

from rowsmith.core.errors import DocumentError
from rowsmith.document import read_document


class Pdf:
    """A PDF to draw on, which starts with one page and two lines of a ledger."""

    LINES = ("Date Details Amount", "03/01 Coffee 4.50")

    def __init__(self):
        self.file = pymupdf.open()
        self.page = self.add_page()

    def add_page(self):
        page = self.file.new_page(width=400, height=300)
        for row, line in enumerate(self.LINES):
            for column, text in enumerate(line.split()):
                page.insert_text((60 + 100 * column, 100 + 14 * row), text, fontsize=9)
        return page

    def write(self, text, x=60, y=160, **style):
        self.page.insert_text((x, y), text, **{"fontsize": 9, **style})

    def read(self, **options):
        return read_document("a.pdf", self.file.tobytes(), **options).pages[0]

    def added(self):
        """The lines that are read besides the ledger's own, which must be intact."""
        texts = [line.text for line in self.read().lines]
        assert [text for text in texts if text in self.LINES] == list(self.LINES)
        return [text for text in texts if text not in self.LINES]


@pytest.fixture
def pdf():
    return Pdf()


@pytest.fixture
def xlsx():
    def build(rows, change=None):
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        if change:
            change(book)
        saved = io.BytesIO()
        book.save(saved)
        return saved.getvalue()

    return build


@pytest.fixture
def refusal():
    def cause(name, data, **options):
        with pytest.raises(DocumentError) as caught:
            read_document(name, data, **options)
        assert name in caught.value.message
        assert "\n" not in caught.value.message
        return caught.value.cause

    return cause
