"""Cut a header line into cells and set each over its column."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec import Struct

from rowsmith.table.flat.lattice import Cut
from rowsmith.table.flat.tokens import FIGURES, Words
from rowsmith.table.flat.weights import Scale, Traits, weigh
from rowsmith.table.sanity import balanced

# How many ways to cut a line are kept for each number of cells; more where there is one for each column.
WAYS = 2
WAYS_WHEN_FULL = 10


class Setting(Struct, frozen=True):
    """What a heading line stands over."""

    of_figures: bool
    kinds: tuple[str, ...]
    """What each column holds."""
    place: str
    """`first`, `upper` or `last` among the lines above the rows, `only` for one alone, or `inside`."""
    below: Cut | None
    """The cut of the heading line just below."""
    spanning: int | None
    """The column of the nearest heading below that stands alone over the values."""


def column_kinds(lines: Sequence[Words], cuts: Sequence[Cut], width: int) -> tuple[str, ...]:
    kinds = []
    for column in range(width):
        cells = [line[cut[column] : cut[column + 1]] for line, cut in zip(lines, cuts, strict=True)]
        filled = [_cell_kind(cell) for cell in cells if cell]
        kinds.append(Counter(filled).most_common(1)[0][0] if 2 * len(filled) > len(cells) else "sparse")
    return tuple(kinds)


def lone_column(cut: Cut) -> int | None:
    """The column of a line's only cell, unless that is the column of labels."""
    filled = [column for column, (start, end) in enumerate(pairwise(cut)) if end > start]
    return filled[0] if len(filled) == 1 and filled[0] else None


def best_heading(line: Words, odds: Sequence[float], setting: Setting, scale: Scale) -> tuple[Cut, Traits]:
    return max(candidates(line, odds, setting), key=lambda candidate: weigh(candidate[1], scale))


def candidates(line: Words, odds: Sequence[float], setting: Setting) -> Iterator[tuple[Cut, Traits]]:
    width = len(setting.kinds)
    likeliest = sum(value for value in odds if value > 0)
    for count, ways in enumerate(_ways(odds, width), 1):
        for score, starts in ways[: WAYS_WHEN_FULL if count >= width - 1 else WAYS]:
            bounds = (0, *starts, len(line))
            cells = [line[start:end] for start, end in pairwise(bounds)]
            table = "figures" if setting.of_figures else "text"
            for columns in _placings(count, width, setting.of_figures):
                traits = {f"{table} gaps": score - likeliest}
                traits |= _parallel_traits(cells[columns[0] == 0 :], table)
                traits |= _placing_traits(cells, columns, setting)
                yield _cut(bounds, columns, width), traits


def _ways(odds: Sequence[float], width: int) -> list[list[tuple[float, tuple[int, ...]]]]:
    """The likeliest sets of cuts, for each number of cells from one up."""
    ways: list[list[tuple[float, tuple[int, ...]]]] = [[(0.0, ())]]
    for index, value in enumerate(odds, 1):
        more = [[(score + value, (*starts, index)) for score, starts in kept] for kept in ways]
        pairs = zip([*ways, []], [[], *more], strict=True)
        ways = [sorted(old + new, reverse=True)[:WAYS_WHEN_FULL] for old, new in pairs][:width]
    return ways


def _placings(count: int, width: int, of_figures: bool) -> list[tuple[int, ...]]:
    """Columns for so many cells: evenly spaced over the values, with or without one over the labels."""
    found = set()
    for stub in (0, 1):
        cells = count - stub
        if cells == 0:
            found.add((0,))
        elif cells < width:
            for step in {1, (width - 1) // cells, max(1, (width - 2) // cells)} if of_figures else {1}:
                last_start = width - 1 - (cells - 1) * step
                for start in {1, 2, 3, (last_start + 1) // 2, last_start - 1, last_start}:
                    if 1 <= start <= last_start:
                        found.add((0,) * stub + tuple(range(start, start + cells * step, step)))
    return sorted(found)


def _cut(bounds: tuple[int, ...], columns: tuple[int, ...], width: int) -> Cut:
    return (0, *(bounds[sum(1 for used in columns if used <= column)] for column in range(width)))


def _parallel_traits(cells: Sequence[Words], table: str) -> Traits:
    """Headers over neighbouring columns tend to be built alike."""
    if len(cells) < 2:
        return {}
    aspects: dict[str, list[object]] = {
        "looks": [tuple(token.look for token in cell) for cell in cells],
        "first word": [cell[0].text for cell in cells],
        "last word": [cell[-1].text for cell in cells],
        "role": [(cell[0].role, cell[-1].role) for cell in cells],
        "length": [len(cell) for cell in cells],
    }
    traits = {}
    for name, keys in aspects.items():
        traits[f"{table} shared {name}"] = (len(keys) - len(set(keys))) / (len(keys) - 1)
        traits[f"{table} all share {name}"] = float(len(set(keys)) == 1)
    return traits


def _placing_traits(cells: Sequence[Words], columns: tuple[int, ...], setting: Setting) -> Traits:
    width, stub = len(setting.kinds), columns[0] == 0
    over = columns[stub:]
    form = "title" if not over else "full" if len(over) == width - 1 else "one" if len(over) == 1 else "some"
    table = "figures" if setting.of_figures else "text"
    first = cells[0]
    names = [
        f"{table} {setting.place} {form} {stub}",
        f"{table} {form} {stub} over {setting.kinds[0]}",
        f"{form} {stub} opens {first[0].look}",
        f"{form} {stub} closes {first[-1].look}",
        f"{form} {stub} role {first[-1].role}",
        f"{table} {form} {stub} words {min(len(first), 5)}",
        f"{form} {stub} bracketed {first[0].text[0] == '('} {setting.place}",
        f"{form} {stub} dated {any(token.kind == 'month' for token in first)} {setting.place}",
    ]
    if stub and over:
        second = cells[1]
        alike = f"{first[0].look == second[0].look} {first[-1].look == second[-1].look}"
        names.append(f"{table} stub like next {alike}")
    if form in ("one", "some"):
        step = over[1] - over[0] if len(over) > 1 else width - 1
        spare = width - 1 - over[-1]
        names += [
            f"{form} from {min(over[0], 4)}",
            f"{form} spare {min(spare, 3)}",
            f"{form} centred {max(-2, min(2, over[0] - 1 - spare))}",
            f"{form} even {step * len(over) == width - 1} {step == 1} {over[0] == 1}",
            f"{len(over)} of {width} from {over[0]} by {step}",
            f"{form} skips {setting.kinds[1]} {over[0] > 1}",
            f"{form} opens {cells[stub][0].look} from {min(over[0], 3)}",
        ]
    if form == "one" and setting.spanning is not None:
        names.append(f"one in line with the next {over[0] == setting.spanning}")
    if (below := setting.below) is not None:
        under = [column for column in range(1, width) if below[column + 1] > below[column]]
        names.append(f"{form} {stub} above {below[1] > 0} {bool(under)} {len(under) == width - 1}")
        names.append(f"{form} within below {set(over) <= set(under)} {bool(under)}")
    traits: Traits = dict.fromkeys(names, 1.0)
    if not setting.of_figures:
        traits["text unheaded"] = width - len(cells)
    for cell, column in zip(cells, columns, strict=True):
        kind = setting.kinds[column]
        words = [token.text for token in cell if token.kind != "joiner"]
        for name in (
            f"{table} {_cell_role(cell)} over {kind}",
            f"{table} cell of {min(len(cell), 4)}",
            f"cell opens {cell[0].kind} alone {len(cell) == 1}",
            f"cell closes {cell[-1].kind} {cell[-1].role == 'qualifier'}",
            f"cell repeats a word {len(set(words)) < len(words)}",
            f"cell is balanced {balanced(''.join(words))}",
        ):
            traits[name] = traits.get(name, 0.0) + 1
    return traits


def _cell_role(cell: Words) -> str:
    if any("%" in token.text for token in cell):
        return "percent"
    roles = [token.role for token in cell if token.role not in ("other", "qualifier")]
    if len(roles) > 1:
        return "several"
    return roles[0] if roles else "year" if cell[-1].kind == "year" else "other"


def _cell_kind(cell: Words) -> str:
    kinds = {token.kind for token in cell}
    if kinds & {"month", "date"} or kinds <= {"year", "years"}:
        return "date"
    if "percent" in kinds:
        return "percent"
    return (
        "small" if kinds == {"small"} else "figure" if kinds & FIGURES and "capital" not in kinds else "text"
    )
