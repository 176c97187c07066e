"""Every layout of the generator is read exactly, and no damaged one is published."""

import io
import re
import zipfile

import pytest

import generator
from generator import RENT_ROLL_LAYOUTS, RentRollLayout, rent_roll

LAYOUTS = {layout.name: layout for layout in RENT_ROLL_LAYOUTS}


def differences(sample, result):
    return sample.differences(list(result.records), strict=True)


@pytest.mark.parametrize("form", ["pdf", "xlsx"])
@pytest.mark.parametrize("name", LAYOUTS)
def test_layout_is_exact_and_verified_where_it_prints_totals(pipeline, name, form):
    sample = rent_roll(4, LAYOUTS[name], form=form)
    result = pipeline.run(sample.name, sample.data)
    # A bed's room stands in for its building, which the generator leaves empty.
    assert sample.differences(list(result.records), strict=LAYOUTS[name].groups != "room") == []
    assert result.status == "verified" if sample.provable else result.published


@pytest.mark.parametrize("name", ["steps-and-recoveries", "annual-side-lists", "lease-subtables"])
def test_caption_over_only_the_first_of_its_columns_names_them_all(pipeline, name):
    sample = rent_roll(4, LAYOUTS[name], form="csv")
    assert differences(sample, pipeline.run(sample.name, sample.data)) == []


@pytest.mark.parametrize("name", ["stacked-charges", "wide-export", "itemised-accounts"])
def test_next_month_of_a_layout_compiles_nothing(pipeline, name):
    first, second = (rent_roll(month, LAYOUTS[name], form="csv") for month in (1, 2))
    pipeline.run(first.name, first.data)
    result = pipeline.run(second.name, second.data)
    assert (result.status, result.compiled) == ("verified", False)


def test_unit_whose_charges_break_over_a_page_is_one_record(pipeline):
    sample = rent_roll(1, LAYOUTS["stacked-descriptions"], rows=60)
    result = pipeline.run(sample.name, sample.data)
    assert any(row.page != row.page_end for table in result.tables for row in table.rows)
    assert differences(sample, result) == []


def test_dates_printed_as_key_value_pairs_fill_their_fields(pipeline):
    sample = rent_roll(2, LAYOUTS["key-value-ledger"], rows=8)
    result = pipeline.run(sample.name, sample.data)
    assert any(record["move_in"] and record["lease_end"] for record in result.records)
    assert differences(sample, result) == []


def test_total_formulas_are_read_by_their_saved_results(pipeline):
    sample = rent_roll(1, RentRollLayout(), rows=5, form="xlsx")
    assert pipeline.run(sample.name, with_total_formulas(sample.data)).status == "verified"


def with_total_formulas(workbook):
    """The workbook with a formula before each saved figure of its last row."""
    saved = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook)) as source, zipfile.ZipFile(saved, "w") as target:
        for name in source.namelist():
            data = source.read(name)
            if name.endswith("sheet1.xml"):
                above, tag, last = data.rpartition(b"<row ")
                last, formulas = re.subn(rb'(?<!t="s")><v>', b"><f>SUM(A1:A2)</f><v>", last)
                assert formulas
                data = above + tag + last
            target.writestr(name, data)
    return saved.getvalue()


@pytest.mark.parametrize("seed", range(15))
def test_damaged_roll_is_not_published(pipeline, seed):
    sample = generator.damaged(seed, "rent-roll")
    assert pipeline.run(sample.name, sample.data).status == "review"
