"""The files really print what their records say."""

import csv
import io
import json
import re
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import jsonschema
import openpyxl
import pymupdf
import pytest

from generator import (
    RENT_ROLL_LAYOUTS,
    STATEMENT_LAYOUTS,
    StatementLayout,
    rent_roll,
    rent_roll_layout,
    statement,
    statement_layout,
)
from generator.locales import LOCALES

SCHEMAS = Path(__file__).parents[2] / "schemas"
EVERY_LAYOUT = [pytest.param(statement, layout, id=layout.name) for layout in STATEMENT_LAYOUTS]
EVERY_LAYOUT += [pytest.param(rent_roll, layout, id=layout.name) for layout in RENT_ROLL_LAYOUTS]
MONEY = ("amount", "balance", "rent_market", "rent_charge", "rent_asking", "total_charge", "deposit")


def pages_of_words(sample):
    with pymupdf.open(stream=sample.data) as document:
        assert not document.is_repaired
        return [page.get_text("words") for page in document]


def named(layouts, name):
    return next(layout for layout in layouts if layout.name == name)


@pytest.mark.parametrize(("make", "layout"), EVERY_LAYOUT)
def test_every_figure_and_word_of_a_record_is_printed(make, layout):
    sample = make(3, layout)
    text = " ".join(word[4] for page in pages_of_words(sample) for word in page)
    digits = re.sub(r"(?<=\d)[,.' ](?=\d)", "", text)
    cents = getattr(layout, "cents", True)
    for record in sample.records:
        for figure in filter(None, map(record.get, MONEY)):
            assert str(round(abs(figure) * (100 if cents else 1))) in digits
        for name in ("description", "name", "unit_num"):
            assert all(word in text for word in (record.get(name) or "").split())


@pytest.mark.parametrize(("make", "layout"), EVERY_LAYOUT)
def test_records_fit_the_built_in_schema(make, layout):
    sample = make(4, layout, rows=6, form="csv")
    schema = json.loads((SCHEMAS / sample.table_class / "schema.json").read_text(encoding="utf-8"))
    validator = jsonschema.Draft202012Validator(schema, format_checker=jsonschema.FormatChecker())
    assert len(sample.records) >= 6
    assert [error.message for record in sample.records for error in validator.iter_errors(record)] == []


@pytest.mark.parametrize(("make", "layout"), EVERY_LAYOUT)
def test_words_do_not_run_into_each_other(make, layout):
    style = layout.style
    if style.watermark or style.double_struck or style.rotated:
        layout = replace(layout, style=replace(style, watermark="", double_struck=False, rotated=False))
    for words in pages_of_words(make(5, layout)):
        for left, right in pairwise(sorted(words, key=lambda word: (round(word[3]), word[0]))):
            assert round(left[3]) != round(right[3]) or left[2] <= right[0], (left[4], right[4])


@pytest.mark.parametrize("form", ["pdf", "xlsx", "csv"])
@pytest.mark.parametrize("make", [statement, rent_roll])
def test_a_seed_decides_the_bytes(make, form):
    assert make(1, form=form).data == make(1, form=form).data != make(2, form=form).data


def test_at_least_fifty_statement_layouts_differ_in_more_than_words_and_looks():
    plain = StatementLayout()
    same = {
        name: getattr(plain, name) for name in ("name", "wording", "style", "locale", "date_format", "rows")
    }
    assert len({replace(layout, **same) for layout in STATEMENT_LAYOUTS}) >= 50


def test_layouts_come_round_again_in_other_words():
    again = rent_roll(1, rent_roll_layout(1 + len(RENT_ROLL_LAYOUTS)))
    codes = [
        {c["code"] for r in s.records for c in r["charge_codes"]}
        for s in (again, rent_roll(1, rent_roll_layout(1)))
    ]
    assert codes[0] != codes[1]
    assert statement_layout(len(STATEMENT_LAYOUTS)).name != statement_layout(0).name


def test_the_next_seed_is_the_next_month_of_the_same_account():
    first, second = (statement(seed).records[-1] for seed in (0, 1))
    assert (first["date"], second["date"]) == ("2023-01-31", "2023-02-28")
    assert first["account"] == second["account"]


def test_year_end_statement_has_rows_in_both_years():
    records = statement(0, StatementLayout(period="year end"), rows=30).records
    assert {record["date"][:7] for record in records} == {"2023-12", "2024-01"}


def test_each_balance_follows_from_the_one_before():
    records = statement(2, rows=300, opening=1000).records
    balances = [1000, *(record["balance"] for record in records)]
    assert [round(b - a, 2) for a, b in pairwise(balances)] == [record["amount"] for record in records]


def test_card_purchases_print_positive_and_are_recorded_negative():
    sample = statement(1, StatementLayout(card=True, signs="minus", grouped=False), rows=10, form="csv")
    rows = list(csv.reader(io.StringIO(sample.data.decode())))[-10:]
    assert [-float(row[2]) for row in rows] == [record["amount"] for record in sample.records]


def test_workbook_has_date_cells_and_formulas_with_saved_values():
    sample = rent_roll(1, named(RENT_ROLL_LAYOUTS, "formulas"), rows=5, form="xlsx")
    formulas, values = (
        list(openpyxl.load_workbook(io.BytesIO(sample.data), data_only=saved).active.values)
        for saved in (False, True)
    )
    assert formulas[-1][-1] == f"=SUM(J{len(values) - 5}:J{len(values) - 1})"
    assert values[-1][-1] == sum(record["total_charge"] for record in sample.records)
    assert values[-6][5].date().isoformat() == sample.records[0]["lease_end"]


@pytest.mark.parametrize(
    ("locale", "text"),
    [("en-IN", "12,34,567.89"), ("de", "1.234.567,89"), ("ch", "1'234'567.89"), ("fr", "1 234 567,89")],
)
def test_figures_are_grouped_as_each_place_does(locale, text):
    assert LOCALES[locale].figure(123456789) == text
