"""Damage changes a covered sum and leaves the printed totals alone."""

import pymupdf
import pytest

from generator import DAMAGES, CannotDamageError, StatementLayout, damaged, rent_roll, statement


def text_of(sample):
    with pymupdf.open(stream=sample.data) as document:
        return "".join(page.get_text() for page in document)


def total(sample, field):
    return round(sum(record[field] or 0 for record in sample.records), 2)


@pytest.mark.parametrize("damage", DAMAGES)
def test_damaged_statement_keeps_its_closing_balance(damage):
    sound, spoiled = (statement(1, rows=150, damage=kind) for kind in (None, damage))
    assert total(spoiled, "amount") != total(sound, "amount")
    assert f"Ending balance\n{sound.records[-1]['balance']:,.2f}\n" in text_of(spoiled)
    assert spoiled.data != sound.data
    assert sound.provable and not spoiled.provable


@pytest.mark.parametrize("damage", DAMAGES)
def test_damaged_rent_roll_keeps_its_total(damage):
    sound, spoiled = (rent_roll(1, rows=120, damage=kind) for kind in (None, damage))
    assert total(spoiled, "rent_charge") != total(sound, "rent_charge")
    assert f"{total(sound, 'rent_charge'):,.2f}" in text_of(spoiled)
    assert spoiled.data != sound.data


def test_damage_that_no_total_would_show_is_refused():
    with pytest.raises(CannotDamageError):
        statement(1, StatementLayout(summary="none"), damage="row dropped")
    with pytest.raises(CannotDamageError):
        statement(1, rows=5, damage="page dropped")


def test_seeds_cover_every_damage_and_both_classes():
    samples = [damaged(seed) for seed in range(10)]
    assert {sample.damage for sample in samples} == set(DAMAGES)
    assert {sample.table_class for sample in samples} == {"bank-statement", "rent-roll"}
