"""The analyst's home page, and the session that lets a browser use a service with a token."""

import time
from collections.abc import Callable
from pathlib import Path

from fastapi import APIRouter, Request, Response

from rowsmith.service.guard import SESSION_COOKIE, SESSION_SECONDS, session_value
from rowsmith.service.state import Served

_FOLDER = Path(__file__).parent / "page"
_FILES = {
    "/": ("home.html", "text/html"),
    "/home.css": ("home.css", "text/css"),
    "/home.js": ("home.js", "text/javascript"),
    "/icon.svg": ("icon.svg", "image/svg+xml"),
}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)

router = APIRouter(include_in_schema=False)


@router.post("/session")
def open_session(request: Request, service: Served) -> Response:
    """The guard has seen the token. Links and pictures cannot send it, so they get a cookie."""
    reply = Response(status_code=204)
    if token := service.settings.token:
        value = session_value(token, int(time.time()) + SESSION_SECONDS)
        secure = request.headers.get("origin", "").startswith("https:")
        reply.set_cookie(SESSION_COOKIE, value, httponly=True, samesite="strict", secure=secure)
    return reply


def _serving(name: str, media_type: str) -> Callable[[], Response]:
    headers = {"Content-Security-Policy": _POLICY}
    return lambda: Response((_FOLDER / name).read_bytes(), headers=headers, media_type=media_type)


for _path, _file in _FILES.items():
    router.add_api_route(_path, _serving(*_file))
