import shutil

import pytest

from rowsmith.core.blueprint import Blueprint
from rowsmith.core.errors import StoreError, UsageError
from rowsmith.core.spec import Spec
from rowsmith.store import MapperKey, Store, Trial

KEY = MapperKey("payments", "schema", "shape")
SPEC = Spec({"amount": "1"})
OTHER_SPEC = Spec({"amount": "-1"})


def add(store, script, author="rules", origin="compiled", spec=SPEC, key=KEY):
    trial = Trial(rows=1, records=1, sandbox="embedded")
    return store.add_mapper(
        key,
        script=script,
        spec=spec,
        target={},
        headers=["Amount"],
        author=author,
        origin=origin,
        trial=trial,
    )


def edit(store, script):
    return add(store, script, "person", "edited")


def in_use(store, spec=SPEC, script=None):
    version = store.mapper_in_use(KEY, spec, script)
    return version and version.script


def test_rules_version_serves_only_its_own_spec_and_script(store):
    assert in_use(store) is None
    add(store, "account")
    add(store, "card", spec=OTHER_SPEC)
    assert in_use(store) == in_use(store, script="account") == "account"
    assert in_use(store, OTHER_SPEC) == "card"
    assert in_use(store, script="what a newer release emits") is None


def test_pin_outranks_edit_outranks_import_outranks_model_outranks_rules(store):
    add(store, "rules")
    add(store, "model", "some-model")
    add(store, "newer rules")
    assert in_use(store) == "model"
    add(store, "import", origin="imported")
    assert in_use(store) == "import"
    edit(store, "edit")
    add(store, "later model", "some-model")
    add(store, "later import", origin="imported")
    assert in_use(store) == in_use(store, OTHER_SPEC) == "edit"
    store.pin(KEY, 1)
    edit(store, "later edit")
    assert in_use(store, OTHER_SPEC, "anything") == "rules"
    store.unpin(KEY)
    assert in_use(store) == "later edit"


def test_imported_compiled_versions_keep_to_their_specs(store):
    add(store, "account", origin="imported")
    add(store, "card", origin="imported", spec=OTHER_SPEC)
    assert in_use(store, script="what this release emits") == "account"


def test_same_content_is_one_version(store):
    first = add(store, "a")
    add(store, "b", spec=OTHER_SPEC)
    assert add(store, "a") == first
    assert edit(store, "c") == edit(store, "c")
    assert [version.version for version in store.versions(KEY)] == [1, 2, 3]


def test_going_back_to_an_earlier_edit_puts_it_in_use(store):
    for script in "aba":
        edit(store, script)
    assert in_use(store) == "a"


def test_version_ten_is_newer_than_version_nine(store):
    for number in range(1, 12):
        edit(store, str(number))
    assert in_use(store) == "11"


def test_version_changed_by_hand_is_refused_and_can_be_kept_as_an_edit(store):
    version = add(store, "a")
    version.path.write_text("changed", encoding="utf-8")
    with pytest.raises(StoreError, match=f"mapper edit {KEY.id} --from"):
        in_use(store, script="a")
    with pytest.raises(StoreError, match="changed by hand"):
        store.pin(KEY, 1)
    edit(store, "changed")
    assert in_use(store) == "changed"


def test_checkout_with_windows_line_ends_is_not_a_change(store):
    version = add(store, "a\nb\n")
    for path in version.path.parent.iterdir():
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert in_use(store, script="a\nb\n") == "a\nb\n"


def test_pin_on_a_missing_version_is_refused_not_ignored(store):
    version = add(store, "a")
    with pytest.raises(UsageError, match="no version 7"):
        store.pin(KEY, 7)
    (version.path.parent.parent / "pin").write_text("7\n", encoding="utf-8")
    with pytest.raises(StoreError, match="names version 7"):
        in_use(store)


def test_open_store_sees_another_ones_edit_and_pin_at_once(store):
    add(store, "a")
    assert in_use(store) == "a"
    other = Store(store.folder)
    edit(other, "b")
    assert in_use(store) == "b"
    other.pin(KEY, 1)
    assert in_use(store) == "a"


def test_stamp_follows_edits_and_pins_but_not_the_rules(store):
    empty = store.mapper_stamp(KEY.id)
    add(store, "a")
    add(store, "b", spec=OTHER_SPEC)
    assert store.mapper_stamp(KEY.id) == empty
    edit(store, "c")
    edited = store.mapper_stamp(KEY.id)
    store.pin(KEY, 1)
    assert len({empty, edited, store.mapper_stamp(KEY.id)}) == 3
    store.unpin(KEY)
    assert store.mapper_stamp(KEY.id) == edited


def test_id_prefix_or_class_must_name_one_mapper(store):
    add(store, "a")
    assert store.find_mapper("payments") == KEY
    add(store, "a", key=MapperKey("payments", "another schema", "shape"))
    assert store.find_mapper(KEY.id[:6]) == KEY
    with pytest.raises(UsageError, match="several"):
        store.find_mapper("payments")
    with pytest.raises(UsageError, match="no mapper"):
        store.find_mapper("../x")


def test_warm_run_writes_nothing(store, snapshot):
    blueprint = Blueprint(("Amount",), ("money",), {})
    add(store, "a")
    store.save_blueprint("payments", blueprint)
    before = snapshot(store.folder)
    warm = Store(store.folder)
    assert in_use(warm, script="a") == "a"
    warm.save_blueprint("payments", blueprint)
    add(warm, "a")
    assert snapshot(store.folder) == before


def test_same_work_gives_the_same_bytes(tmp_path):
    contents = []
    for folder in (tmp_path / "one", tmp_path / "two"):
        add(Store(folder), "a")
        contents.append({p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()})
    assert contents[0] == contents[1] != {}


def test_absorbing_a_workers_copy_adds_what_it_compiled_and_undoes_nothing(store, tmp_path):
    add(store, "a")
    edit(store, "b")
    worker = Store(shutil.copytree(store.folder, tmp_path / "worker"))
    add(worker, "card", spec=OTHER_SPEC)
    worker.save_blueprint("payments", Blueprint(("Amount",), ("money",), {}))
    edit(store, "c")
    for _ in range(2):
        store.absorb(worker)
    assert [version.script for version in store.versions(KEY)] == ["a", "b", "c", "card"]
    assert in_use(store) == "c"
    assert store.blueprints("payments") == worker.blueprints("payments") != {}
