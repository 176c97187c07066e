import pytest

from rowsmith.core.blueprint import Blueprint
from rowsmith.store import Store

COSTS = """
Employee benefits expense | 300.00 | 280.00
Other expenses | 210.50 | 190.25
Total expenses | 510.50 | 470.25
"""
INCOME = """
Revenue from operations | 1,000.00 | 900.00
Other income | 20.00 | 11.00
Total income | 1,020.00 | 911.00"""
BEFORE_TAX = INCOME + COSTS + "Profit before tax | 509.50 | 440.75\n"
TAX = "Tax expense | 100.00 | 90.00\nProfit for the period | 409.50 | 350.75"


def first(result):
    assert result.findings == []
    assert result.status == "verified"
    return result.records[0]


def test_total_may_be_off_by_what_rounding_explains_and_no_more(read):
    assert first(read(BEFORE_TAX + TAX.replace("409.50", "409.51")))["profit_after_tax"] == 409.51
    result = read(BEFORE_TAX + TAX.replace("409.50", "409.52"))
    assert result.status == "review"
    assert "standalone profit and loss, 3 months to 2024-06-30" in result.findings[0].message


def test_dropped_line_is_found_at_its_total(read):
    result = read(BEFORE_TAX.replace("Other expenses | 210.50 | 190.25\n", "") + TAX)
    assert "'Total expenses' is 510.50, but its lines give 300.00" in result.findings[0].message


def test_sign_lost_in_one_column_is_a_finding(read):
    tax = "Current tax | 110.00 | 95.00\nDeferred tax | 10.00 | (5.00)\nNet profit | 409.50 | 350.75"
    assert read(BEFORE_TAX + tax).status == "review"


@pytest.mark.parametrize("label", ["IIII Total income", "Tqtxl incqme", ""])
def test_total_whose_label_is_misread_is_known_by_its_place(read, label):
    assert first(read(BEFORE_TAX.replace("Total income", label) + TAX))["total_income"] == 1020


def test_dash_is_nil_and_a_missing_line_is_null(read):
    record = first(read(BEFORE_TAX + "Tax expense | - | -\nProfit for the period | 509.50 | 440.75"))
    assert (record["tax_expense"], record["finance_costs"]) == (0, None)


def test_tax_printed_as_a_negative_is_still_an_expense(read):
    tax = "Provision for income taxes | (100.00) | (90.00)\nNet income | 409.50 | 350.75"
    assert first(read(BEFORE_TAX + tax))["tax_expense"] == 100


def test_share_of_associates_between_profit_and_tax_is_not_tax(read):
    rest = """Share of profit of associates | 7.00 | 3.00
Tax expense | 100.00 | 90.00
Profit after tax | 416.50 | 353.75"""
    record = first(read(BEFORE_TAX + rest))
    assert (record["tax_expense"], record["after_tax_items"]) == (100, 7)


def test_small_line_is_not_lost_in_the_rounding_of_its_total(read):
    rest = """Current tax | 0.01 | 0.01
Deferred tax | 99.99 | 89.99
Total tax expense | 100.00 | 90.00
Profit after tax | 409.50 | 350.75"""
    assert first(read(BEFORE_TAX + rest))["tax_expense"] == 100


@pytest.mark.parametrize(
    ("lines", "revenue", "beside"),
    [
        ("Revenue from operations | 950.00 | 870.00\nOther operating income | 50.00 | 30.00", 950, 50),
        (
            "Revenue from operations\n  Sale of goods | 950.00 | 870.00\n"
            "  Other operating revenue | 50.00 | 30.00",
            1000,
            None,
        ),
        (
            "Revenue from operations\n  Interest income | 950.00 | 870.00\n  Dividends | 50.00 | 30.00",
            1000,
            None,
        ),
        (
            "Gross sales | 1,100.00 | 980.00\n"
            "Less: Excise duty | 100.00 | 80.00\nNet sales | 1,000.00 | 900.00",
            1000,
            None,
        ),
        (
            "Value of sales and services | 1,100.00 | 980.00\nLess: GST recovered | 100.00 | 80.00\n"
            "Revenue from operations | 1,000.00 | 900.00",
            1000,
            None,
        ),
        ("Income from operations | 1,000.00 | 900.00", 1000, None),
    ],
)
def test_revenue_is_its_own_line_or_else_the_sum_of_its_parts(read, lines, revenue, beside):
    record = first(read(BEFORE_TAX.replace("Revenue from operations | 1,000.00 | 900.00", lines) + TAX))
    assert (record["revenue_from_operations"], record["other_operating_income"]) == (revenue, beside)


@pytest.mark.parametrize(
    "memo", ["EBITDA | 555.00 | 480.00", "Net margin | 12.5% | 11.0%", "of which: rent | 9.00 | 8.00"]
)
def test_memo_line_stays_out_of_the_sums(read, memo):
    record = first(read(INCOME + COSTS + memo + "\nProfit before tax | 509.50 | 440.75\n" + TAX))
    assert record["other_items"] is None


def test_unknown_expense_straight_after_revenue_is_not_netted_off_it(read):
    text = "Net sales | 1,020.00 | 911.00\nJet fuel | 10.50 | 10.25" + COSTS.replace(
        "210.50 | 190.25", "200.00 | 180.00"
    )
    record = first(read(text + "Profit before tax | 509.50 | 440.75\n" + TAX))
    assert (record["revenue_from_operations"], record["other_expenses"]) == (1020, 210.5)


def test_earnings_per_share_that_differ_by_operation_are_left_null(read):
    notes = """
Earnings per share for continuing operations
  Basic | 4.10 | 3.50
Earnings per share for discontinued operations
  Basic | 0.30 | 0.20"""
    assert first(read(BEFORE_TAX + TAX + notes))["eps_basic"] is None


def test_unknown_line_after_profit_is_asked_about_and_the_answer_is_replayed(read, own_store):
    text = BEFORE_TAX + TAX.replace("Tax expense", "Zakat levy")
    held = read(text)
    assert held.status == "review"
    question = held.findings[-1].question
    assert (question.subject, question.choices) == ("profit_and_loss.tax", ("Zakat levy",))
    shape = held.tables[0].blueprint
    decision = Blueprint(
        shape.headers, shape.types, {}, meanings={"profit_and_loss": {"Zakat levy": "tax"}}, author="person"
    )
    Store(own_store).save_blueprint("financial-results", decision)
    assert first(read(text))["tax_expense"] == 100


def test_statement_without_its_last_line_gives_no_record(read):
    assert not read(BEFORE_TAX + "Tax expense | 100.00 | 90.00").published


def test_balance_sheet_whose_sides_differ_is_held_back(read):
    sheet = """
Assets
Cash and cash equivalents | 400.00 | 300.00
Inventories | 600.00 | 500.00
Total assets | 1,000.00 | 800.00
Equity and liabilities
Equity share capital | 750.00 | 500.00
Borrowings | 300.00 | 300.00
Total equity and liabilities | 1,050.00 | 800.00"""
    header = ([("As at 30.09.2024", 1), ("As at 31.03.2024", 1)],)
    result = read(sheet, titles=("Standalone Balance Sheet", "Rs. in crore"), header=header)
    assert result.status == "review"
    assert {finding.cause for finding in result.findings} == {"identity"}
