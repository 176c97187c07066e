import json
import re
import sys
from pathlib import Path

import pytest

UPPER = 'record["description"] = record["description"].upper()'
WRONG_SIGN = 'record["amount"] = -record["amount"]'


@pytest.fixture
def job(examples):
    return examples / "statement.csv", "--class", "bank-statement"


@pytest.fixture
def first(records, job, store):
    records(*job)
    return store.current(store.mappers()[0])


@pytest.fixture
def editor(monkeypatch, write, tmp_path):
    """Make $EDITOR a program that saves the given text."""

    def editor(text):
        program = write("editor.py", "import shutil, sys\nshutil.copy(sys.argv[1], sys.argv[2])\n")
        monkeypatch.delenv("VISUAL", raising=False)
        monkeypatch.setenv("EDITOR", f'"{sys.executable}" "{program}" "{write("saved", text)}"')
        monkeypatch.setattr("tempfile.tempdir", str(tmp_path))

    return editor


@pytest.mark.parametrize(
    ("script", "told"),
    [
        ("import os\n\n\ndef map_table(table):\n    return os.environ\n", "os may not be imported"),
        ("def map_table(table:\n", "line 1"),
        ("def map_table(table):\n    return table[0]\n", "on a table with no rows"),
        ("def map_table(table):\n    return []\n", "must return"),
    ],
)
def test_edit_that_fails_a_gate_is_not_stored(run, write, store, first, script, told):
    assert told in run("mapper", "edit", first.id, "--from", write("bad.py", script), status=1).stderr
    assert store.versions(first.key) == [first]


def test_edit_that_breaks_the_sums_is_refused_on_a_test_document(run, write, changed, store, first, job):
    wrong = write("wrong.py", changed(first.script, WRONG_SIGN))
    assert "verified -> review" in run("mapper", "test", first.id, job[0], "--from", wrong, status=3).stdout
    assert "fails on" in run("mapper", "edit", first.id, "--from", wrong, "--test", job[0], status=1).stderr
    assert store.versions(first.key) == [first]


@pytest.mark.parametrize("statement", [WRONG_SIGN, 'record["amount"] = record["no such field"]'])
def test_untested_edit_that_fails_flags_the_document_and_stays(
    run, write, changed, store, first, job, statement
):
    run("mapper", "edit", first.id, "--from", write("wrong.py", changed(first.script, statement)))
    assert run("extract", *job, status=3).stdout == ""
    assert [version.author for version in store.versions(first.key)] == ["rules", "person"]


def test_document_of_another_layout_tests_nothing(run, store, first, examples):
    assert "does not run mapper" in run("mapper", "test", first.id, examples / "card.pdf", status=2).stderr
    assert store.mappers() == [first.key]


def test_mapper_for_a_users_schema_is_tested_with_that_schema(run, records, store, job, examples):
    count = len(records(*job, "--schema", examples / "schemas/ledger-entry.json"))
    [key] = store.mappers()
    assert f"verified; 0 of {count} records change" in run("mapper", "test", key.id, job[0]).stdout


def test_edit_in_the_editor_is_used(run, records, changed, editor, first, job):
    editor(changed(first.script, UPPER))
    run("mapper", "edit", first.id)
    assert all(record["description"].isupper() for record in records(*job))


def test_refused_work_from_the_editor_is_kept(run, editor, first):
    editor("an hour's work")
    kept = re.search(r"kept in (.*?\.py)", run("mapper", "edit", first.id, status=1).stderr)[1]
    assert Path(kept).read_text(encoding="utf-8") == "an hour's work"


def test_edit_behind_a_pin_says_that_the_pin_stands(run, write, changed, first):
    run("mapper", "pin", first.id, 1)
    edit = write("mapper.py", changed(first.script, UPPER))
    assert "pinned to version 1" in run("mapper", "edit", first.id, "--from", edit).stderr


def test_script_changed_in_the_store_is_refused_until_it_is_made_an_edit(run, records, changed, first, job):
    first.path.write_text(changed(first.script, UPPER), encoding="utf-8")
    assert f"mapper edit {first.id} --from" in run("extract", *job, status=3).stderr
    assert "changed by hand" in run("doctor", status=1).stdout
    run("mapper", "edit", first.id, "--from", first.path, "--test", job[0])
    assert all(record["description"].isupper() for record in records(*job))


def test_corrected_blueprint_is_replayed_until_it_is_reset(run, records, write, first, job):
    before = records(*job)
    [listed] = json.loads(run("blueprint", "list", "--json").stdout)
    blueprint = json.loads(run("blueprint", "show", listed["id"][:5]).stdout)
    del blueprint["roles"]["Balance"]
    run("blueprint", "edit", listed["id"], "--from", write("blueprint.json", blueprint))
    assert records(*job) == [record | {"balance": None} for record in before] != before
    run("blueprint", "reset", listed["id"])
    assert records(*job) == before


@pytest.mark.parametrize(
    ("change", "told"),
    [
        ({"roles": {"Amount": "amout"}}, "'amout', which is not one of: date"),
        ({"roles": {"Amout": "amount"}}, "'Amout', which is not one of: Date"),
        ({"headers": ["A", "B", "C", "D"]}, "`headers` must stay"),
        ({"types": []}, "`types`"),
        ({"role": {}}, "unknown field `role`"),
    ],
)
def test_wrong_blueprint_is_refused(run, write, store, first, change, told):
    name = first.key.blueprint_id
    wrong = write("wrong.json", json.loads(run("blueprint", "show", name).stdout) | change)
    assert told in run("blueprint", "edit", name, "--from", wrong, status=2).stderr
    assert store.decided("bank-statement") == {}


def test_script_that_crashes_on_a_test_document_is_refused_with_the_crash(run, write, changed, first, job):
    crash = write("crash.py", changed(first.script, 'record["amount"] = record["no such field"]'))
    assert "no such field" in run("mapper", "test", first.id, job[0], "--from", crash, status=3).stdout
    assert (
        "no such field" in run("mapper", "edit", first.id, "--from", crash, "--test", job[0], status=1).stderr
    )


def test_mapper_that_reads_the_context_passes_the_trial_with_no_document(
    run, records, job, examples, tmp_path
):
    job = (*job, "--schema", examples / "schemas/statement.json", "--set", "currency=CHF")
    [record] = records(*job)
    run("mapper", "export", "-o", tmp_path / "export.json")
    run("mapper", "import", tmp_path / "export.json", "--store", tmp_path / "other")
    assert records(*job, "--frozen", "--store", tmp_path / "other") == [record | {"currency": "CHF"}]
