import json
from datetime import date

import pytest
from msgspec.structs import replace
from pydantic import BaseModel, Field

from rowsmith.manage.classes import register_class
from rowsmith.manage.drafting import draft_class

INVOICE = {
    "type": "object",
    "required": ["invoice_number", "vendor_name", "amount"],
    "properties": {
        "invoice_number": {"type": "string"},
        "vendor_name": {"type": "string", "description": 'Who is owed, printed as "Supplier".'},
        "dueDate": {"type": ["string", "null"], "format": "date"},
        "quantity": {"type": ["integer", "null"]},
        "amount": {"type": "number"},
        "approver": {"type": ["string", "null"]},
    },
}
INVOICES = """\
Open invoices

Inv No,Supplier,Due,Qty,Signed By,Amount
A-101,Northgate Paper,2031-03-14,4,R. Okafor,120.50
A-102,Lindqvist Tools,2031-03-28,1,M. Duarte,79.25
A-103,Northgate Paper,2031-04-02,12,R. Okafor,1300.00
Total,,,17,,1499.75
"""
FIRST = {
    "invoice_number": "A-101",
    "vendor_name": "Northgate Paper",
    "dueDate": "2031-03-14",
    "quantity": 4,
    "amount": 120.5,
    "approver": None,
}


@pytest.fixture
def invoices(run, write):
    run("class", "add", "invoices", "--schema", write("invoice.json", INVOICE))
    return write("march.csv", INVOICES), "--class", "invoices"


def test_new_class_reads_and_proves_a_table_from_its_schema_alone(records, invoices):
    found = records(*invoices, "--require", "verified")
    assert found[0] == FIRST
    assert [record["amount"] for record in found] == [120.5, 79.25, 1300]


def test_new_class_holds_back_a_table_that_does_not_add_up(run, write, invoices):
    write("march.csv", INVOICES.replace("79.25", "97.25"))
    assert run("extract", *invoices, status=3).stdout == ""


def test_header_word_added_by_hand_fills_its_field(records, store, invoices):
    assert records(*invoices)[0]["approver"] is None
    path = store.class_folder("invoices") / "class.toml"
    path.write_text(path.read_text(encoding="utf-8").replace('"approver"', '"signed by"'), encoding="utf-8")
    assert records(*invoices)[0]["approver"] == "R. Okafor"


def test_changing_the_schema_leaves_the_old_mapper(run, records, write, store, invoices):
    records(*invoices)
    [old] = store.mappers()
    smaller = write(
        "smaller.json", INVOICE | {"properties": {k: INVOICE["properties"][k] for k in INVOICE["required"]}}
    )
    assert "--replace" in run("class", "add", "invoices", "--schema", smaller, status=2).stderr
    run("class", "add", "invoices", "--schema", smaller, "--replace")
    assert list(records(*invoices)[0]) == INVOICE["required"]
    assert old in store.mappers()
    assert len(store.mappers()) == 2


def test_example_says_what_was_and_was_not_mapped(run, write):
    schema, example = write("invoice.json", INVOICE), write("march.csv", INVOICES)
    told = run("class", "add", "invoices", "--schema", schema, "--example", example).stdout
    for line in (
        "verified, 3 records",
        "Supplier -> vendor_name",
        "class field: Signed By",
        "empty: approver",
    ):
        assert line in told


def test_pydantic_model_registers_a_class(write, store):
    class Invoice(BaseModel):
        number: str = Field(title="Inv No")
        due_date: date | None
        amount: float

    [example] = register_class("invoices", Invoice, examples=[write("march.csv", INVOICES)]).examples
    assert example.result.status == "verified"
    assert Invoice(**example.result.records[1]) == Invoice(
        number="A-102", due_date="2031-03-28", amount=79.25
    )
    assert store.is_registered("invoices")


def test_schema_with_its_rows_nested_gives_one_record(records, write):
    properties = {"buyer": {"type": ["string", "null"]}, "invoices": {"type": "array", "items": INVOICE}}
    register_class("payables", {"type": "object", "required": ["invoices"], "properties": properties})
    [record] = records(write("march.csv", "Buyer: Harbour Clinic\n" + INVOICES), "--class", "payables")
    assert (record["buyer"], record["invoices"][0], len(record["invoices"])) == ("Harbour Clinic", FIRST, 3)


@pytest.mark.parametrize("schema", ["ledger-entry.json", "statement.json"])
def test_class_like_another_gives_what_the_schema_option_gives(run, records, examples, schema):
    schema, document = examples / "schemas" / schema, examples / "statement.csv"
    run("class", "add", "ours", "--schema", schema, "--like", "bank-statement")
    assert (
        records(document, "--class", "ours")
        == records(document, "--class", "bank-statement", "--schema", schema)
        != []
    )


def test_class_like_a_rent_roll_keeps_its_statuses_and_charges(records, write):
    charge = {"type": "object", "properties": {"label": {"type": "string"}, "value": {"type": "number"}}}
    properties = {
        "unit": {"type": "string"},
        "status": {"enum": ["OCCUPIED", "VACANT", "NOTICE", "UNKNOWN"]},
        "charges": {"type": "array", "items": charge},
    }
    register_class("units", {"type": "object", "properties": properties}, like="rent-roll")
    roll = write(
        "roll.csv", "Unit,Tenant,Rent,Parking\n1A,Ida Marsh,900.00,40.00\n1B,VACANT,,\n2A,Tom Reed,950.00,\n"
    )
    found = records(roll, "--class", "units")
    assert [record["status"] for record in found] == ["OCCUPIED", "VACANT", "OCCUPIED"]
    assert [charge["value"] for charge in found[0]["charges"]] == [900, 40]


def test_short_list_in_a_schema_is_read_from_the_lines_under_a_row(records, write):
    part = {"type": "object", "properties": {"component": {"type": "string"}, "cost": {"type": "number"}}}
    properties = {
        "job_number": {"type": "string"},
        "client": {"type": "string"},
        "site": {"type": "string"},
        "parts": {"type": "array", "items": part},
    }
    register_class("jobs", {"type": "object", "required": ["job_number", "client"], "properties": properties})
    lines = [
        "Job No,Client,Site,Component,Cost",
        "J1,Marsh,North,Valve,12.50",
        ",,,Hose,3.25",
        "J2,Reed,East,Pump,80.00",
    ]
    first, second = records(write("jobs.csv", "\n".join(lines)), "--class", "jobs")
    assert first["parts"] == [{"component": "Valve", "cost": 12.5}, {"component": "Hose", "cost": 3.25}]
    assert second["parts"] == [{"component": "Pump", "cost": 80}]


def test_unknown_code_is_held_back_until_it_is_given_a_meaning(run, records, write, store):
    properties = {
        "ticket_id": {"type": "string"},
        "state": {"enum": ["open", "paid"]},
        "fee": {"type": "number"},
    }
    added = register_class(
        "tickets", {"type": "object", "required": list(properties), "properties": properties}
    )
    job = write("t.csv", "Ticket,State,Fee\nT1,OPEN,4.50\nT2,STL,6.00\nT3,Paid,2.25\n"), "--class", "tickets"
    assert "STL" in run("extract", *job, status=3).stderr
    store.save_class(
        replace(added.table_class, meanings={"state": {"open": ("open",), "paid": ("paid", "stl")}})
    )
    assert [record["state"] for record in records(*job)] == ["open", "paid", "paid"]


def test_prices_rates_and_identifiers_are_not_summed():
    names = ("line_no", "unit_price", "tax_rate", "units", "line_total")
    drafted = draft_class("c", {"properties": {name: {"type": "number"} for name in names}})
    assert drafted.checks[0].fields == ("units", "line_total")


def test_sentence_in_a_description_gives_no_header_words():
    schema = {"properties": {"rebate": {"type": "number", "description": "What is taken off the list price"}}}
    assert draft_class("c", schema).fields["rebate"].words == ("rebate",)


def test_awkward_property_names_are_read(records, write):
    properties = {"class": {"type": "string"}, "row": {"type": "string"}, "Größe (m2)": {"type": "number"}}
    register_class("seats", {"type": "object", "required": list(properties), "properties": properties})
    seats = write("seats.csv", "Class,Row,Größe (m2)\nFirst,A,2.5\nSecond,B,1.5\nSecond,C,1.25\n")
    assert records(seats, "--class", "seats")[1] == {"class": "Second", "row": "B", "Größe (m2)": 1.5}


@pytest.mark.parametrize(
    ("schema", "options", "told"),
    [
        ("{", (), "is not JSON"),
        ("[]", (), "not a JSON Schema"),
        ({"type": "object"}, (), "properties"),
        (INVOICE, ("--like", "ledger"), "no class 'ledger'"),
        (INVOICE, ("--example", "absent.pdf"), "absent.pdf cannot be read"),
    ],
)
def test_bad_request_registers_nothing(run, write, store, schema, options, told):
    assert told in run("class", "add", "c", "--schema", write("s.json", schema), *options, status=2).stderr
    assert not store.folder.exists()


def test_list_show_and_remove(run, store, invoices):
    def sources():
        return {entry["name"]: entry["source"] for entry in json.loads(run("class", "list", "--json").stdout)}

    assert (sources()["invoices"], sources()["bank-statement"]) == ("registered", "built in")
    assert "vendor name | supplier" in run("class", "show", "invoices").stdout
    assert json.loads(run("class", "show", "invoices", "--schema").stdout) == INVOICE
    (store.class_folder("invoices") / "class.toml").write_text("=", encoding="utf-8")
    assert "(broken)" in run("class", "list").stdout
    run("class", "remove", "invoices")
    assert "invoices" not in sources()
