import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from rowsmith.core.cache import cache_get, cache_put


def found(result):
    return {part["part"]: (part["ok"], part["found"]) for part in json.loads(result.stdout)}


@pytest.fixture
def endpoint():
    """A server that lists one model, and notes the keys that it is sent."""

    class Models(BaseHTTPRequestHandler):
        def do_GET(self):
            server.keys.append(self.headers["Authorization"])
            self.send_response(200 if self.path == "/v1/models" else 404)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(b'{"object": "list", "data": [{"id": "small"}]}')

    with HTTPServer(("127.0.0.1", 0), Models) as server:
        server.keys, server.url = [], f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_doctor_names_each_part_and_makes_no_store(run, store):
    parts = found(run("doctor", "--json"))
    assert parts["sandbox"][1].startswith("embedded")
    assert "nothing leaves" in parts["model"][1]
    assert "rapidocr" in parts["ocr"][1]
    assert str(store.folder) in parts["store"][1]
    assert not store.folder.exists()


def test_newer_store_is_refused_by_every_command_and_doctor_goes_on(run, write, examples, tmp_path):
    write("rowsmith-store.json", {"format": 2})
    extract = ("extract", examples / "statement.csv", "--class", "bank-statement")
    for command in (("mapper", "list"), ("class", "list"), ("blueprint", "list"), extract):
        assert "format 2" in run(*command, "--store", tmp_path, status=1).stderr
    parts = found(run("doctor", "--json", "--store", tmp_path, status=1))
    assert (parts["store"][0], parts["cache"][0]) == (False, True)


def test_doctor_says_what_is_wrong_with_an_endpoint(run, endpoint, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "meant-for-openai")
    assert "It has: small" in run("doctor", "--model", "large", "--base-url", endpoint.url, status=1).stdout
    assert "404" in run("doctor", "--model", "small", "--base-url", endpoint.url + "0", status=1).stdout
    assert len(endpoint.keys) == 2
    assert "meant-for-openai" not in str(endpoint.keys)


def test_cache_clear_removes_cached_text(run):
    cache_put("page", b"text")
    assert "removed: 1" in run("cache", "clear").stderr
    assert cache_get("page") is None
