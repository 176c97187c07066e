"""Find the delimiter, quote and escape of a text, where its first rows may be notes and its rows ragged."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec import Struct

# Each delimiter, with how readily it is believed. The rarer ones also turn up inside ordinary values.
DELIMITERS = {
    "\t": 1.1,
    ";": 1.05,
    "|": 1.05,
    ",": 1.0,
    "#": 0.7,
    "^": 0.7,
    "~": 0.7,
    "¦": 0.7,
    "\x01": 1.0,
    ":": 0.6,
}
_COMMON = "\t;|,"
# A rare delimiter must give this share of the rows the same number of cells.
STEADY = 0.9
# The share of rows that a delimiter must cut, lest a stray mark make a table.
MIN_CUT_SHARE = 0.3
SAMPLE_LINES = 300

# Where each mark is punctuation and not a delimiter: in a figure, a date, a time, an address or a sentence.
_IN_FIGURES = r"(?<![^\s(])[^\s\d,]{0,4}\d+(?:,\d+[^\s,]*)+(?!\S)"
_PUNCTUATION = {
    ",": re.compile(rf"{_IN_FIGURES}|,(?= |$)"),
    ";": re.compile(r";(?= |$)|\(\S*;\S*\)"),
    ":": re.compile(r":(?= |$|//)|\d:\d\d(?::\d\d)?(?!\d)"),
    "#": re.compile(r"(?<!\S)#(?=\S)|(?<=\S)#(?!\S)|^#"),
    "~": re.compile(r"(?<!\S)~|\d~\d"),
    "^": re.compile(r"\^(?=[\d\s]|$)"),
}
_DATE_COMMA = re.compile(r"(?<=[a-z.] )(\d\d?),(?= \d{4})")
_TRAILING_FIGURE = re.compile(r"\S \S*\d\S*$")


class Dialect(Struct, frozen=True):
    delimiter: str
    quote: str | None = '"'
    escape: str | None = None
    padded: bool = False
    """Whether a quote still opens a cell after the spaces that follow a delimiter."""

    def rows(self, lines: Sequence[str]) -> Iterator[tuple[int, list[str]]]:
        """Each record's cells, with the index of its first line."""
        reader = csv.reader(
            (line + "\n" for line in lines),
            delimiter=self.delimiter,
            quotechar=self.quote,
            escapechar=self.escape,
            quoting=csv.QUOTE_MINIMAL if self.quote else csv.QUOTE_NONE,
            skipinitialspace=self.padded,
        )
        first = 0
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield first, cells
            first = reader.line_num


def find_dialect(lines: Sequence[str]) -> Dialect | None:
    """The dialect that gives the steadiest and cleanest rows; None for text that no mark delimits."""
    sample = lines[:SAMPLE_LINES]
    text = "\n".join(sample)
    quotes = ['"', *(["'"] if "'" in text else []), *([None] if '"' in text else [])]
    escapes = [None, *(["\\"] if re.search(r"""\\["',;|]""", text) else [])]
    dialects = [
        Dialect(delimiter, quote, escape, padded)
        for delimiter in DELIMITERS
        if delimiter in text and _delimits(delimiter, sample)
        for quote in quotes
        for escape in escapes
        for padded in ([False, True] if f"{delimiter} {quote}" in text else [False])
    ]
    scores = [_score(dialect, sample) for dialect in dialects]
    if any(scores):
        return dialects[scores.index(max(scores))]
    # One column of quoted values.
    filled = [line.strip() for line in sample if line.strip()]
    quoted = sum(1 for line in filled if line[0] == line[-1] == '"' and '" "' not in line)
    return Dialect(",") if 2 * quoted > len(filled) else None


def _delimits(delimiter: str, lines: Sequence[str]) -> bool:
    """Whether a mark is used as a delimiter, and not only as punctuation."""
    filled = _without_comments([line.strip("\n ") for line in lines if line.strip()], delimiter)
    punctuation = _PUNCTUATION.get(delimiter)
    if punctuation is None:
        return True
    marked = [line for line in filled if delimiter in line]
    bare = sum(1 for line in marked if " " not in line or delimiter in punctuation.sub("", line))
    if 2 * bare > len(marked):
        return True
    # With a space after each, only steadiness from the first line on tells a delimiter from a sentence's.
    rows = [_DATE_COMMA.sub(r"\1", line).split(delimiter + " ") for line in filled]
    width = len(rows[0])
    steady = sum(1 for row in rows if len(row) == width or (width > 3 and len(row) > 3)) >= STEADY * len(rows)
    run_on = sum(1 for row in rows if _TRAILING_FIGURE.search(row[-1]))
    return delimiter in _COMMON and width > 1 and steady and (width > 2 or 2 * run_on < len(rows))


def _without_comments(lines: list[str], delimiter: str) -> list[str]:
    return [line for line in lines if delimiter == "#" or not line.startswith("#")] or lines


def _score(dialect: Dialect, lines: Sequence[str]) -> float:
    try:
        rows = [cells for _, cells in dialect.rows(_without_comments(list(lines), dialect.delimiter))]
    except csv.Error:
        return 0.0
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0.0
    width, count = widths.most_common(1)[0]
    steady, cut = count / len(rows), widths.total() / len(rows)
    if cut < MIN_CUT_SHARE or (dialect.delimiter not in _COMMON and (steady < STEADY or len(rows) < 2)):
        return 0.0
    soiled = sum(_soil(cell, dialect) for row in rows for cell in row) / sum(map(len, rows))
    # More columns are more evidence, up to a point.
    return DELIMITERS[dialect.delimiter] * (steady + cut) * (1 - soiled) * (1 - 0.2 / (width - 1) ** 0.5)


def _soil(cell: str, dialect: Dialect) -> float:
    """How much a cell looks as if a quote, an escape or another delimiter were left in it."""
    text = cell.rstrip()
    if not text:
        return 0.0
    if text[0] == '"' or (text[0] == text[-1] == "'") or '\\"' in text:
        return 0.5
    if text.count('"') % 2 or text.endswith("\\"):
        return 0.4
    return 0.1 * any(mark in text for mark in _COMMON if mark != dialect.delimiter)
