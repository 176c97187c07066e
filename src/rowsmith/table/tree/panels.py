"""Cut each page into titles, a header over columns of figures, and the lines below it."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from rowsmith.core.grid import Cell, Column
from rowsmith.core.page import Page
from rowsmith.core.phrases import tokens
from rowsmith.core.table import LeftOut
from rowsmith.table.cells import FIGURES, CellLine, make_cell
from rowsmith.table.drafts import leave_out
from rowsmith.table.grids import Survey
from rowsmith.table.labels import read_labels
from rowsmith.table.roles import Vocabulary
from rowsmith.table.tree.codes import as_code, plain_dashes
from rowsmith.table.tree.legibility import Legibility

# A header's lines lie within this many lines of the first that names a column of figures.
HEADER_REACH = 6
MOST_LABEL_WORDS = 6
# A footer stands below this share of the page's height, and this many font sizes clear of the rows.
FOOTER_ZONE, FOOTER_CLEARANCE = 0.88, 1.0
# Labels over figures start at most this many font sizes left of the first one that was recognised.
LABEL_SLACK = 1.5

_PERIOD = re.compile(r"(?:FY ?)?(?:19|20)\d\d(?: ?[-/] ?(?:\d\d){1,2})?")


class Panel(Struct, frozen=True):
    """One table's part of one page."""

    page: int
    titles: list[CellLine]
    """Those that start with a readable word."""
    label_header: str
    columns: list[Column]
    lines: list[CellLine]
    legibility: Legibility
    unit: str | None

    @property
    def headers(self) -> list[str]:
        return [f"{column.group} {column.header}".strip() for column in self.columns]


def _text(cell: Cell) -> str:
    return plain_dashes(cell.text)


def _numbers_columns(line: CellLine) -> bool:
    numbers = [cell.text.strip("()") for cell in line.cells]
    if len(numbers) < 3 or not all(number.isdecimal() and len(number) < 3 for number in numbers):
        return False
    return [int(number) - int(numbers[0]) for number in numbers] == list(range(len(numbers)))


def _has_figures(line: CellLine) -> bool:
    return any(
        cell.type == "blank" or (cell.type in FIGURES and not _PERIOD.fullmatch(_text(cell)))
        for cell in line.cells[1:]
    )


class _Cutter:
    def __init__(self, vocabulary: Vocabulary, decimal_mark: str) -> None:
        self._vocabulary, self._decimal_mark = vocabulary, decimal_mark
        self._last: Panel | None = None

    def _labels(self, line: CellLine) -> list[Cell]:
        """The cells that name a column of figures."""
        return [
            cell
            for cell in line.cells
            if cell.text.count(" ") < MOST_LABEL_WORDS
            and (_PERIOD.fullmatch(_text(cell)) or "amounts" in self._vocabulary.headers.names(cell.text))
        ]

    def _header_at(self, lines: Sequence[CellLine], seed: int, lowest: int) -> tuple[int, int, float] | None:
        """The first line of the header that holds this line, the line after it, and its left edge."""
        line = lines[seed]
        if len(line.cells) < 2 or _has_figures(line) or not (labels := self._labels(line)):
            return None
        if labels[-1] is not line.cells[-1] and len(labels) < 2:
            return None
        if len(labels) < 2 and "description" not in self._vocabulary.headers.names(line.cells[-2].text):
            return None
        if labels[0] is line.cells[0] and "description" in self._vocabulary.headers.names(labels[0].text):
            labels = labels[1:] or labels
        left = labels[0].x0 - LABEL_SLACK * line.size
        start, end = seed, seed + 1
        for at in range(seed + 1, min(seed + HEADER_REACH, len(lines))):
            below = lines[at]
            if _numbers_columns(below):
                end = at + 1
                break
            if _has_figures(below) or (as_code(below.line.words[0].text) and below.cells[0].x1 < left):
                break
            if any(cell.x0 > left for cell in below.cells):
                end = at + 1
        while start > lowest and self._groups_labels(lines[start - 1], lines[start], left):
            start -= 1
        return start, end, left

    def _groups_labels(self, line: CellLine, below: CellLine, left: float) -> bool:
        near = below.line.y0 - line.line.y1 < line.size
        over = [cell for cell in self._labels(line) if cell.x0 > left]
        return near and bool(over) and not _has_figures(line) and not self._unit([line])

    def _unit(self, lines: Sequence[CellLine]) -> str | None:
        units = (self._vocabulary.sole_meaning("unit", line.line.text) for line in reversed(lines))
        return next(filter(None, units), None)

    def _readable(self, line: CellLine, legibility: Legibility, left: float = -1) -> CellLine | None:
        words = [word for word in legibility.readable(line.line.words) if word.x1 > left]
        runs = [[word for word in words if cell.x0 <= word.x0 < cell.x1] for cell in line.cells]
        cells = [make_cell(run, line.line, self._decimal_mark) for run in runs if run]
        return CellLine(replace(line.line, words=tuple(words)), cells, 0) if cells else None

    def _panel(
        self, titles: list[CellLine], header: list[CellLine], left: float, body: list[CellLine]
    ) -> Panel:
        around = Legibility(titles + header + body, body, self._last.legibility if self._last else None)
        named = [line for line in header if not _numbers_columns(line)]
        words = [word for line in named for word in around.readable(line.line.words)]
        over = [self._readable(line, around, left + LABEL_SLACK * line.size) for line in named]
        return Panel(
            page=header[0].line.page,
            titles=[line for line in titles if line.line.words[0] in around.readable(line.line.words)],
            label_header=" ".join([word.text for word in words if word.x1 < left]),
            columns=[
                replace(column, header=plain_dashes(column.header), group=plain_dashes(column.group))
                for column in read_labels([line for line in over if line], [])
            ],
            lines=body,
            legibility=around,
            unit=self._unit(titles + header) or (self._last.unit if self._last else None),
        )

    def _continued(self, last: Panel, lines: list[CellLine]) -> Panel:
        """Lines with no header of their own, less the titles that every page repeats."""
        titles = {tokens(line.line.text) for line in last.titles}
        body = [line for line in lines if tokens(line.line.text) not in titles]
        return replace(
            last, page=lines[0].line.page, lines=body, legibility=Legibility(lines, body, last.legibility)
        )

    def cut(self, page: Page, lines: list[CellLine]) -> Iterator[Panel]:
        lines = _without_footer(page, lines)
        headers: list[tuple[int, int, float]] = []
        for at in range(len(lines)):
            lowest = headers[-1][1] if headers else 0
            reaches = not headers or lines[at].cells[-1].x1 > headers[-1][2]
            if at >= lowest and reaches and (header := self._header_at(lines, at, lowest)):
                headers.append(header)
        tops = [_title_start(lines, header[0], before[1]) for before, header in _with_previous(headers)]
        above = lines[: tops[0]] if tops else lines
        if self._last and any(_fills(line, self._last.columns) for line in above):
            yield self._continued(self._last, above)
        for (start, end, left), top, stop in zip(headers, tops, [*tops[1:], len(lines)], strict=False):
            panel = self._panel(lines[top:start], lines[start:end], left, lines[end:stop])
            if panel.columns:
                self._last = panel
                yield panel


def _with_previous(headers: list[tuple[int, int, float]]) -> Iterator[tuple[tuple[int, int, float], ...]]:
    return zip([(0, 0, 0.0), *headers], headers, strict=False)


def _fills(line: CellLine, columns: Sequence[Column]) -> bool:
    """Whether a line has figures under most of the columns."""
    figures = [cell for cell in line.cells[1:] if cell.type in FIGURES and cell.x1 > columns[0].x0]
    return 2 * len(figures) > len(columns)


def _title_start(lines: Sequence[CellLine], header: int, lowest: int) -> int:
    """The titles are the lines between a header and the last row of figures above it."""
    for at in range(header, lowest, -1):
        cells = lines[at - 1].cells
        if len(cells) > 2 and cells[-1].type != "text" and cells[-2].type != "text":
            return at
        if len(cells) > 1 and cells[-1].type == "money":
            return at
    return lowest


def _without_footer(page: Page, lines: list[CellLine]) -> list[CellLine]:
    end = len(lines)
    for at in range(len(lines) - 1, 0, -1):
        line, words = lines[at], lines[at].line.words
        coded = len(words) > 1 and as_code(words[0].text) and not _PERIOD.fullmatch(words[0].text)
        if line.line.y0 < FOOTER_ZONE * page.height or page.source == "sheet" or coded:
            break
        if any(cell.type in ("money", "blank") for cell in line.cells[1:]) or line.values > 2:
            break
        if line.line.y0 - lines[at - 1].line.y1 > FOOTER_CLEARANCE * line.size:
            end = at
    return lines[:end]


def lines_outside(survey: Survey, panels: Sequence[Panel]) -> list[LeftOut]:
    """The lines with several amounts that no header stands over."""
    inside = {(panel.page, line.line.number) for panel in panels for line in panel.lines}
    return [
        leave_out(line.line, "under no header of a table", doubtful=True)
        for lines in survey.lines.values()
        for line in lines
        if (line.line.page, line.line.number) not in inside
        and sum([cell.type == "money" for cell in line.cells]) > 1
    ]


def find_panels(survey: Survey, vocabulary: Vocabulary) -> list[Panel]:
    cutter = _Cutter(vocabulary, survey.decimal_mark)
    return [panel for page in survey.document.pages for panel in cutter.cut(page, survey.lines[page.number])]
