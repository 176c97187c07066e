"""Delimited text as a table."""

import csv
import re
from collections.abc import Iterator, Sequence

from rowsmith.core.grid import Cell, PlainTable
from rowsmith.document.formats import corrupt
from rowsmith.document.limits import check_cells
from rowsmith.table.flat.dialect import Dialect, named_delimiter
from rowsmith.table.flat.pieces import Row, piece, plain_table
from rowsmith.table.sanity import entity

# Titles and notes above the header count as header rows, up to this many in all.
MAX_HEADER_ROWS = 8

# The line that Markdown and database shells draw under a header.
_RULE = re.compile(r"[-=+|: ]*[-=]{3}[-=+|: ]*")


def delimited_table(name: str, lines: Sequence[str], dialect: Dialect) -> PlainTable:
    try:
        records = list(dialect.rows(lines))[1 if named_delimiter(lines) else 0 :]
    except csv.Error as error:
        raise corrupt(name, f"cannot be split into cells ({error})") from error
    check_cells(name, len(records) * max((len(values) for _, values in records), default=0))
    rows = [
        tuple(_cells(lines, first, values, dialect))
        for first, values in records
        if not (dialect.delimiter == "|" and _RULE.fullmatch(lines[first]))
    ]
    if dialect.delimiter == "|" and all(len(row) > 2 and not row[0] and not row[-1] for row in rows):
        rows = [row[1:-1] for row in rows]
    return plain_table(rows, _header_rows(rows))


def _cells(
    lines: Sequence[str], index: int, values: list[str], dialect: Dialect
) -> Iterator[tuple[Cell, ...]]:
    """A record's values, each found again on its lines to give it a box."""
    place = 0
    for value in values:
        pieces = []
        for count, part in enumerate(value.split("\n")):
            if count:
                index, place = min(index + 1, len(lines) - 1), 0
            if text := part.strip():
                start, place = _find(text, lines[index], place, dialect)
                pieces.append(piece(lines[index], index + 1, start, place, text))
        yield tuple(pieces)


def _find(text: str, line: str, start: int, dialect: Dialect) -> tuple[int, int]:
    """Where a value is in its line, whose quoting may have put other characters among the value's."""
    marks = (dialect.quote or "", dialect.escape or "")
    first = max(start, line.find(text[0], start))
    if line.startswith(text, first) or not any(marks):
        return first, first + len(text)
    end = first
    for char in text:
        end = max(end, line.find(char, end) + 1)
    return first, end


def _header_rows(rows: Sequence[Row]) -> int:
    """The first row of several cells ends the header, unless it holds a figure, a date or an address."""
    top = next((index for index, row in enumerate(rows[:MAX_HEADER_ROWS]) if any(row[1:])), 0)
    is_header = len(rows) > top + 1 and not any(entity(cell[0].text) for cell in rows[top] if cell)
    return top + 1 if is_header else 0
