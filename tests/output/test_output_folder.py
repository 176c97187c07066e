import errno
import json
from decimal import Decimal
from pathlib import Path

import pytest
from msgspec.structs import replace

from rowsmith.core.errors import OutputError, UsageError
from rowsmith.core.job import ModelSettings
from rowsmith.output.folder import OutputFolder
from rowsmith.output.report import report_of


@pytest.fixture
def folder(tmp_path):
    return OutputFolder(tmp_path / "out")


@pytest.fixture
def write(folder, job):
    def write(result):
        report = report_of(result, job)
        folder.write(result, report)
        return report

    return write


def files(folder):
    return {path.relative_to(folder.root).as_posix() for path in folder.root.rglob("*") if path.is_file()}


def test_published_document_has_records_tables_provenance_and_report(folder, write, make_result):
    report = write(make_result(name="2025/a.pdf"))
    assert files(folder) == {
        "records/2025/a.pdf.jsonl",
        "tables/2025/a.pdf.json",
        "provenance/2025/a.pdf.jsonl",
        "reports/2025/a.pdf.json",
    }
    assert (folder.root / "records/2025/a.pdf.jsonl").read_bytes() == b'{"amount":-12.50}\n'
    assert folder.names() == ["2025/a.pdf"]
    assert folder.read_report("2025/a.pdf") == report
    assert folder.read_records(report) == [{"amount": Decimal("-12.50")}]


def test_change_of_status_leaves_no_stale_file(folder, write, make_result):
    write(make_result())
    folder.put(folder.records_path("a.pdf", True, "xlsx"), b"an export")
    write(make_result("review"))
    assert {name for name in files(folder) if name.startswith(("records", "review"))} == {
        "review/a.pdf.jsonl"
    }
    write(make_result("failed"))
    assert files(folder) == {"reports/a.pdf.json"}


def test_tables_file_is_the_mappers_input_with_places_added(folder, write, make_result):
    result = make_result()
    report = write(result)
    (stored,) = json.loads(folder.tables_path("a.pdf").read_bytes())["tables"]
    given = result.tables[0].mapper_input()
    assert (stored["headers"], stored["context"]) == (given["headers"], given["context"])
    assert {key: stored["rows"][0][key] for key in given["rows"][0]} == given["rows"][0]
    assert stored["rows"][0]["cells"]["Out"] == [
        {"page": 1, "line": 40, "box": [400, 700, 430.3, 710], "text": "12.50"}
    ]
    (table,) = folder.read_tables(report)
    assert table.blueprint == result.tables[0].blueprint
    assert [place.confidence for place in table.rows[0].cells["Text"]] == [None, 0.8]


def test_provenance_of_a_row_that_breaks_over_a_page_has_a_box_on_each(folder, write, make_result):
    (places,) = folder.read_provenance(write(make_result()))
    assert places.pages == [1, 2]
    assert [(span.page, span.line_start, span.line_end, span.box) for span in places.rows] == [
        (1, 40, 40, (100, 700, 430.3, 710)),
        (2, 3, 4, (100, 50, 430, 72)),
    ]
    assert places.fields["amount"][0].text == "12.50"


def test_only_a_check_that_compared_and_passed_proves_its_fields(job, make_result):
    assert report_of(make_result(), job).proven == ("amount",)
    assert report_of(make_result("review"), job).proven == ()


def test_report_holds_no_secret_from_the_servers_address(job, make_result):
    model = ModelSettings("small", "https://me:hunter2@models.example/v1?key=hunter2")
    report = report_of(make_result(), replace(job, model=model))
    assert report.job.model.base_url == "https://models.example/v1"


@pytest.mark.parametrize("name", ["../a.pdf", "/a.pdf", "x/../../a.pdf", ""])
def test_name_cannot_leave_the_folder(folder, name):
    with pytest.raises(UsageError):
        folder.read_report(name)


def test_full_disk_is_named_and_leaves_no_report(folder, write, make_result, monkeypatch):
    write(make_result())

    def refuse(path, data):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", refuse)
    with pytest.raises(OutputError, match="the disk is full"):
        write(make_result("review"))
    assert folder.read_report("a.pdf") is None
