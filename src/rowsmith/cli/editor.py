"""Taking a person's new text for a stored file, from their editor or from a file that they name."""

import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rowsmith.cli.terminal import tell
from rowsmith.core.errors import UsageError
from rowsmith.manage.inputs import given_text


@contextmanager
def edited(present: str, source: Path | None, suffix: str) -> Iterator[tuple[str, str]]:
    """Gives the new text and its file's name. Work from the editor is kept if the block refuses it."""
    if source is not None:
        yield given_text(source), str(source)
        return
    editor = _editor()
    with tempfile.NamedTemporaryFile(prefix="rowsmith-", suffix=suffix, delete=False) as file:
        file.write(present.encode())
    draft = Path(file.name)
    try:
        _run(editor, draft)
        yield given_text(draft), str(draft)
        draft.unlink()
    finally:
        if draft.exists() and draft.read_bytes() == present.encode():
            draft.unlink()
        elif draft.exists():
            tell(f"Your work is kept in {draft}. Correct it there, and give it with --from.")


def _editor() -> str:
    if named := os.environ.get("VISUAL") or os.environ.get("EDITOR"):
        return named
    if not sys.stdin.isatty():
        raise UsageError("no-editor", "There is no editor to open. Set EDITOR, or give --from FILE.")
    return "notepad" if os.name == "nt" else "vi"


def _run(editor: str, draft: Path) -> None:
    """EDITOR is a shell command by convention, as in `code --wait`."""
    quoted = f'"{draft}"' if os.name == "nt" else shlex.quote(str(draft))
    if status := subprocess.run(f"{editor} {quoted}", shell=True, check=False).returncode:
        raise UsageError("editor", f"The editor ({editor}) ended with status {status}, so nothing is stored.")
