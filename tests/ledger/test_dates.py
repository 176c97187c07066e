import pytest

from tests.ledger.pages import (
    HEADER,
    ROWS,
    assert_read,
    column,
    document,
    signed_rows,
    summary,
    with_cells,
)

TWO_DATES = (40, 90, 150, -550)


def dated(period, *dates):
    return document([*summary(period=period), HEADER, *with_cells(ROWS, 0, dates)])


def test_december_rows_on_a_january_statement_get_the_year_before(read):
    result = read(dated("Period: Dec 15, 2023 to Jan 14, 2024", "Dec 18", "Dec 30", "Jan 2", "Jan 9"))
    assert_read(result, dates=["2023-12-18", "2023-12-30", "2024-01-02", "2024-01-09"])


def test_yearless_row_may_fall_on_a_leap_day(read):
    result = read(dated("Period: Feb 10, 2024 to Mar 9, 2024", "Feb 12", "Feb 29", "Mar 1", "Mar 4"))
    assert column(result, "date")[1] == "2024-02-29"


def test_terse_period_gives_the_year_to_rows_on_both_sides_of_a_month_end(read):
    result = read(dated("12/16/23 - 01/15/24", "12/18", "12/30", "01/02", "01/14"))
    assert_read(result, dates=["2023-12-18", "2023-12-30", "2024-01-02", "2024-01-14"])


def test_month_and_year_in_a_title_date_the_rows(read):
    result = read(dated("Statement for January 2024", "Dec 28", "Dec 30", "Jan 2", "Jan 9"))
    assert_read(result, dates=["2023-12-28", "2023-12-30", "2024-01-02", "2024-01-09"])


def test_one_day_past_the_twelfth_settles_the_order(read):
    result = read(dated("", "01/03/2024", "02/03/2024", "05/03/2024", "13/03/2024"))
    assert_read(result, dates=["2024-03-01", "2024-03-02", "2024-03-05", "2024-03-13"])


@pytest.mark.parametrize(
    ("period", "first"),
    [("1 April 2024 to 30 April 2024", "2024-04-03"), ("March 1, 2024 to March 31, 2024", "2024-03-04")],
)
def test_period_settles_the_order_of_day_and_month(read, period, first):
    result = read(dated(period, *["03/04/2024"] * 4))
    assert_read(result, dates=[first] * 4)


def test_date_printed_once_for_a_day_is_carried_down(read):
    result = read(dated("", "04 Mar 2024", "", "18 Mar 2024", ""))
    assert_read(result, dates=["2024-03-04", "2024-03-04", "2024-03-18", "2024-03-18"])


def test_date_a_space_away_from_its_description_is_cut_from_it(read):
    rows = [row.replace("|", " ", 1) for row in ROWS]
    lines = [*summary(), (40, 97, -380, -460, -550), HEADER, (40, -380, -460, -550), *rows]
    result = read(document(lines))
    assert_read(result)
    assert column(result, "description")[0] == "Corner shop"


def test_year_on_a_line_under_each_date_is_part_of_it(read):
    rows = [line for row in ROWS for line in (row.replace(" 2024", ""), "~2024")]
    assert_read(read(document([*summary(period=""), HEADER, *rows])))


def test_year_that_heads_its_rows_does_not_join_the_date_above(read):
    rows = with_cells(ROWS, 0, ["18 Dec", "30 Dec", "02 Jan", "09 Jan"])
    top = summary(period="Statement date 14 January 2024")
    result = read(document([*top, HEADER, *rows[:2], "2024", *rows[2:]]))
    assert_read(result, dates=["2023-12-18", "2023-12-30", "2024-01-02", "2024-01-09"])


def test_date_under_each_description_is_that_rows(read):
    rows = signed_rows("-12.50", "1,400.00", "-87.25", "-40.00")
    lines = [line for row in rows for line in (row.split("|", 1)[1], "~" + row.split("|")[0])]
    assert_read(read(document([*summary(), "Description|Amount", *lines], stops=(40, -550))))


def test_value_date_in_january_gets_the_next_year(read):
    rows = ["28 Dec|29 Dec|Shop|-12.50", "31 Dec|02 Jan|Fuel|-40.00"]
    top = summary(closing="947.50", period="1 December 2023 to 31 December 2023")
    result = read(document([*top, "Date|Value date|Description|Amount", *rows], stops=TWO_DATES))
    assert_read(result, [-12.5, -40], ["2023-12-28", "2023-12-31"])
    assert column(result, "posted_date") == ["2023-12-29", "2024-01-02"]


def test_row_with_only_a_posting_date_takes_it(read):
    rows = ["|05 Mar|Refund|2.50", "14 Mar|15 Mar|Shop|-12.50", "20 Mar|21 Mar|Fuel|-40.00"]
    header = "Sale date|Post date|Description|Amount"
    result = read(document([*summary(closing="950.00"), header, *rows], stops=TWO_DATES))
    assert_read(result, [2.5, -12.5, -40], ["2024-03-05", "2024-03-14", "2024-03-20"])


def test_unknown_header_left_of_the_value_date_is_the_date(read):
    result = read(["Bkg,Value date,Text,Amount", "2024-03-14,2024-03-15,Shop,-12.50"])
    assert column(result, "date") == ["2024-03-14"]
