"""Writing a file so that no reader ever sees half of it."""

import os
from pathlib import Path

TEMPORARY_SUFFIX = ".tmp"


def temporary_beside(path: Path) -> Path:
    """A hidden, unused name in the same folder, from which a rename to `path` is atomic."""
    return path.with_name(f".{os.urandom(8).hex()}{TEMPORARY_SUFFIX}")


def write_atomic(path: Path, data: bytes, scratch: Path | None = None) -> None:
    """Replace the file in one step, making its folder if need be. Raises `OSError`.

    `scratch` is a folder on the same disk, so that a killed writer leaves nothing beside `path`.
    """
    temporary = temporary_beside(scratch / path.name if scratch else path)
    for folder in {path.parent, temporary.parent}:
        folder.mkdir(parents=True, exist_ok=True)
    try:
        temporary.write_bytes(data)
        temporary.replace(path)
    except BaseException:
        temporary.unlink(missing_ok=True)
        raise
