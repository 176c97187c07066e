"""A job's life: accepted, read by the pool, ended, perhaps read again, and expired."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import IO

from msgspec.structs import replace

from rowsmith.batch.inputs import Input
from rowsmith.batch.outcome import Outcome, outcome_of
from rowsmith.batch.pool import Pool
from rowsmith.batch.task import Task
from rowsmith.core.errors import OutputError, RowsmithError
from rowsmith.core.job import Job
from rowsmith.core.result import Finding
from rowsmith.service.refusal import Refusal
from rowsmith.service.settings import Settings
from rowsmith.service.spool import Spool, Ticket

# Most documents take a fraction of this, so a place has usually come free by then.
_RETRY_AFTER_SECONDS = 1
# An upload outlives its time by no more than this.
_SWEEP_SECONDS = 60.0

_log = logging.getLogger(__name__)


@dataclass
class Entry:
    ticket: Ticket
    password: str | None = None
    """Kept in memory for as long as the job is, to draw its pages and to read it again."""
    reading: Future[Outcome] | None = None
    settled: Future[None] = field(default_factory=Future)
    """Done once the ticket has its outcome."""
    amending: bool = False


class Queue:
    def __init__(
        self, settings: Settings, spool: Spool, pool: Pool, on_end: Callable[[Ticket], None]
    ) -> None:
        self.spool = spool
        self._settings, self._pool, self._on_end = settings, pool, on_end
        self._lock = threading.RLock()
        self._entries: dict[str, Entry] = {}
        self._places_taken = 0

    @contextmanager
    def running(self) -> Iterator[None]:
        """Take up the jobs that an earlier service accepted, and expire those that are old."""
        with self._lock:
            for ticket in self.spool.recover():
                entry = self._entries[ticket.id] = Entry(ticket, self.spool.password(ticket))
                if ticket.outcome is None:
                    self._start(entry)
                elif ticket.outcome.status == "review":
                    self._catch_up(entry)
        self._expire()
        stopped = threading.Event()
        threading.Thread(target=self._sweep, args=(stopped,), daemon=True).start()
        try:
            yield
        finally:
            stopped.set()

    def job_to_run(self, asked: Job) -> Job:
        settings = self._settings
        frozen = asked.frozen or settings.frozen
        return replace(
            asked, store=str(settings.store), sandbox=settings.sandbox, frozen=frozen, model=settings.model
        )

    def require_room(self) -> None:
        if self._places_taken >= self._settings.max_queue:
            message = (
                f"The queue is full, at {self._settings.max_queue} documents. Send this one again shortly."
            )
            raise Refusal(429, "queue-full", message, {"Retry-After": str(_RETRY_AFTER_SECONDS)})

    def add(self, name: str, upload: IO[bytes], job: Job, batch: str | None, password: str | None) -> Entry:
        with self._lock:
            self.require_room()
            # Held while the upload is copied, which is too slow to do under the lock.
            self._places_taken += 1
        try:
            entry = Entry(self.spool.add(name, upload, job, batch, password), password)
        except BaseException:
            with self._lock:
                self._places_taken -= 1
            raise
        with self._lock:
            self._places_taken -= 1
            self._entries[entry.ticket.id] = entry
            self._start(entry)
        return entry

    def get(self, job_id: str) -> Entry:
        with self._lock:
            if job_id not in self._entries:
                raise Refusal(404, "unknown-job", "There is no such job. It may have expired.")
            return self._entries[job_id]

    def entries(self, batch: str | None = None) -> list[Entry]:
        """Oldest first."""
        with self._lock:
            return [entry for entry in self._entries.values() if batch in (None, entry.ticket.batch)]

    @contextmanager
    def ended(self, job_id: str) -> Iterator[tuple[Entry, Outcome]]:
        """A job that has ended. It is neither read again nor deleted while this is held."""
        with self._lock:
            entry = self.get(job_id)
            if entry.ticket.outcome is None or entry.amending:
                raise Refusal(
                    409, "not-ended", f"{entry.ticket.name} is still being read. Ask again shortly."
                )
            yield entry, entry.ticket.outcome

    @contextmanager
    def amending(self, job_id: str) -> Iterator[Entry]:
        """Keep a held-back job for one person's answer or acceptance."""
        with self.ended(job_id) as (entry, outcome):
            if outcome.status != "review":
                raise Refusal(
                    409, "not-held-back", f"{outcome.name} is not held back: it is {outcome.status}."
                )
            entry.amending = True
        try:
            yield entry
        finally:
            entry.amending = False

    def again(self, job_id: str, password: str | None = None) -> Entry:
        with self.ended(job_id) as (entry, outcome):
            password = password or entry.password
            if outcome.status == "accepted":
                raise Refusal(409, "accepted", f"{outcome.name} was accepted, so it is not read again.")
            if entry.ticket.locked and not password:
                message = f"The password of {outcome.name} is not kept over a restart. Give it again."
                raise Refusal(409, "password-needed", message)
            self.require_room()
            ticket = replace(entry.ticket, ended=None, outcome=None, locked=password is not None)
            self.spool.save(ticket, password)
            entry.ticket, entry.password, entry.settled = ticket, password, Future()
            self._start(entry)
            return entry

    def settle(self, entry: Entry, outcome: Outcome) -> None:
        """Give the job its outcome. On a full disk it is only in memory, and a restart reads it again."""
        with self._lock:
            ticket = replace(
                entry.ticket, outcome=outcome, ended=time.time(), endings=entry.ticket.endings + 1
            )
            try:
                # The event comes first: a kill between the two repeats it, and cannot lose it.
                self._on_end(ticket)
                self.spool.save(ticket)
            except (OutputError, OSError) as error:
                _log.error("Job %s: %s", ticket.id, error)
            entry.ticket = ticket

    def delete(self, job_id: str) -> None:
        with self._lock:
            entry = self.get(job_id)
            if entry.amending or (entry.reading and not entry.reading.cancel()):
                raise Refusal(
                    409, "running", f"{entry.ticket.name} is being read. Delete it once it has ended."
                )
            del self._entries[job_id]
        self.spool.remove(job_id)

    def expires(self, ticket: Ticket) -> float | None:
        return None if ticket.ended is None else ticket.ended + self._settings.keep_seconds

    def _catch_up(self, entry: Entry) -> None:
        """A kill may have come between a person's decision and the ticket that records it."""
        ticket = entry.ticket
        with suppress(OutputError):
            report = self.spool.output(ticket).read_report(ticket.name)
            if report and report.status != "review":
                self.settle(entry, outcome_of(Input(ticket.name), report))

    def _start(self, entry: Entry) -> None:
        ticket = entry.ticket
        document = Input(ticket.name, self.spool.document(ticket))
        output = self.spool.output(ticket).root
        task = Task(self.job_to_run(ticket.job), document, output, entry.password, force=True)
        entry.reading = self._pool.submit(task)
        self._places_taken += 1
        entry.reading.add_done_callback(partial(self._finish, entry))

    def _finish(self, entry: Entry, reading: Future[Outcome]) -> None:
        with self._lock:
            self._places_taken -= 1
            entry.reading = None
            # It was deleted, or the service is stopping and its ticket still waits.
            with suppress(CancelledError):
                self.settle(entry, _outcome(entry.ticket, reading))
            entry.settled.set_result(None)

    def _sweep(self, stopped: threading.Event) -> None:
        while not stopped.wait(min(_SWEEP_SECONDS, self._settings.keep_seconds)):
            self._expire()

    def _expire(self) -> None:
        for entry in self.entries():
            with self._lock, suppress(Refusal):
                if (expires := self.expires(entry.ticket)) and expires <= time.time():
                    self.delete(entry.ticket.id)


def _outcome(ticket: Ticket, reading: Future[Outcome]) -> Outcome:
    """A fault of the machine, such as a sandbox that is down, fails this job and leaves the service up."""
    try:
        return reading.result()
    except CancelledError:
        raise
    except Exception as error:
        _log.error("Job %s: %s", ticket.id, error)
        finding = Finding(error.cause if isinstance(error, RowsmithError) else "internal-error", str(error))
    return Outcome(
        name=ticket.name,
        source=ticket.name,
        status="failed",
        sha256="",
        pages=0,
        records=0,
        finding_count=1,
        findings=(finding,),
    )
