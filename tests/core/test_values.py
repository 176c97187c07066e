from datetime import date, timedelta
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rowsmith.core.values import date_parts, to_date, to_figure, to_money

SIZES = st.integers(0, 10**12).map(lambda cents: Decimal(cents).scaleb(-2))
DAYS = st.dates(date(1970, 1, 1), date(2069, 12, 31))
MARKS = st.sampled_from([(",", "."), (".", ","), (" ", ","), ("'", "."), ("", "."), ("", ",")])
FORMS = {
    "{}": "plain",
    "$ {}": "plain",
    "{} EUR": "plain",
    "Rs.{}": "plain",
    "-{}": "minus",
    "−£{}": "minus",
    "{}-": "minus",
    "({})": "minus",
    "+{}": "plus",
    "{} CR": "credit",
    "{}Dr": "debit",
    "{} S": "debit",
}
DATE_FORMATS = {
    "%Y-%m-%d": "mdy",
    "%Y%m%d": "ymd",
    "%d/%m/%Y": "dmy",
    "%m/%d/%y": "mdy",
    "%d.%m.%y": "dmy",
    "%y-%m-%d": "ymd",
    "%d%b%Y": "mdy",
    "%a, %B %d, %Y": "dmy",
    "%Y-%m-%dT08:15:00+01:00": "dmy",
    "%d %b %Y 8:15 PM": "mdy",
}


@given(SIZES, MARKS, st.sampled_from(list(FORMS)), st.sampled_from(".,"))
def test_figure_with_cents_reads_back_whatever_the_documents_mark(size, marks, form, decimal_mark):
    digits = f"{size:,.2f}".translate({ord(","): marks[0], ord("."): marks[1]})
    assert to_figure(form.format(digits), decimal_mark) == (size, FORMS[form])


@given(st.integers(0, 10**12))
def test_whole_figure_reads_back_under_the_documents_mark(number):
    assert to_figure(f"{number:,}", ".") == (number, "plain")
    assert to_figure(f"{number:,}".replace(",", "."), ",") == (number, "plain")


@given(st.text("0123456789.,-() $CR²٣"), st.sampled_from(".,"))
def test_figure_keeps_every_printed_digit_or_is_refused(text, decimal_mark):
    figure = to_figure(text, decimal_mark)
    printed = "".join(char for char in text if char in "0123456789")
    assert figure is None or int("".join(map(str, figure[0].as_tuple().digits))) == int(printed)


@pytest.mark.parametrize("text", ["", "-", "12 apples", "1,23,4.00", "1.2.3", "12-34", "--"])
def test_other_text_is_no_figure(text):
    assert to_figure(text, ".") is None


def test_credit_on_a_bill_is_negative_and_zero_has_no_sign():
    assert to_money("12.50 CR", {"decimal_mark": "."}) == Decimal("-12.50")
    assert str(to_money("-0.00", {"decimal_mark": "."})) == "0.00"


@given(DAYS, st.sampled_from(list(DATE_FORMATS)))
def test_date_reads_back(day, form):
    assert to_date(day.strftime(form), {"date_order": DATE_FORMATS[form]}) == day.isoformat()


@given(DAYS, st.integers(0, 364))
def test_yearless_date_falls_in_the_twelve_months_from_the_start(start, later):
    day = start + timedelta(later)
    context = {"date_order": "dmy", "year_from": start.isoformat()}
    assert to_date(day.strftime("%d %b"), context) == day.isoformat()


@given(st.text("0123456789/.- marT:"), st.sampled_from(["dmy", "mdy", "ymd"]))
def test_any_text_gives_a_real_date_or_none(text, order):
    found = to_date(text, {"date_order": order, "year_from": "2024-01-01"})
    assert found is None or date.fromisoformat(found).isoformat() == found


@pytest.mark.parametrize(
    "text", ["3 mars 2024", "3. März 2024", "3 de marzo de 2024", "2024年3月3日", "3MAR24"]
)
def test_months_are_known_in_other_languages(text):
    assert date_parts(text, "mdy") == (2024, 3, 3)


def test_day_that_the_month_lacks_is_no_date():
    assert to_date("30/02/2024", {"date_order": "dmy"}) is None
