"""Which lines of a rent roll are units, and which are totals, notes or something else."""

import pytest

OWNER = """
    Apt|Tenant|Rent|Lease End
    1F|Ana Stone|1000.00|06/30/2025
    1R|Ben Marsh|1100.00|07/31/2025
    2F|Cara Quill|1200.00|08/31/2025
"""
UNITS = ["1F", "1R", "2F"]


def column(result, field):
    return [record[field] for record in result.records]


def causes(result):
    return [finding.cause for finding in result.findings]


def test_empty_rows_and_columns_before_the_table_change_nothing(read):
    shifted = "|\n|\n" + "\n".join(f"||{line.strip()}" for line in OWNER.strip().splitlines())
    assert column(read(shifted), "unit_num") == UNITS
    assert read(shifted).records == read(OWNER).records


def test_parking_counts_in_the_total_and_is_no_unit(read):
    result = read(OWNER + "Parking||150.00\nTotal||3450.00\nAnnual total||41400.00")
    assert (result.status, column(result, "unit_num")) == ("verified", UNITS)
    assert [line.text for line in result.left_out] == ["Parking 150.00"]


def test_expenses_in_the_same_columns_are_neither_units_nor_totals(read):
    result = read(OWNER + "Total||3300.00\nExpenses\nWater||210.00\nSnow||90.00\nTotal expenses||300.00")
    assert (result.status, column(result, "unit_num")) == ("verified", UNITS)


def test_legend_that_names_units_adds_none(read):
    result = read(OWNER + "Total||3300.00\n1R|Renovated last spring")
    assert (result.status, column(result, "unit_num")) == ("verified", UNITS)


def test_row_below_the_last_total_is_flagged(read):
    assert causes(read(OWNER + "Total||3300.00\n3F|Dev Brook|900.00|09/30/2025")) == ["rows-below-total"]


def test_wordy_line_that_only_the_grand_total_covers_is_not_dropped_in_silence(read):
    result = read(OWNER + "Subtotal||3300.00\nCorner shop||2000.00\nGrand total||5300.00")
    assert "column-total" in causes(result)


def test_count_that_leaves_out_the_shops_yields_to_the_sums(read):
    result = read(OWNER + "S1|Total Wine Co|2500.00|12/31/2027\nTotal 3 units||5800.00")
    assert (result.status, column(result, "unit_num")) == ("verified", [*UNITS, "S1"])
    assert any("counts 3" in warning for warning in result.warnings)


def test_count_above_the_rows_is_flagged_though_the_rents_add_up(read):
    assert causes(read(OWNER + "Total 4 units||3300.00")) == ["row-count"]


def test_vacant_unit_with_only_a_letter_and_a_type_is_kept(read):
    result = read("""
        Unit|BD/BA|Tenant|Rent|Deposit|Lease To
        A|1/1.00|Ana Stone|1000.00|500.00|06/30/2025
        B|2/1.00
        C|2/1.00|Ben Marsh|1100.00|500.00|07/31/2025
    """)
    assert column(result, "occupancy") == ["Occupied", "Vacant", "Occupied"]


def test_two_buildings_may_use_the_same_numbers(read):
    header, *rows = OWNER.strip().splitlines()
    result = read("\n".join([header, "Building A", *rows, "Building B", *rows, "Total||6600.00"]))
    assert result.status == "verified"
    assert column(result, "building") == ["Building A"] * 3 + ["Building B"] * 3


def test_unit_numbers_that_look_like_money_or_dates_are_kept(read):
    for units in (["1R", "2R", "3R", "1F"], ["1-10", "1-11", "2-10", "2-101"]):
        rows = [f"{unit}|Ana Stone|1000.00|06/30/2025" for unit in units]
        assert column(read("\n".join(["Unit|Tenant|Rent|Lease End", *rows])), "unit_num") == units


def test_unit_listed_twice_is_flagged(read):
    assert causes(read(OWNER + "1R|Dev Brook|900.00|09/30/2025")) == ["repeated-row"]


def test_incoming_resident_repeats_a_unit_as_a_future_lease(read):
    result = read("""
        Unit|Status|Tenant|Rent|Lease End
        101|Occupied|Ana Stone|1000.00|06/30/2025
        102|Vacant||0.00
        102|Applicant|Ben Marsh|1100.00|07/31/2026
        Total|||1000.00
    """)
    assert (result.status, column(result, "future")) == ("verified", [False, False, True])


def test_note_that_mentions_future_leases_does_not_make_rows_future(read):
    result = read("Starred names are future leases or amendments" + OWNER)
    assert column(result, "future") == [False] * 3


def test_house_takes_its_unit_from_the_heading_above_it(read):
    result = read("""
        Unit|BD/BA|Tenant|Rent|Deposit|Lease To
        Elm Flats
        1|1/1.00|Ana Stone|1000.00|500.00|06/30/2025
        2|1/1.00|Cara Quill|1000.00|500.00|06/30/2025
        Birch Cottage
        |2/1.00|Ben Marsh|1100.00|500.00|07/31/2025
    """)
    assert column(result, "unit_num") == ["1", "2", "Birch Cottage"]


def test_unit_mix_is_no_rent_roll(read):
    result = read("Unit|# Units|SF|Rent\n1BR/1BA|12|650|1050.00\n2BR/2BA|8|925|1330.00")
    assert causes(result) == ["no-table"]


EMPTY = """
    Rent Roll
    Unit|Unit Type|Name|Market Rent|Move In

    Summary Groups|Square Footage|Market Rent|Balance|# Of Units
    Occupied Units|0.00|0.00|0.00|0
    Totals:|0.00|{rent}|0.00|{units}
"""


def test_header_over_a_summary_of_zeros_is_an_empty_property(read):
    result = read(EMPTY.format(rent="0.00", units=0))
    assert (result.status, list(result.records)) == ("verified", [])


def test_header_over_a_summary_of_missing_units_is_not_published(read):
    assert not read(EMPTY.format(rent="2100.00", units=2)).published


def test_rising_numbers_beside_repeated_types_are_units(read):
    result = read("No.|Type|Rent\n1|1BR|1000.00\n2|2BR|1300.00\n3|1BR|1010.00\n4|2BR|1320.00")
    assert column(result, "unit_num") == ["1", "2", "3", "4"]


def test_rising_counts_of_different_types_are_no_rent_roll(read):
    result = read("No.|Type|Rent\n1|Studio|900.00\n2|1BR|1000.00\n3|2BR|1300.00\n4|3BR|1620.00")
    assert causes(result) == ["no-table"]


@pytest.mark.parametrize(
    ("header", "let", "empty"), [("Vacant?", "No", "Yes"), ("is_vacant", "0", "1"), ("Occupied", "1", "0")]
)
def test_yes_and_no_answer_the_header_above_them(read, header, let, empty):
    result = read(f"Unit|Rent|{header}\n101|1000.00|{let}\n102|1100.00|{empty}")
    assert column(result, "occupancy") == ["Occupied", "Vacant"]


def test_word_for_no_tenant_counts_only_as_a_whole_name(read):
    result = read("Unit|Tenant|Rent\n101|Empty Bowl Cafe|1000.00\n102|(empty)|\n103|N/A|")
    assert column(result, "name") == ["Empty Bowl Cafe", None, None]
    assert column(result, "occupancy") == ["Occupied", "Vacant", "Vacant"]


def test_header_printed_as_one_word_is_parted(read):
    result = read("unit|rent|currentbalance\n101|1000.00|42.50\n102|1100.00|7.00")
    assert [float(value) for value in column(result, "balance")] == [42.5, 7]
