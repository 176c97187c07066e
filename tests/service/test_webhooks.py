import hmac
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from rowsmith.batch.outcome import Outcome
from rowsmith.core.job import Job
from rowsmith.service import webhooks
from rowsmith.service.spool import Ticket
from tests.service.conftest import wait_until

SECRET = "a-secret-for-the-tests"
ENDED = Ticket(
    id="1",
    name="a.pdf",
    job=Job("bank-statement", ""),
    batch=None,
    created=0,
    locked=False,
    outcome=Outcome(name="a.pdf", source="", status="verified", sha256="", pages=1, records=1),
)


class Receiving(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.calls.append((self.path, self.server.status, self.headers["Rowsmith-Signature"], body))
        self.send_response(self.server.status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def receiver():
    with HTTPServer(("127.0.0.1", 0), Receiving) as server:
        server.calls, server.status, server.url = [], 200, f"http://127.0.0.1:{server.server_port}/hook"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


def test_signed_event_is_retried_after_a_kill_until_it_is_taken(start, receiver):
    receiver.status = 503
    first = start("--webhook", receiver.url, ROWSMITH_WEBHOOK_SECRET=SECRET)
    job = first.read("card.pdf")
    wait_until(lambda: receiver.calls)
    first.kill()
    receiver.status = 200
    second = start("--webhook", receiver.url, ROWSMITH_WEBHOOK_SECRET=SECRET)
    wait_until(lambda: not any((second.data / "webhooks").rglob("*.json")))
    _, status, header, body = receiver.calls[-1]
    parts = dict(part.split("=") for part in header.split(","))
    assert parts["v1"] == hmac.new(SECRET.encode(), parts["t"].encode() + b"." + body, "sha256").hexdigest()
    assert abs(time.time() - int(parts["t"])) < 300
    assert (status, body) == (200, receiver.calls[0][3])
    assert (json.loads(body)["job"], json.loads(body)["status"]) == (job["id"], "verified")


def test_webhook_needs_a_secret(start, receiver):
    assert "ROWSMITH_WEBHOOK_SECRET" in start("--webhook", receiver.url).said


def test_redirect_is_not_followed_and_retries_end(receiver, tmp_path, monkeypatch):
    monkeypatch.setattr(webhooks, "RETRY_SECONDS", (0.01, 0.01))
    receiver.status = 307
    sender = webhooks.Webhooks(tmp_path, [receiver.url], SECRET)
    with sender.running():
        sender.announce(ENDED)
        wait_until(lambda: not any(tmp_path.rglob("*.json")))
    assert [path for path, *_ in receiver.calls] == ["/hook"] * 3


def test_event_for_an_address_that_was_removed_is_not_sent(receiver, tmp_path):
    webhooks.Webhooks(tmp_path, [receiver.url], SECRET).announce(ENDED)
    assert any(tmp_path.rglob("*.json"))
    with webhooks.Webhooks(tmp_path, [], SECRET).running():
        assert (list(tmp_path.iterdir()), receiver.calls) == ([], [])
