"""Ways of setting a statement, and damage from OCR, on pages that are built word by word."""

from decimal import Decimal

import pytest

from rowsmith.checks.verdict import class_checks
from rowsmith.core.job import FileAnswers
from rowsmith.core.page import Document, Line, Page, Word
from rowsmith.mapping.planner import plan_reading
from rowsmith.store import Store
from rowsmith.table.grids import survey_document
from rowsmith.table.reader import read_tables
from rowsmith.table.roles import Vocabulary

LETTER, SIZE = 4, 8
TITLE = "Statement of Standalone Financial Results\n(Rs. in Lakhs)\n"
HEADER = "| Quarter ended | Quarter ended\n| 30.06.2024 | 30.06.2023\n"
BODY = """Revenue from operations | 1,000.00 | 900.00
Other income | 20.00 | 11.00
Total income | 1,020.00 | 911.00
Finance costs | 300.00 | 280.00
Other expenses | 210.50 | 190.25
Total expenses | 510.50 | 470.25
Profit before exceptional items and tax | 509.50 | 440.75
Exceptional items | 9.50 | 40.75
Profit before tax | 500.00 | 400.00
Tax expense | 100.00 | 90.00
Profit for the period | 400.00 | 310.00
"""
FILING = TITLE + HEADER + BODY


def page_of(number, text, source, widths=(280, 110, 110, 110, 110)):
    """Cells are divided by `|`. The widest one is flush left, and a `~` marks a word that OCR doubts."""
    lines = []
    for at, row in enumerate(text.strip("\n").splitlines(), 1):
        words, left, y = [], 20, 14 * at
        for cell, width in zip(row.split("|"), widths, strict=False):
            flush = width == max(widths) or "|" not in row
            x = left + 2 * LETTER if flush else left + width - LETTER * len(cell.strip())
            for word in cell.split():
                confidence, word = (0.2, word[1:]) if word[0] == "~" else (1.0, word)
                words.append(Word(word, x, y, x + LETTER * len(word), y + SIZE, SIZE, confidence=confidence))
                x += LETTER * (len(word) + 1)
            left += width
        lines.append(Line(number, at, tuple(words), y, y + SIZE))
    return Page(number, 800, 800, tuple(lines), source)


@pytest.fixture(scope="module")
def plan(tmp_path_factory):
    """Gives the fields of each record, and the causes of the findings."""
    table_class = Store(tmp_path_factory.mktemp("formats")).load_class("financial-results")
    vocabulary = Vocabulary(table_class)

    def run(*texts, source="text", **layout):
        pages = tuple(page_of(number, text, source, **layout) for number, text in enumerate(texts, 1))
        reading = read_tables(survey_document(Document("results.pdf", pages)), vocabulary, {})
        made = plan_reading(reading, vocabulary, FileAnswers(), None)
        findings = [f for check in class_checks(made, table_class) for f in check.findings]
        run.tables = made.reading.tables
        return [entry.fields for entry in made.entries], {f.cause for f in (*made.reading.doubts, *findings)}

    return run


def periods(records):
    return [(record["period_end"], record["period_months"]) for record in records]


@pytest.mark.parametrize(
    ("right", "misread"),
    [
        ("Other income", "0therIncorne"),
        ("Finance costs", "Finauce c0sts"),
        ("Profit before tax", "Profitbefore lax"),
        ("Profit before tax", "Profit before tqx"),
        ("Profit before tax", "Profit bxfxre tax from continuing operations"),
        ("Standalone", "5tanda1one"),
        ("Quarter ended | Q", "Quartcr endcd | Q"),
        ("30.06.2023", "3O.06.2023"),
        ("30.06.2023", "30,06.2023"),
        ("900.00", "9O0.00"),
        ("1,020.00", "l,020.00"),
    ],
)
def test_scan_with_a_misread_word_gives_the_same_records(plan, right, misread):
    assert plan(FILING.replace(right, misread), source="ocr") == (plan(FILING)[0], set())


@pytest.mark.parametrize("source", ["text", "ocr"])
def test_unknown_line_that_could_be_other_income_is_a_finding_and_stays_out_of_revenue(plan, source):
    records, causes = plan(FILING.replace("Other income", "Sundry receipts"), source=source)
    assert causes == {"line-unplaced"}
    assert (records[0]["revenue_from_operations"], records[0]["other_income"]) == (1000, 20)


def test_unknown_line_that_closes_the_income_is_a_finding(plan):
    text = FILING.replace("Other income", "Sundry receipts").replace("Revenue from operations", "Net sales")
    assert plan(text)[1] == {"line-unplaced"}


def test_expense_that_ocr_could_not_read_is_a_finding(plan):
    assert plan(FILING.replace("Finance costs", "~Fmxmze ~ezsiz"), source="ocr")[1] == {"line-unplaced"}
    assert plan(FILING.replace("Finance costs", "Jet propellant"), source="ocr")[1] == set()


def test_unreadable_profit_before_tax_does_not_leave_an_earlier_profit_in_its_place(plan):
    assert "line-unplaced" in plan(FILING.replace("Profit before tax", "Xyzzy"), source="ocr")[1]


def test_unknown_line_after_profit_before_tax_is_held_back_as_tax(plan):
    records, causes = plan(FILING.replace("Tax expense", "Zakat levy"))
    assert (records[0]["tax_expense"], causes) == (100, {"line-unplaced"})


def test_lines_that_print_no_figure_are_nil(plan):
    text = """Revenue from operations | 100.00 | 90.00\nOther income\nTotal income | 100.00 | 90.00
Other expenses | 130.00 | 95.00\nLoss before tax | (30.00) | (5.00)\nTax expense
Loss for the period | (30.00) | (5.00)"""
    records, causes = plan(TITLE + HEADER + text)
    assert (records[0]["other_income"], records[0]["tax_expense"], causes) == (0, 0, set())


def test_totals_printed_above_their_lines_are_read(plan):
    lines = BODY.splitlines(keepends=True)
    text = "".join([lines[at] for at in (2, 0, 1, 5, 3, 4)] + lines[6:])
    assert plan(TITLE + HEADER + text) == plan(FILING)


@pytest.mark.parametrize("line", ["Gross profit % | 22.30 | 21.10", "Page | 1 | 6"])
def test_ratios_and_page_numbers_are_no_amounts(plan, line):
    assert plan(FILING.replace("Exceptional items |", f"{line}\nExceptional items |")) == plan(FILING)


def test_tax_inside_exceptional_items_does_not_end_the_profit_before_tax(plan):
    inside = "Exceptional gain | 20.00 | 10.00\nCurrent tax | (29.50) | (50.75)"
    records, _ = plan(FILING.replace("Exceptional items | 9.50 | 40.75", inside))
    assert (records[0]["profit_before_tax"], records[0]["tax_expense"]) == (500, 100)


def test_unlabelled_total_of_expenses_is_known_when_more_costs_follow_a_memo(plan):
    text = """Revenue | 1,000.00 | 900.00\nStaff costs | 300.00 | 280.00\nOther expenses | 200.00 | 120.00
| 500.00 | 400.00\nEBITDA | 500.00 | 500.00\nDepreciation | 40.00 | 30.00\nProfit before tax | 460.00 | 470.00
Tax expense | 100.00 | 90.00\nProfit after tax | 360.00 | 380.00"""
    assert plan(TITLE + HEADER + text)[0][0]["total_expenses"] == 500


@pytest.mark.parametrize(
    "header",
    [
        "| Three month period ended\n| 30.06.2024 | 30.06.2023\n",
        "| 3 Mos. Ended | 3 Mos. Ended\n| 6/30/24 | 6/30/23\n",
        "| Quarter ended June | Quarter ended June\n| 30, | 30,\n| 2024 | 2023\n",
        "| Results for the | Results for the\n| quarter ended | quarter ended\n| 30.06.2024 | 30.06.2023\n",
    ],
)
def test_header_that_wraps_or_abbreviates_is_read(plan, header):
    assert plan(TITLE + header + BODY) == plan(FILING)


def test_dates_of_narrow_columns_that_touch_are_told_apart(plan):
    header = "| Quarter | Quarter\n| September 30, | December 31,\n| 2024 | 2023\n"
    records, causes = plan(TITLE + header + BODY, widths=(280, 53, 53))
    assert (periods(records), causes) == ([("2024-09-30", 3), ("2023-12-31", 3)], set())


def test_wrapped_breakdown_is_not_joined_to_the_line_above(plan):
    text = FILING.replace("Other expenses", "of which paid on\nbonds | 7.00 | 6.00\nOther expenses")
    assert plan(text) == plan(FILING)


def test_column_with_a_misread_month_does_not_borrow_its_neighbours_day(plan):
    records, causes = plan(FILING.replace("30.06.2024 | 30.06.2023", "30-Jun-2024 | 31-Mxx-2024"))
    assert (records[1]["period_end"], causes) == (None, {"period-unknown"})


def test_columns_that_are_no_whole_quarters_apart_are_a_doubt(plan):
    assert plan(FILING.replace("30.06.2023", "30.05.2023"))[1] == {"period-unknown"}


def test_first_columns_are_held_back_as_quarters_when_no_length_can_be_read(plan):
    records, causes = plan(TITLE + "| 30.09.2024 | 30.09.2024\n" + BODY)
    assert (records[0]["period_months"], causes) == (3, {"period-unknown"})


def test_fiscal_quarters_are_dated_from_the_title(plan):
    title = TITLE.replace("Results", "Results to December 31, 2024")
    records, causes = plan(title + "| Q3 FY25 | 9M FY24\n" + BODY)
    assert (periods(records), causes) == ([("2024-12-31", 3), ("2023-12-31", 9)], set())


def test_fiscal_quarters_dated_from_the_text_are_held_back(plan):
    records, causes = plan(
        "Sales rose in the quarter ended June 30, 2024.", TITLE + "| Q1 FY25 | Q4 FY24\n" + BODY
    )
    assert (periods(records), causes) == ([("2024-06-30", 3), ("2024-03-31", 3)], {"period-unknown"})


def test_undated_summary_beside_the_dated_statement_gives_no_records(plan):
    assert plan(TITLE + "| Q1 FY25 | Q1 FY24\n" + BODY, FILING) == plan(FILING)


def test_note_that_there_are_no_consolidated_results_leaves_the_basis_standalone(plan):
    text = FILING.replace("Standalone ", "")
    assert plan(text, "Consolidated results are not applicable to the company.") == plan(FILING)


def test_group_line_in_a_statement_that_names_no_basis_is_held_back_as_consolidated(plan):
    text = FILING.replace("Standalone ", "") + "Non-controlling interests | 4.00 | 3.00"
    records, causes = plan(text)
    assert (records[0]["basis"], causes) == ("consolidated", {"basis-unknown"})


def test_unit_shared_by_dollars_and_shares_is_the_unit(plan):
    assert plan(FILING.replace("Rs. in Lakhs", "$ and shares in millions"))[0][0]["unit"] == "million"


def test_labels_between_two_sets_of_columns_serve_both(plan):
    rows = [line.split("|") for line in BODY.splitlines()]
    text = "Statement of Financial Results (Rs. in Lakhs) for the quarter, as approved by the board\n"
    text += (
        "Standalone | Standalone | | Consolidated | Consolidated\nQuarter | Quarter | | Quarter | Quarter\n"
    )
    text += "30.06.2024 | 30.06.2023 | Particulars | 30.06.2024 | 30.06.2023\n"
    text += "\n".join("|".join([one, other, label, other, one]) for label, one, other in rows)
    records, causes = plan(text, widths=(90, 90, 220, 90, 90))
    assert [(record["basis"], record["profit_after_tax"]) for record in records] == [
        ("standalone", Decimal(400)),
        ("standalone", Decimal(310)),
        ("consolidated", Decimal(310)),
        ("consolidated", Decimal(400)),
    ]
    assert causes == set()
    assert plan.tables[0].rows[0].cells["Profit and loss"][0].x0 == 208


LETTER_PAGE = "We enclose the results for the quarter ended 30th June, 2024 as approved"
THREE_QUARTERS = "| Quarter ended | Quarter ended | Quarter ended\n| 30.06.2024 | 31.03.2024 | 30.06.2023\n"
THREE_COLUMNS = "".join(f"{line} | {line.split('|')[1]}\n" for line in BODY.splitlines())


@pytest.mark.parametrize(
    ("right", "misread"),
    [
        ("30.06.2024", "3J.0:.2024"),
        ("30.06.2024", "30.06.2027"),
        (THREE_QUARTERS, "| Quarter\nIncome\nSales\n"),
    ],
)
def test_first_column_with_a_spoilt_date_is_held_back_as_the_quarter_reported(plan, right, misread):
    text = (TITLE + THREE_QUARTERS + THREE_COLUMNS).replace(right, misread)
    records, causes = plan(LETTER_PAGE, text, source="ocr")
    assert (periods(records)[0], records[0]["profit_after_tax"]) == (("2024-06-30", 3), 400)
    assert "period-unknown" in causes


def test_another_period_that_the_text_names_does_not_redate_a_sound_header(plan):
    records, causes = plan(LETTER_PAGE.replace("June", "September"), TITLE + THREE_QUARTERS + THREE_COLUMNS)
    assert (periods(records)[0], causes) == (("2024-06-30", 3), set())


def test_line_of_years_with_one_misread_is_no_line_item(plan):
    header = "| Quarter | Quarter | Quarter\n| June 30, | March 31, | June 30,\n| 2024 | 2024 | 7023\n"
    records, causes = plan(TITLE + header + THREE_COLUMNS, source="ocr")
    assert (records[0]["revenue_from_operations"], causes) == (1000, {"period-unknown"})


def test_note_numbers_that_wrap_in_a_header_are_no_line_item(plan):
    assert plan(TITLE + HEADER + "| (Refer Note | (Refer Note\n| 5) | 5)\n" + BODY) == plan(FILING)


@pytest.mark.parametrize("marked", ["210.50]", "_210.50", "210.50!", "'210.50", "210.50."])
def test_marks_that_rules_leave_beside_a_figure_do_not_change_it(plan, marked):
    assert plan(FILING.replace("210.50", marked), source="ocr") == plan(FILING)


def test_figure_misread_in_one_column_does_not_double_the_tax_in_another(plan):
    detail = "Current tax | 70.00 | 80.00 | 70.00\nDeferred tax | 30.00 | 16.00 | 30.00\nProfit for"
    records, causes = plan(TITLE + THREE_QUARTERS + THREE_COLUMNS.replace("Profit for", detail), source="ocr")
    assert (records[0]["tax_expense"], causes) == (100, {"subtotal"})


def test_line_before_the_tax_is_the_profit_although_its_first_word_is_lost(plan):
    assert plan(FILING.replace("Profit before tax", "Irmxxt before tax"), source="ocr") == plan(FILING)


def test_income_that_is_stated_after_tax_is_no_tax(plan):
    last = "After-tax earnings from joint ventures | 5.00 | 4.00\nNet earnings | 405.00 | 314.00\n"
    records, causes = plan(FILING[: FILING.index("Profit for")] + last)
    assert (records[0]["tax_expense"], records[0]["after_tax_items"], causes) == (100, 5, set())


def test_loss_with_no_tax_line_is_read(plan):
    text = """Revenue | 100 | 90\nResearch and development | 330 | 295\nLoss from operations | (230) | (205)
Other income, net | 20 | 15\nNet loss | (210) | (190)"""
    record = plan(TITLE + HEADER + text)[0][0]
    assert (record["other_income"], record["tax_expense"], record["profit_after_tax"]) == (20, None, -210)


def test_range_of_dates_shows_the_date_order_by_its_end(plan):
    header = "| Quarter | Quarter\n| 01.04.2024 to | 01.04.2023 to\n| 30.06.2024 | 30.06.2023\n"
    assert plan(TITLE + header + BODY) == plan(FILING)


def test_unlabelled_total_of_income_is_read_where_unknown_expenses_follow_it(plan):
    records, causes = plan(FILING.replace("Total income", "").replace("Finance costs", "Access charges"))
    assert (records[0]["total_income"], causes) == (1020, set())


def test_year_to_date_is_as_long_as_the_quarters_that_the_header_counts(plan):
    header = "| 3rd Quarter | Year to date\n| 30.09.2024 | 30.09.2024\n"
    assert periods(plan(TITLE + header + BODY)[0]) == [("2024-09-30", 3), ("2024-09-30", 9)]
