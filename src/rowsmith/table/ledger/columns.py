"""Roles for the columns of a ledger that have no header, or one that the class's words do not settle."""

import re
from itertools import pairwise

from msgspec.structs import replace

from rowsmith.core.blueprint import Blueprint
from rowsmith.core.grid import Cell, Column, Grid, GridLine
from rowsmith.table.cells import FIGURES, join_cells
from rowsmith.table.fitting import is_unnamed
from rowsmith.table.roles import Vocabulary

AMOUNTS = ("debit", "credit", "amount")
DATES = ("date", "posted_date")
_SAMPLED_LINES = 500
_MARKS = frozenset({"cr", "dr", "cr.", "dr.", "od", "-", "+"})


def _column(grid: Grid, at: int) -> list[Cell]:
    return [cell for line in grid.lines[:_SAMPLED_LINES] if (cell := line.cells[at]) and line.fits]


def _holds_marks(grid: Grid, at: int) -> bool:
    column = grid.columns[at]
    if column.header or column.type not in ("text", "blank") or grid.columns[at - 1].type != "money":
        return False
    pairs = [(line.cells[at - 1], mark) for line in grid.lines if line.fits and (mark := line.cells[at])]
    return bool(pairs) and all(
        mark.text.casefold() in _MARKS and figure and figure.type in FIGURES for figure, mark in pairs
    )


def attach_marks(grid: Grid, decimal_mark: str) -> Grid:
    """A column with no header that holds only CR, DR or signs belongs to the figures on its left."""
    for at in range(len(grid.columns) - 1, 0, -1):
        if _holds_marks(grid, at):
            lines = []
            for line in grid.lines:
                figure, mark = line.cells[at - 1 : at + 1]
                joined = join_cells(figure, mark, decimal_mark) if figure and mark else figure or mark
                lines.append(
                    GridLine(line.line, (*line.cells[: at - 1], joined, *line.cells[at + 1 :]), line.fits)
                )
            grid = replace(grid, columns=grid.columns[:at] + grid.columns[at + 1 :], lines=tuple(lines))
    return grid


def lift_date_headings(grid: Grid) -> Grid:
    """Dates that head groups of rows, in a grid with no column for them, are given one."""
    if any(column.type == "date" for column in grid.columns) or not grid.header:
        return grid
    alone = [[cell for cell in line.cells if cell] for line in grid.lines]
    dates = [cells[0] if len(cells) == 1 and cells[0].type == "date" else None for cells in alone]
    first = next(filter(None, dates), None)
    if first is None:
        return grid
    empty = (None,) * len(grid.columns)
    lines = tuple(
        GridLine(line.line, (date, *empty), True)
        if date
        else GridLine(line.line, (None, *line.cells), line.fits)
        for line, date in zip(grid.lines, dates, strict=True)
    )
    return replace(grid, columns=(Column("", "date", first.x0, first.x1), *grid.columns), lines=lines)


def _filled(cell: Cell | None) -> bool:
    return cell is not None and cell.type in FIGURES and bool(cell.text.strip("0., $"))


def _exclusive(grid: Grid, first: int, second: int) -> bool:
    """Whether two columns take turns, as money out and money in do."""
    lines = grid.lines[:_SAMPLED_LINES]
    both = sum(_filled(line.cells[first]) and _filled(line.cells[second]) for line in lines)
    return both <= max(len(lines) > 4, len(lines) // 10)


def _guess_money(grid: Grid, roles: dict[int, str]) -> dict[int, str]:
    taken = set(roles.values())
    free = [at for at, column in enumerate(grid.columns) if column.type == "money" and at not in roles]
    if len(taken & {"debit", "credit"}) == 1 and "amount" not in taken:
        known = next(at for at, role in roles.items() if role in AMOUNTS)
        other = "credit" if "debit" in taken else "debit"
        return {at: other for at in free if abs(at - known) == 1 and _exclusive(grid, at, known)}
    if taken & set(AMOUNTS) or not free:
        return {}
    guesses = {}
    if "balance" not in taken and len(free) > 1 and (len(free) > 2 or not _exclusive(grid, *free)):
        guesses[free.pop()] = "balance"
    if len(free) > 1 and _exclusive(grid, *free[-2:]):
        return guesses | {free[-2]: "debit", free[-1]: "credit"}
    return guesses | {free[-1]: "amount"}


def _sided(vocabulary: Vocabulary, draft: Blueprint) -> dict[int, str]:
    """Roles for headers that name a direction and an amount, or both directions."""
    named = {
        at: set(vocabulary.headers.names(header))
        for at, header in enumerate(draft.headers)
        if draft.types[at] in (*FIGURES, "blank")
    }
    named = {at: names for at, names in named.items() if "balance" not in names}
    sides = {at: names & {"debit", "credit"} for at, names in named.items() if "amount" in names}
    roles = {
        at: "amount"
        for at, names in named.items()
        if draft.types[at] != "blank" and ({"debit", "credit"} <= names or "marker" in names)
    }
    if {"debit"} in sides.values() and {"credit"} in sides.values():
        return roles | {at: side.pop() for at, side in sides.items() if len(side) == 1}
    # Alone, "Amount in" is followed by a currency.
    lone = not any("debit" in names for names in named.values())
    return roles | {
        at: "amount"
        for at, side in sides.items()
        if side == {"credit"} and lone and " in" in draft.headers[at].casefold()
    }


def _holds_markers(grid: Grid, at: int, vocabulary: Vocabulary) -> bool:
    marks = {cell.text for cell in _column(grid, at) if cell.type != "blank"}
    return 0 < len(marks) <= 4 and all(
        " " not in mark and vocabulary.sole_meaning("marker", mark) for mark in marks
    )


def _runs_with(grid: Grid, at: int, amounts: list[int]) -> bool:
    """Whether a column moves from row to row by the rows' amounts, as a balance does."""
    rows = []
    for line in grid.lines[:_SAMPLED_LINES]:
        digits = [
            int(re.sub(r"\D", "", cell.text)) if (cell := line.cells[column]) and _filled(cell) else 0
            for column in (at, *amounts)
        ]
        if digits[0] and any(digits[1:]):
            rows.append((digits[0], max(digits[1:])))
    moves = [abs(before - after) in (first, second) for (before, first), (after, second) in pairwise(rows)]
    return len(moves) > 1 and 3 * sum(moves) > 2 * len(moves)


def refine_roles(vocabulary: Vocabulary, grid: Grid, draft: Blueprint) -> Blueprint:
    types, headers = draft.types, draft.headers
    if "date" not in types and not set(DATES) & set(draft.roles.values()):
        return draft
    roles = {at: draft.roles[header] for at, header in enumerate(headers) if header in draft.roles}
    roles |= _sided(vocabulary, draft)
    for at, header in enumerate(headers):
        taken = set(roles.values())
        if types[at] == "date" and roles.get(at) not in DATES and "date" not in taken:
            if "posted_date" not in taken or is_unnamed(header):
                roles[at] = "date"
        elif types[at] == "text" and "marker" not in taken and _holds_markers(grid, at, vocabulary):
            roles[at] = "marker"
    if {"debit", "credit"} <= set(roles.values()):
        roles = {at: role for at, role in roles.items() if role != "amount"}
    elif "amount" in roles.values():
        roles = {at: role for at, role in roles.items() if role not in ("debit", "credit")}
    roles |= _guess_money(grid, roles)
    if "balance" not in roles.values():
        amounts = [at for at, role in roles.items() if role in AMOUNTS]
        free = [at for at, kind in enumerate(types) if kind == "money" and at not in roles and amounts]
        roles |= {at: "balance" for at in free[-1:] if _runs_with(grid, at, amounts)}
    texts = [at for at, kind in enumerate(types) if kind == "text" and at not in roles]
    if "description" not in roles.values():
        roles |= dict.fromkeys([at for at in texts if is_unnamed(headers[at])] or texts, "description")
    return replace(draft, roles={headers[at]: role for at, role in sorted(roles.items())})
