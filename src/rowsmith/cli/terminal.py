"""Exit statuses, and printing. Text from a document or a file name stays text."""

import os
import re
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

import typer

from rowsmith.core.errors import OutputError

EXIT_FAILED = 1
EXIT_USAGE = 2
EXIT_REVIEW = 3
EXIT_INTERRUPTED = 130

# Control characters start terminal escapes, and the direction marks reorder what a person reads.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_PLAIN_ON_WINDOWS = re.compile(r"[\w.:/\\-]+")
_ACTIVE_ON_WINDOWS = re.compile(r'["\u201c-\u201e`\r\n]|\$(?=[\w({])|%(?=.*%)')


def printable(text: str) -> str:
    """One line, with every character that a terminal would obey spelled out."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def tell(line: str, colour: str | None = None) -> None:
    """Print one line for a person, on stderr."""
    typer.secho(printable(line), err=True, fg=colour)


@contextmanager
def stdout() -> Iterator[IO[bytes]]:
    """Where data goes, as bytes, so that it is UTF-8 in any locale."""
    try:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        # The reader has all that it wants, as `head` does. Typer ends quietly on this.
        raise
    except OSError as error:
        # Python would try the same bytes again as it exits, and print a traceback.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise OutputError("output-unwritable", f"stdout cannot be written: {error.strerror}.") from error


def shell_word(word: str) -> str:
    """One argument, as it is safe to paste into this platform's shell."""
    if os.name != "nt":
        return shlex.quote(word)
    # No quoting serves both cmd and PowerShell, so what either would act on inside quotes is masked.
    return word if _PLAIN_ON_WINDOWS.fullmatch(word) else f'"{_ACTIVE_ON_WINDOWS.sub("?", word)}"'


def command_line(*words: object) -> str:
    return " ".join(["rowsmith", *(shell_word(str(word)) for word in words)])
