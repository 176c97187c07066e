"""Saves a report as a workbook or as CSV."""

import csv
import io
from dataclasses import dataclass, replace
from datetime import date, datetime
from itertools import groupby
from typing import Any

import xlsxwriter
from xlsxwriter.utility import xl_col_to_name

from generator.report import Cell, NewPage, Report, Style, Table, Text

# A workbook records when it was made, and the bytes must not depend on the clock.
CREATED = datetime(2024, 1, 1)
TITLE_SPAN = 8
EMPTY = Cell("")


@dataclass(frozen=True, slots=True)
class Slot:
    column: int
    cell: Cell
    bold: bool = False
    span: int = 1


Row = list[Slot]


def csv_bytes(report: Report) -> bytes:
    out = io.StringIO()
    writer = csv.writer(out, delimiter=report.style.delimiter, lineterminator=report.style.line_end)
    for rows in _sheets(report).values():
        for row in rows:
            texts = {slot.column: slot.cell.text.strip().replace("\n", " ") for slot in row}
            writer.writerow(texts.get(column, "") for column in range(max(texts, default=-1) + 1))
    return out.getvalue().encode(report.style.encoding)


def xlsx_bytes(report: Report) -> bytes:
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        book.set_properties({"created": CREATED})
        formats = {
            (number_format, bold): book.add_format({"num_format": number_format, "bold": bold})
            for number_format in ("General", "#,##0.00", "yyyy-mm-dd")
            for bold in (False, True)
        }
        for name, rows in _sheets(report).items():
            sheet = book.add_worksheet(name)
            sheet.set_column(0, 60, 14 / report.style.cells_per_column)
            for number, row in enumerate(rows):
                for slot in row:
                    if slot.span > 1:
                        sheet.merge_range(number, slot.column, number, slot.column + slot.span - 1, "")
                    cell = Cell(slot.cell.text) if report.style.numbers_as_text else slot.cell
                    _write(sheet, number, slot.column, cell, formats[_number_format(cell), slot.bold])
    return out.getvalue()


def _number_format(cell: Cell) -> str:
    if isinstance(cell.value, date):
        return "yyyy-mm-dd"
    return "#,##0.00" if cell.value is not None and cell.value.as_tuple().exponent else "General"


def _write(sheet: Any, row: int, column: int, cell: Cell, look: Any) -> None:
    if isinstance(cell.value, date):
        sheet.write_datetime(row, column, cell.value, look)
    elif cell.value is not None and cell.formula:
        sheet.write_formula(row, column, cell.formula, look, float(cell.value))
    elif cell.value is not None:
        sheet.write_number(row, column, float(cell.value), look)
    elif cell.text:
        sheet.write_string(row, column, cell.text.strip(), look)


def _sheets(report: Report) -> dict[str, list[Row]]:
    style = report.style
    rows: list[Row] = [[] for _ in range(style.margin_cells)]
    sheets = {report.sheet: rows}
    for block in report.blocks:
        match block:
            case NewPage(sheet=name) if name:
                rows = sheets[name] = [[] for _ in range(style.margin_cells)]
            case Text():
                rows += _text_rows(block, style)
            case Table():
                if any(rows):
                    rows.append([])
                if block.title:
                    rows.append([Slot(style.margin_cells, Cell(block.title), True)])
                rows += _header_rows(block, style)
                _add_lines(rows, block, style)
    return sheets


def _text_rows(text: Text, style: Style) -> list[Row]:
    span = TITLE_SPAN if style.merged_titles else 1
    parts = [part for part in (text.left, text.centre, text.right) if part]
    return [
        [Slot(style.margin_cells + n * span, Cell(part), text.bold, span) for n, part in enumerate(parts)]
    ]


def _places(table: Table, style: Style) -> dict[str, int]:
    return {
        column.key: style.margin_cells + n * style.cells_per_column for n, column in enumerate(table.columns)
    }


def _header_rows(table: Table, style: Style) -> list[Row]:
    if table.header == "none":
        return []
    places, span = _places(table, style), style.cells_per_column
    groups: Row = []
    for group, members in groupby(table.columns, lambda column: column.group):
        keys = [column.key for column in members]
        if group:
            groups.append(Slot(places[keys[0]], Cell(group), True, span * len(keys)))
    upper: Row = []
    lower: Row = []
    for column in table.columns:
        parts = column.header.split("\n", 1) if style.two_row_header else [column.header.replace("\n", " ")]
        for row, part in zip((upper, lower), parts, strict=False):
            row.append(Slot(places[column.key], Cell(part), True, span))
    return [row for row in (groups, upper, lower) if row]


def _add_lines(rows: list[Row], table: Table, style: Style) -> None:
    places, top = _places(table, style), len(rows) + 1
    letters = {key: xl_col_to_name(place) for key, place in places.items()}
    for line in table.lines:
        rows += [[] for _ in range(int(line.gap))]
        row: Row = []
        for key, place in places.items():
            cell = line.cells.get(key, EMPTY)
            if cell.formula:
                at = {"here": letters[key], "row": len(rows) + 1, "top": top, "above": len(rows)}
                cell = replace(cell, formula=cell.formula.format(**letters, **at))
            row.append(Slot(place, cell, line.bold, style.cells_per_column))
        rows.append([Slot(style.margin_cells, Cell(line.banner), True)] if line.banner else row)
