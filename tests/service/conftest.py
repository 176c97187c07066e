"""Real services on loopback, each a process of its own."""

import os
import re
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx2
import pymupdf
import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
PATIENCE_SECONDS = 90
UNDECIDED_DATES = (
    b"Date,Description,Amount,Balance\n"
    b"01/02/2025,Opening balance,,100.00\n"
    b"02/02/2025,Coffee,-3.50,96.50\n"
    b"02/03/2025,Refund,10.00,106.50\n"
    b"03/03/2025,Lunch,-6.50,100.00\n"
)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := condition()):
        assert time.monotonic() < deadline, "it did not happen"
        time.sleep(0.05)
    return found


class Server:
    def __init__(self, folder, *options, **variables):
        folder.mkdir(exist_ok=True)
        self.data, self.store, self.log = folder / "data", folder / "store", folder / "log"
        places = ["--port", "0", "--jobs", "1", "--data", str(self.data), "--store", str(self.store)]
        inherited = {name: value for name, value in os.environ.items() if name != "ROWSMITH_TOKEN"}
        with self.log.open("wb") as log:
            command = [sys.executable, "-m", "rowsmith", "serve", *places, *options]
            self.process = subprocess.Popen(command, stderr=log, env=inherited | variables)
        wait_until(lambda: self.process.poll() is not None or "Rowsmith is at" in self.said)
        found = re.search(r"Rowsmith is at (\S+)/ ", self.said)
        self.url = found and found[1]
        self.client = httpx2.Client(base_url=self.url or "", timeout=PATIENCE_SECONDS, trust_env=False)
        self.get, self.post, self.delete = self.client.get, self.client.post, self.client.delete

    @property
    def said(self):
        return self.log.read_text(encoding="utf-8")

    def send(self, name, data=None, *, to="/jobs", headers=None, **form):
        data = (EXAMPLES / name).read_bytes() if data is None else data
        form = {"class": "bank-statement"} | form
        return self.post(to, files={"file": (name, data)}, data=form, headers=headers)

    def ended(self, job):
        job = self.get(f"/jobs/{job['id']}", params={"wait": PATIENCE_SECONDS - 1}).json()
        assert job["expires"], job
        return job

    def read(self, name, data=None, **form):
        reply = self.send(name, data, **form)
        assert reply.status_code == 202, reply.text
        return self.ended(reply.json())

    def stored_bytes(self):
        return b"".join(
            path.read_bytes() for path in self.data.rglob("*") if path.is_file() and path.name != "lock"
        )

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        self.client.close()
        self.process.terminate()
        self.process.wait(PATIENCE_SECONDS)


@contextmanager
def running(folder, *options, **variables):
    server = Server(folder, *options, **variables)
    try:
        yield server
    finally:
        server.stop()
    assert "Traceback" not in server.said, server.said


@pytest.fixture(scope="session")
def service(isolated_session, tmp_path_factory):
    with running(tmp_path_factory.mktemp("service"), "--max-upload", "1") as server:
        assert server.url, server.said
        yield server


@pytest.fixture
def start(tmp_path):
    """Each service that one test starts has the same data folder."""
    with ExitStack() as stack:
        yield lambda *options, **variables: stack.enter_context(running(tmp_path, *options, **variables))


@pytest.fixture(scope="session")
def locked_pdf():
    with pymupdf.open(EXAMPLES / "statement.pdf") as pdf:
        return pdf.tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="open-sesame", owner_pw="owner")
