"""Passwords for single files."""

import csv
import io
from collections.abc import Mapping
from fnmatch import fnmatchcase
from pathlib import Path

from rowsmith.batch.inputs import Input
from rowsmith.core.errors import UsageError


def parse_passwords(text: str, path: Path) -> dict[str, str]:
    """CSV lines of `name,password`. No message repeats a line, as it may hold a password."""
    passwords = {}
    lines = csv.reader(io.StringIO(text))
    for cells in lines:
        if len(cells) == 2:
            passwords[cells[0].strip()] = cells[1]
        elif any(cell.strip() for cell in cells):
            raise UsageError(
                "bad-passwords",
                f"{path}, line {lines.line_num}: write NAME,PASSWORD, in double quotes if one holds a comma.",
            )
    return passwords


def password_for(document: Input, passwords: Mapping[str, str]) -> str | None:
    """By the document's name, path or file name; else by the first pattern that fits one of them."""
    if not passwords:
        return None
    names = (document.name, str(document), Path(str(document)).name)
    keys = [name for name in names if name in passwords]
    keys = keys or [pattern for pattern in passwords if any(fnmatchcase(name, pattern) for name in names)]
    return passwords[keys[0]] if keys else None
