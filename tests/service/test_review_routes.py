import io
import json

import openpyxl

from tests.service.conftest import UNDECIDED_DATES


def accept(service, job, **files):
    fields = {"by": (None, "Analyst"), "reason": (None, "Checked against the page")}
    return service.post(f"/jobs/{job['id']}/accept", files=fields | files)


def records(service, job):
    return [json.loads(line) for line in service.get(f"/jobs/{job['id']}/records").text.splitlines()]


def test_answer_reads_the_document_again(service):
    job = service.read("dates.csv", UNDECIDED_DATES)
    (question,) = service.get(f"/jobs/{job['id']}/questions").json()
    assert question["options"]["date_order=mdy"] == "month first"
    assert service.post(f"/jobs/{job['id']}/answer", json={"answers": ["nonsense"]}).status_code == 422
    assert service.post(f"/jobs/{job['id']}/answer", json={"answers": ["date_order=mdy"]}).json()["published"]
    assert records(service, job)[1]["date"] == "2025-02-03"


def test_answer_for_a_layout_releases_its_other_documents(service):
    roll = "Unit,Tenant,Market Rent,Tarif\n101,{},1000.00,950.00\n102,Bo Chen,1100.00,1050.00\n"
    roll += "103,Cy Diaz,990.00,975.00\n"
    first, second = (
        service.read("roll.csv", roll.format(name).encode(), **{"class": "rent-roll"})
        for name in ("Al Ames", "Di Eze")
    )
    assert first["status"] == second["status"] == "review"
    service.post(f"/jobs/{first['id']}/answer", json={"answers": ["Tarif"]})
    assert service.ended(second)["published"]
    assert records(service, second)[0]["rent_charge"] == 950


def test_accepting_publishes_once_and_records_who_and_why(service):
    job = service.read("misprinted.pdf")
    assert accept(service, job).json()["status"] == "accepted"
    assert len(records(service, job)) == job["records"]
    assert service.get(f"/jobs/{job['id']}/report").json()["acceptance"]["by"] == "Analyst"
    assert accept(service, job).status_code == service.post(f"/jobs/{job['id']}/retry").status_code == 409


def test_corrected_workbook_is_what_gets_published(service):
    job = service.read("misprinted.pdf")
    held = service.get(f"/jobs/{job['id']}/records", params={"held": True, "format": "xlsx"})
    book, corrected = openpyxl.load_workbook(io.BytesIO(held.content)), io.BytesIO()
    sheet = book.worksheets[0]
    sheet.cell(2, [cell.value for cell in sheet[1]].index("description") + 1).value = "Corrected"
    book.save(corrected)
    assert accept(service, job, workbook=("wrong.xlsx", b"not a workbook")).status_code == 422
    assert accept(service, job, workbook=("fixed.xlsx", corrected.getvalue())).status_code == 200
    assert records(service, job)[0]["description"] == "Corrected"


def test_review_page_draws_a_locked_pdf(service, locked_pdf):
    base = f"/jobs/{service.read('locked.pdf', locked_pdf, password='open-sesame')['id']}/review"
    assert "<html" in service.get(base, follow_redirects=True).text
    (listed,) = service.get(f"{base}/batch.json").json()["documents"]
    assert service.get(f"{base}/documents/{listed['key']}/page-1.jpg").content.startswith(b"\xff\xd8")
    assert service.get(f"{base}/documents/{listed['key']}/page-99.jpg").status_code == 404
    assert service.get(f"{base}/%2e%2e/ticket.json").status_code == 404


def test_acceptance_that_its_ticket_missed_is_found_at_a_restart(start):
    first = start()
    job = first.read("misprinted.pdf")
    ticket = first.data / "jobs" / job["id"] / "ticket.json"
    before = ticket.read_bytes()
    accept(first, job)
    first.kill()
    ticket.write_bytes(before)
    assert start().ended(job)["status"] == "accepted"
