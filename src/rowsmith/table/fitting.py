"""Fit a class to grids: name the columns, give them roles, and join the grids that are one table."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from rowsmith.core.blueprint import Blueprint, masked, shape_id
from rowsmith.core.grid import Column, Grid, GridLine
from rowsmith.core.phrases import tokens
from rowsmith.table.roles import Vocabulary

_LOOK_ALIKE_WORDS = 8
_ONES_SHARE = 0.7
# Two grids with the same roles in the same places are one shape if they have at least this many columns.
_TELLING_COLUMNS = 4
_UNNAMED = re.compile(r"Column \d+ \(\w+\)")


class Fitted(Struct, frozen=True):
    """A grid under a blueprint whose headers name its columns, one each."""

    grid: Grid
    blueprint: Blueprint
    panel: int = 0

    def columns_of(self, *fields: str) -> list[int]:
        roles = self.blueprint.roles
        return [at for at, header in enumerate(self.blueprint.headers) if roles.get(header) in fields]


Refine = Callable[[Grid, Blueprint], Blueprint]
"""A shape's own rules for columns that the class's words leave open."""


def is_unnamed(header: str) -> bool:
    return _UNNAMED.fullmatch(header) is not None


def name_columns(columns: Sequence[Column]) -> tuple[str, ...]:
    names: list[str] = []
    for place, column in enumerate(columns, 1):
        printed = masked(f"{column.group} {column.header}".strip())
        name = printed or f"Column {place} ({column.type})"
        count = 1
        while name in names:
            count += 1
            name = f"{printed} ({count})"
        names.append(name)
    return tuple(names)


def split_panels(grid: Grid) -> list[Grid]:
    """A header sequence that repeats means the same table several times, side by side."""
    words = [tokens(f"{column.group} {column.header}") for column in grid.columns]
    first = next((word for word in words if word), ())
    cuts = [0, *[at for at, word in enumerate(words) if word == first][1:], len(words)]
    panels = [
        [word for word in words[start:end] if word and word[0].isalnum()] for start, end in pairwise(cuts)
    ]
    if not first or len(panels) < 2 or len(panels[0]) < 2 or any(panel != panels[0] for panel in panels):
        return [grid]
    return [
        replace(
            grid,
            columns=grid.columns[start:end],
            lines=tuple(
                GridLine(line.line, line.cells[start:end], line.fits)
                for line in grid.lines
                if any(line.cells[start:end])
            ),
        )
        for start, end in pairwise(cuts)
    ]


def _is_look_alike(grid: Grid, blueprint: Blueprint, vocabulary: Vocabulary) -> bool:
    """Whether a title or a header gives a grid away. A column that counts each row as 1 does not."""
    names = vocabulary.labels.names
    if any(
        "look_alike" in names(line.text) for line in grid.titles[-1:] if len(line.words) <= _LOOK_ALIKE_WORDS
    ):
        return True
    for at, column in enumerate(grid.columns):
        is_key = blueprint.roles.get(blueprint.headers[at]) in vocabulary.table_class.key
        if not is_key and "look_alike_header" in names(column.header):
            ones = sum(cell.text == "1" for line in grid.lines if (cell := line.cells[at]))
            if ones < _ONES_SHARE * len(grid.lines):
                return True
    return False


def _without_letterhead(columns: Sequence[Column], vocabulary: Vocabulary) -> Sequence[Column]:
    """Unknown words over only some columns are a name or an address, which a blueprint must not hold."""
    printed = [column.header for column in columns if column.header]
    if len(printed) in (0, len(columns)) or any(
        max(vocabulary.scores(header).values(), default=0) > 1 for header in printed
    ):
        return columns
    if len(printed) >= len(columns) - 1 > 2:
        return columns
    return [replace(column, header="", group="") for column in columns]


def _draft(grid: Grid, headers: tuple[str, ...], vocabulary: Vocabulary, misread: bool) -> Blueprint:
    types = tuple(column.type for column in grid.columns)
    named = [at for at, header in enumerate(headers) if not is_unnamed(header)]
    groups: dict[str, tuple[str, ...]] = {}
    for column, header in zip(grid.columns, headers, strict=True):
        if not is_unnamed(header) and (group := masked(column.group)):
            groups[group] = (*groups.get(group, ()), header)
    roles = vocabulary.assign([headers[at] for at in named], [types[at] for at in named], misread)
    return Blueprint(headers, types, roles, groups)


def _replay(decision: Blueprint, draft: Blueprint) -> Blueprint:
    """A stored decision under this document's spelling of the same headers."""
    spelling = dict(zip(decision.headers, draft.headers, strict=True))
    roles = {spelling.get(header, header): role for header, role in decision.roles.items()}
    unused = tuple(spelling.get(header, header) for header in decision.unused)
    return replace(decision, headers=draft.headers, types=draft.types, roles=roles, unused=unused)


def fit_grids(
    grids: Sequence[Grid],
    vocabulary: Vocabulary,
    decided: Mapping[str, Blueprint],
    refine: Refine,
    misread: bool,
) -> tuple[list[Fitted], list[Blueprint]]:
    """The grids that are the class's, and the blueprints of those that are not."""
    fitted: list[Fitted] = []
    others: dict[tuple[str, ...], Blueprint] = {}
    drafts: dict[object, Blueprint] = {}
    for whole in grids:
        panels = split_panels(whole)
        for panel, grid in enumerate(panels):
            headers = name_columns(_without_letterhead(grid.columns, vocabulary))
            key = (headers, tuple([column.type for column in grid.columns]), len(panels))
            if key not in drafts:
                drafts[key] = replace(_draft(grid, headers, vocabulary, misread), panels=len(panels))
            decision = decided.get(shape_id(headers)) if decided else None
            if decision is not None and len(decision.headers) == len(headers):
                blueprint = _replay(decision, drafts[key])
            else:
                blueprint = refine(grid, drafts[key])
            if (
                blueprint.relevant
                and vocabulary.satisfied_by(blueprint.roles.values())
                and not _is_look_alike(grid, blueprint, vocabulary)
            ):
                fitted.append(Fitted(grid, blueprint, panel))
            else:
                others.setdefault(headers, blueprint)
    return fitted, list(others.values())


def _widened(table: Blueprint, other: Blueprint) -> Blueprint:
    """One blueprint for two grids with the same headers, though a column may be empty in one of them."""
    if table.headers != other.headers or table is other:
        return table
    # A field that the two give to different columns stays with the first.
    rivals = {role for header, role in table.roles.items() if other.roles.get(header) != role}
    roles = {header: role for header, role in other.roles.items() if role not in rivals} | table.roles
    return replace(
        table,
        types=tuple(b if a == "blank" else a for a, b in zip(table.types, other.types, strict=True)),
        roles={header: roles[header] for header in (*table.headers, *table.roles) if header in roles},
    )


def _is_same_shape(one: Blueprint, other: Blueprint) -> bool:
    roles = [[each.roles.get(header) for header in each.headers] for each in (one, other)]
    return roles[0] == roles[1] and one.author == other.author and len(one.headers) >= _TELLING_COLUMNS


def join_shapes(fitted: Sequence[Fitted]) -> list[Fitted]:
    """Give grids of one shape the same blueprint, also where a page spells or wraps a header differently."""
    shapes: dict[tuple[str, ...], Blueprint] = {}
    aliases: dict[tuple[str, ...], tuple[str, ...]] = {}
    for item in fitted:
        blueprint = item.blueprint
        if blueprint.headers not in aliases:
            same = (shape.headers for shape in shapes.values() if _is_same_shape(shape, blueprint))
            aliases[blueprint.headers] = next(same, blueprint.headers)
        headers = aliases[blueprint.headers]
        shapes[headers] = _widened(shapes.get(headers, blueprint), blueprint)
    return [replace(item, blueprint=shapes[aliases[item.blueprint.headers]]) for item in fitted]
