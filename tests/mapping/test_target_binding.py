import msgspec
import pytest
from pydantic import BaseModel

from rowsmith.core.errors import UsageError
from rowsmith.core.job import Job
from rowsmith.core.spec import Spec
from rowsmith.mapping.target import Target, bind_target
from rowsmith.mapping.target.slots import record_schema
from tests.mapping.target_cases import (
    DATE,
    LEDGER_SPEC,
    NUMBER,
    TEXT,
    built_in,
    many,
    or_null,
    record,
    target_for,
)


def fields(schema, name="bank-statement", **options):
    bindings = target_for(schema, name, **options).bindings
    return {".".join(b.path): b.field for b in bindings if b.kind in ("field", "item")}


def at(path, leaf):
    for name in reversed(path.split(".")):
        leaf = record(**{name: leaf})
    return leaf


@pytest.mark.parametrize("name", ["bank-statement", "rent-roll"])
def test_every_property_of_a_built_in_schema_binds_to_its_namesake(name):
    bound = fields(None, name)
    assert all(bound[key] == key for key in built_in(name).schema["properties"])


@pytest.mark.parametrize(
    ("name", "path", "leaf", "field"),
    [
        ("bank-statement", "txnDate", DATE, "date"),
        ("bank-statement", "Transaction Date", TEXT, "date"),
        ("bank-statement", "date_of_posting", DATE, "posted_date"),
        ("bank-statement", "bookedOn", DATE | {"title": "Booking date"}, "date"),
        ("bank-statement", "particulars", TEXT, "description"),
        ("bank-statement", "transactionDescription", TEXT, "description"),
        ("bank-statement", "f3", NUMBER | {"description": "The running balance."}, "balance"),
        ("bank-statement", "transaction_amount", NUMBER, "amount"),
        ("bank-statement", "account_holder_name", TEXT, "holder"),
        ("bank-statement", "bank_account_name", TEXT, "holder"),
        ("bank-statement", "AMT", TEXT, "amount"),
        ("bank-statement", "amount.value", NUMBER, "amount"),
        ("bank-statement", "details.amount", NUMBER, "amount"),
        ("bank-statement", "account.number", TEXT, "account"),
        ("bank-statement", "account.name", TEXT, "holder"),
        ("bank-statement", "statement_period.start", DATE, "period_start"),
        ("rent-roll", "unitNumber", TEXT, "unit_num"),
        ("rent-roll", "sq_ft", NUMBER, "sqft"),
        ("rent-roll", "marketRent", NUMBER, "rent_market"),
        ("rent-roll", "lease_start_date", DATE, "lease_start"),
        ("rent-roll", "deposit_amount", NUMBER, "deposit"),
        ("rent-roll", "tenant.name", TEXT, "name"),
        ("rent-roll", "property.name", TEXT, "property"),
        ("rent-roll", "lease.start", DATE, "lease_start"),
        ("rent-roll", "lease.move_in", DATE, "move_in"),
        ("rent-roll", "rent.market", NUMBER, "rent_market"),
        ("rent-roll", "unit.type", TEXT, "unit_type"),
    ],
)
def test_other_names_for_a_field_bind_to_it(name, path, leaf, field):
    assert fields(at(path, leaf), name) == {path: field}


@pytest.mark.parametrize(
    ("name", "path", "leaf"),
    [
        ("bank-statement", "type", TEXT),
        ("bank-statement", "transaction_type", TEXT),
        ("bank-statement", "transaction_id", TEXT),
        ("bank-statement", "category", TEXT),
        ("bank-statement", "statement_balance", NUMBER),
        ("bank-statement", "foreign_amount", NUMBER),
        ("bank-statement", "fee.amount", NUMBER),
        ("bank-statement", "original.currency", TEXT),
        ("bank-statement", "merchant.id", TEXT),
        ("bank-statement", "amount", {"type": "boolean"}),
        ("bank-statement", "card_type", {"enum": ["debit", "credit"]}),
        ("bank-statement", "type", {"enum": ["debit", "credit", "fee"]}),
        ("rent-roll", "tenant.id", TEXT),
        ("rent-roll", "manager.name", TEXT),
        ("rent-roll", "previous_lease.move_in", DATE),
        ("rent-roll", "pet_deposit", NUMBER),
        ("rent-roll", "annual_rent", NUMBER),
        ("rent-roll", "rent_per_sqft", NUMBER),
        ("rent-roll", "lease.type", TEXT),
        ("rent-roll", "payment.status", TEXT),
    ],
)
def test_a_name_that_may_mean_something_else_binds_to_no_field(name, path, leaf):
    assert fields(at(path, leaf), name) == {}


def test_the_better_of_two_names_takes_the_field_and_equals_both_go_without():
    assert fields(record(description=TEXT, payee=TEXT)) == {"description": "description"}
    assert fields(record(memo=TEXT, payee=TEXT)) == {}


def test_map_settles_what_names_do_not():
    assert fields(record(memo=TEXT, payee=TEXT), maps={"payee": "description"}) == {"payee": "description"}


def test_item_keys_bind_under_other_names_but_not_to_a_different_thing():
    charges = many(record(chargeName=TEXT, value=NUMBER, percent=NUMBER))
    bound = fields(record(unit=TEXT, charges=charges), "rent-roll")
    assert bound == {
        "unit": "unit_num",
        "charges": "charge_codes",
        "charges.chargeName": "code",
        "charges.value": "amount",
    }


def test_a_pydantic_model_with_references_binds_as_one_record_for_the_statement():
    class Line(BaseModel):
        date: str
        amount: float
        children: list["Line"] = []

    class Statement(BaseModel):
        bank_name: str | None = None
        balance: float | None = None
        lines: list[Line]

    schema = Statement.model_json_schema()
    assert target_for(schema).rows_path == ("lines",)
    assert fields(schema) == {"bank_name": "issuer", "lines.date": "date", "lines.amount": "amount"}


def test_all_of_adds_up_its_parts():
    schema = {
        "$defs": {"Base": record(date=DATE)},
        "allOf": [{"$ref": "#/$defs/Base"}, record(amount=NUMBER)],
    }
    assert fields(schema) == {"date": "date", "amount": "amount"}


def test_a_schema_of_a_list_gives_one_record_for_each_item():
    assert target_for(many(record(amount=NUMBER))).schema == record(amount=NUMBER)


@pytest.mark.parametrize(
    ("schema", "options", "words"),
    [
        ({"type": "objekt"}, {}, "at type"),
        ({"type": "object"}, {}, 'no "properties"'),
        ([], {}, "not a JSON Schema object"),
        (record(a={"$ref": "other.json#/a"}), {}, "not a pointer within it"),
        (record(a={"$ref": "#/$defs/Gone"}), {}, "no definition"),
        (record(a={"$ref": "#/properties/a"}), {}, "itself"),
        (record(a={"type": "string", "pattern": "("}), {}, "pattern"),
        (record(["tags"], amount=NUMBER, tags=many(TEXT)), {}, "requires 'tags'"),
        (record(a=many(record(amount=NUMBER)), b=many(record(amount=NUMBER))), {}, "'a' and 'b'"),
        (record(amount=NUMBER), {"maps": {"amout": "amount"}}, "It has: amount"),
        (record(n=NUMBER), {"maps": {"n": "description"}}, "of type text"),
        (record(n=NUMBER), {"sets": {"n": "ten"}}, "wants number"),
        (record(n=NUMBER), {"sets": {"n": "NaN"}}, "wants number"),
        (record(n={"enum": ["a", "b"]}), {"sets": {"n": "c"}}, "wants a or b"),
        (record(n=TEXT), {"sets": {"n": "a"}, "maps": {"n": "date"}}, "both"),
        (record(n=TEXT, rows=many(record(amount=NUMBER))), {"maps": {"n": "date"}}, "outside the list"),
    ],
)
def test_a_request_that_no_document_can_meet_is_refused_in_one_line(schema, options, words):
    with pytest.raises(UsageError, match=words) as caught:
        target_for(schema, **options)
    assert "\n" not in caught.value.message


def test_a_required_gap_is_left_for_a_named_model_to_fill():
    target = target_for(record(["tags"], tags=many(TEXT)), open_ended=True)
    assert "'tags'" in target.unmapped(LEDGER_SPEC)[0][0]


def test_unmapped_names_each_gap_and_the_way_on():
    schema = record(
        ["category", "posted_date", "account"],
        amount=NUMBER,
        category=or_null(TEXT),
        posted_date=or_null(DATE),
        account=TEXT,
        colour=TEXT,
    )
    required, optional = target_for(schema).unmapped(LEDGER_SPEC)
    assert [message.split("'")[1] for message in required] == ["category", "account"]
    assert [message.split("'")[1] for message in optional] == ["posted_date", "colour"]
    assert "--map category=SOURCE" in required[0] and "--set category=VALUE" in required[0]


def test_the_built_in_schema_has_gaps_only_where_null_is_not_allowed():
    assert target_for().unmapped(LEDGER_SPEC) == ([], [])
    assert "'amount'" in target_for().unmapped(Spec({}))[0][0]


def test_settings_take_the_schemas_types():
    schema = record(
        a=TEXT, b={"type": "integer"}, c={"type": "boolean"}, d=or_null(TEXT), e={"enum": ["X", "Y"]}
    )
    sets = {"a": "007", "b": "7", "c": "true", "d": "null", "e": "y"}
    assert target_for(schema, sets=sets).settings == {"a": "007", "b": 7, "c": True, "d": None, "e": "Y"}


def test_the_key_follows_the_names_of_settings_and_not_their_values():
    schema = record(amount=NUMBER, source=TEXT)
    options = [{}, {"notes": "n"}, {"maps": {"source": "Branch"}}, {"sets": {"source": "a"}}]
    keys = [target_for(schema, **chosen).key for chosen in options]
    assert len(set(keys)) == len(keys)
    assert target_for(schema, sets={"source": "b"}).key == keys[-1]


def test_a_target_survives_serialising():
    target = target_for(name="rent-roll")
    assert msgspec.json.decode(msgspec.json.encode(target), type=Target) == target


def test_a_class_made_like_another_binds_as_its_schema_would():
    parent, schema = built_in("rent-roll"), record(unit=TEXT, charges=many(record(label=TEXT, value=NUMBER)))
    child = msgspec.structs.replace(parent, schema=schema, options={"field_schema": parent.schema})
    assert bind_target(child, Job("child", "")).bindings == target_for(schema, "rent-roll").bindings


def test_a_classs_own_schema_may_hold_its_rows_in_a_list():
    schema = record(["rows"], rows=many(record(date=DATE, amount=NUMBER)))
    own = msgspec.structs.replace(built_in("bank-statement"), schema=schema)
    assert bind_target(own, Job("own", "")).rows_path == ("rows",)


def test_schema_whose_references_fan_out_is_refused_at_once():
    links = {
        f"d{n}": {"properties": {name: {"$ref": f"#/$defs/d{n + 1}"} for name in "ab"}} for n in range(30)
    }
    with pytest.raises(UsageError, match="written out"):
        record_schema({"$defs": {**links, "d30": {"type": "string"}}, "$ref": "#/$defs/d0"})
