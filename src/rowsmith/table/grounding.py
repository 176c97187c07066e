"""Find a table's cells in its input: how much of the input they cover, and whether any was made up."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate

from msgspec import Struct

from rowsmith.core.errors import ModelError
from rowsmith.core.grid import PlainTable
from rowsmith.table.flat.pieces import piece, plain_table, text_lines

TextGrid = Sequence[Sequence[str]]
Span = tuple[int, int]

# What a format's own quoting and a cell's spacing may add or take away.
_QUOTING = re.compile(r"""[\s"'\\]+""")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_SIGN_BEFORE = re.compile(r"(?:(?<!\w)[-−(]|\d\.)$")
_DECIMALS_AFTER = re.compile(r"\.\d")


class Fidelity(Struct, frozen=True):
    coverage: float
    """The share of the input's letters and digits that are in the table."""
    hallucination_rate: float
    """The share of a cell that is not in the input, averaged over each row and then over the rows."""


class Trace(Struct, frozen=True):
    spans: list[list[list[Span]]]
    """For each cell, where its words are in the text."""
    missing: list[tuple[int, int]]
    """The row and column of each cell with a word that was not found."""
    fidelity: Fidelity


def grid_of(table: PlainTable) -> list[list[str]]:
    return [[" ".join([part.text for part in cell]) for cell in row] for row in table.rows]


def fidelity(table: PlainTable, lines: Mapping[tuple[int, int], str]) -> Fidelity:
    """Look for each piece of a table on the line that it names. `lines` is the input, by page and line."""
    printed = {place: _QUOTING.sub("", text) for place, text in lines.items()}
    covered, rows = 0, []
    for row in table.rows:
        lost = 0.0
        for cell in row:
            found = [p.text for p in cell if _QUOTING.sub("", p.text) in printed.get((p.page, p.line), "")]
            covered += _weight(found)
            if len(found) < len(cell):
                lost += 1 - sum(map(len, found)) / sum(len(part.text) for part in cell)
        rows.append(lost / max(1, len(row)))
    return _fidelity(covered, _weight(lines.values()), rows)


def trace(grid: TextGrid, text: str) -> Trace:
    """Look for each cell of a grid in the text. No character of the text serves twice."""
    finder = _Finder(text)
    spans = [[finder.take(cell.split()) for cell in row] for row in grid]
    missing, rows = [], []
    for r, row in enumerate(grid):
        lost = 0.0
        for c, cell in enumerate(row):
            size, found = len("".join(cell.split())), sum(end - start for start, end in spans[r][c])
            if found < size:
                missing.append((r, c))
                lost += 1 - found / size
        rows.append(lost / max(1, len(row)))
    covered = _weight(text[start:end] for row in spans for cell in row for start, end in cell)
    return Trace(spans, missing, _fidelity(covered, _weight([text]), rows))


def locate(grid: TextGrid, text: str, header_rows: int = 1) -> PlainTable:
    """A proposed grid with the place of every cell. One cell that is not in the text refuses it all."""
    lines = text_lines(text)
    found = trace(grid, "\n".join(lines))
    if found.missing:
        row, column = found.missing[0]
        place = f"row {row + 1}, column {column + 1}"
        raise ModelError("not-in-input", f"{grid[row][column]!r} ({place}) is not in the input")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    rows = [
        tuple(tuple(piece(lines[n], n + 1, a, b) for n, a, b in _runs(cell, lines, starts)) for cell in row)
        for row in found.spans
    ]
    return plain_table(rows, min(header_rows, len(rows)))


def _runs(words: list[Span], lines: list[str], starts: list[int]) -> list[tuple[int, int, int]]:
    """Neighbouring words joined, each run as its line and its place in that line."""
    runs: list[tuple[int, int, int]] = []
    for start, end in words:
        line = bisect_right(starts, start) - 1
        start, end = start - starts[line], end - starts[line]
        if runs and runs[-1][0] == line and lines[line][runs[-1][2] : start].isspace():
            start = runs.pop()[1]
        runs.append((line, start, end))
    return runs


def _weight(texts: Iterable[str]) -> int:
    return sum(len(_NOT_ALPHANUMERIC.sub("", text)) for text in texts)


def _fidelity(covered: int, whole: int, rows: list[float]) -> Fidelity:
    return Fidelity(min(1.0, covered / whole) if whole else 1.0, sum(rows) / max(1, len(rows)))


class _Finder:
    """Hands out the text's words, the next in reading order first."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._used = bytearray(len(text))
        self._cursor = 0

    def take(self, words: list[str]) -> list[Span]:
        """The words side by side where the text has them so; else, as in a wrapped cell, each by itself."""
        together = self._take(" ".join(words)) if len(words) > 1 else None
        if together is not None:
            starts = accumulate((len(word) + 1 for word in words), initial=together[0])
            return [(start, start + len(word)) for start, word in zip(starts, words, strict=False)]
        return [span for word in words if (span := self._take(word))]

    def _take(self, wanted: str) -> Span | None:
        for start in self._places(wanted):
            end = start + len(wanted)
            if self._used.find(1, start, end) < 0 and self._stands_alone(start, end):
                self._used[start:end] = b"\1" * len(wanted)
                self._cursor = end
                return start, end
        return None

    def _places(self, wanted: str) -> Iterator[int]:
        """The rest of the current line, then the unused text before it, then what follows."""
        line_end = self._text.find("\n", self._cursor)
        line_end = len(self._text) if line_end < 0 else line_end
        for low, high in ((self._cursor, line_end), (0, len(self._text))):
            start = self._text.find(wanted, low, high)
            while start >= 0:
                yield start
                start = self._text.find(wanted, start + 1, high)

    def _stands_alone(self, start: int, end: int) -> bool:
        """Whether taking this much neither cuts a word nor leaves a figure's sign or decimals behind."""
        text = self._text
        before, first, last, after = (
            text[max(0, start - 1) : start],
            text[start],
            text[end - 1],
            text[end : end + 1],
        )
        if (first.isalnum() and before.isalnum()) or (last.isalnum() and after.isalnum()):
            return False
        if first.isdigit() and _SIGN_BEFORE.search(text, max(0, start - 2), start):
            return False
        return not (last.isdigit() and _DECIMALS_AFTER.match(text, end))
