"""How amounts are printed, and which way they go."""

import pytest

from tests.ledger.pages import (
    HEADER,
    PERIOD,
    ROWS,
    SIGNED,
    SIGNED_HEADER,
    assert_read,
    column,
    document,
    numbers,
    signed_rows,
    summary,
    with_cells,
)

AMOUNT_HEADER = "Date|Description|Amount"
CARD = [PERIOD, "Minimum payment 25.00", "Previous balance 2,000.00", "New balance 739.75", ""]


@pytest.mark.parametrize(
    "amounts",
    [
        pytest.param(["($12.50)", "$1,400.00", "($87.25)", "($40.00)"], id="brackets"),
        pytest.param(["12.50-", "1,400.00", "87.25-", "40.00-"], id="trailing minus"),
        pytest.param(["12.50 DR", "1,400.00 CR", "87.25 DR", "40.00 DR"], id="marks"),
        pytest.param(["-12.50", "1'400.00", "-87.25", "-40.00"], id="apostrophes"),
        pytest.param(["12.50", "+1,400.00", "87.25", "40.00"], id="plus on money in"),
    ],
)
def test_each_way_of_printing_a_sign_gives_the_same_amounts(read, amounts):
    assert_read(read(document([*summary(), AMOUNT_HEADER, *signed_rows(*amounts)], stops=SIGNED)))


def test_true_minus_sign_is_a_minus(read):
    rows = signed_rows("−12.50", "1400.00", "−87.25", "−40.00")
    assert_read(read([line.replace("|", ",") for line in (AMOUNT_HEADER, *rows)]), status="unproven")


def test_commas_may_mark_the_cents(read):
    swap = str.maketrans(",.", ".,")
    assert_read(read(document([line.translate(swap) for line in (*summary(), HEADER, *ROWS)])))


def test_amount_below_one_may_start_at_its_point(read):
    rows = signed_rows("-.50", ".75", "-87.25", "-40.00")
    result = read(document([*summary(closing="873.00"), AMOUNT_HEADER, *rows], stops=SIGNED))
    assert_read(result, [-0.5, 0.75, -87.25, -40])


def test_lakhs_and_a_balance_that_passes_from_credit_to_debit(read):
    rows = ["04 Mar 2024|Rent|1,50,000.00||50,000.00 Cr", "11 Mar 2024|Tax|2,00,000.00||1,50,000.00 Dr"]
    result = read(document([*summary("2,00,000.00 Cr", "1,50,000.00 Dr"), HEADER, *rows]))
    assert (result.status, numbers(result, "balance")) == ("verified", [50_000, -150_000])


def test_overdrawn_balance_is_negative(read):
    rows = with_cells(ROWS, 4, ["-1,312.50", "87.50", "0.25", "-39.75"])
    result = read(document([*summary("-1,300.00", "-39.75"), HEADER, *rows]))
    assert_read(result)
    assert numbers(result, "balance") == [-1312.5, 87.5, 0.25, -39.75]


def test_amount_and_balance_that_touch_are_cut_apart(read):
    rows = signed_rows("-12.50100,987.50", "1,400.00102,387.50", "-87.25102,300.25", "-40.00102,260.25")
    lines = [
        *summary("101,000.00", "102,260.25"),
        (40, 110, -455, -500),
        SIGNED_HEADER,
        (40, 110, -500),
        *rows,
    ]
    assert_read(read(document(lines)))


def test_foreign_price_in_a_description_is_not_the_amount(read):
    rows = with_cells(ROWS, 1, ["Corner shop", "Wages", "Hotel EUR 101.30", "Fuel"])
    result = read(document([*summary(), HEADER, *rows]))
    assert_read(result)
    assert column(result, "description")[2] == "Hotel EUR 101.30"


def test_card_spending_is_negative_when_only_the_credit_is_marked(read):
    rows = signed_rows("12.50", "1,400.00 Cr", "87.25", "40.00")
    assert_read(read(document([*CARD, AMOUNT_HEADER, *rows], stops=SIGNED)))


def test_credit_mark_may_stand_under_its_amount(read):
    rows = signed_rows("12.50", "1,400.00", "87.25", "40.00")
    assert_read(read(document([*CARD, AMOUNT_HEADER, *rows[:2], "~||CR", *rows[2:]], stops=SIGNED)))


def test_column_of_letters_gives_the_direction(read):
    rows = signed_rows("12.50|S", "1,400.00|H", "87.25|S", "40.00|S")
    assert_read(read(document([*summary(), f"{AMOUNT_HEADER}|S/H", *rows], stops=SIGNED)))


def test_lone_c_for_cleared_does_not_turn_amounts_round(read):
    rows = signed_rows("-12.50|C", "1400.00|C", "-87.25|C", "-40.00|C")
    lines = [line.replace("|", ",") for line in (f"{AMOUNT_HEADER}|Clr", *rows)]
    assert_read(read(lines), status="unproven")


def test_rows_with_no_code_go_the_other_way_from_those_marked_as_debits(read):
    rows = signed_rows("12.50|DR", "1400.00|", "87.25|DR", "40.00|DR")
    lines = [line.replace("|", ",") for line in (f"{AMOUNT_HEADER}|Dr/Cr", *rows)]
    assert_read(read(lines), status="unproven")


def test_section_heading_gives_unsigned_amounts_their_direction(read):
    shop, wages, water, fuel = signed_rows("12.50", "1,400.00", "87.25", "40.00")
    sections = ["Deposits", AMOUNT_HEADER, wages, "", "Withdrawals", AMOUNT_HEADER, shop, water, fuel]
    result = read(document([*summary(), *sections], stops=SIGNED))
    assert (result.status, numbers(result)) == ("verified", [1400, -12.5, -87.25, -40])


def test_name_of_an_account_is_not_a_section_of_money_out(read):
    rows = signed_rows("-12.50", "1,400.00", "-87.25", "-40.00")
    result = read(document([PERIOD, "", "Cheque account", AMOUNT_HEADER, *rows], stops=SIGNED))
    assert_read(result, status="unproven")
    assert result.tables[0].context["meanings"]["section"] == {}


@pytest.mark.parametrize(("balances", "amount"), [((100, 89, 84), -11), ((100, 90, 85), -10)])
def test_fee_is_taken_from_the_amount_only_where_the_balances_show_it(read, balances, amount):
    rows = ["2024-03-14,Top up,100.00,0.00", "2024-03-15,Cash,-10.00,1.00", "2024-03-16,Bus,-5.00,0.00"]
    rows = [f"{row},{balance}.00" for row, balance in zip(rows, balances, strict=True)]
    result = read(["Date,Description,Amount,Fee,Balance", *rows])
    assert (result.status, numbers(result)) == ("unproven", [100, amount, -5])


def test_points_group_thousands_where_no_figure_has_cents(read):
    rows = ["04 Mar 2024|Shop|12.500||987.500", "11 Mar 2024|Wages||1.400.000|2.387.500"]
    result = read(document([*summary("||1.000.000", "||2.387.500"), HEADER, *rows]))
    assert (result.status, numbers(result)) == ("verified", [-12_500, 1_400_000])


def test_totals_captioned_from_below_do_not_reverse_the_statement(read):
    rows = signed_rows("-12.50", "1,400.00", "-87.25", "-40.00")
    captions = ["-139.75", "~Total outgoings", "+1,400.00", "~Total deposits"]
    page = document([*captions, "", PERIOD, "", AMOUNT_HEADER, *rows], stops=SIGNED)
    assert_read(read(page))
