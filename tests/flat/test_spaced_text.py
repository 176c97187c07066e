import random

import pytest

from rowsmith.core.errors import DocumentError
from rowsmith.table.flat import pasted
from rowsmith.table.grounding import grid_of
from rowsmith.tabulate import read_tables, tabulate


def flatten(grid):
    return "\n".join(" ".join(filter(None, row)) for row in grid).encode()


def grids(data):
    return [grid_of(table) for table in read_tables("pasted.txt", data)]


ACCOUNTS = [
    ["", "Year ended June 30,", ""],
    ["(in thousands)", "2031", "2030"],
    ["Current assets:", "", ""],
    ["Cash at bank", "$ 4,120", "$ 3,905"],
    ["Amounts owed by growers", "881", "—"],
    ["Seed in store (1)", "(12)", "40"],
    ["Total", "$ 4,989", "$ 3,945"],
]
TRIAL = [
    ["Site", "Height (cm)", "Yield (kg)", "p value"],
    ["North field", "41.2 ± 3.1", "12 (8–15)", "0.04"],
    ["Lower terrace", "38.0 ± 2.2", "9 (7–14)", "<0.001"],
    ["Orchard", "44.9 ± 4.0", "15 (11–19)", "0.31"],
]
DELIVERIES = [
    ["No.", "Date", "Supplier", "Status", "Crates"],
    ["1", "4 March 2031", "Alder Farm", "Delivered", "120"],
    ["2", "11 March 2031", "Birch Hollow Growers", "Delivered", "75"],
    ["3", "2 April 2031", "Alder Farm", "Returned", "8"],
    ["4", "19 April 2031", "Cedar Mill", "Delivered", "210"],
    ["5", "30 April 2031", "Birch Hollow Growers", "Returned", "14"],
]


@pytest.mark.parametrize("grid", [ACCOUNTS, TRIAL, DELIVERIES], ids=["accounts", "trial", "deliveries"])
def test_single_spaced_text_gives_its_table_back(grid):
    assert grids(flatten(grid)) == [grid]


def test_section_title_is_not_counted_as_a_header_row():
    assert read_tables("a.txt", flatten(ACCOUNTS))[0].header_rows == 2


def test_lone_total_goes_under_the_column_that_it_adds_up():
    grid = [
        ["Asset", "Life", "Cost", "Rate"],
        ["Barn", "25", "310", "4"],
        ["Tractor", "10", "95", "10"],
        ["Fences", "20", "41", "5"],
        ["Total", "", "446", ""],
    ]
    assert grids(flatten(grid)) == [grid]


def test_empty_line_and_new_header_start_a_second_table():
    assert grids(flatten(TRIAL) + b"\n\n" + flatten(DELIVERIES)) == [TRIAL, DELIVERIES]


def test_empty_lines_between_rows_do_not_part_a_table():
    assert grids(flatten(DELIVERIES).replace(b"\n", b"\r\n\r\n")) == [DELIVERIES]


def test_short_lines_above_a_list_are_its_title():
    (table,) = read_tables("a.txt", b"Spring deliveries\n" + flatten(DELIVERIES))
    assert (table.title, grid_of(table)) == ("Spring deliveries", DELIVERIES)


def test_rows_beyond_the_sample_are_cut_like_it():
    chance = random.Random(1)
    suppliers = ["Alder Farm", "Birch Hollow Growers", "Cedar Mill", "Dunmore"]
    rows = [
        [
            str(n),
            f"{n % 28 + 1} March 2031",
            chance.choice(suppliers),
            chance.choice(["Delivered", "Returned"]),
            str(n * 7),
        ]
        for n in range(1, 700)
    ]
    assert grids(flatten([DELIVERIES[0], *rows])) == [[DELIVERIES[0], *rows]]


def test_paragraph_in_a_row_stays_whole_and_the_row_is_still_cut():
    grid = [row.copy() for row in TRIAL]
    grid[2][0] = "Lower terrace " + "by the old wall and " * 400 + "gate"
    assert grids(flatten(grid)) == [grid]


def test_text_past_the_limit_is_refused_by_name(monkeypatch):
    monkeypatch.setattr(pasted, "MAX_WORDS", 20)
    with pytest.raises(DocumentError, match=r"pasted\.txt has more than 20 words"):
        grids(flatten(DELIVERIES))


def test_cell_names_its_line_and_place():
    (table,) = read_tables("a.txt", b"\n" + flatten(TRIAL))
    (cell,) = table.rows[2][1]
    assert (cell.text, cell.line, cell.x0) == ("38.0 ± 2.2", 4, 6.0 * len("Lower terrace "))


@pytest.mark.parametrize("seed", range(25))
def test_any_words_are_all_kept_once_and_in_order(seed):
    chance = random.Random(seed)
    words = [
        "Total",
        "of",
        "$",
        "(",
        ")",
        "12",
        "3.50",
        "2031",
        "May",
        "—",
        "%",
        "é",
        "表",
        "x",
        "±",
        "(4)",
        "n/a",
    ]
    lines = [chance.choices(words, k=chance.choice([1, 2, 3, 9, 70])) for _ in range(chance.randint(1, 6))]
    found = tabulate("a.txt", flatten(lines))
    kept = [
        " ".join([table.title, *(cell for row in grid_of(table) for cell in row)]) for table in found.tables
    ]
    assert " ".join(kept).split() == [word for line in lines for word in line]
    assert {found.fidelity(table).hallucination_rate for table in found.tables} == {0}
