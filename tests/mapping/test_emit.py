import json
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rowsmith.checks.schema import SchemaCheck
from rowsmith.core.spec import Spec
from rowsmith.mapping.expression import evaluate
from rowsmith.mapping.script.emit import emit_script
from rowsmith.mapping.script.library import borrow, public_functions
from rowsmith.mapping.script.lint import lint_script
from rowsmith.sandbox import open_sandbox
from tests.mapping.target_cases import (
    DATE,
    LEDGER,
    LEDGER_SPEC,
    NUMBER,
    TEXT,
    UNITS,
    UNITS_SPEC,
    many,
    mapper_for,
    or_null,
    publish,
    record,
    table_of,
    target_for,
)

INTEGER = {"type": "integer"}


@pytest.fixture(scope="module")
def sandbox():
    with open_sandbox("embedded") as opened:
        yield opened


def test_the_built_in_schema_gets_every_field_with_null_for_what_is_not_printed(sandbox):
    assert publish(sandbox, target_for()).records[1] == {
        "date": "2024-03-01",
        "posted_date": None,
        "description": "Coffee",
        "amount": -19.99,
        "balance": None,
        "currency": "EUR",
        "account": None,
    }


@pytest.mark.parametrize(
    ("schema", "options", "first", "second"),
    [
        (
            record(moneyOut=or_null(NUMBER), moneyIn=NUMBER),
            {},
            {"moneyOut": None, "moneyIn": 100.0},
            {"moneyOut": 19.99},
        ),
        (
            record(["debit", "credit"], debit=NUMBER, credit=NUMBER),
            {},
            {"debit": 0, "credit": 100.0},
            {"debit": 19.99, "credit": 0},
        ),
        (
            record(amount=NUMBER, type={"enum": ["CR", "DR"]}),
            {},
            {"amount": 100.0, "type": "CR"},
            {"amount": 19.99, "type": "DR"},
        ),
        (
            record(amount=NUMBER | {"description": "Negative for debits"}, isDebit={"type": "boolean"}),
            {},
            {"amount": 100.0, "isDebit": False},
            {"amount": -19.99, "isDebit": True},
        ),
        (
            record(amount=NUMBER | {"description": "Positive when money moves out, negative for refunds."}),
            {},
            {"amount": -100.0},
            {"amount": 19.99},
        ),
        (
            record(amount=NUMBER, way=TEXT),
            {"maps": {"way": "direction"}},
            {"amount": 100.0, "way": "credit"},
            {"amount": 19.99, "way": "debit"},
        ),
        (
            record(amount=TEXT, amount_cents=INTEGER),
            {},
            {"amount": "100.00", "amount_cents": 10000},
            {"amount": "-19.99", "amount_cents": -1999},
        ),
        (
            record(date={"type": "string", "format": "date-time"}, currency={"enum": ["usd", "eur"]}),
            {},
            {"date": "2024-03-01T00:00:00Z", "currency": "eur"},
            {"date": "2024-03-01T00:00:00Z", "currency": "eur"},
        ),
        (
            record(kind={"const": "txn"}, version=INTEGER | {"default": 2}, batch=INTEGER),
            {"sets": {"batch": "7"}},
            {"kind": "txn", "version": 2, "batch": 7},
            {"kind": "txn", "version": 2, "batch": 7},
        ),
        (
            record(branchCode=TEXT, office=or_null(NUMBER)),
            {"maps": {"office": "branch code"}},
            {"branchCode": "007", "office": 7.0},
            {"office": None},
        ),
    ],
)
def test_a_users_schema_gets_values_in_its_own_form(sandbox, schema, options, first, second):
    result = publish(sandbox, target_for(schema, **options))
    assert json.dumps(result.records) == json.dumps([first, second])
    assert SchemaCheck(schema).check(result.records, result.provenance).passed
    host = evaluate(LEDGER_SPEC, LEDGER.mapper_input(), 0)
    assert all(e.fields.items() >= h.fields.items() for e, h in zip(result.entries, host, strict=True))


def test_a_fraction_is_never_cut_to_fit_an_integer(sandbox):
    schema = record(amount=INTEGER)
    result = publish(sandbox, target_for(schema))
    assert result.records == ({"amount": 100}, {"amount": -19.99})
    assert [
        finding.line for finding in SchemaCheck(schema).check(result.records, result.provenance).findings
    ] == [20]


def test_a_constant_does_not_hide_what_the_document_says(sandbox):
    target = target_for(record(["currency"], currency={"const": "USD"}))
    assert publish(sandbox, target).records[0] == {"currency": "EUR"}
    assert publish(sandbox, target, [table_of(["A"], [["a"]])]).records[0] == {"currency": "USD"}


def test_a_default_does_not_pass_for_a_printed_figure(sandbox):
    target = target_for(record(unit=TEXT, deposit=NUMBER | {"default": 0}), "rent-roll")
    assert publish(sandbox, target, [UNITS], UNITS_SPEC).records[0] == {"unit": "101"}


def test_nested_objects_lists_and_enums_follow_the_schema(sandbox):
    schema = record(
        ["unit", "tenant"],
        unit=TEXT,
        status={"enum": ["LEASED", "VACANT"]},
        tenant=or_null(record(["name"], name=TEXT)),
        lease=record(start=DATE),
        charges=many(record(label=TEXT, value=TEXT)),
    )
    result = publish(sandbox, target_for(schema, "rent-roll"), [UNITS], UNITS_SPEC)
    assert result.records == (
        {
            "unit": "101",
            "status": "LEASED",
            "tenant": {"name": "Ana Example"},
            "lease": {"start": "2024-01-01"},
            "charges": [{"label": "rent", "value": "900.00"}, {"label": "pet", "value": "25.50"}],
        },
        {"unit": "102", "status": "VACANT", "tenant": None, "charges": []},
    )
    assert list(result.entries) == evaluate(UNITS_SPEC, UNITS.mapper_input(), 0)


def test_future_leases_are_dropped_with_a_reason_only_where_the_schema_has_no_place_for_them(sandbox):
    without = publish(sandbox, target_for(record(unit=TEXT), "rent-roll"), [UNITS], UNITS_SPEC)
    assert (len(without.records), len(without.entries)) == (2, 3)
    assert [(left.line, "future lease" in left.reason) for left in without.dropped] == [(30, True)]
    kept = publish(sandbox, target_for(name="rent-roll"), [UNITS], UNITS_SPEC)
    assert [unit["future"] for unit in kept.records] == [False, False, True]


def test_a_document_field_printed_on_every_row_is_given_once_only_if_the_rows_agree(sandbox):
    target = target_for(record(currency=or_null(TEXT), rows=many(record(amount=NUMBER))))
    spec = Spec({"amount": "to_money(cell(row, 'A'), context)", "currency": "cell(row, 'C')"})
    for second, expected in (("EUR", "EUR"), ("USD", None)):
        table = table_of(("A", "C"), [("1.00", "EUR"), ("2.00", second)])
        assert publish(sandbox, target, [table], spec).records[0]["currency"] == expected


def test_a_script_holds_only_the_steps_and_helpers_that_it_needs_and_no_setting():
    target = target_for(record(memo=TEXT, source=TEXT), sets={"source": "private"})
    script, _, _ = mapper_for(target, LEDGER, LEDGER_SPEC)
    assert "def cell(" in script
    assert not any(word in script for word in ("to_date", "Decimal", "private"))


def test_a_step_that_reads_the_row_before_keeps_the_fields_that_it_reads():
    steps = {"balance": "to_money(cell(row, 'B'), context)"}
    steps["amount"] = "led_by_balance(to_money(cell(row, 'A'), context), 5, earlier, context)"
    assert 'fields["balance"] =' in emit_script(Spec(steps), target_for(record(amount=NUMBER)), ["A", "B"])


def test_every_reader_can_be_copied_into_a_script_that_lints_and_loads(sandbox):
    imports, helpers = borrow(public_functions())
    entry = "def map_table(table):\n    return table"
    script = "\n\n\n".join(["\n".join(imports), *helpers, entry]) + "\n"
    assert lint_script(script) == []
    assert sandbox.run(script, b"[]") == b"[]"


@settings(max_examples=12, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(['"""', "'", "\\", "\n", "#", "\u202e", "é ", "x" * 70]), min_size=1, max_size=6)
)
def test_any_header_stays_text_in_a_script(sandbox, pieces):
    header = "".join(pieces)
    spec = Spec({"description": f"cell(row, {header!r})"})
    target = target_for(record(memo=TEXT))
    assert publish(sandbox, target, [table_of([header], [["kept"]])], spec).records == ({"memo": "kept"},)


def test_a_script_runs_by_itself_on_one_table_or_on_its_own_tables_of_a_file(tmp_path):
    script, _, table = mapper_for(target_for(record(amount=NUMBER)), LEDGER, LEDGER_SPEC)
    path = tmp_path / "mapper.py"
    path.write_text(script, encoding="utf-8")
    for source in (table, {"tables": [UNITS.mapper_input(), table]}):
        done = subprocess.run(
            [sys.executable, "-I", path], input=json.dumps(source).encode(), capture_output=True
        )
        assert done.stdout.splitlines() == [b'{"amount": 100.0}', b'{"amount": -19.99}']


@pytest.mark.parametrize("name", ["class", 'it\'s "x"', "支店の名前と番号" * 3, "long name " * 12])
def test_any_property_name_can_take_the_column_of_that_name(sandbox, name):
    target = target_for(record(**{name: TEXT}))
    assert publish(sandbox, target, [table_of([name], [["kept"]])], Spec({})).records == ({name: "kept"},)
