"""Pieces of a text, as cells that know their line and their place in it."""

import re
from collections.abc import Sequence

from rowsmith.core.grid import Cell, PlainTable
from rowsmith.document.text import CHARACTER_WIDTH, LINE_HEIGHT

Row = tuple[tuple[Cell, ...], ...]

_LINE_END = re.compile(r"\r\n?|\n")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_FENCE = re.compile(r" *```\w* *")
_WORD = re.compile(r"\S+")


def text_lines(text: str) -> list[str]:
    """Without what copying adds: a terminal's colours, and the fence of a Markdown block around it all."""
    lines = _LINE_END.split(_COLOUR.sub("", text))
    filled = [index for index, line in enumerate(lines) if line.strip()]
    if filled and _FENCE.fullmatch(lines[filled[0]]) and _FENCE.fullmatch(lines[filled[-1]]):
        lines[filled[0]] = lines[filled[-1]] = ""
    return lines


def piece(line: str, number: int, start: int, end: int, text: str | None = None) -> Cell:
    """Part of a line. `text` is its value where the line holds it quoted."""
    x0, x1, y1 = start * CHARACTER_WIDTH, end * CHARACTER_WIDTH, number * LINE_HEIGHT
    return Cell(line[start:end] if text is None else text, "text", 1, number, x0, y1 - LINE_HEIGHT, x1, y1)


def word_spans(line: str) -> list[tuple[int, int]]:
    return [match.span() for match in _WORD.finditer(line)]


def plain_table(rows: Sequence[Row], header_rows: int) -> PlainTable:
    """A table of these rows, the short ones filled out with empty cells."""
    width = max(map(len, rows), default=0)
    return PlainTable(tuple([row + ((),) * (width - len(row)) for row in rows]), header_rows)
