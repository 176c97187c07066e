"""What the operator decides. A client can change none of it."""

import re
from ipaddress import ip_address
from pathlib import Path

import httpx2
from msgspec import Struct

from rowsmith.core.errors import UsageError
from rowsmith.core.job import ModelSettings, SandboxChoice

TOKEN_VARIABLE = "ROWSMITH_TOKEN"
SECRET_VARIABLE = "ROWSMITH_WEBHOOK_SECRET"
# Too long to be guessed over a network, and fit for an HTTP header.
_SECRET = re.compile(r"[!-~]{16,}")
_MAKE_ONE = 'Make one with: python -c "import secrets; print(secrets.token_urlsafe())"'


class Settings(Struct, frozen=True, kw_only=True):
    data: Path
    store: Path
    host: str
    port: int
    allowed_hosts: tuple[str, ...]
    """The names that clients know the service by, besides localhost and `host`."""
    token: str | None
    webhooks: tuple[str, ...]
    webhook_secret: str | None
    max_upload_bytes: int
    max_queue: int
    keep_seconds: float
    jobs: int | None
    timeout: float | None
    sandbox: SandboxChoice
    frozen: bool
    model: ModelSettings | None

    def __post_init__(self) -> None:
        if self.token is not None:
            _require_secret(TOKEN_VARIABLE, self.token, "A short token can be guessed.")
        for host in (self.host, *self.allowed_hosts):
            if not is_loopback(host):
                _require_secret(TOKEN_VARIABLE, self.token, f"Other machines can reach {host!r}.")
        for address in self.webhooks:
            _check_address(address)
            _require_secret(SECRET_VARIABLE, self.webhook_secret, "Webhooks are signed.")


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _require_secret(variable: str, secret: str | None, reason: str) -> None:
    if not _SECRET.fullmatch(secret or ""):
        message = f"{reason} Set {variable} to 16 or more ASCII characters without spaces. {_MAKE_ONE}"
        raise UsageError("no-secret", message)


def _check_address(address: str) -> None:
    wrong = UsageError("bad-option", f"--webhook {address}: write it as https://HOST/PATH.")
    try:
        url = httpx2.URL(address)
    except httpx2.InvalidURL as error:
        raise wrong from error
    if url.scheme not in ("http", "https") or not url.host:
        raise wrong
