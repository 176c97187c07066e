import io
import json
import subprocess
import sys

import openpyxl
import pytest

from tests.service.conftest import EXAMPLES


def command_line_records(name, *options):
    command = [sys.executable, "-m", "rowsmith", "extract", EXAMPLES / name, "-c", "bank-statement", *options]
    return subprocess.run(command, capture_output=True, check=True).stdout


def test_upload_gives_the_command_lines_records_at_once_and_as_a_job(service):
    expected = command_line_records("statement.pdf")
    at_once = service.send("statement.pdf", to="/extract").json()
    job = service.read("statement.pdf")
    assert at_once["job"]["status"] == job["status"] == "verified"
    assert at_once["records"] == [json.loads(line) for line in expected.splitlines()] != []
    assert service.get(f"/jobs/{job['id']}/records").content == expected


def test_own_schema_gives_the_command_lines_records(service):
    schema = EXAMPLES / "schemas" / "statement.json"
    job = service.read("statement.pdf", schema=schema.read_text(encoding="utf-8"))
    assert service.get(f"/jobs/{job['id']}/records").content == command_line_records(
        "statement.pdf", "--schema", schema
    )


def test_set_gives_every_record_the_value(service):
    records = service.send("statement.pdf", to="/extract", set='{"account": "A-1"}').json()["records"]
    assert {record["account"] for record in records} == {"A-1"}


def test_extract_that_outlasts_its_wait_points_at_the_job(service):
    reply = service.send("statement.pdf", to="/extract?wait=0")
    assert service.get(reply.headers["location"], params={"wait": 60}).json()["status"] == "verified"
    assert (reply.status_code, reply.json()["records"] is None) in ((202, True), (200, False))


def test_report_and_provenance_match_the_records_and_name_no_path(service):
    job = service.read("statement.pdf")
    report = service.get(f"/jobs/{job['id']}/report")
    places = service.get(f"/jobs/{job['id']}/provenance").text.splitlines()
    assert report.json()["records"] == len(places) == job["records"] > 0
    assert json.loads(places[0])["pages"] == [1]
    assert service.data.parent.name not in report.text


def test_held_back_records_are_given_only_when_asked_for_by_name(service):
    result = service.send("misprinted.pdf", to="/extract").json()
    path = f"/jobs/{result['job']['id']}/records"
    assert (result["job"]["status"], result["records"]) == ("review", None)
    assert (service.get(path).status_code, service.get(path).json()["cause"]) == (409, "held-back")
    assert len(service.get(path, params={"held": True}).text.splitlines()) == result["job"]["records"] > 0


def test_unreadable_upload_is_a_failed_job_with_its_cause(service):
    job = service.read("empty.pdf", b"")
    assert (job["status"], job["findings"][0]["cause"]) == ("failed", "empty")
    assert service.get(f"/jobs/{job['id']}/records").status_code == 409


@pytest.mark.parametrize(
    "form",
    [
        {"model": "any"},
        {"base_url": "any"},
        {"webhook": "any"},
        {"store": "any"},
        {"sandbox": "embedded"},
        {"class": "../bank-statement"},
        {"schema": str(EXAMPLES / "schemas" / "statement.json")},
        {"schema": json.dumps(str(EXAMPLES / "schemas" / "statement.json"))},
        {"schema": '{"type": "object", "properties": {"date": {"$ref": "other.json"}}}'},
        {"schema": '{"properties": {"a": ' * 400 + "{}" + "}}" * 400},
        {"map": '{"no_such_field": "amount"}'},
        {"date_order": "sideways"},
    ],
    ids=lambda form: next(iter(form)),
)
def test_wrong_or_forbidden_option_is_refused_and_makes_no_job(service, form):
    reply = service.send("statement.pdf", batch="refused", **form)
    assert (reply.status_code, set(reply.json())) == (422, {"cause", "message"})
    assert service.get("/jobs", params={"batch": "refused"}).json() == []


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ("../../up.csv", "up.csv"),
        ("relevé 三月.csv", "relevé 三月.csv"),
        ("é" * 300 + ".csv", "é" * 98 + ".csv"),
    ],
    ids=["path", "unicode", "long"],
)
def test_file_name_is_a_label_and_never_a_path(service, given, kept):
    job = service.read(given, (EXAMPLES / "statement.csv").read_bytes())
    assert (job["name"], job["published"]) == (kept, True)
    assert service.get(f"/jobs/{job['id']}/records?format=csv").text.startswith("date,")


def test_locked_pdf_is_read_on_a_retry_and_its_password_leaves_the_disk(service, locked_pdf):
    job = service.read("locked.pdf", locked_pdf)
    assert job["findings"][0]["cause"] == "password-needed"
    assert service.post(f"/jobs/{job['id']}/retry", json={"password": "open-sesame"}).status_code == 202
    assert service.ended(job)["status"] == "verified"
    assert b"open-sesame" not in service.stored_bytes()


def test_batch_workbook_has_published_rows_only_and_lists_every_input(service):
    names = ("statement.pdf", "statement.pdf", "misprinted.pdf")
    jobs = [service.read(name, batch="march") for name in names]
    reply = service.get("/export", params={"batch": "march", "class": "bank-statement"})
    inputs, records = (
        list(sheet.values)[1:] for sheet in openpyxl.load_workbook(io.BytesIO(reply.content)).worksheets[:2]
    )
    assert [row[:2] for row in inputs] == [
        ("statement.pdf", "verified"),
        ("statement~2.pdf", "verified"),
        ("misprinted.pdf", "review"),
    ]
    assert inputs[1][4] == "Identical to statement.pdf."
    assert len(records) == 2 * jobs[0]["records"]


def test_two_files_in_one_upload_are_refused_so_that_neither_is_lost(service):
    files = [("file", ("a.csv", b"a")), ("file", ("b.csv", b"b"))]
    assert service.post("/jobs", data={"class": "bank-statement"}, files=files).status_code == 422


def test_deleted_job_leaves_nothing(service):
    job = service.read("card.pdf")
    assert service.delete(f"/jobs/{job['id']}").status_code == 204
    assert service.get(f"/jobs/{job['id']}").status_code == 404
    assert not (service.data / "jobs" / job["id"]).exists()


def test_registered_class_reads_a_document_and_its_mapper_can_be_read(service):
    properties = {"item": {"type": "string"}, "quantity": {"type": "integer"}, "price": {"type": "number"}}
    new = {"name": "stock", "schema": {"type": "object", "properties": properties}}
    assert service.post("/classes", json=new).status_code == 201
    assert service.post("/classes", json=new).status_code == 409
    assert service.post("/classes", json=new | {"replace": True}).status_code == 201
    table = b"Item,Quantity,Price\nBolt,4,0.25\nNut,9,0.10\nWasher,12,0.05\n"
    result = service.send("stock.csv", table, to="/extract", **{"class": "stock"}).json()
    assert result["records"][0] == {"item": "Bolt", "quantity": 4, "price": 0.25}
    (mapper,) = (mapper for mapper in service.get("/mappers").json() if mapper["class"] == "stock")
    assert "def map_table" in service.get(f"/mappers/{mapper['id']}/script").text
    assert service.get(f"/mappers/{mapper['id']}", params={"version": 9}).status_code == 404


def test_client_cannot_replace_a_built_in_class(service):
    new = {"name": "bank-statement", "schema": {"properties": {"a": {"type": "string"}}}, "replace": True}
    assert service.post("/classes", json=new).status_code == 409
    assert service.get("/classes/bank-statement").json()["built_in"]
