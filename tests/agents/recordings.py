"""Replay a large model's answers. A request that was not recorded fails the test.

docs/models.md says how to record again.
"""

import hashlib
import json
import os
import re
from contextlib import contextmanager
from pathlib import Path

import httpx2

from tests.agents.servers import agent_of, completion, material_of, serving

FOLDER = Path(__file__).parent / "recorded"
# The lists of choices are a class's data, which grows by itself. Pictures differ between library versions.
_CHOICES = re.compile(r'\n- \w+(: .*)?|"enum": \[[^]]*\]')


def fingerprint(request):
    asked = _CHOICES.sub("", f"{material_of(request)}\n{json.dumps(request['response_format'])}")
    digest = hashlib.sha256(f"{request['messages'][0]['content']}{asked}".encode()).hexdigest()
    return f"{agent_of(request)} {digest[:12]}"


def _forward(url, request):
    body = request | {"model": os.environ.get("ROWSMITH_RECORD_MODEL", "default")}
    headers = {"Authorization": f"Bearer {os.environ.get('ROWSMITH_RECORD_KEY', 'none')}"}
    reply = httpx2.post(f"{url}/chat/completions", json=body, headers=headers, timeout=1800)
    return reply.raise_for_status().json()["choices"][0]["message"]["content"]


@contextmanager
def replaying(name):
    path, source = FOLDER / f"{name}.json", os.environ.get("ROWSMITH_RECORD_URL")
    recorded = json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    used, missed = {}, []

    def answer(request):
        key = fingerprint(request)
        if key not in recorded and not source:
            missed.append(key)
            return 400, {"error": {"message": "not recorded"}}
        used[key] = recorded.get(key) or _forward(source, request)
        tokens = len(request["messages"][0]["content"] + material_of(request)) // 3
        return completion(used[key], prompt_tokens=tokens)

    try:
        with serving(answer) as server:
            yield server
    finally:
        if source:
            FOLDER.mkdir(exist_ok=True)
            path.write_text(json.dumps(used, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
        assert not missed, f"These requests have changed, so {path.name} must be recorded again: {missed}"
