"""The class-free reader: cells, headers, columns and continuation, on pages made of placed words."""

import pytest

from rowsmith.core.page import Document, Page, Word
from rowsmith.document.lines import group_lines
from rowsmith.table.grids import survey_document

SIZE, LETTER, SPACE = 10, 5, 3


def placed(text, x, y):
    """A negative x is the right edge of right-aligned text."""
    parts = text.split()
    x = x if x >= 0 else -x - sum(LETTER * len(part) + SPACE for part in parts) + SPACE
    for part in parts:
        yield Word(part, x, y, x + LETTER * len(part), y + SIZE, SIZE)
        x += LETTER * len(part) + SPACE


def survey(*pages):
    made = []
    for number, lines in enumerate(pages, 1):
        words = [
            w for at, line in enumerate(lines) for x, text in line.items() for w in placed(text, x, 13 * at)
        ]
        made.append(Page(number, 600, 800, group_lines(words, number)))
    return survey_document(Document("made.pdf", tuple(made)))


def headers(grid):
    return [f"{column.group} {column.header}".strip() for column in grid.columns]


def texts(grid):
    return [[cell.text if cell else "" for cell in line.cells] for line in grid.lines]


HEADER = {20: "Date", 100: "Details", -380: "Out", -450: "In", -540: "Balance"}
ROWS = [
    {20: "01/03/2025", 100: "Corner shop", -380: "12.50", -540: "87.50"},
    {20: "02/03/2025", 100: "Wages", -450: "1,000.00", -540: "1,087.50"},
    {20: "14/03/2025", 100: "Bus fare", -380: "2.00", -540: "1,085.50"},
]


@pytest.mark.parametrize(
    ("line", "cells"),
    [
        ({20: "03 Mar 2025 Corner shop", -400: "4.20"}, ["03 Mar 2025", "Corner shop", "4.20"]),
        ({20: "Shop", -400: "-$63.08$45,606.45"}, ["Shop", "-$63.08", "$45,606.45"]),
        ({20: "Shop", -400: "35,224.26 118,942.10"}, ["Shop", "35,224.26", "118,942.10"]),
        ({20: "Shop", -400: "154,300.62", 410: "CR"}, ["Shop", "154,300.62 CR"]),
        ({20: "Shop", 300: "$", -400: "650.00"}, ["Shop", "$ 650.00"]),
        ({20: "Range", -400: "$3,100 - $3,200"}, ["Range", "$3,100 - $3,200"]),
    ],
)
def test_line_is_split_into_whole_values(line, cells):
    assert [cell.text for cell in survey([line]).lines[1][0].cells] == cells


def test_columns_take_their_headers_and_types():
    (grid,) = survey([HEADER, *ROWS]).grids
    assert headers(grid) == ["Date", "Details", "Out", "In", "Balance"]
    assert [column.type for column in grid.columns] == ["date", "text", "money", "money", "money"]
    assert texts(grid)[1] == ["02/03/2025", "Wages", "", "1,000.00", "1,087.50"]


def test_column_with_no_values_keeps_its_place():
    (grid,) = survey([HEADER, ROWS[0], ROWS[2]]).grids
    assert headers(grid) == ["Date", "Details", "Out", "In", "Balance"]
    assert texts(grid)[0] == ["01/03/2025", "Corner shop", "12.50", "", "87.50"]


def test_left_aligned_header_owns_the_figures_to_its_right():
    header = {20: "Date", 100: "Details", 310: "Out", 388: "In", 470: "Balance"}
    (grid,) = survey([header, ROWS[0], ROWS[2]]).grids
    assert dict(zip(headers(grid), texts(grid)[0], strict=True))["Out"] == "12.50"


def test_header_on_two_lines_is_joined_and_a_spanning_one_is_a_group():
    top = {375: "Money that moved", -540: "Daily"}
    (grid,) = survey([top, HEADER, *ROWS]).grids
    assert headers(grid)[2:] == ["Money that moved Out", "Money that moved In", "Daily Balance"]


def test_title_above_the_first_column_is_not_part_of_its_header():
    (grid,) = survey([{20: "Other debits"}, HEADER, *ROWS]).grids
    assert headers(grid)[0] == "Date"
    assert grid.titles[-1].text == "Other debits"


def test_foreign_price_at_the_end_of_a_description_stays_in_it():
    abroad = {20: "15/03/2025", 100: "Bistro CHF 227.00", -380: "202.26", -540: "883.24"}
    (grid,) = survey([HEADER, *ROWS, abroad]).grids
    assert texts(grid)[-1] == ["15/03/2025", "Bistro CHF 227.00", "202.26", "", "883.24"]


def test_wrapped_line_with_figures_in_it_does_not_end_the_table():
    (grid,) = survey([HEADER, ROWS[0], {100: "EUR 14.20 at rate 1.0842"}, *ROWS[1:]]).grids
    assert texts(grid)[1] == ["", "EUR 14.20 at rate 1.0842", "", "", ""]


def test_page_with_no_header_inherits_one_past_its_letterhead():
    first, second = survey([HEADER, *ROWS], [{20: "Some Bank", -540: "A Holder"}, *ROWS]).grids
    assert second.continues
    assert headers(second) == headers(first)


def test_unrelated_table_on_the_next_page_inherits_nothing():
    form = [{60: "Loan", 250: "25,000.00"}, {60: "Income", 250: "6,500.00"}]
    assert not survey([HEADER, *ROWS], form).grids[1].continues


def test_decimal_comma_is_found_and_dotted_days_are_then_dates():
    found = survey(
        [{20: "02.01", 100: "Boulangerie", -400: "1.204,50"}, {20: "03.01", 100: "Gare", -400: "4,50"}]
    )
    assert found.decimal_mark == ","
    assert [cell.type for cell in found.lines[1][0].cells] == ["date", "text", "money"]
