import json

import pytest
from msgspec.structs import replace

from rowsmith.core.blueprint import Blueprint
from rowsmith.core.spec import Spec
from rowsmith.manage.classes import register_class
from rowsmith.store import MapperKey, Store, Trial

SCHEMA = {"type": "object", "properties": {"payee": {"type": "string"}, "amount": {"type": "number"}}}
BLUEPRINT = Blueprint(("Payee", "Amount"), ("text", "money"), {"Payee": "payee"}, author="person")
LOOK_ALIKE = Blueprint(("Limit",), ("money",), {}, relevant=False, author="a-model")
KEY = MapperKey("payments", "target", BLUEPRINT.id)


def add(store, name, author="person", first_line=""):
    script = (
        f'{first_line}def map_table(table):\n    """{name}"""\n    return {{"records": [], "dropped": []}}\n'
    )
    origin = "edited" if author == "person" else "compiled"
    common = {"spec": Spec({}), "target": {}, "headers": BLUEPRINT.headers, "trial": Trial(9, 9, "docker")}
    return store.add_mapper(KEY, script=script, author=author, origin=origin, **common)


def history(store):
    return [version.script.split('"""')[1] for version in store.versions(KEY)]


@pytest.fixture
def theirs(tmp_path):
    theirs = Store(tmp_path / "theirs")
    register_class("payments", SCHEMA, store=theirs.folder)
    for blueprint in (BLUEPRINT, LOOK_ALIKE):
        theirs.save_blueprint("payments", blueprint)
    add(theirs, "compiled", "rules")
    return theirs


@pytest.fixture
def send(run, theirs, write):
    """Export from their store, and import into ours."""

    def send(*options, status=0, alter=lambda text: text):
        export = write("export.json", alter(run("mapper", "export", "--store", theirs.folder).stdout))
        return run("mapper", "import", export, *options, status=status).stderr

    return send


def test_import_carries_class_blueprints_history_and_pin(send, theirs, store):
    add(theirs, "edit")
    theirs.pin(KEY, 1)
    add(store, "our own", "rules")
    send()
    assert store.load_class("payments") == theirs.load_class("payments")
    assert store.decided("payments") == theirs.decided("payments")
    assert history(store) == ["our own", "compiled", "edit"]
    pinned = store.current(KEY)
    assert (pinned.version, pinned.author, pinned.origin) == (2, "rules", "imported")
    assert pinned.trial == Trial(0, 0, "embedded")


def test_importing_again_adds_only_what_is_new(send, theirs, store):
    for name in "ab":
        add(theirs, name)
    send()
    send()
    add(theirs, "a")
    send()
    assert history(store) == ["compiled", "a", "b", "a"]


def our_edit(store, theirs):
    add(store, "ours")
    add(theirs, "theirs")


def our_pin(store, theirs):
    store.pin(KEY, 1)
    theirs.pin(KEY, add(theirs, "theirs").version)


def our_blueprint(store, theirs):
    store.save_blueprint("payments", replace(BLUEPRINT, roles={}))


def our_class(store, theirs):
    store.save_class(replace(store.load_class("payments"), notes="ours"))


@pytest.mark.parametrize("decide", [our_edit, our_pin, our_blueprint, our_class])
def test_decision_made_here_is_replaced_only_when_asked(send, theirs, store, decide):
    def state(shelf):
        return shelf.decision_stamp("payments"), shelf.current(KEY).script

    send()
    decide(store, theirs)
    ours = state(store)
    assert "--replace" in send(status=2)
    assert state(store) == ours
    send("--replace")
    assert state(store) == state(theirs) != ours


def test_script_that_fails_lint_imports_nothing(send, theirs, store):
    add(theirs, "reads files", first_line="import os\n")
    assert "os may not be imported" in send(status=1)
    assert not store.folder.exists()


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ('"rowsmith_export": 1', '"rowsmith_export": 2', "Upgrade Rowsmith"),
        ('"rowsmith_export": 1', '"other": 1', "cannot be imported"),
        ('"name": "payments"', '"name": "../../payments"', "cannot be a name"),
        ('"class_name": "payments"', '"class_name": "../payments"', "no class"),
        ('"payments": [', '"/payments": [', "no class"),
        ('"Payee": "payee"', '"Payee": "payer"', "'payer'"),
        ('"pin": null', '"pin": "ab"', "pinned to a version that is not there"),
        ('\\"compiled\\"', '\\"altered\\"', "changed after the export"),
    ],
)
def test_damaged_export_imports_nothing(send, store, old, new, told):
    assert told in send(status=2, alter=lambda text: text.replace(old, new))
    assert list(store.folder.parent.iterdir()) == []


def test_export_of_one_mapper_leaves_the_others_out(run, theirs):
    other = replace(theirs.current(KEY), key=MapperKey("payments", "target", "another shape"))
    theirs.copy_version(other)
    export = json.loads(run("mapper", "export", KEY.id, "--store", theirs.folder).stdout)
    assert [mapper["key"]["blueprint_id"] for mapper in export["mappers"]] == [BLUEPRINT.id]
