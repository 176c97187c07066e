from concurrent.futures import ThreadPoolExecutor

import pytest

from generator import statement
from tests.service.conftest import wait_until


@pytest.fixture(scope="module")
def slow_pdf():
    """Long enough to keep a new worker busy while a few more uploads arrive."""
    return statement(0, rows=1500).data


@pytest.mark.parametrize("ending", ["kill", "stop"])
def test_accepted_jobs_survive_a_restart(start, slow_pdf, locked_pdf, ending):
    first = start()
    jobs = [
        first.send("slow.pdf", slow_pdf).json(),
        first.send("locked.pdf", locked_pdf, password="open-sesame").json(),
    ]
    getattr(first, ending)()
    assert b"open-sesame" in first.stored_bytes(), "the job had ended before the service did"
    half_made = first.data / "jobs" / ("0" * 32)
    half_made.mkdir()
    second = start()
    assert [second.ended(job)["status"] for job in jobs] == ["verified", "verified"]
    assert len(second.get(f"/jobs/{jobs[0]['id']}/records").text.splitlines()) == 1500
    assert b"open-sesame" not in second.stored_bytes()
    assert not half_made.exists()


def test_ended_job_is_kept_over_a_restart_and_is_not_read_again_without_its_password(start, locked_pdf):
    first = start()
    job = first.read("locked.pdf", locked_pdf, password="open-sesame")
    first.kill()
    second = start()
    assert second.post(f"/jobs/{job['id']}/retry").json()["cause"] == "password-needed"
    assert second.get("/jobs").json() == [job]


def test_full_queue_answers_429_and_takes_more_once_it_has_room(start, slow_pdf):
    server = start("--max-queue", "3")
    slow = server.send("slow.pdf", slow_pdf).json()
    with ThreadPoolExecutor(6) as clients:
        replies = list(clients.map(server.send, ["card.pdf"] * 6))
    replies.sort(key=lambda reply: reply.status_code)
    assert [reply.status_code for reply in replies] == [202] * 2 + [429] * 4
    assert int(replies[-1].headers["retry-after"]) > 0
    assert server.delete(f"/jobs/{slow['id']}").status_code == 409
    assert server.delete(replies[0].headers["location"]).status_code == 204
    assert server.read("card.pdf")["status"] == "verified"
    assert len(server.get("/jobs").json()) == 3


def test_ended_job_expires_with_its_files(start):
    server = start("--keep", "0.0003")
    job = server.send("card.pdf").json()
    wait_until(lambda: server.get(f"/jobs/{job['id']}").status_code == 404)
    assert server.stored_bytes() == b""


def test_fault_of_the_store_fails_the_job_and_leaves_the_service_up(start):
    server = start()
    job = server.read("card.pdf")
    (script,) = server.store.rglob("version.json")
    intact = script.read_bytes()
    script.write_bytes(b"{")
    server.post(f"/jobs/{job['id']}/retry")
    assert server.ended(job)["findings"][0]["cause"] == "store-damaged"
    assert server.get(f"/jobs/{job['id']}/records").status_code == 409
    script.write_bytes(intact)
    server.post(f"/jobs/{job['id']}/retry")
    assert server.ended(job)["status"] == "verified"
