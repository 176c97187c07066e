"""Which columns of a list hold the items that hang under a row, such as a unit's charges."""

from msgspec.structs import replace

from rowsmith.core.blueprint import Blueprint
from rowsmith.core.grid import Grid
from rowsmith.core.table_class import ItemList
from rowsmith.table.cells import FIGURES
from rowsmith.table.roles import Vocabulary

_SAMPLED_LINES = 300


def _amount_columns(grid: Grid, roles: dict[int, str], label: int, items: ItemList) -> list[int]:
    """The figures next to an item's label. Several are used where each line fills one and zeroes the rest."""
    named = [at for at, role in roles.items() if role == items.amount and at > label]
    if named:
        return named[:1]
    following = []
    for at in range(label + 1, len(grid.columns)):
        if grid.columns[at].type not in (*FIGURES, "blank") or roles.get(at) not in (None, *items.columns):
            break
        following.append(at)
    return following if items.columns else following[:1]


def _stacks(grid: Grid, roles: dict[int, str], label: int, items: ItemList, vocabulary: Vocabulary) -> bool:
    """Whether a column holds the labels of items, and not a description of its row."""
    if not items.meanings:
        return True
    keys = [at for at, role in roles.items() if role in vocabulary.table_class.key]
    lines = [line for line in grid.lines[:_SAMPLED_LINES] if line.cells[label] and line.fits]
    continued = [
        line
        for line in lines
        if not any(line.cells[at] for at in keys) and any(c and c.type in FIGURES for c in line.cells[label:])
    ]
    texts = {cell.text for line in lines if (cell := line.cells[label])}
    return (
        not lines
        or bool(continued)
        or any(vocabulary.meaning(items.meanings, text) == items.main for text in texts)
        or items.amount in roles.values()
    )


def refine_roles(vocabulary: Vocabulary, grid: Grid, draft: Blueprint) -> Blueprint:
    headers = draft.headers
    roles = {at: draft.roles[header] for at, header in enumerate(headers) if header in draft.roles}
    for items in vocabulary.table_class.items.values():
        label = next((at for at, role in roles.items() if role == items.label), None)
        stacked = label is not None and _stacks(grid, roles, label, items, vocabulary)
        amounts = _amount_columns(grid, roles, label, items) if label is not None and stacked else []
        loose = [at for at, role in roles.items() if role == items.amount and at not in amounts]
        roles = {at: role for at, role in roles.items() if at not in loose and (amounts or at != label)}
        roles |= dict.fromkeys(amounts, items.amount)
        # An amount with no label beside it is the row's main figure.
        if loose and not amounts and items.columns and items.columns[0] not in roles.values():
            roles[loose[0]] = items.columns[0]
    return replace(draft, roles={headers[at]: role for at, role in sorted(roles.items())})
