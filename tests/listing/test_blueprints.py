"""A blueprint is the same after it is stored, and is found again whatever a month does to its headers."""

import msgspec
from hypothesis import given
from hypothesis import strategies as st

from rowsmith.core.blueprint import Blueprint
from rowsmith.core.grid import Column
from rowsmith.table.fitting import name_columns

LABELS = st.lists(st.text("abcé /#&", max_size=8), min_size=1, max_size=8)


def blueprint_of(labels):
    headers = name_columns([Column(label, "text", 0, 1) for label in labels])
    roles = {headers[0]: "unit_num"}
    return Blueprint(headers, ("text",) * len(headers), roles, subtables={headers[-1]: headers[-2:]})


@given(LABELS)
def test_blueprint_comes_back_from_json_with_its_id(labels):
    blueprint = blueprint_of(labels)
    stored = msgspec.json.decode(msgspec.json.encode(blueprint), type=Blueprint)
    assert (stored, stored.id) == (blueprint, blueprint.id)
    assert len(set(stored.headers)) == len(labels)


@given(LABELS, st.dates(), st.dates())
def test_id_ignores_the_case_and_the_dates_of_headers_but_not_a_new_column(labels, one, other):
    blueprint = blueprint_of([*labels, f"Rent at {one}"])
    assert blueprint.id == blueprint_of([*map(str.upper, labels), f"RENT AT {other}"]).id
    assert blueprint.id != blueprint_of([*labels, f"Rent at {one}", "Deposit"]).id
