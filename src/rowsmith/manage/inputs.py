"""The files that a person names in a command."""

from pathlib import Path

from rowsmith.core.errors import UsageError


def given_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise UsageError("unreadable", f"{path} cannot be read: {error.strerror}.") from error


def given_text(path: Path) -> str:
    try:
        return given_bytes(path).decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        raise UsageError("unreadable", f"{path} is not UTF-8 text. Save it as UTF-8.") from error
