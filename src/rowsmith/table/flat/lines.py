"""Tell the lines that hold a table's data from those that head its columns or its sections."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from rowsmith.table.flat.tokens import FIGURES, Words

# More lines of text than this above the first figure are rows of a table of text, not its header.
MAX_HEADER_LINES = 7
MAX_DATE_WORDS = 3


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


def is_row(line: Words) -> bool:
    """Whether a line has a figure and one more word with a digit."""
    return has_figure(line) and sum(any(map(str.isdigit, token.text)) for token in line) > 1


def title_lines(lines: Sequence[Words]) -> int:
    """How many short lines stand above the header of a list. Above figures they may be headers themselves."""
    header = next((index for index, line in enumerate(lines[1 : MAX_HEADER_LINES + 1]) if is_row(line)), 0)
    if has_figure(lines[header]) or any(2 * len(line) > len(lines[header]) for line in lines[:header]):
        return 0
    dated = sum(1 for line in lines if any(token.kind == "date" for token in line))
    return header if 3 * dated > len(lines) or not labelled(lines[header:]) else 0


def labelled(lines: Sequence[Words]) -> bool:
    """Whether the rows are mostly a label followed by figures, as in accounts and statistics."""
    with_figures = [(line, found) for line in lines[1:] if any(found := values(line))]
    rows = sum(1 for line, found in with_figures if _ends_in_figure(line, found) and not _numbered(line))
    return 2 * rows > len(with_figures) and 5 * rows >= 2 * (len(lines) - 1)


def headings(lines: Sequence[Words], of_figures: bool) -> list[bool]:
    """For each line, whether it is a header or a section's title."""
    figures = [has_figure(line) for line in lines]
    headed = not _like_the_rest(lines)
    found = [
        (headed and line == lines[0]) or (of_figures and not has)
        for line, has in zip(lines, figures, strict=True)
    ]
    opening = Counter(line[0].kind for line in lines).most_common(1)[0][0]
    if of_figures and opening in ("year", "years", "month", "date"):
        # Among rows that open with a date, a long line that does so too is a row whose figures are missing.
        for index in range(figures.index(True) + 1 if any(figures) else len(lines), len(lines)):
            found[index] &= lines[index][0].kind != opening or len(lines[index]) <= MAX_DATE_WORDS
    if not of_figures and not all(figures[len(lines) // 3 + 1 :]):
        return found
    endings = Counter(line[-1].kind for line in lines)
    for index, line in enumerate(lines[:MAX_HEADER_LINES]):
        usual = endings[line[-1].kind] > len(lines) / 3
        data = (
            _is_data(line, usual) if of_figures else any(t.kind in (*FIGURES, "year", "date") for t in line)
        )
        if data and (index > 0 or not headed):
            break
        found[index] = True
    return found


def _ends_in_figure(line: Words, found: list[bool]) -> bool:
    return found[-1] or (len(line) > 1 and found[-2] and line[-1].kind in ("mark", "unit", "none", "measure"))


def _numbered(line: Words) -> bool:
    return line[0].kind in ("small", "whole") and line[0].shape[0] == "9"


def _is_data(line: Words, usual_ending: bool) -> bool:
    found = values(line)
    if found[-1] or any(token.kind == "amount" for token in line):
        return True
    return _ends_in_figure(line, found) and (usual_ending or line[-1].kind != "unit")


def _like_the_rest(lines: Sequence[Words]) -> bool:
    """Whether the first line is a row like the others, so that there is no header."""
    first = lines[0]
    if not any(token.kind in ("amount", "date", "time", "percent") for token in first):
        return all(token.kind in FIGURES for token in first) and _outline(first) == _outline(lines[-1])
    ends = (first[0].kind, first[-1].kind)
    return 3 * sum(1 for line in lines[1:] if (line[0].kind, line[-1].kind) == ends) >= len(lines) - 1


def _outline(line: Words) -> list[str]:
    return [kind for kind, _ in groupby(token.kind for token in line)]
