"""The store's folder: its format version, and how its files are read, written and locked."""

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import msgspec

from rowsmith.core.errors import StoreError, UsageError
from rowsmith.core.files import TEMPORARY_SUFFIX, write_atomic

FORMAT = 1
MARKER = "rowsmith-store.json"
_LOCKS = ".locks"
# What a new repository or a new volume holds before it is a store.
_HARMLESS = re.compile(r"\..*|readme.*|licen[cs]e.*|lost\+found", re.IGNORECASE)
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}")

T = TypeVar("T")


class _Marker(msgspec.Struct):
    format: int


def default_store() -> Path:
    if named := os.environ.get("ROWSMITH_STORE"):
        return Path(named).expanduser()
    from platformdirs import user_data_path

    return user_data_path("rowsmith", appauthor=False) / "store"


def digest(*values: object) -> str:
    return hashlib.sha256(msgspec.json.encode(values)).hexdigest()


def readable_json(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value), indent=2) + b"\n"


def is_name(name: str) -> bool:
    return _NAME.fullmatch(name) is not None


def checked_name(name: str) -> str:
    """A name that is safe as one part of a path."""
    if not is_name(name):
        raise UsageError("bad-name", f"{name!r} cannot be a name. Use up to 64 letters, digits, '-' and '_'.")
    return name


def damaged(path: Path, cause: object) -> StoreError:
    return StoreError(
        "store-damaged", f"{path} cannot be read: {cause}. Correct it, restore it or delete it."
    )


def read_text(path: Path) -> str | None:
    """The file's text, whatever line ends git or an editor gave it; None where there is no file."""
    try:
        return path.read_bytes().decode("utf-8-sig").replace("\r\n", "\n")
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, UnicodeDecodeError) as error:
        raise damaged(path, error) from error


def read_json(path: Path, kind: type[T]) -> T | None:
    text = read_text(path)
    try:
        return None if text is None else msgspec.json.decode(text, type=kind)
    except msgspec.DecodeError as error:
        raise damaged(path, error) from error


def names_in(folder: Path) -> list[str]:
    return sorted(entry.name for entry in entries_in(folder))


def entries_in(folder: Path) -> list[os.DirEntry[str]]:
    """The folder's entries, without hidden ones such as a killed writer's leavings."""
    try:
        with os.scandir(folder) as entries:
            return [entry for entry in entries if not entry.name.startswith(".")]
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        raise StoreError("store-unreadable", f"{folder} cannot be read: {error.strerror}.") from error


class StoreFolder:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()
        self._is_made()

    @property
    def writable(self) -> bool:
        nearest = next(path for path in (self.folder, *self.folder.parents) if path.exists())
        return os.access(nearest, os.W_OK)

    def _is_made(self) -> bool:
        """Whether the folder is a store already. It is refused if it holds anything else."""
        # Listed before the marker is read: another process writes the marker first.
        foreign = any(not _HARMLESS.fullmatch(name) for name in names_in(self.folder))
        marker = read_json(self.folder / MARKER, _Marker)
        if marker is None and (foreign or self.folder.is_file()):
            raise StoreError(
                "not-a-store",
                f"{self.folder} is not a Rowsmith store: it holds other things and no {MARKER}. "
                "Name a new or empty folder with --store.",
            )
        if marker is not None and marker.format > FORMAT:
            raise StoreError(
                "store-format",
                f"{self.folder} is a store of format {marker.format}, and this Rowsmith reads format "
                f"{FORMAT}. Upgrade Rowsmith, or name another folder with --store.",
            )
        return marker is not None

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """Make the store if it is new, and give a failed write its cause."""
        try:
            if not self._is_made():
                ignored = self.folder / ".gitignore"
                if not ignored.exists():
                    write_atomic(ignored, f"{_LOCKS}/\n.*{TEMPORARY_SUFFIX}\n".encode())
                write_atomic(self.folder / MARKER, readable_json(_Marker(FORMAT)))
            yield
        except OSError as error:
            raise StoreError(
                "store-unwritable",
                f"The store {self.folder} cannot be written: {error.strerror}. "
                "Name a writable one with --store, or only read this one with --frozen.",
            ) from error

    def _write(self, path: Path, data: bytes) -> None:
        """Write the file unless it holds this already."""
        if not path.is_file() or path.read_bytes() != data:
            with self._writing():
                write_atomic(path, data)

    def _delete(self, path: Path) -> None:
        if path.exists():
            with self._writing():
                path.unlink(missing_ok=True)

    @contextmanager
    def _locked(self, name: str) -> Iterator[None]:
        """Hold a lock that the system frees when its holder dies."""
        from filelock import FileLock

        lock = FileLock(self.folder / _LOCKS / name)
        with self._writing():
            (self.folder / _LOCKS).mkdir(exist_ok=True)
            lock.acquire()
        try:
            yield
        finally:
            lock.release()
