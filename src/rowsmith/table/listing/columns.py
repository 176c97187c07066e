"""A list's own rules for columns that the class's words leave open: its items, split names and its key."""

from itertools import pairwise

from msgspec.structs import replace

from rowsmith.core.blueprint import Blueprint
from rowsmith.core.grid import Grid
from rowsmith.core.phrases import Phrases, tokens
from rowsmith.core.table import Json
from rowsmith.core.table_class import ItemList
from rowsmith.table.cells import FIGURES
from rowsmith.table.listing.captioned import item_columns
from rowsmith.table.roles import Vocabulary

Roles = dict[int, str]
"""The field of each column that has one, by the column's place."""

SAMPLED_LINES = 300
# A caption that a sheet prints over only the first of its columns covers at most this many.
CAPTION_REACH = 4
# A column is a key if at least this share of its values differ.
DISTINCT_SHARE = 0.8
# Fewer numbers than this rise by chance, and longer ones are not the numbers of rows.
FEWEST_NUMBERED, LONGEST_NUMBER = 4, 6


def _amount_columns(grid: Grid, roles: Roles, label: int, items: ItemList) -> list[int]:
    """The figures next to an item's label. Several are used where each line fills one and zeroes the rest."""
    named = [at for at, role in sorted(roles.items()) if role == items.amount and at > label]
    if named:
        return named[:1]
    following = []
    for at in range(label + 1, len(grid.columns)):
        if grid.columns[at].type not in (*FIGURES, "blank") or roles.get(at) not in (None, *items.columns):
            break
        following.append(at)
    return following if items.columns else following[:1]


def _stacks(grid: Grid, roles: Roles, label: int, items: ItemList, vocabulary: Vocabulary) -> bool:
    """Whether a column holds the labels of items, and not a description of its row."""
    lines = [line for line in grid.lines[:SAMPLED_LINES] if line.cells[label] and line.fits]
    if not items.meanings or not lines or items.amount in roles.values():
        return True
    keys = [at for at, role in roles.items() if role in vocabulary.table_class.key]
    unkeyed = [line for line in lines if not any(line.cells[at] for at in keys)]
    if any(cell and cell.type in FIGURES for line in unkeyed for cell in line.cells[label:]):
        return True
    texts = {cell.text for line in lines if (cell := line.cells[label])}
    return any(vocabulary.meaning(items.meanings, text) == items.main for text in texts)


def _under_caption(grid: Grid, roles: Roles, items: ItemList, vocabulary: Vocabulary) -> Roles:
    """The roles of an item's columns, where only the first of them carries their common caption."""
    captions = Phrases({"caption": items.captions})
    start = next((at for at, column in enumerate(grid.columns) if captions.names(column.header)), None)
    if start is None or {items.label, items.amount} <= set(roles.values()):
        return {}
    within = range(start, min(start + CAPTION_REACH, len(grid.columns)))
    found = item_columns(grid, within, items, vocabulary)
    return {found[0]: items.label, found[1]: items.amount} if found else {}


def _with_items(grid: Grid, roles: Roles, items: ItemList, vocabulary: Vocabulary) -> Roles:
    """Keep an item's label and amounts only where they are printed together."""
    label = next((at for at, role in sorted(roles.items()) if role == items.label), None)
    others = {at: role for at, role in roles.items() if role not in (items.label, items.amount)}
    amounts = [] if label is None else _amount_columns(grid, roles, label, items)
    if label is not None and amounts and _stacks(grid, roles, label, items, vocabulary):
        return others | {label: items.label} | dict.fromkeys(amounts, items.amount)
    # An amount with no label beside it is the row's main figure.
    loose = [at for at, role in sorted(roles.items()) if role == items.amount]
    if loose and items.columns and items.columns[0] not in others.values():
        others[loose[0]] = items.columns[0]
    return others


def _split_texts(grid: Grid, roles: Roles, vocabulary: Vocabulary) -> Roles:
    """The columns that each hold a piece of one text, such as a first and a last name."""
    pieces = Phrases(vocabulary.table_class.options.get("pieces_of", {}))
    return {
        at: names[0]
        for at, column in enumerate(grid.columns)
        if at not in roles and (names := pieces.names(column.header)) and names[0] not in roles.values()
    }


def _roles_of(draft: Blueprint) -> Roles:
    return {at: draft.roles[header] for at, header in enumerate(draft.headers) if header in draft.roles}


def _with_roles(draft: Blueprint, roles: Roles) -> Blueprint:
    return replace(draft, roles={draft.headers[at]: role for at, role in sorted(roles.items())})


def refine_roles(vocabulary: Vocabulary, grid: Grid, draft: Blueprint) -> Blueprint:
    roles = _roles_of(draft)
    roles |= _split_texts(grid, roles, vocabulary)
    lists = vocabulary.table_class.items.values()
    for items in lists:
        roles |= _under_caption(grid, roles, items, vocabulary)
    for items in lists:
        roles = _with_items(grid, roles, items, vocabulary)
    return _with_roles(draft, roles)


def _is_distinct(grid: Grid, at: int) -> bool:
    texts = [cell.text for line in grid.lines[:SAMPLED_LINES] if (cell := line.cells[at])]
    return grid.columns[at].type in ("text", "number") and len(set(texts)) >= DISTINCT_SHARE * len(texts) > 0


def _numbers_rows(grid: Grid, at: int, roles: Roles, stand_in: Json) -> bool:
    """Whether a column counts upwards beside kinds that repeat. A summary names each kind once."""
    kinds = [place for place, role in roles.items() if role == stand_in.get("repeating")]
    if not kinds or set(roles.values()).intersection(stand_in.get("elsewhere", ())):
        return False
    pairs = [
        (int(number.text), kind.text)
        for line in grid.lines[:SAMPLED_LINES]
        if (number := line.cells[at]) and len(number.text) <= LONGEST_NUMBER and number.text.isdecimal()
        if (kind := line.cells[kinds[0]])
    ]
    rises = all(one[0] < other[0] for one, other in pairwise(pairs))
    return rises and len(pairs) >= max(FEWEST_NUMBERED, 2 * len({kind for _, kind in pairs}))


def with_stand_in_key(vocabulary: Vocabulary, grid: Grid, draft: Blueprint) -> Blueprint:
    """Take a column such as `No.` or `Address` for the key, beside a field that look-alikes lack."""
    table_class = vocabulary.table_class
    stand_in = table_class.options.get("key_stand_in", {})
    roles = _roles_of(draft)
    is_beside = bool(set(roles.values()).intersection(stand_in.get("beside", ())))
    printed = [tokens(column.header) for column in grid.columns]
    offers = (
        at for word in stand_in.get("words", ()) for at, words in enumerate(printed) if words == tokens(word)
    )
    for at in offers:
        if _is_distinct(grid, at) if is_beside else _numbers_rows(grid, at, roles, stand_in):
            roles[at] = table_class.key[0]
            break
    return refine_roles(vocabulary, grid, _with_roles(draft, roles))
