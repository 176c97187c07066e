"""A real model that is too small for the job."""

import pytest

from tests.agents.documents import coded_rent_roll, english_statement, finnish_statement, is_exact


@pytest.mark.parametrize(
    ("table_class", "make"),
    [("bank-statement", finnish_statement), ("rent-roll", coded_rent_roll)],
)
def test_a_weak_model_publishes_no_wrong_row(extract, small_model_url, table_class, make):
    data, right = make()
    rules, result = extract(data, table_class), extract(data, table_class, small_model_url)
    assert result.usage.model_calls > 0
    assert is_exact(result.records, right) or (not result.published and result.records == rules.records)


def test_a_weak_model_spoils_no_proven_document(extract, small_model_url):
    """Two calls keep it short: a model this small rambles until it is cut off."""
    data, _ = english_statement(rows=3)
    rules, result = extract(data), extract(data, url=small_model_url, always=True, calls=2)
    assert result.usage.model_calls > 0
    assert (result.status, result.records) == ("verified", rules.records)
