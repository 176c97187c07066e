"""Set a statement on pages: titles, a header of spanning labels, and line items with wrapped labels."""

from dataclasses import dataclass

from generator.canvas import Canvas, text_width
from generator.financials.layout import ResultsLayout

MARGIN, SIZE, LEADING = 30, 7, 9.5
LABEL_WIDTH, SERIAL_WIDTH, NOTE_WIDTH, COLUMN_WIDTH, PERCENT_WIDTH = 210, 18, 26, 72, 34

HeaderRow = list[tuple[str, int]]
"""Labels, each with the number of columns that it spans."""


@dataclass(frozen=True)
class PrintedLine:
    label: str
    depth: int = 0
    serial: str = ""
    note: str = ""
    figures: tuple[str, ...] = ()
    percents: tuple[str, ...] = ()


class Sheet:
    """The pages of one table."""

    def __init__(
        self, layout: ResultsLayout, titles: list[str], header: list[HeaderRow], percents: bool
    ) -> None:
        self._layout, self._titles, self._header = layout, titles, header
        self._label_x = MARGIN + SERIAL_WIDTH * layout.serials
        self._first = self._label_x + LABEL_WIDTH + NOTE_WIDTH * layout.note_column
        self._pitch = COLUMN_WIDTH + PERCENT_WIDTH * percents
        self._right = self._first + self._pitch * sum(count for _, count in header[-1])
        self._y = 0.0
        self.pages: list[Canvas] = []

    def _start_page(self) -> None:
        page = Canvas(self._right + MARGIN, 842, self._layout.family)
        self._y = 50
        for title in [] if self.pages else self._titles:
            page.text(page.width / 2, self._y, title, SIZE, "centre", bold=True)
            self._y += LEADING * 1.2
        page.text(self._label_x, self._y, "" if self._layout.american else "Particulars", SIZE, bold=True)
        page.text(self._first - 4, self._y, "Note" * self._layout.note_column, SIZE, "right", bold=True)
        for row in self._header:
            x = self._first
            for text, count in row:
                page.text(x + self._pitch * count / 2, self._y, text, SIZE - 0.5, "centre", bold=True)
                x += self._pitch * count
            self._y += LEADING
        page.rule(MARGIN, self._y - SIZE, self._right, self._y - SIZE)
        self._y += 2
        self.pages.append(page)

    def _wrapped(self, label: str, width: float) -> list[str]:
        lines = [""]
        for word in label.split():
            if SIZE * text_width(f"{lines[-1]} {word}", self._layout.family, False) > width:
                lines.append(word)
            else:
                lines[-1] = f"{lines[-1]} {word}".strip()
        return lines

    def _set(self, line: PrintedLine) -> None:
        page, indent = self.pages[-1], 7 * line.depth
        texts = self._wrapped(line.label, LABEL_WIDTH - indent - 4)
        page.text(MARGIN, self._y, line.serial, SIZE)
        for at, text in enumerate(texts):
            page.text(self._label_x + indent, self._y + at * LEADING, text, SIZE)
        y = (
            self._y
            + LEADING * (len(texts) - 1) * {"first": 0, "middle": 0.5, "last": 1}[self._layout.figures_on]
        )
        page.text(self._first - 8, y, line.note, SIZE, "right")
        for at, text in enumerate(line.figures):
            left = self._first + at * self._pitch
            if text.startswith("$"):
                page.text(left + 10, y, "$", SIZE)
            page.text(left + COLUMN_WIDTH - (14 if text == "-" else 4), y, text.lstrip("$"), SIZE, "right")
        for at, text in enumerate(line.percents):
            page.text(self._first + (at + 1) * self._pitch - 2, y, text, SIZE, "right")
        self._y += LEADING * len(texts) + 1.5

    def draw(self, lines: list[PrintedLine]) -> list[Canvas]:
        for at, line in enumerate(lines):
            if at % self._layout.page_lines == 0:
                self._start_page()
            self._set(line)
        return self.pages
