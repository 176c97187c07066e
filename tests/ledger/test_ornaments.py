"""Marks, counts and tables of other matter that statements print among their rows."""

import pytest

from tests.ledger.pages import HEADER, PERIOD, ROWS, assert_read, column, document, summary

LISTED = (40, 110, -550)
LIST_HEADER = "Date|Description|Amount"
PAYMENTS = ["04 Mar 2024|Corner shop|12.50", "18 Mar 2024|Water rates|87.25", "25 Mar 2024|Fuel|40.00"]
PAID_ON = ["2024-03-04", "2024-03-18", "2024-03-25"]
PAID = [-12.5, -87.25, -40]


def payments(*lines):
    return document([*summary(closing="860.25"), "Withdrawals", *lines], stops=LISTED)


def test_count_of_items_is_not_the_closing_balance(read):
    box = [(40, -260, -360), "|Instances|Amount", "Opening balance||1,000.00", "Closing balance|4|2,260.25"]
    assert_read(read(document([PERIOD, *box, "", (40, 110, -380, -460, -550), HEADER, *ROWS])))


@pytest.mark.parametrize("marked", [1, 3])
def test_footnote_mark_is_no_part_of_an_amount(read, marked):
    rows = [f"{row}t" for row in PAYMENTS[:marked]] + PAYMENTS[marked:]
    assert_read(read(payments(LIST_HEADER, *rows)), PAID, PAID_ON)


def test_leading_dots_are_no_part_of_a_description(read):
    rows = [row.replace("Fuel", "Fuel" + "." * 40) for row in ROWS]
    result = read(document([*summary(), HEADER, *rows]))
    assert_read(result)
    assert column(result, "description")[-1] == "Fuel"


def test_itinerary_under_a_row_is_not_a_header(read):
    trip = [(40, 110, 200, 260), "~|Carrier UA|AUS|ORD", LISTED]
    result = read(payments(LIST_HEADER, PAYMENTS[0], *trip, *PAYMENTS[1:]))
    assert_read(result, PAID, PAID_ON)
    assert column(result, "description")[0] == "Corner shop Carrier UA AUS ORD"


def test_title_at_the_top_of_a_page_starts_a_section(read):
    stops = (40, 110, -470, -550)
    header, rows = "Date|Description||Amount", ["||".join(row.rsplit("|", 1)) for row in PAYMENTS]
    first = [*summary(), "Withdrawals", header, *rows, "||Subtotal:|139.75"]
    wages = ["26 Mar 2024|Wages||1,000.00", "27 Mar 2024|Bonus||400.00", "||Subtotal:|1,400.00"]
    result = read(document(first, ["Deposits", header, *wages], stops=stops))
    assert_read(result, [*PAID, 1000, 400], [*PAID_ON, "2024-03-26", "2024-03-27"])


def test_items_returned_unpaid_are_not_rows(read):
    unpaid = ["", "Items returned unpaid", LISTED, LIST_HEADER, "12 Mar 2024|Insurance|412.00"]
    assert_read(read(document([*summary(), HEADER, *ROWS, *unpaid])))


def test_cheque_with_an_empty_description_is_described_by_its_number(read):
    rows = ["1201 ^||04 Mar 2024|12.50", "1202 ^||18 Mar 2024|87.25", "1203 ^||25 Mar 2024|40.00"]
    result = read(payments((40, 110, 400, -550), "Check no.|Description|Date paid|Amount", *rows))
    assert_read(result, PAID, PAID_ON)
    assert column(result, "description") == ["1201", "1202", "1203"]


def test_column_headed_by_its_section_is_the_description(read):
    rows = ["|Retail|".join(row.rsplit("|", 1)) for row in PAYMENTS]
    result = read(payments((40, 110, 300, -550), "Date|Purchases|Merchant|Amount", *rows))
    assert_read(result, PAID, PAID_ON)
    assert column(result, "description")[0].startswith("Corner shop")
