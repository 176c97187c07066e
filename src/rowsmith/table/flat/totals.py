"""Set a short row's figures under the columns that they add up."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise

from rowsmith.core.values import to_money
from rowsmith.table.flat.lattice import Cut
from rowsmith.table.flat.tokens import Words

# A sum of one row is only a repeat.
MIN_ROWS = 2


def place_totals(lines: Sequence[Words], cuts: Sequence[Cut], headings: Sequence[bool]) -> list[Cut]:
    """Move each row whose figures all total columns, since the last total or from the top."""
    width = len(cuts[0]) - 1
    part, whole = [Decimal(0)] * width, [Decimal(0)] * width
    rows, placed = 0, []
    for line, cut, heading in zip(lines, cuts, headings, strict=True):
        total = None if heading or rows < MIN_ROWS else _as_total(line, cut, part, whole)
        placed.append(total or cut)
        if total:
            part = [Decimal(0)] * width
        elif not heading:
            rows += 1
            for column, (start, end) in enumerate(pairwise(cut)):
                value = _value(line[start:end]) or 0
                part[column] += value
                whole[column] += value
    return placed


def _as_total(line: Words, cut: Cut, part: list[Decimal], whole: list[Decimal]) -> Cut | None:
    cells = [(start, _value(line[start:end])) for start, end in pairwise(cut) if end > start]
    label = next((index for index, (_, value) in enumerate(cells) if value is not None), len(cells))
    starts, column = {}, 0
    for start, value in cells[label:]:
        later = range(column + 1, len(part))
        column = next((c for c in later if value and value in (part[c], whole[c])), 0)
        if not column:
            return None
        starts[column] = start
    if not starts:
        return None
    if len(cells) == len(part):
        return cut
    bounds = [len(line)]
    for column in reversed(range(1, len(part))):
        bounds.append(starts.get(column, bounds[-1]))
    return (0, *reversed(bounds))


def _value(cell: Words) -> Decimal | None:
    text = " ".join([token.text for token in cell])
    return to_money(text, {"decimal_mark": "."}) if 0 < len(cell) <= 2 else None
