"""Jobs on disk: a folder each, with the upload, its ticket and its outputs."""

import logging
import re
import secrets
import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import IO

import msgspec
from msgspec import Struct

from rowsmith.batch.outcome import Outcome
from rowsmith.core.files import write_atomic
from rowsmith.core.job import Job
from rowsmith.output.folder import OutputFolder, writing

_TICKET_FILE = "ticket.json"
_PASSWORD_FILE = "password"
# What some disk forbids in a name, and the marks that reorder what a person reads.
_UNSAFE = re.compile('[\x00-\x1f\x7f<>:"|?*\u2028-\u202e\u2066-\u2069]')
# Disks allow 255 bytes for a name, and the outputs add a suffix to it.
_NAME_BYTES = 200

_log = logging.getLogger(__name__)


class Ticket(Struct, frozen=True, kw_only=True):
    id: str
    name: str
    job: Job
    """What the client asked for. The store, the sandbox and the model are added when it runs."""
    batch: str | None
    created: float
    locked: bool
    """Whether it came with a password."""
    endings: int = 0
    """It ends once more each time that it is read again or accepted."""
    ended: float | None = None
    outcome: Outcome | None = None


class Spool:
    """A job exists once its ticket does, so that is written last and removed first."""

    def __init__(self, root: Path) -> None:
        self._root = root

    def add(self, name: str, upload: IO[bytes], job: Job, batch: str | None, password: str | None) -> Ticket:
        ticket = Ticket(
            id=secrets.token_hex(16),
            name=_safe_name(name),
            job=job,
            batch=batch,
            created=time.time(),
            locked=password is not None,
        )
        try:
            with writing(self._root):
                (self._root / ticket.id).mkdir()
                with self.document(ticket).open("wb") as copy:
                    shutil.copyfileobj(upload, copy)
            self.save(ticket, password)
        except BaseException:
            self.remove(ticket.id)
            raise
        return ticket

    def save(self, ticket: Ticket, password: str | None = None) -> None:
        """The password is on disk only while the job waits or runs."""
        folder = self._root / ticket.id
        with writing(folder):
            if password is not None:
                write_atomic(folder / _PASSWORD_FILE, password.encode())
            write_atomic(folder / _TICKET_FILE, msgspec.json.encode(ticket))
        if password is None:
            self.forget_password(ticket)

    def password(self, ticket: Ticket) -> str | None:
        with suppress(FileNotFoundError):
            return (self._root / ticket.id / _PASSWORD_FILE).read_bytes().decode()
        return None

    def forget_password(self, ticket: Ticket) -> None:
        (self._root / ticket.id / _PASSWORD_FILE).unlink(missing_ok=True)

    def document(self, ticket: Ticket) -> Path:
        return self._root / ticket.id / "document"

    def output(self, ticket: Ticket) -> OutputFolder:
        return OutputFolder(self._root / ticket.id / "out")

    def remove(self, job_id: str) -> None:
        with suppress(OSError):
            (self._root / job_id / _TICKET_FILE).unlink()
        shutil.rmtree(self._root / job_id, ignore_errors=True)

    def recover(self) -> list[Ticket]:
        """Every job, oldest first. What a killed service left half made is cleared away."""
        tickets = []
        for folder in self._root.glob("[0-9a-f]" * 32):
            try:
                ticket = msgspec.json.decode((folder / _TICKET_FILE).read_bytes(), type=Ticket)
            except FileNotFoundError:
                self.remove(folder.name)
            except (OSError, msgspec.DecodeError) as error:
                _log.warning("%s is passed over: %s. Restore its ticket or delete it.", folder, error)
            else:
                tickets.append(ticket)
                if ticket.outcome:
                    self.forget_password(ticket)
        return sorted(tickets, key=lambda ticket: ticket.created)


def _safe_name(given: str) -> str:
    """The last part of the client's name for the file. A long one keeps its end, which has the extension."""
    name = _UNSAFE.sub("_", re.split(r"[/\\]", given)[-1])
    return name.encode(errors="replace")[-_NAME_BYTES:].decode(errors="ignore").strip(". ") or "document"
