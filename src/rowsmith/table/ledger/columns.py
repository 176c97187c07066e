"""Roles for the columns of a ledger that have no header, or one that the class's words do not settle."""

import re
from decimal import Decimal
from itertools import pairwise, permutations

from msgspec.structs import replace

from rowsmith.core.blueprint import RULES, Blueprint
from rowsmith.core.grid import Cell, Grid
from rowsmith.core.table import Table
from rowsmith.core.values import to_figure
from rowsmith.table.cells import FIGURES
from rowsmith.table.fitting import is_unnamed
from rowsmith.table.roles import Vocabulary

AMOUNTS = ("debit", "credit", "amount")
DATES = ("date", "posted_date")
PACKED_DATE = re.compile(r"(?:19|20)\d\d[01]\d[0-3]\d")
"""Year, month and day with nothing between them."""

SAMPLED_LINES = 500
# Columns that take turns are both filled on a total's line: on one line, or on this share of many.
BOTH_FILLED_SHARE = 0.1
FEW_LINES = 4
# A column of direction codes has no more different ones than this.
MOST_MARKERS = 4
# A balance moves by the row's amount on more than this share of the rows.
RUNNING_SHARE = 2 / 3

Roles = dict[int, str]


def is_filled(cell: Cell | None) -> bool:
    """Whether a cell holds a figure other than zero."""
    return cell is not None and cell.type in FIGURES and bool(cell.text.strip("0., $£€+-"))


def is_named(table: Table, vocabulary: Vocabulary) -> bool:
    """Whether the headers themselves say that this is a ledger, and it has dates."""
    dates = [header for field in DATES for header in table.headers_of(field)]
    if not any(header in row.values for row in table.rows for header in dates):
        return False
    if table.blueprint.author != RULES:
        return True
    amounts = [header for field in AMOUNTS for header in table.headers_of(field)]
    return any(vocabulary.scores(header).keys() & DATES for header in dates) and any(
        vocabulary.scores(header).keys() & AMOUNTS for header in amounts
    )


def _texts(grid: Grid, at: int) -> set[str]:
    cells = (line.cells[at] for line in grid.lines[:SAMPLED_LINES] if line.fits)
    return {cell.text for cell in cells if cell and cell.type != "blank"}


def _take_turns(grid: Grid, first: int, second: int) -> bool:
    """Whether two columns take turns, as money out and money in do."""
    lines = grid.lines[:SAMPLED_LINES]
    both = sum(is_filled(line.cells[first]) and is_filled(line.cells[second]) for line in lines)
    return both <= max(len(lines) > FEW_LINES, BOTH_FILLED_SHARE * len(lines))


def _size(cell: Cell | None) -> Decimal:
    figure = to_figure(cell.text, ".") if cell else None
    return figure[0] if figure else Decimal(0)


def _runs_with(grid: Grid, at: int, amounts: list[int]) -> bool:
    """Whether a column moves from row to row by the rows' amounts, as a balance does."""
    sizes = (
        (_size(line.cells[at]), max(_size(line.cells[column]) for column in amounts))
        for line in grid.lines[:SAMPLED_LINES]
    )
    rows = [(balance, amount) for balance, amount in sizes if balance and amount]
    moves = [abs(before - after) in (first, second) for (before, first), (after, second) in pairwise(rows)]
    return len(moves) > 1 and sum(moves) > RUNNING_SHARE * len(moves)


def _by_place(grid: Grid, free: list[int], has_balance: bool) -> Roles:
    """With no header to go by: the balance is on the right, and before it one column of amounts or two."""
    guesses = {}
    if not has_balance and len(free) > 1:
        running = [(at, amount) for at, amount in permutations(free, 2) if _runs_with(grid, at, [amount])]
        if running and all(at != free[-1] for at, _ in running):
            return {running[-1][0]: "balance", running[-1][1]: "amount"}
        if len(free) > 2 or not _take_turns(grid, *free):
            guesses[free.pop()] = "balance"
    if len(free) > 1 and _take_turns(grid, *free[-2:]):
        return guesses | {free[-2]: "debit", free[-1]: "credit"}
    return guesses | {free[-1]: "amount"}


def _guess_money(grid: Grid, roles: Roles) -> Roles:
    taken = set(roles.values())
    free = [at for at, column in enumerate(grid.columns) if column.type == "money" and at not in roles]
    if len(taken & {"debit", "credit"}) == 1 and "amount" not in taken:
        known = next(at for at, role in roles.items() if role in AMOUNTS)
        other = "credit" if "debit" in taken else "debit"
        return {at: other for at in free if abs(at - known) == 1 and _take_turns(grid, at, known)}
    return {} if taken & set(AMOUNTS) or not free else _by_place(grid, free, "balance" in taken)


def _guess_balance(grid: Grid, roles: Roles) -> Roles:
    amounts = [at for at, role in roles.items() if role in AMOUNTS]
    if "balance" in roles.values() or not amounts:
        return {}
    free = [at for at, column in enumerate(grid.columns) if column.type == "money" and at not in roles]
    return {at: "balance" for at in free[-1:] if _runs_with(grid, at, amounts)}


def _sided(vocabulary: Vocabulary, draft: Blueprint) -> Roles:
    """Roles for headers that name a direction and an amount, or both directions."""
    named = {
        at: names
        for at, header in enumerate(draft.headers)
        if draft.types[at] in (*FIGURES, "blank")
        and "balance" not in (names := set(vocabulary.headers.names(header)))
    }
    sides = {at: names & {"debit", "credit"} for at, names in named.items() if "amount" in names}
    both_ways = [at for at, names in named.items() if {"debit", "credit"} <= names or "marker" in names]
    roles = {at: "amount" for at in both_ways if draft.types[at] != "blank"}
    if {"debit"} in sides.values() and {"credit"} in sides.values():
        return roles | {at: side.pop() for at, side in sides.items() if len(side) == 1}
    if not any("debit" in names for names in named.values()):
        # With no column for money out, "Amount in" is followed by a currency.
        credits = [at for at, side in sides.items() if side == {"credit"}]
        roles |= {at: "amount" for at in credits if " in" in draft.headers[at].casefold()}
    return roles


def _holds_markers(grid: Grid, at: int, vocabulary: Vocabulary) -> bool:
    marks = _texts(grid, at)
    return 0 < len(marks) <= MOST_MARKERS and all(
        " " not in mark and vocabulary.sole_meaning("marker", mark) for mark in marks
    )


def _holds_only_symbols(grid: Grid, at: int) -> bool:
    texts = _texts(grid, at)
    return bool(texts) and not any(char.isalnum() for text in texts for char in text)


def _holds_dates(grid: Grid, at: int) -> bool:
    if grid.columns[at].type != "number":
        return grid.columns[at].type == "date"
    texts = _texts(grid, at)
    return bool(texts) and all(PACKED_DATE.fullmatch(text) for text in texts)


def _guess_date(grid: Grid, headers: tuple[str, ...], roles: Roles) -> Roles:
    """The first column of dates is the transactions', unless it is named and follows the posting date."""
    if "date" in roles.values():
        return {}
    posted = min((at for at, role in roles.items() if role == "posted_date"), default=len(headers))
    for at, header in enumerate(headers):
        if at != posted and (at < posted or is_unnamed(header)) and _holds_dates(grid, at):
            return {at: "date"}
    return {}


def _one_kind_of_amount(roles: Roles) -> Roles:
    """Two columns for the two ways, or one for both."""
    if {"debit", "credit"} <= set(roles.values()):
        return {at: role for at, role in roles.items() if role != "amount"}
    if "amount" in roles.values():
        return {at: role for at, role in roles.items() if role not in ("debit", "credit")}
    return roles


def refine_roles(vocabulary: Vocabulary, grid: Grid, draft: Blueprint) -> Blueprint:
    headers = draft.headers
    roles = {at: draft.roles[header] for at, header in enumerate(headers) if header in draft.roles}
    roles |= _guess_date(grid, headers, roles)
    if not set(DATES) & set(roles.values()):
        return draft
    roles = _one_kind_of_amount(roles | _sided(vocabulary, draft))
    texts = [at for at, kind in enumerate(draft.types) if kind == "text"]
    if "marker" not in roles.values():
        markers = (at for at in texts if _holds_markers(grid, at, vocabulary))
        roles |= dict.fromkeys(list(markers)[:1], "marker")
    roles |= _guess_money(grid, roles)
    roles |= _guess_balance(grid, roles)
    if "description" not in roles.values():
        free = [at for at in texts if at not in roles and not _holds_only_symbols(grid, at)]
        roles |= dict.fromkeys([at for at in free if is_unnamed(headers[at])] or free, "description")
    # A section's name, such as "Purchases", may stand where the descriptions' label would.
    titled = [at for at in texts if at not in roles and vocabulary.is_listed("section", headers[at])]
    roles |= dict.fromkeys([at for at in titled if roles.get(at - 1) in DATES], "description")
    return replace(draft, roles={headers[at]: role for at, role in sorted(roles.items())})
