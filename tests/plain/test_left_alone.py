import pytest


def test_justified_prose_in_columns_is_no_table(report):
    for x in (60, 230, 400):
        report.prose(x, 60, x + 150, 30)
    assert report.grids() == []


@pytest.mark.parametrize("marks", [["-"] * 4, ["1.", "2.", "3.", "4."], ["(a)", "(b)", "(c)", "(d)"]])
def test_list_is_no_table(report, marks):
    items = ["Send the form", "Wait a month", "Count the answers", "Write the report"]
    report.rows([75, 110], 100, list(zip(marks, items, strict=True)))
    assert report.grids() == []


def test_list_of_contents_is_no_table(report):
    report.rows([75, -500], 100, [["Summary", "1"], ["Method", "4"], ["Findings", "9"], ["Notes", "31"]])
    assert report.grids() == []


def test_chart_with_two_axes_and_gridlines_is_no_table(report):
    report.across(100, 400, *range(100, 201, 20))
    report.down(100, 200, 100, 250, 400)
    report.rows([-95, 180, 300, 405], 90, [["Staff", "", "", "Share"]])
    ticks = [
        [str(500 - 100 * at), "North" * (at == 1), "310" * (at == 2), f"{50 - 10 * at}%"] for at in range(6)
    ]
    report.rows([-95, 180, 300, 405], 103, ticks, 20)
    assert report.grids() == []


def test_table_whose_first_column_counts_down_is_no_chart(report):
    rows = [
        ["Score", "Pupils", "Share"],
        *([str(score), str(score * 3 + 1), "9.5%"] for score in range(50, 0, -10)),
    ]
    report.rows([-100, -160, -220], 100, rows)
    assert report.grids() == [rows]


def test_prose_in_a_box_is_no_table(report):
    report.across(70, 545, 80, 96, 170)
    report.down(80, 170, 70, 545)
    report.text(75, 91, "Box 2: How the survey was made")
    report.prose(75, 108, 540, 6)
    assert report.grids() == []
