"""A workbook's visible sheets as cell texts, read by calamine."""

import io
from datetime import date, datetime, time, timedelta
from decimal import Decimal

from msgspec import Struct
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from rowsmith.core.errors import DocumentError
from rowsmith.document.formats import corrupt
from rowsmith.document.limits import check_cells, check_pages, too_many_cells

# A spreadsheet shows 15 digits, and long sums gather noise beyond the eighth decimal.
_DIGITS, _DECIMALS = 15, 8


class Sheet(Struct):
    name: str
    rows: list[list[str]]
    """From A1."""
    merged: list[tuple[int, int, int]]
    """The row, first column and last column of each merged cell."""


def read_sheets(name: str, data: bytes) -> list[Sheet]:
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            return _visible_sheets(name, book)
    except PasswordError as error:
        raise DocumentError(
            "password-needed", f"{name} is locked with a password. Open it and save a copy without one."
        ) from error
    except (CalamineError, OSError, ValueError, OverflowError) as error:
        if "Cell limit" in str(error):
            raise too_many_cells(name) from error
        raise corrupt(name, "is damaged, or is not a workbook") from error


def _visible_sheets(name: str, book: CalamineWorkbook) -> list[Sheet]:
    check_pages(name, len(book.sheet_names))
    sheets, cells = [], 0
    for about in book.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
            sheet, merged = _load(book, about.name)
            cells += (sheet.end[0] + 1) * (sheet.end[1] + 1) if sheet.end else 0
            check_cells(name, cells)
            values = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            rows = [
                [value if isinstance(value, str) else cell_text(value) for value in row] for row in values
            ]
            sheets.append(Sheet(about.name, rows, merged))
    return sheets


def _load(book: CalamineWorkbook, name: str) -> tuple[CalamineSheet, list[tuple[int, int, int]]]:
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:
        return book.get_sheet_by_name(name, load_merged_cells=False), []
    return sheet, [(row, first, last) for (row, first), (_, last) in sheet.merged_cell_ranges if last > first]


def cell_text(value: float | date | time | timedelta | CellError) -> str:
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, int | float):
        return _number_text(value)
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    if isinstance(value, CellError):
        return value.value
    return str(value)


def _number_text(value: float) -> str:
    text = repr(round(float(f"{value:.{_DIGITS}g}"), _DECIMALS) + 0.0)
    if "e" in text:
        text = format(Decimal(text), "f")
    # With exactly three decimals the point could be taken for a thousands mark.
    return text + "0" if text[-4:-3] == "." else text.removesuffix(".0")
