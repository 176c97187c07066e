"""Single-spaced text as tables."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from msgspec.structs import replace

from rowsmith.core.grid import PlainTable
from rowsmith.table.flat.lines import has_figure, headings, title_lines, values
from rowsmith.table.flat.pieces import Row, piece, plain_table, word_spans
from rowsmith.table.flat.split import split_lines
from rowsmith.table.flat.tokens import Words, tokenize
from rowsmith.table.flat.weights import Weights, fitted

# After an empty line, a header and two rows can be a table of their own.
MIN_TABLE_LINES = 3
# In a table, at least this share of the lines have more than one word.
LIST_SHARE = 0.8


def spaced_tables(lines: Sequence[str], weights: Weights | None = None) -> list[PlainTable]:
    """The tables of a text. An empty line parts two of them only where a new header follows it."""
    return [_table(lines, block, weights or fitted()) for block in _blocks(lines)]


def has_word_cells(lines: Sequence[str]) -> bool:
    """Whether every line has the same number of words, so that each word is a cell."""
    return len({len(line.split()) for line in lines} - {0}) == 1


def _blocks(lines: Sequence[str]) -> Iterator[list[int]]:
    block: list[int] = []
    for filled, group in groupby(range(len(lines)), lambda index: bool(lines[index].strip())):
        run = list(group)
        if not filled:
            continue
        if min(len(block), len(run)) >= MIN_TABLE_LINES and _starts_table(lines[run[0]], lines[run[1]]):
            yield block
            block = []
        block += run
    if block:
        yield block


def _starts_table(first: str, second: str) -> bool:
    """A header has several words, each like a name, and no figure; a section's title is one phrase."""
    words = tokenize(first)
    names = sum(1 for token in words if token.kind in ("capital", "upper", "year"))
    return (
        names > 1
        and not first.rstrip().endswith(":")
        and not has_figure(words)
        and has_figure(tokenize(second))
    )


def _table(lines: Sequence[str], block: list[int], weights: Weights) -> PlainTable:
    words = [tokenize(lines[index]) for index in block]
    if titles := title_lines(words):
        title = " ".join([token.text for line in words[:titles] for token in line])
        return replace(_table(lines, block[titles:], weights), title=title)
    if _is_one_column(words):
        rows = [
            cut_row(lines[index], index + 1, (0, len(line))) for index, line in zip(block, words, strict=True)
        ]
        return plain_table(rows, 0)
    if len(block) > 2 and has_word_cells([lines[index] for index in block]):
        cut = range(len(words[0]) + 1)
        return plain_table(
            [cut_row(lines[index], index + 1, cut) for index in block], int(headings(words, False)[0])
        )
    split = split_lines(words, weights)
    rows = [cut_row(lines[index], index + 1, cut) for index, cut in zip(block, split.cuts, strict=True)]
    header_rows = split.headings.index(False)
    # A line with only a label, just above the rows, is the first section's title.
    while header_rows > 1 and not any(rows[header_rows - 1][1:]):
        header_rows -= 1
    used = [column for column in range(len(rows[0])) if any(row[column] for row in rows)]
    return plain_table([tuple([row[column] for column in used]) for row in rows], header_rows)


def _is_one_column(lines: Sequence[Words]) -> bool:
    """A list of names or phrases: many lines of one word, and few longer ones that end in a figure."""
    longer = [line for line in lines if len(line) > 1]
    return len(longer) < LIST_SHARE * len(lines) and 3 * sum(values(line)[-1] for line in longer) <= len(
        longer
    )


def cut_row(line: str, number: int, cut: Sequence[int]) -> Row:
    words = word_spans(line)
    return tuple(
        [(piece(line, number, words[a][0], words[b - 1][1]),) if b > a else () for a, b in pairwise(cut)]
    )
