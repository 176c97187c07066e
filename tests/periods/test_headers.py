import pytest

from generator.canvas import pdf_bytes

LINES = {
    "Revenue from operations": 1000,
    "Employee benefits expense": 300,
    "Other expenses": 150,
    "Total expenses": 450,
    "Profit before tax": 550,
    "Tax expense": 130,
    "Profit after tax": 420,
}


def body(*scales):
    return "\n".join(
        " | ".join([label, *[f"{size * s:,.2f}" for s in scales]]) for label, size in LINES.items()
    )


def each(*texts):
    return [(text, 1) for text in texts]


def periods(result):
    return [(record["period_end"], record["period_months"]) for record in result.records]


def causes(result):
    return {finding.cause for finding in result.findings}


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        (
            [[("Half Year Ended", 2)], each("30.09.2024", "30.09.2023")],
            [("2024-09-30", 6), ("2023-09-30", 6)],
        ),
        (
            [
                [("Quarter ended", 2)],
                each("31.03.2024", "31.12.2023"),
                each("Audited", "Limited Review"),
                each("(Refer note 3)", ""),
            ],
            [("2024-03-31", 3), ("2023-12-31", 3)],
        ),
        (
            [each("3 months", "Previous year"), each("ended", "ended"), each("30/06/2016", "31/03/2016")],
            [("2016-06-30", 3), ("2016-03-31", 12)],
        ),
        (
            [each("Year to date", "Year ended"), each("figures for", ""), each("31st Dec'24", "31st Mar'24")],
            [("2024-12-31", 9), ("2024-03-31", 12)],
        ),
        (
            [[("Three Months Ended March 31,", 2)], each("2024", "2023")],
            [("2024-03-31", 3), ("2023-03-31", 3)],
        ),
        (
            [[("Thirteen Weeks Ended", 2)], each("February 3,", "January 28,"), each("2024", "2023")],
            [("2024-02-03", 3), ("2023-01-28", 3)],
        ),
        (
            [[("Quarter ended", 2)], each("2024-06-30", "2023-06-30"), each("(1)", "(2)")],
            [("2024-06-30", 3), ("2023-06-30", 3)],
        ),
    ],
)
def test_header_gives_each_column_its_end_and_length(read, header, expected):
    result = read(body(1, 2), header=header)
    assert result.findings == []
    assert periods(result) == expected


def test_column_of_changes_is_no_period(read):
    result = read(
        body(2, 1, 1), header=[[("Quarter ended", 2), ("", 1)], each("30.06.2024", "30.06.2023", "$ Change")]
    )
    assert periods(result) == [("2024-06-30", 3), ("2023-06-30", 3)]


def test_year_to_date_with_no_year_end_in_sight_is_a_doubt(read):
    result = read(
        body(1, 3), header=[each("Quarter ended", "Year to date"), each("30.09.2024", "30.09.2024")]
    )
    assert causes(result) == {"period-unknown"}
    assert periods(result) == [("2024-09-30", 3), ("2024-09-30", None)]


def test_quarter_larger_than_its_half_year_is_a_finding(read):
    result = read(
        body(2, 1), header=[each("Quarter ended", "Half year ended"), each("30.09.2024", "30.09.2024")]
    )
    assert causes(result) == {"period-length"}


@pytest.mark.parametrize(
    "dates",
    [
        [each("30.06.2024", "")],
        [each("30.06.2024", "30.06.2073")],
        [each("July 29,", "Jxly 30,"), each("2023", "2022")],
    ],
)
def test_lost_or_misread_date_is_a_doubt(read, dates):
    assert causes(read(body(1, 2), header=[[("Quarter ended", 2)], *dates])) == {"period-unknown"}


def test_full_statement_that_lost_its_title_is_not_dropped_as_a_summary(page, extract):
    result = extract(pdf_bytes(page(body(1, 2)) + page(body(3, 4), titles=["(Rs. in Lakhs)"])))
    assert causes(result) == {"basis-unknown"}


def test_missing_unit_is_a_doubt(read):
    assert causes(read(body(1, 2), titles=["Standalone Financial Results"])) == {"unit-unknown"}


def test_unit_of_the_share_count_is_not_the_unit(read):
    titles = ["Consolidated Statements of Income", "($ in millions, except shares, which are in thousands)"]
    record = read(body(1, 2), titles=titles).records[0]
    assert (record["unit"], record["currency"]) == ("million", "USD")


def test_title_with_both_bases_over_one_set_of_columns_is_a_doubt(read):
    titles = ["Standalone and Consolidated Financial Results", "(Rs. in Lakhs)"]
    assert causes(read(body(1, 2), titles=titles)) == {"basis-unknown"}


def test_title_date_that_no_column_has_is_a_doubt(read):
    titles = ["Standalone Financial Results for the quarter ended 30th June, 2025", "(Rs. in Lakhs)"]
    assert causes(read(body(1, 2), titles=titles)) == {"period-unknown"}


def test_two_statements_that_differ_for_one_period_are_a_doubt_and_a_repeat_is_read_once(page, extract):
    assert causes(extract(pdf_bytes(page(body(1, 2)) + page(body(3, 4))))) == {"period-repeated"}
    repeated = extract(pdf_bytes(page(body(1, 2)) + page(body(1, 2))))
    assert (repeated.status, len(repeated.records)) == ("verified", 2)


def test_dates_that_read_both_ways_wait_for_the_date_order(page, extract):
    data = pdf_bytes(page(body(1, 2), header=[[("13 weeks ended", 2)], each("02/03/2024", "02/04/2023")]))
    assert causes(extract(data)) == {"date-order"}
    assert periods(extract(data, date_order="mdy")) == [("2024-02-03", 3), ("2023-02-04", 3)]


def test_spreadsheet_is_read_like_a_page(extract):
    rows = [
        "Standalone Financial Results (Rs. in crore),,,",
        "Particulars,Quarter ended,,Year ended",
        ",30.06.2024,30.06.2023,31.03.2024",
        *[f"{label},{size:.2f},{size * 2:.2f},{size * 5:.2f}" for label, size in LINES.items()],
    ]
    result = extract("\n".join(rows).encode(), name="results.csv")
    assert result.status == "verified"
    assert periods(result) == [("2024-06-30", 3), ("2023-06-30", 3), ("2024-03-31", 12)]
