from decimal import Decimal

import pytest

from rowsmith.core.blueprint import Blueprint
from rowsmith.core.grid import Cell
from rowsmith.core.job import Job
from rowsmith.core.result import Check, Finding, Provenance, Result
from rowsmith.core.table import Row, SubRow, Table
from rowsmith.store import default_store

SHORT = Finding("closing-balance", "The rows fall short.", 2, 7, Decimal("100.00"), Decimal("87.50"))


@pytest.fixture
def job():
    return Job("bank-statement", str(default_store()))


@pytest.fixture
def make_result():
    """A result whose one verbatim row breaks over a page."""

    def make(status="verified", records=({"amount": Decimal("-12.50")},), name="a.pdf", context=None):
        text = (
            Cell("Card", "text", 1, 40, 100.04, 700, 130, 710),
            Cell("shop", "text", 2, 3, 100, 50, 125, 60, confidence=0.8),
        )
        amount = (Cell("12.50", "money", 1, 40, 400, 700, 430.26, 710),)
        fee = SubRow({"Fee": "1.00"}, {"Fee": (Cell("1.00", "money", 2, 4, 400, 62, 430, 72),)})
        values, cells = {"Text": "Card shop", "Out": "12.50"}, {"Text": text, "Out": amount}
        row = Row("data", values, cells, 1, 40, 2, 4, subtables={"fees": (fee,)})
        table = Table(Blueprint(("Text", "Out"), ("text", "money"), {"Out": "debit"}), (row,), context or {})
        checks = (
            Check("ledger", 1, (SHORT,) if status == "review" else (), ("amount",), complete=True),
            Check("dates", 0, fields=("date",)),
        )
        provenance = tuple(Provenance(((0, 0),), {"amount": amount}) for _ in records)
        return Result(
            name, "bank-statement", status, "ab" * 32, 2, tuple(records), provenance, (table,), checks
        )

    return make
