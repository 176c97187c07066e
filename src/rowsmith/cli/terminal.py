"""Exit statuses, and printing. Text from a document or a file name stays text."""

import os
import re
import shlex
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

import typer

from rowsmith.core.errors import OutputError

EXIT_FAILED = 1
EXIT_USAGE = 2
EXIT_REVIEW = 3

# Control characters start terminal escapes, and the direction marks reorder what a person reads.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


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


def command_line(*words: object) -> str:
    """A `rowsmith` command that is safe to paste into this platform's shell."""
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return join(["rowsmith", *map(str, words)])
