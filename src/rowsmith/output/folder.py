"""The output folder: the files of each document, written so that a killed run leaves none half made."""

import errno
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Literal, TypeVar

import msgspec

from rowsmith.core.errors import OutputError, UsageError
from rowsmith.core.files import write_atomic
from rowsmith.core.result import Result
from rowsmith.core.table import Json
from rowsmith.output.jsonl import ENCODER, RECORDS, indented
from rowsmith.output.places import RecordPlaces, StoredTable, TablesFile, encode_places
from rowsmith.output.report import Report

Format = Literal["jsonl", "csv", "xlsx"]
FORMATS: tuple[Format, ...] = ("jsonl", "csv", "xlsx")
WORK_FOLDER = ".rowsmith"
"""Holds the lock and the files being written, and marks a folder as Rowsmith's output."""
SUMMARY_FILE = "summary.json"
VIEW_FOLDER = "view"
OWN_ENTRIES = frozenset(
    {"records", "review", "tables", "provenance", "reports", "accepted", VIEW_FOLDER, SUMMARY_FILE}
)

_REPORT = msgspec.json.Decoder(Report)
_TABLES = msgspec.json.Decoder(TablesFile)
_PROVENANCE = msgspec.json.Decoder(RecordPlaces)

T = TypeVar("T")


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Give a failed write its cause."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise OutputError(
                "disk-full", f"{path} cannot be written: the disk is full. Make room and run this again."
            ) from error
        raise OutputError(
            "output-unwritable", f"{path} cannot be written: {error.strerror}. Choose another place."
        ) from error


class OutputFolder:
    """A document's report goes first and comes back last: where there is one, its other files are whole."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._scratch = root / WORK_FOLDER / "writing"

    def report_path(self, name: str) -> Path:
        return self._path("reports", name, "json")

    def records_path(self, name: str, published: bool, format: Format = "jsonl") -> Path:
        return self._path("records" if published else "review", name, format)

    def tables_path(self, name: str) -> Path:
        return self._path("tables", name, "json")

    def provenance_path(self, name: str) -> Path:
        return self._path("provenance", name, "jsonl")

    def evidence_path(self, name: str, format: Format) -> Path:
        """Of a corrected document: its records as they were read, and the workbook that corrected them."""
        return self._path("accepted", name, format)

    def names(self) -> list[str]:
        """Every document that has a report, in order."""
        reports = self.root / "reports"
        paths = (path for path in reports.rglob("*.json") if path.is_file())
        return sorted(path.relative_to(reports).as_posix().removesuffix(".json") for path in paths)

    def read_report(self, name: str) -> Report | None:
        path = self.report_path(name)
        return _read(path, _REPORT.decode) if path.is_file() else None

    def read_records(self, report: Report) -> list[Json]:
        """Published or held back. Numbers with a decimal point are `Decimal`."""
        if report.status == "failed":
            return []
        return _read(self.records_path(report.name, report.published), RECORDS.decode_lines)

    def read_tables(self, report: Report) -> list[StoredTable]:
        if report.status == "failed":
            return []
        return _read(self.tables_path(report.name), _TABLES.decode).tables

    def read_provenance(self, report: Report) -> list[RecordPlaces]:
        if report.status == "failed":
            return []
        return _read(self.provenance_path(report.name), _PROVENANCE.decode_lines)

    def is_whole(self, report: Report) -> bool:
        """Whether the files that the report stands for are still there."""
        name = report.name
        paths = (
            self.records_path(name, report.published),
            self.tables_path(name),
            self.provenance_path(name),
        )
        return report.status == "failed" or all(path.is_file() for path in paths)

    def write(self, result: Result, report: Report) -> None:
        """Replace all of a document's files."""
        self._remove(self.report_path(report.name))
        tables, provenance = self.tables_path(report.name), self.provenance_path(report.name)
        if report.status == "failed":
            self._remove(tables, provenance)
        else:
            for path, data in zip((tables, provenance), encode_places(result), strict=True):
                self.put(path, data)
        self.commit(report, result.records)

    def write_corrected(
        self, report: Report, records: Sequence[Json], places: Sequence[RecordPlaces]
    ) -> None:
        """Replace a document's records and their provenance. Its verbatim tables stay."""
        self._remove(self.report_path(report.name))
        self.put(self.provenance_path(report.name), ENCODER.encode_lines(places))
        self.commit(report, records)

    def commit(self, report: Report, records: Sequence[Json]) -> None:
        """Put the records where the report's status says, then the report, and remove every other copy."""
        name = report.name
        path = None if report.status == "failed" else self.records_path(name, report.published)
        copies = [
            self.records_path(name, published, format) for published in (True, False) for format in FORMATS
        ]
        if path is not None:
            self.put(path, ENCODER.encode_lines(records))
        self._remove(*(copy for copy in copies if copy != path))
        self.put(self.report_path(name), indented(report))

    def put(self, path: Path, data: bytes) -> None:
        with writing(path):
            write_atomic(path, data, self._scratch)

    @contextmanager
    def locked(self, on_wait: Callable[[], None] = lambda: None) -> Iterator[None]:
        """Hold the folder against other runs, waiting for one that has it. A dead run's hold ends."""
        from filelock import FileLock, Timeout

        lock = FileLock(self.root / WORK_FOLDER / "lock")
        with writing(self.root):
            self._scratch.parent.mkdir(parents=True, exist_ok=True)
            try:
                lock.acquire(blocking=False)
            except Timeout:
                on_wait()
                lock.acquire()
        try:
            shutil.rmtree(self._scratch, ignore_errors=True)
            with writing(self.root):
                self._scratch.mkdir(exist_ok=True)
            yield
        finally:
            lock.release()

    def _path(self, folder: str, name: str, suffix: str) -> Path:
        if not _stays_inside(name):
            raise UsageError("bad-name", f"{name!r} is not the name of a document in {self.root}.")
        return self.root / f"{folder}/{name}.{suffix}"

    def _remove(self, *paths: Path) -> None:
        with writing(self.root):
            for path in paths:
                path.unlink(missing_ok=True)


@lru_cache(maxsize=1)
def _stays_inside(name: str) -> bool:
    """Remembered, since writing a document asks a dozen times."""
    path = Path(name)
    return bool(path.name) and not path.anchor and ".." not in path.parts and "\0" not in name


def _read(path: Path, decode: Callable[[bytes], T]) -> T:
    try:
        return decode(path.read_bytes())
    except (OSError, msgspec.DecodeError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise OutputError(
            "output-damaged", f"{path} cannot be read: {cause}. Extract its document again with --force."
        ) from error
