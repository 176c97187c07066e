"""Cut a long text as someone else has cut a sample of its lines."""

from collections.abc import Sequence
from itertools import accumulate

from rowsmith.core.errors import ModelError
from rowsmith.core.grid import PlainTable
from rowsmith.table.flat.pieces import plain_table
from rowsmith.table.flat.spaced import cut_row
from rowsmith.table.flat.split import BATCH_LINES, Lines, Split
from rowsmith.table.flat.tokens import tokenize
from rowsmith.table.flat.weights import fitted
from rowsmith.table.grounding import TextGrid

# The header is in the first lines, so they are always in the sample.
TOP_LINES = 8


def sample_lines(lines: Sequence[str], characters: int) -> list[int]:
    """The first lines and others spread evenly over the rest, about this many characters in all."""
    filled = [index for index, line in enumerate(lines) if line.strip()]
    step = -(-sum(map(len, lines)) // characters)
    return filled[:TOP_LINES] + filled[TOP_LINES::step]


def taught_table(lines: Sequence[str], sample: Sequence[int], rows: TextGrid, header_rows: int) -> PlainTable:
    """`rows` holds the cells of the lines whose places are in `sample`."""
    if [" ".join(row).split() for row in rows] != [lines[index].split() for index in sample]:
        raise ModelError("bad-answer", "its rows are not the sample's lines, so they cannot be replayed")
    known = [tuple(accumulate((len(cell.split()) for cell in row), initial=0)) for row in rows]
    cuts = dict(zip(sample, known, strict=True))
    taught = Lines([tokenize(lines[index]) for index in sample], fitted())
    taught.headings = [place < header_rows for place in range(len(sample))]
    rest = [index for index, line in enumerate(lines) if line.strip() and index not in cuts]
    for start in range(0, len(rest), BATCH_LINES):
        batch = rest[start : start + BATCH_LINES]
        both = Lines([*taught.lines, *(tokenize(lines[index]) for index in batch)], fitted(), None, taught)
        replayed = both.replay(Split(known, taught.headings))
        cuts.update(zip(batch, (cut for cut, _ in replayed), strict=True))
    return plain_table([cut_row(lines[index], index + 1, cuts[index]) for index in sorted(cuts)], header_rows)
