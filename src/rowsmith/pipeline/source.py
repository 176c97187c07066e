"""A document's file, for the steps that go back to it: a page's picture, and a closer look by OCR."""

from msgspec import Struct
from msgspec.structs import replace

from rowsmith.agents.attempt import Attempt
from rowsmith.core.errors import DocumentError
from rowsmith.core.page import Box, Document, Page

# A model needs a page's picture only for where things lie, which it can see at this resolution.
PICTURE_DPI = 100
# More suspect words than this on a page are not a few misread digits, and each look takes time.
MOST_LOOKS = 60
# Below this confidence a figure is worth a second look, even on a line that no finding names.
SURE = 0.9


class Source(Struct, frozen=True):
    name: str
    data: bytes
    password: str | None

    def picture(self, page: Page) -> bytes | None:
        from rowsmith.document.render import render_page

        try:
            return render_page(self.name, self.data, page, dpi=PICTURE_DPI, password=self.password)
        except DocumentError:
            return None

    def looked_at_again(self, attempt: Attempt) -> Document:
        """The document after a closer look at the figures that its findings make suspect."""
        from rowsmith.document.ocr import reread

        document, boxes = attempt.proposal.survey.document, _suspect_boxes(attempt)
        pages = [
            reread(self.name, self.data, self.password, page, boxes.get(page.number, [])[:MOST_LOOKS])
            for page in document.pages
        ]
        return replace(document, pages=tuple(pages))


def _suspect_boxes(attempt: Attempt) -> dict[int, list[Box]]:
    """The figures on each finding's line, in its row and in the row before; then those that OCR doubts."""
    places = {(finding.page, finding.line) for finding in attempt.findings}
    rows = sorted((row for table in attempt.reading.tables for row in table.rows), key=lambda row: row.place)
    for at, row in enumerate(rows):
        if any((row.page, line) in places for line in range(row.line_start, row.line_end + 1)):
            cells = (cell for near in rows[max(0, at - 1) : at + 1] for cell in near.cells.values())
            places |= {(piece.page, piece.line) for cell in cells for piece in cell}
    boxes = {}
    for page in attempt.proposal.survey.document.pages:
        figures = [
            ((page.number, line.number) in places, word)
            for line in page.lines
            for word in line.words
            if any(map(str.isdigit, word.text))
        ]
        words = [word for blamed, word in figures if blamed]
        words += [word for blamed, word in figures if not blamed and word.confidence < SURE]
        boxes[page.number] = [(word.x0, word.y0, word.x1, word.y1) for word in words]
    return boxes
