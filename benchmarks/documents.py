"""The statements that are measured, with their right records where those are known."""

import json
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from typing import Any

import pymupdf

from generator import statement, statement_layout
from rowsmith.document import scan_pages

Record = dict[str, Any]
_GENERATED = 20
# Three or four pages, like a month of a busy account.
_GENERATED_ROWS = 120


@dataclass(frozen=True)
class Statement:
    data: bytes
    pages: int
    labels: list[Record] | None


def page_count(data: bytes) -> int:
    with pymupdf.open(stream=data) as pdf:
        return len(pdf)


def generated() -> list[Statement]:
    samples = (statement(n, statement_layout(n), rows=_GENERATED_ROWS) for n in range(_GENERATED))
    return [Statement(sample.data, page_count(sample.data), sample.records) for sample in samples]


def in_folder(folder: Path) -> list[Statement]:
    """The PDFs with a text layer, as the peers need. Labels are beside one: NAME.jsonl or expected.jsonl."""
    found = []
    for path in sorted(folder.rglob("*.pdf")):
        data = path.read_bytes()
        with pymupdf.open(stream=data) as pdf:
            if pdf.needs_pass or scan_pages(path.name, data):
                continue
        files = [
            file for file in (path.with_suffix(".jsonl"), path.with_name("expected.jsonl")) if file.is_file()
        ]
        found.append(Statement(data, page_count(data), read_jsonl(files[0]) if files else None))
    return found


def read_jsonl(path: Path) -> list[Record]:
    return [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]


def records_in(output: Path, name: str) -> list[Record]:
    """Published or held back."""
    paths = (output / kind / f"{name}.jsonl" for kind in ("records", "review"))
    return next((read_jsonl(path) for path in paths if path.is_file()), [])


def file_name(number: int) -> str:
    return f"{number:06}.pdf"


def write_repeated(statements: list[Statement], folder: Path, pages: int) -> int:
    """Write whole rounds of the statements until there are that many pages, and return how many there are.

    Each copy ends in a comment of its own, so that nothing can be reused by its hash.
    """
    folder.mkdir()
    written = 0
    for number, one in enumerate(cycle(statements)):
        if written >= pages and number % len(statements) == 0:
            break
        (folder / file_name(number)).write_bytes(one.data + f"\n% copy {number}\n".encode())
        written += one.pages
    return written
