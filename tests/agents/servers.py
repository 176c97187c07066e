"""A server on loopback that answers as a test tells it to: for faults, and to replay recorded answers."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace


def completion(text, finish="stop", prompt_tokens=None, refusal=None):
    message = {"role": "assistant", "content": text, "refusal": refusal}
    usage = prompt_tokens and {"prompt_tokens": prompt_tokens, "completion_tokens": 5, "total_tokens": 0}
    return {"choices": [{"index": 0, "finish_reason": finish, "message": message}], "usage": usage}


def agent_of(request):
    return request["response_format"]["json_schema"]["name"]


def material_of(request):
    content = request["messages"][1]["content"]
    return content if isinstance(content, str) else content[0]["text"]


@contextmanager
def serving(answer):
    """`answer` takes a request, and gives a body, or a status with a body and perhaps headers."""
    requests, keys = [], []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            requests.append(request)
            keys.append(self.headers["Authorization"])
            reply = answer(request)
            status, body, *headers = reply if isinstance(reply, tuple) else (200, reply)
            data = body if isinstance(body, bytes) else json.dumps(body).encode()
            with suppress(OSError):
                self.send_response(status)
                for name, value in [("Content-Type", "application/json"), *headers]:
                    self.send_header(name, value)
                self.send_header("Content-Length", str(len(data)))
                self.end_headers()
                self.wfile.write(data)

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield SimpleNamespace(url=f"http://127.0.0.1:{server.server_port}/v1", requests=requests, keys=keys)
    finally:
        server.shutdown()
        server.server_close()
