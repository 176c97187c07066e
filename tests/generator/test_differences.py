"""A sample tells right records from wrong ones."""

import pytest

from generator import RentRollLayout, StatementLayout, rent_roll, statement


def edited(sample, index, **fields):
    return [record | fields if n == index else record for n, record in enumerate(sample.records)]


@pytest.mark.parametrize(
    "fields", [{"amount": 0.01}, {"date": "1999-01-01"}, {"description": "other"}, {"balance": None}]
)
def test_a_wrong_field_is_named(fields):
    sample = statement(1)
    (difference,) = sample.differences(edited(sample, 2, **fields))
    assert difference.startswith(f"record 2: {next(iter(fields))} should be")


def test_missing_and_reordered_records_differ():
    sample = statement(1, rows=5)
    assert sample.differences(sample.records) == []
    assert sample.differences(sample.records[:-1]) == ["expected 5 records, got 4"]
    assert sample.differences(sample.records[::-1])


def test_fields_from_around_the_table_count_only_when_strict():
    sample = statement(1)
    records = edited(sample, 0, currency=None)
    assert sample.differences(records) == []
    assert len(sample.differences(records, strict=True)) == 1


def test_cheque_panels_may_be_read_across_or_down():
    sample = statement(1, StatementLayout(signs="sections", cheques="extra"), rows=40)
    start = sample.any_order.start
    assert len(sample.any_order) > 3
    assert sample.differences(sample.records[:start] + sample.records[start:][::-1]) == []


def test_a_charge_of_zero_is_no_charge():
    sample = rent_roll(1, RentRollLayout(columns="unit=Unit|name=Name|codes=|total=Total"))
    codes = sample.records[0]["charge_codes"]
    assert sample.differences(edited(sample, 0, charge_codes=[*codes, {"code": "Pool", "amount": 0}])) == []
    assert sample.differences(edited(sample, 0, charge_codes=[*codes, {"code": "Pool", "amount": 5}]))
