"""An HTML page's tables as rows of cell texts. Many systems export one under the name .xls."""

from html.parser import HTMLParser

from rowsmith.document.limits import check_cells

# No spreadsheet has more columns than this.
_WIDEST_SPAN = 16_384
_CELLS = ("td", "th")
_BREAKS = ("br", "p", "div", "table", "caption", "h1", "h2", "h3", "h4")
_UNSHOWN = ("script", "style", "title", "xml")


class HtmlTables(HTMLParser):
    """Feed it a page. Text outside the tables becomes rows of one cell, as a spreadsheet shows it."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.rows: list[list[str]] = [[]]
        self.merged: dict[tuple[int, int], int] = {}
        self.open_tables = 0
        self._name = name
        self._count = 0
        self._in_cell = False
        self._shown = True
        self._taken_until: dict[int, int] = {}

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._shown = self._shown and tag not in _UNSHOWN
        self.open_tables += tag == "table"
        if tag in _CELLS:
            self._start_cell(dict(attrs))
        elif tag == "tr" or (tag in _BREAKS and not self._in_cell):
            self._start_row()
        elif tag in _BREAKS:
            self.handle_data(" ")

    def handle_endtag(self, tag: str) -> None:
        self._shown = self._shown or tag in _UNSHOWN
        if tag in _CELLS:
            self._in_cell = False
        elif tag == "table":
            self.open_tables -= 1
            self._taken_until.clear()
            self._start_row()

    def handle_data(self, data: str) -> None:
        if self._shown and (self._in_cell or data.strip()):
            row = self.rows[-1]
            row[-1:] = ["".join(row[-1:]) + data]

    def _start_row(self) -> None:
        self._in_cell = False
        if self.rows[-1]:
            self.rows.append([])

    def _start_cell(self, attrs: dict[str, str | None]) -> None:
        row, cells = len(self.rows) - 1, self.rows[-1]
        before = len(cells)
        while self._taken_until.get(len(cells), -1) >= row:
            cells.append("")
        column, across, down = len(cells), _span(attrs.get("colspan")), _span(attrs.get("rowspan"))
        cells.append("")
        self._count += column - before + across
        check_cells(self._name, self._count)
        self._taken_until.update(dict.fromkeys(range(column, column + across), row + down - 1))
        if across > 1:
            self.merged[row, column] = column + across - 1
        self._in_cell = True


def _span(value: str | None) -> int:
    return min(max(int(value[:6]), 1), _WIDEST_SPAN) if value and value.isdecimal() else 1
