"""Lists under a schema or a class of the user's own."""

import pytest

from generator import RENT_ROLL_LAYOUTS, rent_roll
from rowsmith.core.job import Job
from rowsmith.manage.drafting import draft_class
from rowsmith.pipeline import Pipeline
from rowsmith.store import Store

TEXT, NUMBER = {"type": "string"}, {"type": "number"}
DAY = {"type": ["string", "null"], "format": "date"}
RENT = {"type": ["number", "null"], "minimum": 0}


def record_of(**properties):
    return {
        "type": "object",
        "additionalProperties": False,
        "required": [*properties],
        "properties": properties,
    }


UNIT_LEDGER_ROW = record_of(
    row_index={"type": "integer", "minimum": 0},
    unit_num=TEXT,
    unit_type=TEXT,
    sqft=NUMBER,
    occupancy={"type": "string", "enum": ["Occupied", "Vacant", "Notice", "Unknown"]},
    move_in=DAY,
    lease_start=DAY,
    lease_end=DAY,
    rent_market=RENT,
    rent_charge=RENT,
    total_charge=RENT,
    name={"type": ["string", "null"]},
    future_rent_increases={"type": "array", "items": record_of(date=DAY, amount=NUMBER)},
    charge_codes={"type": "array", "items": record_of(code=TEXT, amount=NUMBER)},
)
INVOICE = """
    Invoice 2041
    |
    Description|Quantity|Unit Price|Amount
    Total care plan|2|40.00|80.00
    Delivery van hire|1|120.00|120.00
    Oak shelf|4|25.00|100.00
"""


@pytest.fixture
def registered(tmp_path):
    """Open a pipeline for a class drafted from a schema alone."""

    def register(schema):
        Store(tmp_path).save_class(draft_class("own", schema))
        return Pipeline(Job("own", str(tmp_path), sandbox="embedded"))

    return register


def test_schema_with_no_place_for_future_leases_drops_them_with_a_reason(tmp_path):
    layout = next(layout for layout in RENT_ROLL_LAYOUTS if layout.name == "stacked-descriptions")
    sample = rent_roll(4, layout)
    with Pipeline(Job("rent-roll", str(tmp_path), UNIT_LEDGER_ROW, sandbox="embedded")) as pipeline:
        result = pipeline.run(sample.name, sample.data)
    current = [record for record in sample.records if not record["future"]]
    dropped = [line for line in result.left_out if "future lease" in line.reason]
    assert result.status == "verified"
    assert len(dropped) == len(sample.records) - len(current) > 0
    for field in ("unit_num", "occupancy", "rent_charge", "lease_end", "charge_codes"):
        assert [record[field] for record in result.records] == [record[field] for record in current]


@pytest.mark.parametrize(
    ("closing", "status"),
    [
        ("||Subtotal|300.00\n||Tax 8%|24.00\n||Total|324.00", "verified"),
        ("Subtotal|||300.00\nShipping|||10.00\nTotal due|||310.00", "verified"),
        ("||Sales tax|24.00\n||Total|324.00", "verified"),
        ("||Subtotal|350.00\n||Tax 8%|28.00\n||Total|378.00", "review"),
    ],
)
def test_invoice_lines_are_proven_by_the_sums_below_them(read, registered, closing, status):
    with registered(
        record_of(description=TEXT, quantity=NUMBER, unit_price=NUMBER, amount=NUMBER)
    ) as pipeline:
        result = read(INVOICE + closing, pipeline)
    assert (result.status, [record["amount"] for record in result.records]) == (status, [80, 120, 100])


def test_holdings_under_headings_are_proven_by_their_subtotals(read, registered):
    holdings = """
        Symbol|Description|Quantity|Price|Market Value
        Shares
        ABC|Abacus Corp|10|50.00|500.00
        XYZ|Xylem Total Energy|4|25.00|100.00
        Total shares||||600.00
        Funds
        TSM|Total Stock Market Fund|2.5|100.00|250.00
        Total funds||||250.00
        Total holdings||||850.00
    """
    schema = record_of(symbol=TEXT, description=TEXT, quantity=NUMBER, price=NUMBER, market_value=NUMBER)
    with registered(schema) as pipeline:
        result = read(holdings, pipeline)
    assert (result.status, [record["symbol"] for record in result.records]) == (
        "verified",
        ["ABC", "XYZ", "TSM"],
    )
