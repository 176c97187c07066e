"""Sets a report on pages."""

from dataclasses import dataclass, field
from itertools import groupby

from generator.canvas import BLACK, GREY, SHARE_LEFT_OF_ANCHOR, WHITE, Align, Canvas, Colour, text_width
from generator.report import Cell, Line, NewPage, Report, Style, Table, Text, label

MARGIN = 40
FOOT = 56
# In units of the text's size.
GUTTER = 1.2
ROOMY_GUTTER = 3.0
WRAP_LEADING = 1.15
# A title and header are never left at the foot of a page with fewer lines than this under them.
FEWEST_LINES = 3


@dataclass
class Page:
    canvas: Canvas
    records: set[int] = field(default_factory=set)
    proof: bool = False


@dataclass(frozen=True)
class Frame:
    """Where a table's columns lie, and the size of text at which they fit."""

    size: float
    left: float
    right: float
    edges: dict[str, tuple[float, float]]

    def anchor(self, key: str, align: Align) -> float:
        left, right = self.edges[key]
        inset = self.size * GUTTER / 2
        return left + inset + SHARE_LEFT_OF_ANCHOR[align] * (right - left - 2 * inset)


def typeset(report: Report) -> list[Page]:
    setter = _Setter(report)
    for block in report.blocks:
        match block:
            case Text():
                setter.text(block)
            case Table():
                setter.table(block)
            case NewPage():
                setter.turn()
    size, (width, height) = report.style.size * 0.85, report.style.paper
    for number, page in enumerate(setter.pages, 1):
        page.canvas.text(MARGIN, height - 30, report.footer, size, colour=GREY)
        if report.style.page_numbers:
            text = report.page_label.format(page=number, pages=len(setter.pages))
            page.canvas.text(width - MARGIN, height - 30, text, size, "right")
    return setter.pages


def _natural_widths(table: Table, style: Style) -> dict[str, float]:
    texts = {column.key: {(column.header, True)} for column in table.columns}
    for line in table.lines:
        for key, cell in line.cells.items():
            if key in texts and not cell.spills:
                texts[key].add((cell.text, line.bold))
    return {
        key: GUTTER
        + max(text_width(part, style.family, bold) for text, bold in found for part in text.split("\n"))
        for key, found in texts.items()
    }


def _frame(table: Table, style: Style) -> Frame:
    left, right = (MARGIN + share * (style.paper[0] - 2 * MARGIN) for share in table.span)
    widths = _natural_widths(table, style)
    size = min(style.size, (right - left) / sum(widths.values()))
    spare = (right - left) / size - sum(widths.values())
    stretching = sum(column.stretch for column in table.columns)
    extra = min(spare / len(widths), ROOMY_GUTTER) if stretching else spare / len(widths)
    edges, x = {}, left
    for column in table.columns:
        stretch = (spare - extra * len(widths)) / stretching if column.stretch else 0
        edges[column.key] = (x, x + size * (widths[column.key] + extra + stretch))
        x = edges[column.key][1]
    return Frame(size, left, right, edges)


class _Setter:
    def __init__(self, report: Report) -> None:
        self.report, self.style = report, report.style
        self.pages: list[Page] = []
        self.turn()

    def turn(self) -> None:
        self.canvas = Canvas(*self.style.paper, self.style.family)
        self.y: float = MARGIN
        self.pages.append(Page(self.canvas))
        if self.style.watermark:
            self.canvas.watermark(self.style.watermark)
        for text in self.report.running_head if len(self.pages) > 1 else []:
            self.text(text)

    def fits(self, height: float) -> bool:
        return self.y + height <= self.canvas.height - FOOT

    def write(
        self, x: float, y: float, text: str, size: float, align: Align, bold: bool, colour: Colour = BLACK
    ) -> None:
        if bold and self.style.double_struck:
            self.canvas.text(x + 0.3, y, text, size, align, False, colour)
            bold = False
        self.canvas.text(x, y, text, size, align, bold, colour)

    def text(self, text: Text) -> None:
        size = self.style.size * text.scale
        height = size * 1.35 + text.gap * self.style.size
        if not self.fits(height):
            self.turn()
        self.y += height
        colour = self.style.accent if text.scale > 1 else BLACK
        y, width = self.y - size / 3, self.canvas.width
        self.write(MARGIN, y, text.left, size, "left", text.bold, colour)
        self.write(width / 2, y, text.centre, size, "centre", text.bold, colour)
        self.write(width - MARGIN, y, text.right, size, "right", text.bold, colour)

    def table(self, table: Table) -> None:
        frame = _frame(table, self.style)
        pitch = frame.size * self.style.leading
        if not self.fits(pitch * (FEWEST_LINES + 5)):
            self.turn()
        self.open(table, frame, table.title, table.header != "none")
        carry = None
        for line in table.lines:
            reserve = pitch * (FEWEST_LINES if line.banner else bool(table.carry))
            if not self.fits(self.height(line, frame) + line.gap * pitch + reserve):
                self.break_table(table, frame, carry)
            self.line(table, frame, line)
            carry = line.carry or carry
        self.y += pitch / 2

    def break_table(self, table: Table, frame: Frame, figure: Cell | None) -> None:
        carry = table.carry
        if carry and figure:
            self.line(
                table,
                frame,
                Line({carry.label_key: label(carry.carried), carry.figure_key: figure}, bold=True),
            )
        self.turn()
        title = f"{table.title} {table.continued}" if table.title and table.continued else ""
        self.open(table, frame, title, table.header == "every page")
        if carry and figure:
            self.line(
                table,
                frame,
                Line({carry.label_key: label(carry.brought), carry.figure_key: figure}, bold=True),
            )

    def open(self, table: Table, frame: Frame, title: str, with_header: bool) -> None:
        self.y += self.style.size
        if title:
            self.y += self.style.size * 1.9
            y = self.y - self.style.size * 0.7
            self.write(frame.left, y, title, self.style.size * 1.2, "left", True, self.style.accent)
        if with_header:
            self.header(table, frame)

    def header(self, table: Table, frame: Frame) -> None:
        look, size, top = self.style.header_look, frame.size, self.y
        step = size * WRAP_LEADING
        depth = max(column.header.count("\n") + 1 + bool(column.group) for column in table.columns)
        self.y += depth * step + size * 0.7
        colour = WHITE if look == "band" else BLACK
        if look == "band":
            self.canvas.band(frame.left, top, frame.right, self.y, self.style.accent)
        for group, members in groupby(table.columns, lambda column: column.group):
            edges = [frame.edges[column.key] for column in members]
            self.write((edges[0][0] + edges[-1][1]) / 2, top + step, group, size, "centre", True, colour)
        for column in table.columns:
            align, parts = self.style.header_align or column.align, column.header.split("\n")
            for n, part in enumerate(parts, depth - len(parts) + 1):
                self.write(frame.anchor(column.key, align), top + n * step, part, size, align, True, colour)
        if look == "rule":
            self.canvas.rule(frame.left, self.y, frame.right, self.y, BLACK)
        if look == "dashes":
            dashes = int((frame.right - frame.left) / size / text_width("-", self.style.family, False))
            self.y += size * 0.8
            self.canvas.text(frame.left, self.y - size * 0.3, "-" * dashes, size)

    def height(self, line: Line, frame: Frame) -> float:
        return frame.size * (self.style.leading + WRAP_LEADING * _wraps(line))

    def line(self, table: Table, frame: Frame, line: Line) -> None:
        size = frame.size
        top = self.y + line.gap * size * self.style.leading
        self.y = top + self.height(line, frame)
        self.decorate(frame, line, top)
        baseline = top + size * (self.style.leading / 2 + 0.33)
        self.write(frame.left + size * GUTTER / 2, baseline, line.banner, size, "left", True)
        wraps, share = _wraps(line), {"first": 0, "middle": 0.5, "last": 1}[line.level]
        for place, column in enumerate(table.columns):
            if cell := line.cells.get(column.key):
                parts = cell.text.split("\n")
                align = "left" if cell.spills else column.align
                y = baseline + self.style.wander * (place * 2 % 3 - 1) / 2
                for n, part in enumerate(parts):
                    drop = (n + share * (wraps + 1 - len(parts))) * size * WRAP_LEADING
                    self.write(frame.anchor(column.key, align), y + drop, part, size, align, line.bold)
        if line.record is not None:
            self.pages[-1].records.add(line.record)
        self.pages[-1].proof |= line.proof

    def decorate(self, frame: Frame, line: Line, top: float) -> None:
        look = self.style.rows_look
        if look == "stripes" and line.record is not None and line.record % 2:
            self.canvas.band(frame.left, top, frame.right, self.y)
        if line.ruled or look == "grid":
            self.canvas.rule(frame.left, top, frame.right, top)
        if look in ("rules", "grid"):
            self.canvas.rule(frame.left, self.y, frame.right, self.y, (0.8, 0.8, 0.8))
        if look == "grid" and not line.banner and not any(cell.spills for cell in line.cells.values()):
            for x in (frame.left, *(right for _, right in frame.edges.values())):
                self.canvas.rule(x, top, x, self.y)


def _wraps(line: Line) -> int:
    return max((cell.text.count("\n") for cell in line.cells.values()), default=0)
