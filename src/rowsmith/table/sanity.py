"""Rules that tell a sound table from a badly cut one, whoever cut it. They know no kind of document."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise, zip_longest
from typing import Literal

from msgspec import Struct

from rowsmith.table.grounding import Fidelity, TextGrid, trace

Rule = Literal["entity", "signature", "merged", "split-number", "brackets", "empty-row", "not-in-input"]

# A column has a habit when this share of its filled cells agree, and there are enough to call it one.
HABIT_SHARE = 0.7
HABIT_CELLS = 3

_FIGURE = r"[-−+(]?[$€£¥₹]? ?[-−(]?\d[\d,.]*\)?%?\)?"
_ENTITIES = {
    "date": re.compile(
        r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}|\d{1,2}[ -][^\W\d]{3,9}\.?[ -]\d{2,4}|[^\W\d]{3,9}\.? \d{1,2}, \d{4}"
    ),
    "time": re.compile(r"\d{1,2}:\d\d(:\d\d)?( ?[ap]m)?", re.IGNORECASE),
    "number": re.compile(_FIGURE),
    "e-mail address": re.compile(r"[^\s@]+@[^\s@]+"),
    "web address": re.compile(r"(https?://|www\.)\S+"),
}
_NUMBER = _ENTITIES["number"]
_NUMBER_START = re.compile(r"[-−($€£¥₹ ]*\d{1,3}(,\d{3})*,?")
_NUMBER_REST = re.compile(r",?\d{3}(,\d{3})*(\.\d+)?\)?")
_BRACKETS = ("()", "[]", "{}")


class Violation(Struct, frozen=True):
    rule: Rule
    row: int
    """From 0 in the grid, as is `column`. The message counts from 1."""
    column: int | None
    message: str


class Report(Struct, frozen=True):
    violations: tuple[Violation, ...]
    fidelity: Fidelity
    goodness: float
    """The share of the body's filled cells that keep their column's habit."""
    badness: float
    """In the worst column, the share of cells that break a rule."""


def check(grid: TextGrid, text: str, header_rows: int = 1) -> Report:
    """Every rule, applied to a table and the text that it was taken from."""
    found = trace(grid, text)
    violations, goodness, _ = judge(grid, header_rows)
    violations += _split_numbers(grid, text)
    violations += [
        _violation(
            "not-in-input", row, column, f"{grid[row][column]!r} is not in the input, or is used twice"
        )
        for row, column in found.missing
    ]
    violations.sort(key=lambda violation: (violation.row, violation.column or 0))
    return Report(tuple(violations), found.fidelity, goodness, _badness(violations, len(grid)))


def judge(grid: TextGrid, header_rows: int = 1) -> tuple[list[Violation], float, float]:
    """The rules that need only the table: their violations, its goodness and its badness."""
    violations = [*_empty_rows(grid), *_open_brackets(grid)]
    good = filled = 0
    for index, cells in enumerate(zip_longest(*grid[header_rows:], fillvalue="")):
        kept, broken = _column_habit(cells, index, header_rows)
        good += kept
        filled += sum(1 for cell in cells if cell.strip())
        violations += broken
    return violations, good / max(1, filled), _badness(violations, len(grid))


def _badness(violations: Sequence[Violation], rows: int) -> float:
    cells = {(violation.row, violation.column) for violation in violations if violation.column is not None}
    return max(Counter(column for _, column in cells).values(), default=0) / max(1, rows)


def entity(cell: str) -> str | None:
    return next((name for name, pattern in _ENTITIES.items() if pattern.fullmatch(cell)), None)


def signature(cell: str) -> str:
    """Which kinds of character a cell holds."""
    letters = any(char.isalpha() for char in cell)
    digits = any(char.isdigit() for char in cell)
    return "letters and digits" if letters and digits else "letters" if letters else "digits"


def balanced(cell: str) -> bool:
    return all(cell.count(pair[0]) == cell.count(pair[1]) for pair in _BRACKETS)


def _violation(rule: Rule, row: int, column: int, fault: str) -> Violation:
    return Violation(rule, row, column, f"Row {row + 1}, column {column + 1}: {fault}.")


def _habit(kinds: Sequence[str | None]) -> str | None:
    if len(kinds) < HABIT_CELLS:
        return None
    kind, count = Counter(kinds).most_common(1)[0]
    return kind if count >= HABIT_SHARE * len(kinds) else None


def _column_habit(cells: Sequence[str], column: int, first_row: int) -> tuple[int, list[Violation]]:
    """How many cells keep the column's entity or, where it has none, its signature; and those that do not."""
    # A dash or a lone mark stands for an empty cell in any column.
    filled = {row: cell.strip() for row, cell in enumerate(cells, first_row) if any(map(str.isalnum, cell))}
    marks = sum(1 for cell in cells if cell.strip()) - len(filled)
    rule: Rule = "entity"
    kinds = [entity(cell) for cell in filled.values()]
    if (habit := _habit(kinds)) is None:
        rule, kinds = "signature", [signature(cell) for cell in filled.values()]
        habit = _habit(kinds)
    if habit is None:
        return marks, []
    odd = [(row, cell) for (row, cell), kind in zip(filled.items(), kinds, strict=True) if kind != habit]
    return marks + len(filled) - len(odd), [_odd_cell(rule, row, column, cell, habit) for row, cell in odd]


def _odd_cell(rule: Rule, row: int, column: int, cell: str, habit: str) -> Violation:
    words = cell.split()
    if len(words) > 1 and _NUMBER.fullmatch(words[-1]) and habit in ("number", "letters"):
        return _violation("merged", row, column, f"{cell!r} looks like two cells run together; cut it")
    usual = f"a {habit}" if rule == "entity" else habit
    return _violation(rule, row, column, f"{cell!r} stands where other rows hold {usual}")


def _split_numbers(grid: TextGrid, text: str) -> Iterator[Violation]:
    """Neighbours that the input prints as one word, such as `12` and `345` from `12,345`."""
    words = set(text.split())
    for row, cells in enumerate(grid):
        for column, (left, right) in enumerate(pairwise(cells)):
            whole = f"{left.rstrip(',')},{right.lstrip(',')}"
            if _NUMBER_START.fullmatch(left) and _NUMBER_REST.fullmatch(right) and whole.split()[-1] in words:
                yield _violation("split-number", row, column, f"{whole!r} is cut in two; keep it in one cell")


def _open_brackets(grid: TextGrid) -> Iterator[Violation]:
    for row, cells in enumerate(grid):
        for column, cell in enumerate(cells):
            if not balanced(cell):
                yield _violation("brackets", row, column, f"{cell!r} holds half of a pair of brackets")


def _empty_rows(grid: TextGrid) -> Iterator[Violation]:
    for row, cells in enumerate(grid):
        if not any(cell.strip() for cell in cells):
            yield Violation("empty-row", row, None, f"Row {row + 1} is empty; leave it out.")
