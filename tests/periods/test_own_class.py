import tomllib

import msgspec
import pytest

from generator.canvas import pdf_bytes
from rowsmith.core.errors import UsageError
from rowsmith.core.table_class import TableClass
from rowsmith.mapping.readers.periods import line_figure
from rowsmith.store import Store

CLASS = """
shape = "periods"
fields.period_end.type = "date"
fields.produced.type = "number"
fields.lost.type = "number"
fields.delivered.type = "number"
meanings.months.3 = ["quarter"]
meanings.water = { produced = ["well|river"], lost = ["leak|evaporation"], delivered = ["delivered"] }
options.deducted = ["lost"]
checks = [
  { kind = "subtotals" },
  { kind = "identities", options.equations = ["delivered = produced - lost"] },
]

[options.statements.water]
needs = [["produced"]]
else_ends_at = ["delivered"]
results = ["delivered"]
parts.all = { lines = ["produced", "lost"], totals = ["delivered"], strict = true }
"""
WATER = "Wells | 700 | 650\nRiver intake | 300 | 280\nLeaks | 120 | 140\nWater delivered | 880 | 790"


def add_class(store, text):
    types = {"period_end": "string", "produced": "number", "lost": "number"}
    schema = {"type": "object", "properties": {name: {"type": kind} for name, kind in types.items()}}
    settings = tomllib.loads(text) | {"name": "water", "schema": schema}
    Store(store).save_class(msgspec.convert(settings, TableClass))


def test_class_that_is_not_about_finance_can_use_the_shape(own_store, page, extract):
    add_class(own_store, CLASS)
    result = extract(pdf_bytes(page(WATER, titles=["Water balance"])), "water")
    assert result.status == "verified"
    assert result.records[0] == {"period_end": "2024-06-30", "produced": 1000, "lost": 120}


@pytest.mark.parametrize(
    ("right", "wrong"), [("produced - lost", "produced * lost"), ('"lost"], totals', '"gone"], totals')]
)
def test_mistake_in_the_class_names_its_file(own_store, page, extract, right, wrong):
    add_class(own_store, CLASS.replace(right, wrong))
    with pytest.raises(UsageError, match=r"class\.toml"):
        extract(pdf_bytes(page(WATER)), "water")


@pytest.mark.parametrize(
    ("text", "figure"),
    [("1.234.56", "1234.56"), ("1,234,56", "1234.56"), ("(12.50", "-12.50"), ("13.822", "13822")],
)
def test_scanned_figure_keeps_its_digits_whatever_its_separators(text, figure):
    assert str(line_figure(text, {"scanned": True, "places": 2, "decimal_mark": "."})) == figure
