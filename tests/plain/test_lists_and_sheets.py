import io

import xlsxwriter

from rowsmith.table.grounding import grid_of
from rowsmith.tabulate import read_tables

COLUMNS = [60, 130, -400, -470]
HEADER = ["Date", "Description", "Amount", "Balance"]


def payment(day):
    return [f"03/{day}/2031", f"Card payment {day}", "-12.50", f"9{day}.00"]


def test_dated_list_goes_on_without_its_header_and_keeps_wrapped_text(report):
    report.rows(COLUMNS, 660, [HEADER, payment(13), ["", "Corner Bakery"], payment(14), payment(15)])
    report.text(60, 770, "Page 1 of 2")
    report.new_page()
    report.rows(COLUMNS, 60, [payment(16), payment(17), payment(18)])
    [grid] = report.grids()
    assert grid[:2] == [HEADER, ["03/13/2031", "Card payment 13 Corner Bakery", "-12.50", "913.00"]]
    assert grid[2:] == [payment(day) for day in range(14, 19)]


def sheet_grids(rows):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data) as book:
        sheet = book.add_worksheet()
        for at, row in enumerate(rows):
            sheet.write_row(at, 0, row)
    return [grid_of(table) for table in read_tables("book.xlsx", data.getvalue())]


def test_sheet_table_leaves_out_its_title_and_notes():
    rows = [["Unit", "Tenant", "Rent"], ["101", "Ash", "900"], ["102", "", "950"], ["103", "Cole", "975"]]
    assert sheet_grids([["Ivermere Court"], [], *rows, [], ["Prepared by the office"]]) == [rows]


def test_sheet_of_words_alone_is_a_table():
    rows = [["Name", "Town"], ["Ash", "Ivermere"], ["birch", "rushmere"], ["Cole", "Quill"]]
    assert sheet_grids(rows) == [rows]
