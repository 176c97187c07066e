"""From the paths that a person gave to the documents of a run, each under a name of its own."""

import hashlib
import os
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path, PurePosixPath

from msgspec import Struct

from rowsmith.core.errors import DocumentError
from rowsmith.document import SUFFIXES, check_size
from rowsmith.document.formats import format_of
from rowsmith.output.folder import OWN_ENTRIES, SUMMARY_FILE, WORK_FOLDER

# Hidden files, and what office suites, archivers and file managers leave beside documents.
_CLUTTER_PREFIXES = (".", "~$")
_CLUTTER = frozenset({"thumbs.db", "desktop.ini", "__macosx"})
# Disks allow 255 bytes for a name, and the outputs add a suffix to it.
_LONGEST_NAME = 240


class Input(Struct, frozen=True):
    name: str
    """What its outputs are called: its path below the folder that was given, with forward slashes."""
    path: Path | None = None
    data: bytes | None = None
    """The document itself, where it has no path."""

    @property
    def source(self) -> str | None:
        return None if self.path is None else _as_text(self.path.absolute())

    @property
    def size(self) -> int:
        """In bytes; 0 for a file that is out of reach."""
        with suppress(OSError):
            return self.path.stat().st_size if self.path else len(self.data or b"")
        return 0

    def read(self) -> bytes:
        """Raises `DocumentError`."""
        if self.path is None:
            return self.data or b""
        try:
            check_size(self.name, self.path.stat().st_size)
            return self.path.read_bytes()
        except OSError as error:
            message = f"{self} cannot be opened: {error.strerror}. Check the path."
            raise DocumentError("unreadable-file", message) from error

    def __str__(self) -> str:
        return self.name if self.path is None else _as_text(self.path)


class Skipped(Struct, frozen=True):
    source: str
    reason: str


class Inputs(Struct, frozen=True):
    documents: list[Input]
    skipped: list[Skipped] = []


def unnamed(stem: str, data: bytes) -> Input:
    """Bytes with no file name. Only text has no signature to be known by, so it gets an extension."""
    try:
        format_of(stem, data)
    except DocumentError as error:
        if error.cause == "unsupported":
            from rowsmith.document.text import decode_text
            from rowsmith.table.flat.dialect import find_dialect

            stem += ".csv" if find_dialect(decode_text(data).splitlines()) else ".txt"
    return Input(stem, data=data)


def find_inputs(paths: Iterable[Path], exclude: Iterable[Path] = ()) -> Inputs:
    """Every file named, whatever its kind, and the supported files below every folder named. Each once."""
    found = Inputs([], [])
    seen = {path.resolve() for path in exclude}
    taken: set[str] = set()
    for root in paths:
        is_folder = root.is_dir()
        for path in _files_below(root, seen, found.skipped) if is_folder else [root]:
            # A link counts as a file of its own, and is then reported as a copy.
            identity = path.parent.resolve() / path.name
            if identity not in seen:
                seen.add(identity)
                depth = len(path.relative_to(root).parts) if is_folder else 1
                name = next(name for name in _names_for(path, depth) if _folded(name) not in taken)
                taken.add(_folded(name))
                found.documents.append(Input(name, path))
    return found


def _files_below(
    folder: Path, seen: set[Path], skipped: list[Skipped], in_output: bool = False
) -> Iterator[Path]:
    real = folder.resolve()
    seen.add(real)
    try:
        names = {entry.name for entry in folder.iterdir()}
    except OSError as error:
        skipped.append(Skipped(_as_text(folder), f"the folder cannot be read: {error.strerror}"))
        return
    is_output = WORK_FOLDER in names or SUMMARY_FILE in names
    for name in sorted(names):
        if _is_clutter(name) or real / name in seen:
            continue
        path = folder / name
        among_outputs = in_output or (is_output and name in OWN_ENTRIES)
        if path.is_dir():
            if path.resolve() not in seen:
                yield from _files_below(path, seen, skipped, among_outputs)
        elif among_outputs and (path.suffix in (".json", ".jsonl") or f"{path.stem}.jsonl" in names):
            # Only these: a person's own folder called "reports" may hold documents too.
            continue
        elif path.suffix.lower() not in SUFFIXES:
            skipped.append(Skipped(_as_text(path), "not a kind of file that Rowsmith reads"))
        elif path.exists() and not path.is_file():
            skipped.append(Skipped(_as_text(path), "not an ordinary file"))
        else:
            yield path


def _is_clutter(name: str) -> bool:
    return name.startswith(_CLUTTER_PREFIXES) or name.lower() in _CLUTTER


def _names_for(path: Path, depth: int) -> Iterator[str]:
    """The path's last `depth` parts; should that be taken, with the folder above; then numbered."""
    parts = [_fitted(_as_text(part)) for part in Path(os.path.normpath(path.absolute())).parts[1:]]
    name = PurePosixPath(*parts[-depth:])
    yield str(name)
    yield "/".join(parts[-depth - 1 :])
    for number in count(2):
        yield str(name.with_stem(f"{name.stem}~{number}"))


def _fitted(part: str) -> str:
    encoded = part.encode()
    if len(encoded) <= _LONGEST_NAME:
        return part
    ending = f"~{hashlib.sha256(encoded).hexdigest()[:8]}{part[-8:]}"
    return encoded[: _LONGEST_NAME - len(ending.encode())].decode(errors="ignore") + ending


def _folded(name: str) -> str:
    """Some disks ignore case, and how an accent is composed."""
    return unicodedata.normalize("NFC", name).casefold()


def _as_text(path: Path | str) -> str:
    """A file's name need not be valid UTF-8, and JSON must be."""
    return os.fsencode(path).decode(errors="replace")
