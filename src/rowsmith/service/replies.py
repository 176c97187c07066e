"""Replies, and their place in the OpenAPI description. FastAPI does not know the structs that they hold."""

from typing import Any
from urllib.parse import quote

import msgspec
from starlette.responses import Response

from rowsmith.core.table import Json
from rowsmith.output.jsonl import ENCODER
from rowsmith.service.refusal import Problem, Refusal

MEDIA_TYPES = {
    "jsonl": "application/x-ndjson",
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
COMPONENTS: Json = {}
"""The schema of every struct that `described` has met."""


def json_reply(value: object, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    return Response(ENCODER.encode(value), status, headers, "application/json")


def problem_reply(refusal: Refusal) -> Response:
    message = refusal.detail.encode(errors="replace").decode()
    return json_reply(Problem(refusal.cause, message), refusal.status_code, dict(refusal.headers or {}))


def file_reply(data: bytes, stem: str, format: str) -> Response:
    disposition = f"attachment; filename*=UTF-8''{quote(stem, safe='')}.{format}"
    return Response(data, headers={"Content-Disposition": disposition}, media_type=MEDIA_TYPES[format])


def described(kind: Any, description: str) -> Json:
    (schema,), components = msgspec.json.schema_components([kind], ref_template="#/components/schemas/{name}")
    COMPONENTS.update(_with_numbers(components))
    return {"description": description, "content": {"application/json": {"schema": schema}}}


def described_file(description: str, *formats: str) -> Json:
    return {"description": description, "content": {MEDIA_TYPES[format]: {} for format in formats}}


def _with_numbers(node: Any) -> Any:
    """Amounts are written as numbers, where msgspec by default writes strings."""
    if isinstance(node, list):
        return [_with_numbers(item) for item in node]
    if not isinstance(node, dict):
        return node
    if node.get("format") == "decimal":
        return {"type": "number"}
    return {key: _with_numbers(value) for key, value in node.items()}
