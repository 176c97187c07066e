"""Real PDFs drawn from a few lines of description."""

import pymupdf
import pytest

from rowsmith.table.grounding import grid_of
from rowsmith.tabulate import tabulate

SIZE, PITCH = 9, 13
PROSE = (
    "the survey was sent to every school in the district and most of them gave an answer within the month so "
    "that the figures shown here can be taken to stand for all of them although some care is still needed"
)


class Report:
    """Text is placed by its baseline. A column at a negative x is set flush right there."""

    def __init__(self):
        self.pdf = pymupdf.open()
        self.new_page()

    def new_page(self):
        self.page = self.pdf.new_page(width=612, height=792)

    def text(self, x, y, text, font="helv", size=SIZE):
        start = -x - pymupdf.get_text_length(text, font, size) if x < 0 else x
        self.page.insert_text((start, y), text, fontname=font, fontsize=size)

    def centred(self, x, y, text):
        self.text(x - pymupdf.get_text_length(text, "helv", SIZE) / 2, y, text)

    def rows(self, columns, y, rows, pitch=PITCH, font="helv"):
        for at, row in enumerate(rows):
            for x, text in zip(columns, row, strict=False):
                if text:
                    self.text(x, y + at * pitch, text, font)

    def across(self, x0, x1, *heights):
        for y in heights:
            self.page.draw_line((x0, y), (x1, y), width=0.5)

    def down(self, y0, y1, *places):
        for x in places:
            self.page.draw_line((x, y0), (x, y1), width=0.5)

    def shade(self, *box):
        self.page.draw_rect(box, color=None, fill=(0.85, 0.85, 0.85))

    def prose(self, x0, y0, x1, lines):
        """Justified, so that some of its spaces are as wide as a gutter."""
        words = iter((PROSE.split() * lines)[lines:])
        for at in range(lines):
            line = [next(words)]
            while pymupdf.get_text_length(" ".join(line), "helv", SIZE) < x1 - x0 - 45:
                line.append(next(words))
            widths = [pymupdf.get_text_length(word, "helv", SIZE) for word in line]
            x, space = x0, (x1 - x0 - sum(widths)) / (len(line) - 1)
            for word, width in zip(line, widths, strict=True):
                self.text(x, y0 + at * 11, word)
                x += width + space

    def tables(self):
        found = tabulate("report.pdf", self.pdf.tobytes())
        assert all(found.fidelity(table).hallucination_rate == 0 for table in found.tables)
        return found.tables

    def grids(self):
        return [grid_of(table) for table in self.tables()]


@pytest.fixture
def report():
    return Report()
