"""Tell the lines that hold a table's data from those that head its columns or its sections."""

from collections.abc import Sequence
from itertools import groupby

from rowsmith.table.flat.tokens import FIGURES, Words

# More lines of text than this above the first figure are rows of a table of text, not its header.
MAX_HEADER_LINES = 7


def values(line: Words) -> list[bool]:
    """Which words are figures in their own right: not years, days of a month or marks of a footnote."""
    kinds = ["", *(token.kind for token in line), ""]
    found = []
    for index, token in enumerate(line):
        before, after = kinds[index], kinds[index + 2]
        day = token.kind == "small" and "month" in (before, after)
        footnote = token.shape == "(9)" and before not in FIGURES and after not in FIGURES
        joining = token.kind == "dash" and before not in FIGURES and after not in (*FIGURES, "", "currency")
        found.append(token.kind in FIGURES and not (day or footnote or joining))
    return found


def has_figure(line: Words) -> bool:
    return any(values(line))


def labelled(lines: Sequence[Words]) -> bool:
    """Whether the rows are mostly a label followed by figures, as in accounts and statistics."""
    with_figures = [(line, found) for line in lines[1:] if any(found := values(line))]
    rows = sum(1 for line, found in with_figures if _ends_in_figure(line, found) and not found[0])
    return 2 * rows > len(with_figures) and 5 * rows >= 2 * (len(lines) - 1)


def headings(lines: Sequence[Words], of_figures: bool) -> list[bool]:
    """For each line, whether it is a header or a section's title."""
    if not of_figures:
        return [line == lines[0] and not _like_the_rest(lines) for line in lines]
    found = [not has_figure(line) for line in lines]
    for index, line in enumerate(lines[:MAX_HEADER_LINES]):
        if _is_data(line) and (index > 0 or _like_the_rest(lines)):
            break
        found[index] = True
    return found


def _ends_in_figure(line: Words, found: list[bool]) -> bool:
    return found[-1] or (len(line) > 1 and found[-2] and line[-1].kind in ("mark", "unit", "none", "measure"))


def _is_data(line: Words) -> bool:
    found = values(line)
    return _ends_in_figure(line, found) or any(token.kind == "amount" for token in line)


def _like_the_rest(lines: Sequence[Words]) -> bool:
    """Whether the first line is a row like the others, so that there is no header."""
    first = lines[0]
    if not any(token.kind in ("amount", "date", "time", "percent") for token in first):
        return all(token.kind in FIGURES for token in first) and _outline(first) == _outline(lines[-1])
    ends = (first[0].kind, first[-1].kind)
    return 3 * sum(1 for line in lines[1:] if (line[0].kind, line[-1].kind) == ends) >= len(lines) - 1


def _outline(line: Words) -> list[str]:
    return [kind for kind, _ in groupby(token.kind for token in line)]
