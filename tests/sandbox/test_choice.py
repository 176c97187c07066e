"""What `auto` and `docker` do where the engine is absent, dead, remote or without its image."""

import hashlib
import http.server
import json
import socket
import subprocess
import sys
import tempfile
import threading

import pytest

from rowsmith.core.errors import SandboxError
from rowsmith.sandbox import open_sandbox, probe
from rowsmith.sandbox.address import engine_address

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs Unix sockets")


@pytest.fixture
def socket_path(monkeypatch):
    # The path of a socket has to be short.
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        monkeypatch.setenv("DOCKER_HOST", f"unix://{folder}/engine")
        yield f"{folder}/engine"


def chosen_by_auto():
    with open_sandbox("auto") as sandbox:
        assert sandbox.run("def map_table(table): return table", b"1") == b"1"
        return sandbox.name


def test_auto_without_an_engine_never_imports_the_sdk(socket_path):
    code = "import sys, rowsmith.sandbox as s; print(s.open_sandbox('auto').name, 'docker' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code]).split() == [b"embedded", b"False"]


def test_demanding_an_absent_engine_says_where_it_looked_and_what_to_do(socket_path):
    with pytest.raises(SandboxError, match=rf"{socket_path} \(.*No such file.*--sandbox embedded"):
        open_sandbox("docker")
    assert probe() == f"embedded: no Docker engine listens at unix://{socket_path}"


@pytest.mark.parametrize("listening", [False, True], ids=["stale socket", "silent engine"])
def test_auto_gives_up_on_a_dead_engine(socket_path, monkeypatch, listening):
    monkeypatch.setattr("rowsmith.sandbox.client.GREETING_SECONDS", 0.1)
    with socket.socket(socket.AF_UNIX) as engine:
        engine.bind(socket_path)
        if listening:
            engine.listen()
        assert chosen_by_auto() == "embedded"
        assert probe().startswith("embedded: no Docker engine answers")


def test_auto_never_contacts_an_engine_over_the_network(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as engine:
        monkeypatch.setenv("DOCKER_HOST", f"tcp://127.0.0.1:{engine.getsockname()[1]}")
        assert chosen_by_auto() == "embedded"
        assert "another machine" in probe()
        engine.setblocking(False)
        with pytest.raises(BlockingIOError):
            engine.accept()


def test_current_context_names_the_engine(tmp_path, monkeypatch):
    address = f"unix://{tmp_path}/desktop.sock"
    context = tmp_path / "contexts" / "meta" / hashlib.sha256(b"desktop").hexdigest()
    context.mkdir(parents=True)
    (context / "meta.json").write_text(json.dumps({"Endpoints": {"docker": {"Host": address}}}), "utf-8")
    (tmp_path / "config.json").write_text('{"currentContext": "desktop"}', "utf-8")
    monkeypatch.setenv("DOCKER_CONFIG", str(tmp_path))
    monkeypatch.delenv("DOCKER_HOST", raising=False)
    monkeypatch.delenv("DOCKER_CONTEXT", raising=False)
    assert engine_address() == address


@pytest.fixture
def registry_requests(docker_engine, monkeypatch):
    """Name a base image in a registry that has none, and list what the registry is asked."""
    requests = []

    class EmptyRegistry(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(404)

        def log_request(self, code="-", size="-"):
            requests.append(code)

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), EmptyRegistry) as registry:
        threading.Thread(target=registry.serve_forever, daemon=True).start()
        monkeypatch.setenv("ROWSMITH_BASE_IMAGE", f"127.0.0.1:{registry.server_port}/absent:1")
        yield requests
        registry.shutdown()


def test_auto_does_not_repeat_a_failed_pull_but_a_demand_does(registry_requests):
    assert chosen_by_auto() == "embedded"
    if not registry_requests:
        pytest.skip("the engine is in a virtual machine, and cannot see this loopback")
    registry_requests.clear()
    assert chosen_by_auto() == "embedded"
    assert registry_requests == []
    with pytest.raises(SandboxError, match="absent:1"):
        open_sandbox("docker")
    assert registry_requests
