"""What must be held back, and under which cause."""

import pytest

from tests.ledger.pages import (
    AMOUNTS,
    HEADER,
    PERIOD,
    ROWS,
    SIGNED,
    causes,
    column,
    document,
    numbers,
    signed_rows,
    summary,
    with_cells,
)

AMOUNT_HEADER = "Date|Description|Amount"


def assert_held(result, *expected):
    assert result.status == "review"
    assert causes(result) >= set(expected)


def test_closing_balance_out_by_a_cent_is_held_back(read):
    result = read(document([*summary(closing="2,260.26"), HEADER, *ROWS]))
    assert_held(result, "closing-balance")
    assert numbers(result) == AMOUNTS


def test_misprinted_amount_is_kept_as_printed_and_its_line_named(read):
    result = read(document([*summary(), HEADER, *with_cells(ROWS, 2, ["12.50", "", "81.25", "40.00"])]))
    assert numbers(result)[2] == -81.25
    assert [(f.page, f.line) for f in result.findings if f.cause == "running-balance"] == [(1, 7)]


def test_lost_minus_is_not_put_back_to_make_the_sum_work(read):
    rows = signed_rows("-12.50", "1,400.00", "87.25", "-40.00")
    assert_held(read(document([*summary(), AMOUNT_HEADER, *rows], stops=SIGNED)), "closing-balance")


def test_missing_middle_page_is_held_back(read):
    result = read(document([*summary(), HEADER, ROWS[0], "Page 1 of 3"], [HEADER, ROWS[3], "Page 3 of 3"]))
    assert_held(result, "closing-balance", "page-missing")


def test_rows_that_end_on_a_balance_carried_forward_are_held_back(read):
    lines = [HEADER, "|Opening balance|||1,000.00", *ROWS, "|Carried forward|||2,260.25"]
    assert_held(read(document([PERIOD, "", *lines])), "page-missing")


def test_summary_of_an_account_with_no_rows_is_held_back(read):
    assert_held(read(document([*summary(), HEADER, *ROWS], summary("50.00", "75.00"))), "summary-unexplained")


def test_date_far_from_the_period_is_held_back(read):
    rows = [*ROWS[:3], ROWS[3].replace("2024", "2021")]
    assert_held(read(document([*summary(), HEADER, *rows])), "date-range")


def test_open_order_of_day_and_month_is_asked_and_the_answer_used(read):
    lines = ["Date,Description,Amount", "01/03/2024,Shop,-5.00", "02/03/2024,Bus,-2.00"]
    guessed, answered = read(lines), read(lines, date_order="mdy")
    assert_held(guessed, "date-order")
    assert column(guessed, "date") == ["2024-03-01", "2024-03-02"]
    assert (answered.status, column(answered, "date")) == ("unproven", ["2024-01-03", "2024-02-03"])


def test_short_year_that_may_come_first_is_asked(read):
    result = read(["Date,Description,Amount", "24/03/02,Shop,-5.00", "24/03/19,Bus,-2.00"])
    assert_held(result, "date-order")
    assert column(result, "date") == ["2024-03-02", "2024-03-19"]


def test_dates_with_no_year_anywhere_are_held_back(read):
    rows = [row.replace(" 2024", "") for row in ROWS]
    assert_held(read(document([*summary(period=""), HEADER, *rows])), "year-unknown")


def test_unsigned_amounts_with_nothing_to_show_their_way_are_asked(read):
    lines = ["Date,Description,Amount", "2024-03-14,Shop,5.00", "2024-03-15,Bus,2.00"]
    assert_held(read(lines), "direction")
    answered = read(lines, direction="out")
    assert (answered.status, numbers(answered)) == ("unproven", [-5, -2])


def test_card_that_adds_up_as_an_account_too_is_asked(read):
    rows = signed_rows("12.50", "-1,400.00", "87.25", "40.00")
    top = ["Credit limit 5,000.00", *summary("2,000.00", "739.75")]
    result = read(document([*top, AMOUNT_HEADER, *rows], stops=SIGNED))
    assert causes(result) == {"direction"}
    assert numbers(result) == AMOUNTS


def test_point_that_may_group_thousands_is_asked(read):
    lines = ["Date;Description;Amount", "2024-03-14;Shop;-5.250", "2024-03-15;Bus;-2.100"]
    assert_held(read(lines), "decimal-mark")
    assert numbers(read(lines, decimal_mark=".")) == [-5.25, -2.1]


def test_declined_payment_is_left_out_and_reported(read):
    rows = ["2024-03-14,Shop,-5.00,Completed", "2024-03-15,Hotel,-90.00,Declined"]
    result = read(["Date,Description,Amount,Status", *rows])
    assert_held(result, "line-left-out")
    assert numbers(result) == [-5]


@pytest.mark.parametrize("spoilt", ["", "N/A", "#REF!", "5.0o"])
def test_row_whose_amount_cannot_be_read_is_not_dropped_quietly(read, spoilt):
    rows = [
        f"2024-03-14,Shop,{spoilt}",
        "2024-03-15,Bus,-2.00",
        "2024-03-16,Tea,-3.00",
        "2024-03-17,Pen,-1.00",
    ]
    assert_held(read(["Date,Description,Amount", *rows]), "line-left-out")


def test_only_row_in_the_wrong_column_does_not_pass_as_a_cards(read):
    row = "04 Mar 2024|Corner shop||12.50|987.50"
    assert_held(read(document([*summary(closing="987.50"), HEADER, row])), "closing-balance")


def test_undated_amount_among_dated_rows_is_held_back_without_a_proof(read):
    rows = ["2024-03-14,Shop,-5.00", "2024-03-14,Bus,-2.00", ",All told,-7.00"]
    assert_held(read(["Date,Description,Amount", *rows]), "undated-row")


def test_balances_that_fail_either_way_keep_their_printed_sign(read):
    rows = [
        "04 Mar 2024|Corner shop|12.50||1,012.50",
        "11 Mar 2024|Fuel|40.00||1,052.50",
        "18 Mar 2024|Water rates|87.25||1,139.75",
        "20 Mar 2024|Bakery|5.00||1,144.75",
        "25 Mar 2024|Books|20.00||1,300.00",
    ]
    result = read(document([PERIOD, "Sort code 12-34-56", "", HEADER, *rows]))
    assert result.status == "review"
    assert numbers(result, "balance") == [1012.5, 1052.5, 1139.75, 1144.75, 1300]
