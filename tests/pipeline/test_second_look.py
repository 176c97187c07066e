"""A scan that does not add up gets one closer look, which reads the ink and never the sum."""

import pymupdf
from msgspec.structs import replace

import rowsmith
from rowsmith.document import read_document

ROWS = [
    ("Date", "Description", "Amount", "Balance"),
    ("2025-03-01", "Opening balance", "", "500.00"),
    ("2025-03-14", "Groceries", "-42.15", "457.85"),
    ("2025-03-17", "Salary", "310.00", "767.85"),
    ("2025-03-22", "Electricity", "-67.40", "700.45"),
    ("2025-03-31", "Closing balance", "", "700.45"),
]


def scan(salary):
    with pymupdf.open() as pdf:
        page = pdf.new_page(width=440, height=150)
        for line, row in enumerate(ROWS):
            for left, text in zip((20, 110, 270, 360), row, strict=True):
                page.insert_text((left, 25 + 20 * line), text.replace("310.00", salary), fontsize=11)
        return page.get_pixmap(dpi=200).tobytes("png")


def test_digit_that_the_first_pass_misread_is_corrected_from_the_ink(monkeypatch):
    def misread(name, data, password):
        document = read_document(name, data, password=password)
        [page] = document.pages
        assert "310.00" in [word.text for line in page.lines for word in line.words]
        lines = tuple(
            replace(
                line, words=tuple(replace(w, text=w.text.replace("310.00", "810.00")) for w in line.words)
            )
            for line in page.lines
        )
        return replace(document, pages=(replace(page, lines=lines),))

    monkeypatch.setattr("rowsmith.pipeline.read_document", misread)
    result = rowsmith.extract(scan("310.00"), "bank-statement", name="scan.png")
    assert (result.status, result.records[1]["amount"]) == ("verified", 310)


def test_digit_that_is_misprinted_stays_as_printed_and_is_held_back():
    result = rowsmith.extract(scan("810.00"), "bank-statement", name="scan.png")
    assert (result.status, result.records[1]["amount"]) == ("review", 810)
