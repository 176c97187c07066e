import json

import pymupdf
import pytest
from msgspec.structs import replace

import rowsmith
from rowsmith.core.job import FileAnswers
from rowsmith.output.folder import OutputFolder
from rowsmith.store import Store, default_store


@pytest.fixture
def folder(tmp_path):
    return OutputFolder(tmp_path / "out")


@pytest.fixture
def run(tmp_path, folder, put_statement):
    put_statement("a.pdf")

    def run(**options):
        summary = rowsmith.extract_many(tmp_path / "inbox", "bank-statement", output=folder.root, **options)
        return summary.documents[0]

    return run


def test_second_run_leaves_an_unchanged_documents_files_alone(run, folder):
    first = run()
    written = folder.report_path("a.pdf").stat().st_mtime_ns
    second = run()
    assert (first.unchanged, second.unchanged, second.compiled) == (False, True, False)
    assert (second.status, second.records) == ("verified", 20)
    assert folder.report_path("a.pdf").stat().st_mtime_ns == written


@pytest.mark.parametrize(
    "options", [{"force": True}, {"sets": {"currency": "EUR"}}, {"require_verified": True}]
)
def test_document_is_read_again_when_the_request_changes(run, options):
    run()
    assert not run(**options).unchanged


def test_changed_file_that_no_longer_adds_up_leaves_the_records_folder(run, folder, put_statement):
    run(format="csv")
    put_statement("a.pdf", damage="digit changed")
    assert run().status == "review"
    assert list((folder.root / "records").iterdir()) == []


def test_deleted_records_are_made_again(run, folder):
    run()
    folder.records_path("a.pdf", True).unlink()
    run()
    assert folder.records_path("a.pdf", True).is_file()


def test_damaged_report_is_made_again(run, folder):
    run()
    folder.report_path("a.pdf").write_bytes(b"")
    assert not run().unchanged


def test_new_format_is_added_without_reading_again(run, folder):
    run()
    assert run(format="xlsx").unchanged
    assert folder.records_path("a.pdf", True, "xlsx").is_file()


def test_answer_for_the_file_has_it_read_again(run):
    Store(default_store()).save_file_answers(run().sha256, FileAnswers(date_order="mdy"))
    assert not run().unchanged


def test_pinned_mapper_has_its_documents_read_again(run, folder):
    run()
    store = Store(default_store())
    store.pin(store.find_mapper(folder.read_report("a.pdf").mappers[0].id), 1)
    assert [run().unchanged, run().unchanged] == [False, True]


def test_changed_class_has_its_documents_read_again_by_the_new_class(run, folder):
    run()
    store = Store(default_store())
    table_class = store.load_class("bank-statement")
    properties = {"amount": table_class.schema["properties"]["amount"]}
    store.save_class(replace(table_class, schema={"type": "object", "properties": properties}))
    assert not run().unchanged
    assert list(folder.read_records(folder.read_report("a.pdf"))[0]) == ["amount"]


def test_accepted_records_survive_force_and_a_changed_file(run, folder, put_statement):
    run()
    folder.commit(replace(folder.read_report("a.pdf"), status="accepted"), [{"amount": 1}])
    assert run(force=True).status == "accepted"
    put_statement("a.pdf", seed=2)
    outcome = run()
    assert (outcome.status, outcome.findings[0].cause) == ("review", "changed-since-accepted")
    assert folder.read_records(folder.read_report("a.pdf")) == [{"amount": 1}]


def test_locked_file_is_tried_again_once_its_password_is_given(run, folder, tmp_path):
    path = tmp_path / "inbox/a.pdf"
    with pymupdf.open(stream=path.read_bytes()) as pdf:
        path.write_bytes(pdf.tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="hunter2"))
    assert run().status == "failed"
    assert run(passwords={"*.pdf": "hunter2"}).status == "verified"
    assert not any(b"hunter2" in path.read_bytes() for path in folder.root.rglob("*.json"))


def test_file_that_has_been_moved_away_keeps_its_outputs(run, folder, tmp_path):
    run()
    (tmp_path / "inbox/a.pdf").unlink()
    summary = rowsmith.extract_many(tmp_path / "inbox/a.pdf", "bank-statement", output=folder.root)
    assert summary.counts["failed"] == 1
    assert json.loads(folder.report_path("a.pdf").read_bytes())["status"] == "verified"


def test_accepted_records_are_not_passed_off_as_those_of_another_schema(run, folder):
    run()
    folder.commit(replace(folder.read_report("a.pdf"), status="accepted"), [{"amount": 1}])
    outcome = run(schema={"type": "object", "properties": {"date": {"type": "string"}}})
    assert (outcome.status, outcome.findings[0].cause) == ("review", "changed-since-accepted")


def test_run_under_the_wrong_class_does_not_delete_published_records(run, folder, tmp_path):
    run()
    outcome = rowsmith.extract_many(tmp_path / "inbox", "budget", output=folder.root).documents[0]
    assert outcome.status == "failed" and "bank-statement outputs are left" in outcome.warnings[0]
    assert len(folder.read_records(folder.read_report("a.pdf"))) == 20


def test_forgotten_password_does_not_delete_published_records(run, folder, tmp_path):
    path = tmp_path / "inbox/a.pdf"
    with pymupdf.open(stream=path.read_bytes()) as pdf:
        path.write_bytes(pdf.tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="hunter2"))
    run(password="hunter2")
    assert run(force=True).status == "failed"
    assert len(folder.read_records(folder.read_report("a.pdf"))) == 20


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_combine_replaces_an_earlier_export_and_no_other_file(run, tmp_path, suffix):
    export, document = tmp_path / f"all.{suffix}", tmp_path / f"january.{suffix}"
    run(combine=export)
    assert run(combine=export).published
    document.write_bytes(b"Date,Amount\n")
    with pytest.raises(rowsmith.UsageError, match="no combined export"):
        run(combine=document)
    assert document.read_bytes() == b"Date,Amount\n"
