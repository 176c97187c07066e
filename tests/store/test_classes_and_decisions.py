import os

import pytest
from msgspec.structs import replace

from rowsmith.core.blueprint import Blueprint, masked
from rowsmith.core.errors import StoreError, UsageError
from rowsmith.core.table_class import CheckRule, Field, TableClass

PAYMENTS = TableClass(
    name="payments",
    schema={"type": "object", "properties": {"payee": {"type": "string"}, "amount": {"type": "number"}}},
    fields={"payee": Field(words=("payée",)), "amount": Field("money", words=("amount",))},
    needs=(("payee",),),
    key=("payee",),
    checks=(CheckRule("column_total", ("amount",)),),
)
DRAFT = Blueprint(("Payee", "Amount"), ("text", "money"), {"Payee": "payee"})


def test_saved_class_loads_as_it_was(store):
    store.save_class(PAYMENTS)
    assert store.load_class("payments") == PAYMENTS


def test_every_built_in_class_survives_saving(store):
    names = store.class_names()
    assert "bank-statement" in names
    for name in names:
        built_in = store.load_class(name)
        store.save_class(built_in)
        assert store.load_class(name) == built_in


def test_stores_class_hides_the_built_in_one_until_it_is_removed(store):
    store.save_class(replace(PAYMENTS, name="bank-statement"))
    assert store.load_class("bank-statement").key == ("payee",)
    store.remove_class("bank-statement")
    assert store.load_class("bank-statement").shape == "ledger"
    with pytest.raises(UsageError, match="built in"):
        store.remove_class("bank-statement")


def test_hand_edit_is_seen_and_changes_the_stamp(store):
    path = store.save_class(PAYMENTS) / "class.toml"
    stamp = store.decision_stamp("payments")
    edited = path.read_text(encoding="utf-8").replace("payée", "vendor").replace("\n", "\r\n")
    path.write_bytes(edited.encode("utf-8-sig"))
    assert store.load_class("payments").fields["payee"].words == ("vendor",)
    assert store.decision_stamp("payments") != stamp


@pytest.mark.parametrize(
    ("file", "text", "told"),
    [
        ("class.toml", "shape = ", "class.toml"),
        ("class.toml", 'shap = "list"', r"class\.toml.*shap"),
        ("class.toml", '[fields.due]\ntype = "cash"', r"class\.toml.*fields\.due.*cash"),
        ("class.toml", 'key = ["due"]', r"class\.toml.*`key`.*due"),
        (
            "class.toml",
            '[fields.a]\n[[checks]]\nkind = "date_range"\nfields = ["a"]',
            "date_range must be dates",
        ),
        ("class.toml", '[[checks]]\nkind = "date_order"', "date_order must be two dates"),
        ("class.toml", '[fields.a]\nderive = "first_of("', r"class\.toml.*fields\.a.*not an expression"),
        ("class.toml", '[fields.a]\nderive = "first_of(b)"', r"class\.toml.*'b' is not one of the fields"),
        ("class.toml", '[fields.a]\nderive = "sum(row)"', r"class\.toml.*not a plain call"),
        ("class.toml", '[fields.a]\nderive = "position()"', r"class\.toml.*missing"),
        ("schema.json", "{", "schema.json"),
        ("schema.json", "[]", "schema.json"),
    ],
)
def test_bad_class_names_the_file_and_the_key(store, file, text, told):
    (store.save_class(PAYMENTS) / file).write_text(text, encoding="utf-8")
    with pytest.raises(UsageError, match=told):
        store.load_class("payments")


def test_unknown_class_lists_the_known_ones(store):
    store.save_class(PAYMENTS)
    with pytest.raises(UsageError, match=r"no class 'pay'.*payments"):
        store.load_class("pay")


@pytest.mark.parametrize("name", ["../classes/payments", "..", "", "a/b", "a\\b", ".hidden", "a\n"])
def test_class_name_cannot_leave_its_folder(store, name):
    store.save_class(PAYMENTS)
    for act in (store.load_class, store.remove_class, store.decided):
        with pytest.raises(UsageError):
            act(name)
    with pytest.raises(UsageError):
        store.save_class(replace(PAYMENTS, name=name))


def test_rules_overwrite_nothing_and_a_model_never_overwrites_a_person(store):
    store.save_class(PAYMENTS)
    stamp = store.decision_stamp("payments")
    store.save_blueprint("payments", DRAFT)
    store.save_blueprint("payments", replace(DRAFT, roles={}))
    assert store.blueprints("payments") == {DRAFT.id: DRAFT}
    assert store.decided("payments") == {}
    assert store.decision_stamp("payments") == stamp

    for author, kept in [("a-model", "a-model"), ("person", "person"), ("b-model", "person")]:
        store.save_blueprint("payments", replace(DRAFT, author=author))
        assert store.decided("payments")[DRAFT.id].author == kept
    assert store.decision_stamp("payments") != stamp


def test_damaged_decision_is_named_not_skipped(store):
    decision = replace(DRAFT, author="person")
    store.save_blueprint("payments", decision)
    store.blueprint_path("payments", decision).write_text("<<<<<<< HEAD", encoding="utf-8")
    with pytest.raises(StoreError, match=DRAFT.id):
        store.decided("payments")


def test_remembered_decision_is_read_again_when_its_file_changes(store):
    decision = replace(DRAFT, author="person")
    store.save_blueprint("payments", decision)
    path = store.blueprint_path("payments", decision)
    for written, panels in [(1000, 2), (2000, 3)]:
        store.save_blueprint("payments", replace(decision, panels=panels))
        os.utime(path, (written, written))
        assert store.decided("payments")[DRAFT.id].panels == panels


@pytest.mark.parametrize(
    ("printed", "stored"),
    [("From 16 Aug 2025", "From # Aug #"), ("Due 1,250.00", "Due #"), ("Market 2", "Market 2")],
)
def test_header_is_stored_without_its_dates_and_amounts(printed, stored):
    assert masked(printed) == stored
