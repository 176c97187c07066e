import os
import subprocess
import sys

import pytest

from rowsmith.core.blueprint import Blueprint
from rowsmith.core.errors import StoreError
from rowsmith.core.files import write_atomic
from rowsmith.core.job import FileAnswers
from rowsmith.store import MapperKey, Store, default_store

WRITER = """
import itertools, sys
from pathlib import Path
from rowsmith.core.blueprint import Blueprint
from rowsmith.core.spec import Spec
from rowsmith.store import MapperKey, Store, Trial

folder, name, rounds = sys.argv[1:]
common = dict(spec=Spec({}), target={}, headers=[], trial=Trial(0, 0, "embedded"))
sys.stdin.readline()
store = Store(Path(folder))
layout, edited = MapperKey("c", "t", "new"), MapperKey("c", "t", "edited")
with store.compiling(layout):
    if store.mapper_in_use(layout, Spec({})) is None:
        store.add_mapper(layout, script=name, author="rules", origin="compiled", **common)
for n in range(int(rounds)) if int(rounds) else itertools.count():
    script = f"{name}.{n} " * 2000
    version = store.add_mapper(edited, script=script, author="person", origin="edited", **common)
    store.pin(edited, version.version)
    store.save_blueprint("c", Blueprint(("A",), ("text",), {"A": name * 2000}, author="person"))
    if not int(rounds):
        with store.compiling(layout):
            print(flush=True)
"""


def test_eight_writers_of_which_some_are_killed_leave_the_store_whole(store):
    rounds = [5, 5, 5, 5, 5, 0, 0, 0]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    writers = [
        subprocess.Popen([sys.executable, "-c", WRITER, str(store.folder), str(name), str(count)], **pipes)
        for name, count in enumerate(rounds)
    ]
    try:
        for writer in writers:
            writer.stdin.close()
        for writer in writers[5:]:
            assert writer.stdout.readline()
            writer.kill()
        assert [writer.wait(timeout=60) for writer in writers[:5]] == [0] * 5
    finally:
        for writer in writers:
            with writer:
                writer.kill()

    layout, edited = MapperKey("c", "t", "new"), MapperKey("c", "t", "edited")
    with store.compiling(layout):
        assert len(store.versions(layout)) == 1
    versions = store.versions(edited)
    assert [version.version for version in versions] == list(range(1, len(versions) + 1))
    assert all(version.intact for version in versions)
    assert {v.script.split()[0] for v in versions} >= {f"{name}.{n}" for name in range(5) for n in range(5)}
    assert store.mapper_in_use(edited, versions[0].spec).version == store.pinned(edited)
    assert len(store.decided("c")) == 1


def test_what_a_killed_writer_leaves_is_not_seen(store):
    store.save_file_answers("ab", FileAnswers(date_order="dmy"))
    key = MapperKey("c", "t", "b")
    write_atomic(store.folder / "mappers/c" / key.id / ".1f.tmp/mapper.py", b"half")
    write_atomic(store.folder / "blueprints/c/person/.2e.tmp", b'{"head')
    assert (store.mappers(), store.versions(key), store.decided("c")) == ([], [], {})


def test_opening_and_reading_makes_no_folder(store):
    assert store.mappers() == []
    assert store.file_answers("ab") == FileAnswers()
    assert not store.folder.exists()


def test_newer_format_is_refused(tmp_path):
    (tmp_path / "rowsmith-store.json").write_text('{"format": 2, "more": 1}', encoding="utf-8")
    with pytest.raises(StoreError, match=r"format 2.*Upgrade Rowsmith"):
        Store(tmp_path)


def test_folder_or_file_of_other_things_is_not_a_store(tmp_path):
    (tmp_path / "accounts.xlsx").touch()
    for path in (tmp_path, tmp_path / "accounts.xlsx"):
        with pytest.raises(StoreError, match="not a Rowsmith store"):
            Store(path)


def test_new_repository_becomes_a_store_and_keeps_its_files(store):
    for name in ("README.md", ".gitignore"):
        write_atomic(store.folder / name, b"mine")
    store.save_file_answers("ab", FileAnswers(decimal_mark=","))
    assert Store(store.folder).file_answers("ab").decimal_mark == ","
    assert (store.folder / ".gitignore").read_bytes() == b"mine"


def test_read_only_store_takes_no_draft_and_no_lock(store, snapshot, monkeypatch):
    store.save_file_answers("ab", FileAnswers())
    before = snapshot(store.folder)
    # Permissions do not bind the superuser, so the system's answer is replaced.
    monkeypatch.setattr(os, "access", lambda path, mode: False)
    with store.compiling(MapperKey("c", "t", "b")):
        store.save_blueprint("c", Blueprint(("A",), ("text",), {}))
    assert snapshot(store.folder) == before


def test_store_that_cannot_be_made_says_so(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(StoreError, match=r"cannot be written.*--store"):
        Store(tmp_path / "file/store").save_file_answers("ab", FileAnswers())


def test_default_store_follows_the_environment(monkeypatch, tmp_path):
    monkeypatch.setenv("ROWSMITH_STORE", str(tmp_path))
    assert default_store() == tmp_path
    monkeypatch.delenv("ROWSMITH_STORE")
    assert default_store().parts[-2:] == ("rowsmith", "store")


def test_failed_atomic_write_leaves_nothing_behind(tmp_path):
    taken = tmp_path / "out/taken"
    write_atomic(taken / "inside", b"kept")
    with pytest.raises(OSError):
        write_atomic(taken, b"new")
    assert list(taken.parent.iterdir()) == [taken]
