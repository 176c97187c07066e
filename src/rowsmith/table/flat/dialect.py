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
# So many rows of one width, this wide or wider, are a table even among many other lines.
BLOCK_ROWS, BLOCK_WIDTH = 5, 4
# How readily it is believed that double quotes are only text, and quoting that the text breaks.
NO_QUOTE = 0.93
BROKEN_QUOTING = 0.85
# A mark that always has a space after it is more likely punctuation than a rival that has none.
SPACED_MARK = 0.85
SAMPLE_LINES = 300

# Where each mark is punctuation and not a delimiter: in a figure, a date, a time, an address or a sentence.
_IN_FIGURES = r"(?<![^\s(])[^\s\d,]{0,4}\d+(?:,\d[^\s,]*+)++(?!\S)"
_PUNCTUATION = {
    ",": re.compile(rf"{_IN_FIGURES}|,(?= |$)|\[[^\s\]]{{1,20}}\]"),
    ";": re.compile(r";(?= )|\([^\s;()]*;[^\s()]*\)"),
    ":": re.compile(r":(?= |$|//)|\d:\d\d(?::\d\d)?(?!\d)"),
    "#": re.compile(r"(?<!\S)#(?=\S)|(?<=\S)#(?!\S)|^#"),
    "~": re.compile(r"(?<!\S)~|\d~\d"),
    "^": re.compile(r"\^(?=[\d\s]|$)"),
}
_ONE_FIGURE = r"(?<![^\s(])[^\s\d,]{0,4}\d+(?:,\d{2,3})*,\d[^\s,]*+(?!\S)"
_NEVER_DELIMITS = re.compile(rf"{_ONE_FIGURE}|(?<=[a-z.] )\d\d?,(?= \d{{4}}| *$)")
_TRAILING_FIGURE = re.compile(r"\S [^\s\d]*+\d[^\s:]*+$")


class Dialect(Struct, frozen=True):
    delimiter: str
    quote: str | None = '"'
    escape: str | None = None
    padded: bool = False
    """Whether a quote still opens a cell after the spaces that follow a delimiter."""

    def rows(self, lines: Sequence[str], strict: bool = False) -> Iterator[tuple[int, list[str]]]:
        """Each record's cells, with the index of its first line."""
        reader = csv.reader(
            (line + "\n" for line in lines),
            delimiter=self.delimiter,
            quotechar=self.quote,
            escapechar=self.escape,
            quoting=csv.QUOTE_MINIMAL if self.quote else csv.QUOTE_NONE,
            skipinitialspace=self.padded,
            strict=strict,
        )
        first = 0
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield first, cells
            first = reader.line_num


def find_dialect(lines: Sequence[str], declared: bool = False) -> Dialect | None:
    """The dialect that gives the steadiest and cleanest rows; None for text that no mark delimits.

    `declared` says that the file's name calls it delimited, so that a comma needs no more evidence.
    """
    named = named_delimiter(lines)
    sample = lines[1 if named else 0 : SAMPLE_LINES]
    text = "\n".join(sample)
    used = (mark for mark in DELIMITERS if mark in text)
    marks = named or [mark for mark in used if (declared and mark in _COMMON) or _delimits(mark, sample)]
    dialects = [
        Dialect(delimiter, quote, escape, padded)
        for delimiter in marks
        for quote in _quotes(delimiter, text)
        for escape in _escapes(delimiter, quote, text)
        for padded in ([False, True] if f"{delimiter} {quote}" in text else [False])
    ]
    scores = [_score(dialect, sample) * _spacing_belief(dialect, text) for dialect in dialects]
    if any(scores):
        return dialects[scores.index(max(scores))]
    spaced = _spaced_and_quoted([line.strip() for line in sample if line.strip()])
    return spaced or (Dialect(",") if declared else None)


def named_delimiter(lines: Sequence[str]) -> str | None:
    """The delimiter that a first line such as `sep=;` names for spreadsheets."""
    return next((mark for mark in _COMMON if lines and lines[0] == f"sep={mark}"), None)


def _escapes(delimiter: str, quote: str | None, text: str) -> list[str | None]:
    """Paths and formulas have backslashes too, so they must guard a cell's quote, or mostly guard marks."""
    escaped = re.findall(r"\\(.)", text)
    guarding = sum(1 for char in escaped if char in (delimiter, quote, "\\"))
    cells = _quoted(delimiter, quote).findall(text) if quote and quote in escaped else []
    likely = 2 * guarding > len(escaped) or any(f"\\{quote}" in cell for cell in cells)
    return [None, "\\"] if likely else [None]


def _quotes(delimiter: str, text: str) -> list[str | None]:
    """Single quotes are tried where they enclose more cells than double quotes do."""
    single, double = (len(_quoted(delimiter, quote).findall(text)) for quote in "'\"")
    quotes: list[str | None] = ['"', "'"] if single > double else ['"']
    return [*quotes, None] if '"' in text else quotes


def _quoted(delimiter: str, quote: str) -> re.Pattern[str]:
    """Finds what a cell holds between its quotes."""
    mark, inside = re.escape(delimiter), rf"(?:[^{quote}\\]|\\.|{quote}{quote})++"
    return re.compile(rf"(?<![^{mark}\n]) *+{quote}({inside}){quote}(?= *+(?:{mark}|$))", re.M | re.S)


def _spacing_belief(dialect: Dialect, text: str) -> float:
    mark = dialect.delimiter
    return SPACED_MARK if mark in ",;:" and text.count(f"{mark} ") == text.count(mark) else 1.0


def _spaced_and_quoted(lines: Sequence[str]) -> Dialect | None:
    """Spaces delimit where quotes hold the longer cells together, so that every row has the same number."""
    dialect = Dialect(" ", padded=True)
    if 2 * sum(1 for line in lines if '"' in line) <= len(lines) or not any(
        '"' in line for line in lines[:2]
    ):
        return None
    try:
        widths = {len(cells) for _, cells in dialect.rows(lines)}
    except csv.Error:
        return None
    return dialect if len(widths) == 1 else None


def _delimits(delimiter: str, lines: Sequence[str]) -> bool:
    """Whether a mark is used as a delimiter, and not only as punctuation."""
    punctuation = _PUNCTUATION.get(delimiter)
    if punctuation is None:
        return True
    # What quotes hold, line breaks included, is no evidence either way.
    records = _quoted(delimiter, '"').sub("x", "\n".join(lines)).split("\n")
    filled = _without_comments([line.strip(" ") for line in records if line.strip()], delimiter)
    bare = [
        line
        for line in filled
        if delimiter in punctuation.sub("", line) or (delimiter == "," and "," in line and " " not in line)
    ]
    if len(bare) >= MIN_CUT_SHARE * len(filled) or _has_block([line.count(delimiter) + 1 for line in bare]):
        return True
    return delimiter in _COMMON and _delimits_with_space(delimiter, filled)


def _delimits_with_space(delimiter: str, lines: Sequence[str]) -> bool:
    """With a space after it, a mark delimits only if nearly every line has it, the header among them."""
    rows = [_NEVER_DELIMITS.sub("0", line).split(delimiter) for line in lines]
    cut = [row for row in rows if len(row) > 1 or " " not in row[0]]
    if len(cut) < STEADY * len(rows) or cut[0] is not rows[0]:
        return False
    # Figures parted by spaces after the last mark are cells that it does not delimit.
    run_on = sum(1 for row in cut if _TRAILING_FIGURE.search(row[-1]))
    return 2 * run_on < len(cut) or min(map(len, cut)) > 2


def _has_block(widths: Sequence[int]) -> bool:
    """Whether enough wide rows agree to be a table, however many notes stand around them."""
    return any(width >= BLOCK_WIDTH and count >= BLOCK_ROWS for width, count in Counter(widths).items())


def _without_comments(lines: Sequence[str], delimiter: str) -> Sequence[str]:
    """One line that starts with `#` is more often a header than a comment."""
    kept = [line for line in lines if not line.startswith("#")]
    return kept if delimiter != "#" and 0 < len(kept) < len(lines) - 1 else lines


def _score(dialect: Dialect, lines: Sequence[str]) -> float:
    try:
        rows = [cells for _, cells in dialect.rows(_without_comments(lines, dialect.delimiter))]
    except csv.Error:
        return 0.0
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0.0
    steady, cut = max(widths.values()) / len(rows), widths.total() / len(rows)
    if dialect.delimiter not in _COMMON and (steady < STEADY or len(rows) + max(widths) < 4):
        return 0.0
    if cut < MIN_CUT_SHARE and not _has_block(list(widths.elements())):
        return 0.0
    soiled = sum(_soil(cell, dialect) for row in rows for cell in row) / sum(map(len, rows))
    # The more columns agree, the less it matters how rare their delimiter is.
    cuts = max(MIN_CUT_SHARE, sum(1 for row in rows for cell in row if cell.strip()) / len(rows) - 1)
    belief: float = DELIMITERS[dialect.delimiter] ** (1 / max(1, cuts)) * (1 - 0.2 / cuts**0.5)
    return belief * (steady + cut) * (1 - soiled) * _quoting_belief(dialect, lines)


def _quoting_belief(dialect: Dialect, lines: Sequence[str]) -> float:
    """Text after a closing quote suggests that the quotes are part of the values."""
    try:
        for _ in dialect.rows(lines, strict=True):
            pass
    except csv.Error as error:
        # The sample may end inside a quoted cell.
        if len(lines) < SAMPLE_LINES - 1 or "end of data" not in str(error):
            return 0.0 if dialect.quote == "'" else BROKEN_QUOTING
    return 1.0 if dialect.quote else NO_QUOTE


def _soil(cell: str, dialect: Dialect) -> float:
    """How much a cell looks as if a quote, an escape or another delimiter were left in it."""
    text = cell.rstrip()
    if not text:
        return 0.0
    if (text[0] == text[-1] and text[0] in "\"'") or '\\"' in text:
        return 0.5
    if text.count('"') % 2 or text.endswith("\\"):
        return 0.4
    return 0.1 * any(mark in text for mark in _COMMON if mark != dialect.delimiter)
