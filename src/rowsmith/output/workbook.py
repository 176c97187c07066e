"""An XLSX file, written row by row, in which numbers and dates are real and text is never a formula."""

import re
from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal
from itertools import count
from typing import IO, Any

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

# The format's own limits.
MAX_ROWS = 1_048_576
_LONGEST_SHEET_NAME = 31
_NOT_IN_SHEET_NAME = re.compile(r"[\[\]:*?/\\'\x00-\x1f]")
_FIRST_DATE = date(1900, 3, 1)
_EXACT_BELOW = 10**15
# In characters: room for a date or a large amount, and a cap for long descriptions.
_NARROWEST, _WIDEST = 13, 60


def worksheet_name(name: str, taken: Iterable[str]) -> str:
    """The nearest name that the format allows and no other sheet has."""
    others = {other.lower() for other in taken}
    clean = _NOT_IN_SHEET_NAME.sub("_", name) or "_"
    endings = (f" ({number})" if number > 1 else "" for number in count(1))
    names = (clean[: _LONGEST_SHEET_NAME - len(ending)] + ending for ending in endings)
    return next(name for name in names if name.lower() not in others)


class Workbook:
    def __init__(self, stream: IO[bytes]) -> None:
        self._book = xlsxwriter.Workbook(stream, {"constant_memory": True, "use_zip64": True})
        self.header_format = self._book.add_format({"bold": True, "bottom": 1, "bg_color": "#F2F2F2"})
        self.date_format = self._book.add_format({"num_format": "yyyy-mm-dd"})
        self.amount_format = self._book.add_format({"num_format": "#,##0.00####"})
        # A corrected unit number such as 0101 then keeps its zero.
        self.text_format = self._book.add_format({"num_format": "@"})
        self._sheets: list[Sheet] = []

    def add_sheet(self, name: str, headers: Sequence[str]) -> "Sheet":
        self._sheets.append(Sheet(self, name, headers))
        return self._sheets[-1]

    def new_worksheet(self, name: str) -> Any:
        taken = [sheet.get_name() for sheet in self._book.worksheets()]
        return self._book.add_worksheet(worksheet_name(name, taken))

    def close(self) -> None:
        """Raises `OSError`."""
        for sheet in self._sheets:
            sheet.finish()
        try:
            self._book.close()
        except FileCreateError as error:
            raise error.args[0] from error


class Sheet:
    """Goes on in a further worksheet when one is full."""

    def __init__(self, book: Workbook, name: str, headers: Sequence[str]) -> None:
        self._book, self._name, self._headers = book, name, headers
        self._widths = [max(_NARROWEST, len(header) + 4) for header in headers]
        self._start()

    def append(self, values: Sequence[object]) -> None:
        if self._row + 1 == MAX_ROWS:
            self.finish()
            self._start()
        self._row += 1
        for column, value in enumerate(values):
            if value is not None and value != "":
                self._write(column, value)

    def finish(self) -> None:
        self._sheet.autofilter(0, 0, self._row, len(self._headers) - 1)
        for column, width in enumerate(self._widths):
            self._sheet.set_column(column, column, min(width, _WIDEST))

    def _start(self) -> None:
        self._sheet, self._row = self._book.new_worksheet(self._name), 0
        self._sheet.freeze_panes(1, 0)
        for column, header in enumerate(self._headers):
            self._write_text(column, header, self._book.header_format)

    def _write(self, column: int, value: object) -> None:
        book = self._book
        if isinstance(value, bool):
            self._sheet.write_boolean(self._row, column, value)
        elif isinstance(value, int | float | Decimal) and -_EXACT_BELOW < value < _EXACT_BELOW:
            self._sheet.write_number(
                self._row, column, value, None if type(value) is int else book.amount_format
            )
        elif isinstance(value, date) and value >= _FIRST_DATE:
            self._sheet.write_datetime(self._row, column, value, book.date_format)
        else:
            self._write_text(column, str(value), book.text_format)

    def _write_text(self, column: int, text: str, style: Any) -> None:
        self._widths[column] = max(self._widths[column], len(text) + 2)
        if text.startswith("<r>"):
            # XlsxWriter would copy such a string into the file as markup. In pieces, it is escaped.
            self._sheet.write_rich_string(self._row, column, text[0], text[1], text[2:], style)
        else:
            self._sheet.write_string(self._row, column, text, style)
