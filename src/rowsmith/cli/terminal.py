"""Printing text that may come from a document or a file name, so that it stays text."""

import os
import re
import shlex
import subprocess

import typer

# Control characters start terminal escapes, and the direction marks reorder what a person reads.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """One line, with every character that a terminal would obey spelled out."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def tell(line: str, colour: str | None = None) -> None:
    """Print one line for a person, on stderr."""
    typer.secho(printable(line), err=True, fg=colour)


def command_line(*words: object) -> str:
    """A `rowsmith` command that is safe to paste into this platform's shell."""
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return join(["rowsmith", *map(str, words)])
