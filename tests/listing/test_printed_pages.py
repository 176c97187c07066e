"""Faults that only a printed page has: wrapped cells, and page breaks between a row and its small table."""

import pymupdf

MAIN = "Property|Unit|Tenant|Lease Type|Area|Lease From|Lease To|Monthly Rent"
STEPS = "|Rent Steps|Charge|Unit|Area|From|To|Monthly Amt"


def _pdf(*pages):
    document = pymupdf.open()
    for lines in pages:
        page = document.new_page(width=792, height=612)
        for down, line in enumerate(lines):
            for across, text in enumerate(line.split("|")):
                page.insert_text((30 + 85 * across, 40 + 11 * down), text, fontsize=7)
    return document.tobytes()


def _lease(unit, name="Blue Cafe"):
    return f"Elm Plaza|{unit}|{name}|Retail|1,200.00|01/15/2024|01/14/2029|2,000.00"


def _steps(unit):
    years = (2026, 2027)
    return [STEPS, *(f"||rnt|{unit}|1,200.00|01/15/{y}|01/14/{y + 1}|2,100.00" for y in years), ""]


def _leases_over_two_pages():
    top = ["Tenancy Schedule", "As of Date: 01/31/2025", MAIN]
    first = [*top, _lease(101), *_steps(101), _lease(102), *_steps(102), _lease(103)]
    return _pdf(first, [*top, *_steps(103), _lease(104), *_steps(104), _lease(105), *_steps(105)])


def test_page_that_opens_with_a_small_table_keeps_its_rows(pipeline):
    records = pipeline.run("roll.pdf", _leases_over_two_pages()).records
    assert [record["unit_num"] for record in records] == ["101", "102", "103", "104", "105"]
    assert [len(record["future_rent_increases"]) for record in records] == [2] * 5


def test_number_that_wraps_under_a_name_is_part_of_it(pipeline):
    lines = [MAIN, _lease(101), _lease(102, "Studio"), "||54", _lease(103), _lease(104)]
    assert pipeline.run("roll.pdf", _pdf(lines)).records[1]["name"] == "Studio 54"


def test_rows_under_a_header_that_cannot_be_read_hold_the_roll_back(pipeline):
    unknown = ["|Option Type|Status|Notice|Size|Opens|Closes|Per Area", *_steps(103)[1:3]]
    first = [MAIN, _lease(101), _lease(102), _lease(103)]
    result = pipeline.run("roll.pdf", _pdf(first, [MAIN, *unknown, _lease(104), _lease(105)]))
    assert (result.status, result.findings[0].cause) == ("review", "line-left-out")
