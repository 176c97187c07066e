"""Telling the operator's addresses that a document has ended. An event stays on disk until it is taken."""

import hashlib
import hmac
import logging
import shutil
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import httpx2
import msgspec
from msgspec import Struct

from rowsmith.core.files import write_atomic
from rowsmith.service.spool import Ticket
from rowsmith.store.folder import digest

SIGNATURE_HEADER = "Rowsmith-Signature"
# Soon enough for a receiver's restart, and long enough in all, about 16 hours, for a night's outage.
RETRY_SECONDS = (1, 5, 30, 120, 600, 3600, 3 * 3600, 12 * 3600)
_TIMEOUT_SECONDS = 10

_log = logging.getLogger(__name__)


class _Delivery(Struct, frozen=True):
    body: str
    failures: int = 0
    due: float = 0.0


class Webhooks:
    """Each address has a folder and a thread, so one that is down delays no other."""

    def __init__(self, root: Path, addresses: Sequence[str], secret: str) -> None:
        self._root = root
        self._outboxes = [_Outbox(root / digest(address), address, secret) for address in set(addresses)]

    def announce(self, ticket: Ticket) -> None:
        """The event holds no words or figures from the document. Raises `OSError`."""
        assert ticket.outcome is not None
        event_id = f"{ticket.id}-{ticket.endings}"
        event = {
            "event": event_id,
            "job": ticket.id,
            "name": ticket.name,
            "class": ticket.job.table_class,
            "batch": ticket.batch,
            "status": ticket.outcome.status,
            "pages": ticket.outcome.pages,
            "records": ticket.outcome.records,
        }
        for outbox in self._outboxes:
            outbox.put(event_id, _Delivery(msgspec.json.encode(event).decode()))

    @contextmanager
    def running(self) -> Iterator[None]:
        """Events for an address that is no longer configured are dropped."""
        for folder in set(self._root.glob("[0-9a-f]" * 64)) - {outbox.folder for outbox in self._outboxes}:
            shutil.rmtree(folder, ignore_errors=True)
        for outbox in self._outboxes:
            outbox.start()
        try:
            yield
        finally:
            for outbox in self._outboxes:
                outbox.stop()


class _Outbox:
    def __init__(self, folder: Path, address: str, secret: str) -> None:
        self.folder = folder
        self._address, self._secret = httpx2.URL(address), secret.encode()
        self._changed = threading.Condition()
        self._waiting: dict[str, _Delivery] = {}
        self._stopped = False

    def start(self) -> None:
        for path in self.folder.glob("*.json"):
            try:
                self._waiting[path.stem] = msgspec.json.decode(path.read_bytes(), type=_Delivery)
            except (OSError, msgspec.DecodeError) as error:
                _log.warning("%s is passed over: %s. Delete it.", path, error)
        threading.Thread(target=self._run, daemon=True).start()

    def stop(self) -> None:
        with self._changed:
            self._stopped = True
            self._changed.notify()

    def put(self, event_id: str, delivery: _Delivery) -> None:
        with self._changed:
            self._waiting[event_id] = delivery
            self._changed.notify()
            write_atomic(self._path(event_id), msgspec.json.encode(delivery))

    def _path(self, event_id: str) -> Path:
        return self.folder / f"{event_id}.json"

    def _run(self) -> None:
        # Neither a redirect nor a proxy named in the environment may take an event elsewhere.
        with httpx2.Client(timeout=_TIMEOUT_SECONDS, follow_redirects=False, trust_env=False) as client:
            while due := self._next_due():
                try:
                    self._attempt(client, *due)
                except OSError as error:
                    _log.error("%s cannot be written: %s.", self.folder, error.strerror)

    def _next_due(self) -> tuple[str, _Delivery] | None:
        with self._changed:
            while not self._stopped:
                first = min(self._waiting, key=lambda event_id: self._waiting[event_id].due, default=None)
                if first and self._waiting[first].due <= time.time():
                    return first, self._waiting.pop(first)
                self._changed.wait(self._waiting[first].due - time.time() if first else None)
        return None

    def _attempt(self, client: httpx2.Client, event_id: str, delivery: _Delivery) -> None:
        fault = self._send(client, delivery.body.encode())
        failures = delivery.failures + 1
        if fault and failures <= len(RETRY_SECONDS):
            self.put(event_id, _Delivery(delivery.body, failures, time.time() + RETRY_SECONDS[failures - 1]))
        else:
            self._path(event_id).unlink(missing_ok=True)
        if fault:
            then = "It is given up" if failures > len(RETRY_SECONDS) else "It will be sent again"
            # The rest of an address is often a secret.
            _log.warning("Webhook %s to %s failed: %s. %s.", event_id, self._address.host, fault, then)

    def _send(self, client: httpx2.Client, body: bytes) -> str | None:
        """Returns what went wrong. The reply's body is never read."""
        now = int(time.time())
        signature = hmac.new(self._secret, b"%d.%b" % (now, body), hashlib.sha256).hexdigest()
        headers = {"Content-Type": "application/json", SIGNATURE_HEADER: f"t={now},v1={signature}"}
        try:
            with client.stream("POST", self._address, content=body, headers=headers) as reply:
                return None if reply.is_success else f"status {reply.status_code}"
        except httpx2.HTTPError as error:
            return type(error).__name__
