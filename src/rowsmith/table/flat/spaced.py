"""Single-spaced text as tables."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from rowsmith.core.grid import PlainTable
from rowsmith.table.flat.lines import has_figure
from rowsmith.table.flat.pieces import Row, piece, plain_table, word_spans
from rowsmith.table.flat.split import split_lines
from rowsmith.table.flat.tokens import tokenize
from rowsmith.table.flat.weights import fitted

# After an empty line, a header and two rows can be a table of their own.
MIN_TABLE_LINES = 3


def spaced_tables(lines: Sequence[str]) -> list[PlainTable]:
    """The tables of a text. An empty line parts two of them only where a new header follows it."""
    return [_table(lines, block) for block in _blocks(lines)]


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


def _table(lines: Sequence[str], block: list[int]) -> PlainTable:
    split = split_lines([tokenize(lines[index]) for index in block], fitted())
    rows = [_row(lines[index], index + 1, cut) for index, cut in zip(block, split.cuts, strict=True)]
    header_rows = split.headings.index(False)
    # A line with only a label, just above the rows, is the first section's title.
    while header_rows > 1 and not any(rows[header_rows - 1][1:]):
        header_rows -= 1
    used = [column for column in range(len(rows[0])) if any(row[column] for row in rows)]
    return plain_table([tuple([row[column] for column in used]) for row in rows], header_rows)


def _row(line: str, number: int, cut: Sequence[int]) -> Row:
    words = word_spans(line)
    return tuple(
        [(piece(line, number, words[a][0], words[b - 1][1]),) if b > a else () for a, b in pairwise(cut)]
    )
