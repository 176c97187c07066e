import os
import subprocess
import sys
import time

import pytest

from rowsmith.service.guard import SESSION_COOKIE, session_value

TOKEN = "a-token-for-the-tests"


@pytest.mark.parametrize(
    ("headers", "cause"),
    [
        ({"Host": "rebound.invalid"}, "wrong-host"),
        ({"Host": "localhost.rebound.invalid"}, "wrong-host"),
        ({"Host": "localhost@rebound.invalid"}, "wrong-host"),
        ({"Origin": "https://other.invalid"}, "wrong-origin"),
        ({"Origin": "http://127.0.0.1:1"}, "wrong-origin"),
        ({"Origin": "null"}, "wrong-origin"),
        ({"Sec-Fetch-Site": "cross-site"}, "wrong-origin"),
        ({"Sec-Fetch-Site": "same-site"}, "wrong-origin"),
    ],
)
def test_another_web_page_can_neither_send_nor_read(service, headers, cause):
    for reply in (
        service.send("card.pdf", headers=headers, batch="foreign"),
        service.get("/jobs", headers=headers),
    ):
        assert (reply.status_code, reply.json()["cause"]) == (403, cause)
    assert service.get("/jobs?batch=foreign").json() == []


def test_own_page_and_a_link_to_the_home_page_pass(service):
    assert service.get("/jobs", headers={"Origin": service.url, "Sec-Fetch-Site": "same-origin"}).is_success
    assert service.get("/jobs", headers={"Host": "localhost:9"}).is_success
    assert service.get("/", headers={"Sec-Fetch-Site": "cross-site"}).is_success


@pytest.mark.parametrize("size", [1_000_001, 3_000_000])
def test_upload_past_the_limit_is_refused(service, size):
    assert service.send("big.csv", b"x" * size).status_code == 413


def test_upload_of_undeclared_size_is_refused_before_it_is_parsed_to_its_end(service):
    # It has no closing boundary and no class, so only the running count can answer 413.
    head = b'--b\r\nContent-Disposition: form-data; name="file"; filename="big.csv"\r\n\r\n'
    chunks = iter([head, *[b"x" * 100_000] * 30])
    reply = service.post("/jobs", content=chunks, headers={"Content-Type": "multipart/form-data; boundary=b"})
    assert (reply.status_code, reply.json()["cause"]) == (413, "too-large")


@pytest.mark.skipif(os.name == "nt", reason="Windows has no permission bits")
def test_data_folder_is_private(service):
    assert {path.stat().st_mode & 0o777 for path in (service.data, *service.data.iterdir())} == {0o700}


@pytest.mark.parametrize(
    ("options", "variables", "advice"),
    [
        # No machine has this name, so a broken rule would still bind nothing.
        (("--host", "not a host"), {}, "ROWSMITH_TOKEN"),
        (("--allow-host", "rows.invalid"), {}, "ROWSMITH_TOKEN"),
        ((), {"ROWSMITH_TOKEN": "short"}, "16 or more"),
        (("--webhook", "ftp://127.0.0.1/"), {}, "https://HOST/PATH"),
    ],
)
def test_unsafe_settings_refuse_to_start(start, options, variables, advice):
    server = start(*options, **variables)
    assert (server.url, server.process.wait()) == (None, 2)
    assert advice in server.said


def test_port_or_data_folder_in_use_is_one_line(service, start):
    assert "Try another --host or --port" in start("--port", service.url.rpartition(":")[2]).said
    assert "Another service is using" in start("--data", str(service.data)).said


def test_without_the_extra_the_command_says_how_to_install_it():
    program = "import sys; sys.modules['fastapi'] = None; from rowsmith.cli.main import main; main()"
    done = subprocess.run(
        [sys.executable, "-c", program, "serve"], capture_output=True, text=True, check=False
    )
    assert done.returncode == 2
    assert "pip install 'rowsmith[serve]'" in done.stderr


def test_token_guards_all_but_the_empty_home_page(start):
    server = start("--allow-host", "rows.invalid", ROWSMITH_TOKEN=TOKEN)
    right = {"Authorization": f"Bearer {TOKEN}"}

    def status(headers):
        return server.get("/jobs", headers=headers).status_code

    def cookie(token, seconds):
        return {"Cookie": f"{SESSION_COOKIE}={session_value(token, int(time.time()) + seconds)}"}

    assert server.get("/").status_code == 200
    assert server.send("card.pdf").status_code == server.get("/openapi.json").status_code == 401
    assert status({"Authorization": f"Bearer {TOKEN}x"}) == status({"Authorization": b"Bearer \xe9"}) == 401
    assert status(right) == status(right | {"Host": "rows.invalid"}) == status(cookie(TOKEN, 600)) == 200
    assert status(right | {"Host": "other.invalid"}) == 403
    assert status(cookie(TOKEN, -1)) == status(cookie("another", 600)) == 401
    assert server.post("/session", headers=cookie(TOKEN, 600)).status_code == 401
    given = server.post("/session", headers=right).headers["set-cookie"]
    assert "HttpOnly" in given and "SameSite=strict" in given and TOKEN not in given
