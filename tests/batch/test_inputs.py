import os
import sys
from pathlib import Path

import pytest

from rowsmith.batch.inputs import Input, find_inputs
from rowsmith.batch.passwords import parse_passwords, password_for
from rowsmith.core.errors import UsageError

linux = pytest.mark.skipif(sys.platform != "linux", reason="other systems' disks cannot hold these names")


def touch(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()


def names(*paths, exclude=()):
    return [document.name for document in find_inputs(paths, exclude).documents]


def test_name_is_the_path_below_the_folder_with_its_extension(tmp_path):
    touch(tmp_path, "a.pdf", "a.csv", "2025/jan/A.PDF")
    assert names(tmp_path) == ["2025/jan/A.PDF", "a.csv", "a.pdf"]


def test_clutter_is_passed_over_and_other_kinds_of_file_are_reported(tmp_path):
    touch(tmp_path, "a.pdf", ".a.pdf", "~$book.xlsx", ".git/b.pdf", "Thumbs.db", "letter.docx")
    found = find_inputs([tmp_path])
    assert [document.name for document in found.documents] == ["a.pdf"]
    assert [Path(skipped.source).name for skipped in found.skipped] == ["letter.docx"]


def test_files_of_one_name_in_different_folders_get_different_names(tmp_path):
    touch(tmp_path, "jan/a.pdf", "feb/A.pdf", "old/feb/a.pdf")
    assert names(tmp_path / "jan", tmp_path / "feb", tmp_path / "old/feb/a.pdf") == [
        "a.pdf",
        "feb/A.pdf",
        "a~2.pdf",
    ]


def test_file_reached_twice_is_read_once(tmp_path):
    touch(tmp_path, "sub/a.pdf")
    assert names(tmp_path, tmp_path / "sub", tmp_path / "sub/../sub/a.pdf") == ["sub/a.pdf"]


def test_outputs_inside_the_input_folder_are_not_inputs(tmp_path):
    touch(tmp_path, "a.pdf", "all.csv", ".rowsmith/lock", "summary.json", "reports/march.pdf")
    touch(tmp_path, "records/a.pdf.jsonl", "records/a.pdf.csv", "reports/a.pdf.json")
    found = find_inputs([tmp_path], [tmp_path / "all.csv"])
    assert ([document.name for document in found.documents], found.skipped) == (
        ["a.pdf", "reports/march.pdf"],
        [],
    )


@linux
def test_link_back_to_a_parent_folder_does_not_loop(tmp_path):
    touch(tmp_path, "sub/a.pdf")
    (tmp_path / "sub/up").symlink_to(tmp_path)
    assert names(tmp_path) == ["sub/a.pdf"]


@linux
def test_names_that_are_too_long_or_not_utf8_can_still_name_outputs(tmp_path):
    touch(tmp_path, "x" * 250 + "1.pdf", "x" * 250 + "2.pdf", os.fsdecode(b"caf\xe9.pdf"))
    found = names(tmp_path)
    assert len(set(found)) == 3
    assert all(name.endswith(".pdf") and len(f"{name}.jsonl".encode()) <= 255 for name in found)


def test_password_for_a_name_outranks_one_for_a_pattern():
    passwords = parse_passwords('cards/*,general\n\n[1].pdf,"a,b "\n', Path("p.csv"))
    found = [password_for(Input(name), passwords) for name in ("cards/[1].pdf", "cards/2.pdf", "3.pdf")]
    assert found == ["a,b ", "general", None]


def test_wrong_line_of_a_passwords_file_is_named_but_not_shown():
    with pytest.raises(UsageError, match="line 2") as raised:
        parse_passwords("a.pdf,x\nb.pdf hunter2\n", Path("p.csv"))
    assert "hunter2" not in str(raised.value)
