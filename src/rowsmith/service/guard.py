"""What every request must pass before any route sees it: Host, Origin, the token and the size limit."""

import hashlib
import hmac
import re
import time
from ipaddress import ip_address

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rowsmith.service.refusal import Refusal
from rowsmith.service.replies import problem_reply
from rowsmith.service.settings import Settings, is_loopback

SESSION_COOKIE = "rowsmith-session"
# A working day.
SESSION_SECONDS = 12 * 3600
_UPLOAD_PATH = re.compile(r"/extract|/jobs|/jobs/\w+/accept")
# The page that asks for the token. It holds no data.
_OPEN_PATHS = frozenset({"/", "/home.css", "/home.js", "/icon.svg"})
# Enough for a large schema: all of any other request, and what an upload may carry besides its file.
_FORM_BYTES = 1_000_000
_HOST = re.compile(r"(?:\[(?P<six>[0-9a-f:.]+)\]|(?P<name>[a-z0-9._-]+))(?::[0-9]+)?")
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app, self._settings = app, settings
        self._names = {name.lower() for name in (settings.host, *settings.allowed_hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        request = HTTPConnection(scope)
        try:
            self._check_host(request)
            _check_origin(request)
            self._check_token(request)
            receive = self._limited(request, receive)
        except Refusal as refusal:
            await problem_reply(refusal)(scope, receive, send_marked)
        else:
            await self._app(scope, receive, send_marked)

    def _check_host(self, request: HTTPConnection) -> None:
        """A web page can point a name of its own at this address, but it cannot own an address."""
        match = _HOST.fullmatch(request.headers.get("host", "").lower())
        host = (match["six"] or match["name"]) if match else ""
        if not (
            host and (is_loopback(host) or host in self._names or (self._settings.token and _is_ip(host)))
        ):
            raise Refusal(403, "wrong-host", "The service is not known by this name. See --allow-host.")

    def _check_token(self, request: HTTPConnection) -> None:
        token = self._settings.token
        if token is None or request.scope["path"] in _OPEN_PATHS:
            return
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and _same(given, token):
            return
        # A session cannot renew itself.
        if request.scope["path"] == "/session" or not _in_session(request, token):
            message = "Give the service's token, in the header Authorization: Bearer TOKEN."
            raise Refusal(401, "no-token", message, {"WWW-Authenticate": "Bearer"})

    def _limited(self, request: HTTPConnection, receive: Receive) -> Receive:
        """Counts the bytes as they come, since a client need not declare them."""
        upload = self._settings.max_upload_bytes if _UPLOAD_PATH.fullmatch(request.scope["path"]) else 0
        left = upload + _FORM_BYTES
        if int(request.headers.get("content-length", 0)) > left:
            raise too_large(upload or _FORM_BYTES)

        async def counted() -> Message:
            nonlocal left
            message = await receive()
            left -= len(message.get("body", b""))
            if left < 0:
                raise too_large(upload or _FORM_BYTES)
            return message

        return counted


def too_large(limit: int) -> Refusal:
    return Refusal(413, "too-large", f"It is larger than the limit of {limit / 1e6:g} MB. Send less at once.")


def session_value(token: str, until: int) -> str:
    """A cookie that shows that the token was given, without holding it."""
    signature = hmac.new(token.encode(), b"session %d" % until, hashlib.sha256).hexdigest()
    return f"{until}.{signature}"


def _in_session(request: HTTPConnection, token: str) -> bool:
    cookie = request.cookies.get(SESSION_COOKIE, "")
    match = re.match(r"[0-9]{1,12}", cookie)
    until = int(match[0]) if match else 0
    return until > time.time() and _same(cookie, session_value(token, until))


def _check_origin(request: HTTPConnection) -> None:
    """Another site may link to the home page, and nothing more. A client that is no browser sends neither."""
    headers = request.headers
    origin, host = headers.get("origin"), headers["host"].lower()
    foreign = origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}")
    elsewhere = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
    if foreign or (elsewhere and request.scope["path"] != "/"):
        raise Refusal(403, "wrong-origin", "Another web page cannot use this service. Open its home page.")


def _same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(), expected.encode())


def _is_ip(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True
