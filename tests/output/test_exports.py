import csv
import io
from datetime import datetime
from decimal import Decimal

import openpyxl
import pytest

from rowsmith.output import workbook
from rowsmith.output.cells import csv_text
from rowsmith.output.export import Exporter, InputLine
from rowsmith.output.report import report_of
from rowsmith.output.sheets import Exported
from rowsmith.store import Store, default_store

PAYMENT = {"date": "2025-01-02", "description": "2025-01-01", "amount": Decimal("-12.50"), "account": "007"}
FORMULAS = ["=1+1", "+cmd|x", "-2+3", "@SUM(A1)", " =1", "{=1}", "<r><t>x</t></r>", "https://example.com"]
MEANINGS = {"meanings": {"charge": {"RNT": "base_rent", "CON": "concession", "PET": "other", "PRK": "other"}}}


def charges(**amounts):
    return [{"code": code, "amount": amount} for code, amount in amounts.items()]


@pytest.fixture
def export(job, make_result):
    def export(format, records, table_class="bank-statement", schema=None, inputs=None, **result):
        exporter = Exporter(format, Store(default_store()).load_class(table_class), schema)
        document = Exported(report_of(make_result(records=records, **result), job), records)
        stream = io.BytesIO()
        if inputs is None:
            exporter.write_one(stream, document)
        else:
            exporter.write_many(stream, lambda: [document], inputs)
        if format == "csv":
            return list(csv.DictReader(io.StringIO(stream.getvalue().decode())))
        return openpyxl.load_workbook(stream)

    return export


def rows(sheet):
    headers, *body = sheet.iter_rows(values_only=True)
    return [dict(zip(headers, row, strict=True)) for row in body]


def test_workbook_has_real_numbers_and_dates_and_keeps_text_as_text(export):
    (row,) = rows(export("xlsx", [PAYMENT])["Records"])
    assert row == {
        "Record #": 1,
        "date": datetime(2025, 1, 2),
        "posted_date": None,
        "description": "2025-01-01",
        "amount": -12.5,
        "balance": None,
        "currency": None,
        "account": "007",
    }


def test_text_that_looks_like_a_formula_stays_text_in_a_workbook(export):
    sheet = export("xlsx", [{"description": text} for text in FORMULAS])["Records"]
    cells = [row[3] for row in sheet.iter_rows(min_row=2)]
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in cells] == [
        (t, "s", None) for t in FORMULAS
    ]


def test_csv_guards_formulas_and_leaves_negative_amounts_alone(export):
    (row,) = export("csv", [PAYMENT | {"description": "=1+1"}])
    assert (row["description"], row["amount"], row["balance"]) == ("'=1+1", "-12.50", "")
    assert [csv_text(text) for text in FORMULAS[:5]] == [f"'{text}" for text in FORMULAS[:5]]
    assert [csv_text(text) for text in ("-1,200.50", "-", "+3%")] == ["-1,200.50", "-", "+3%"]


def test_units_have_one_line_with_sums_and_future_leases_their_own_sheet(export):
    units = [
        {"unit_num": "101", "charge_codes": charges(RNT=900, CON=-50, PET=0.1, PRK=0.2), "future": False},
        {"unit_num": "101", "charge_codes": charges(RNT=950), "future": True},
        {"unit_num": "102", "charge_codes": [], "future": False},
    ]
    book = export("xlsx", units, "rent-roll", context=MEANINGS)
    assert book.sheetnames == ["Records", "Future leases", "charge_codes", "Checks"]
    assert [
        (row["Record #"], row["concessions"], row["subsidy"], row["other_income"])
        for row in rows(book["Records"])
    ] == [(1, -50, None, 0.3), (3, None, None, None)]
    assert [row["Record #"] for row in rows(book["Future leases"])] == [2]
    assert rows(book["charge_codes"])[-1] == {"Record #": 2, "unit_num": "101", "code": "RNT", "amount": 950}


def test_csv_keeps_future_leases_and_lists_in_its_one_table(export):
    (row,) = export("csv", [{"charge_codes": charges(CON=-5), "future": True}], "rent-roll", context=MEANINGS)
    assert (row["future"], row["concessions"], row["charge_codes"]) == (
        "true",
        "-5",
        '[{"code":"CON","amount":-5}]',
    )


def test_nested_schema_gives_dotted_columns_free_keys_and_a_sheet_for_its_list(export):
    line = {"type": "object", "properties": {"on": {"type": "string", "format": "date"}}}
    schema = {
        "$defs": {"line": line},
        "properties": {
            "holder": {"properties": {"name": {"type": "string"}}},
            "totals": {"type": "object"},
            "tags": {"type": "array", "items": {"type": "string"}},
            "lines/[all]": {"type": "array", "items": {"$ref": "#/$defs/line"}},
        },
    }
    lines = [{"on": "2025-03-01"}, {"on": "soon"}]
    record = {"holder": {"name": "A"}, "totals": {"2024": 5}, "tags": ["x", "y"], "lines/[all]": lines}
    book = export("xlsx", [record], schema=schema)
    assert rows(book["Records"]) == [{"Record #": 1, "holder.name": "A", "tags": "x; y", "totals.2024": 5}]
    assert [row["on"] for row in rows(book["lines__all_"])] == [datetime(2025, 3, 1), "soon"]


def test_checks_sheet_gives_the_status_and_each_difference(export):
    status, ledger, dates = rows(export("xlsx", [PAYMENT], status="review")["Checks"])
    assert (status["Result"], ledger["Result"], dates["Result"]) == ("review", "failed", "nothing to compare")
    assert (ledger["Page"], ledger["Line"], ledger["Difference"]) == (2, 7, -12.5)


def test_combined_workbook_lists_the_inputs_first_and_names_each_rows_file(export):
    book = export(
        "xlsx", [PAYMENT], inputs=[InputLine("a.pdf", "verified", 1), InputLine("=b.pdf", "failed")]
    )
    assert [(row["Source file"], row["Status"]) for row in rows(book.worksheets[0])] == [
        ("a.pdf", "verified"),
        ("=b.pdf", "failed"),
    ]
    assert rows(book["Records"])[0]["Source file"] == "a.pdf"


def test_records_past_a_sheets_last_row_go_on_in_another(export, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_ROWS", 4)
    book = export("xlsx", [PAYMENT] * 5)
    assert [[row["Record #"] for row in rows(book[name])] for name in ("Records", "Records (2)")] == [
        [1, 2, 3],
        [4, 5],
    ]


def test_document_with_no_records_still_has_headers(export):
    assert next(export("xlsx", [])["Records"].values)[:2] == ("Record #", "date")
