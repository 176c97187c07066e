"""Cut a header line into cells and set each over its column."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby, pairwise

from msgspec import Struct

from rowsmith.table.flat.gaps import broad_role, ending, family
from rowsmith.table.flat.lattice import Cut
from rowsmith.table.flat.tokens import FIGURES, Words
from rowsmith.table.flat.weights import Scale, Traits, weigh
from rowsmith.table.sanity import balanced

# How many ways to cut a line are kept for each number of cells; more where there is one for each column.
WAYS = 3
WAYS_WHEN_FULL = 16
# A way is dropped when its log odds are this far below the best one's with as many cells.
WAYS_MARGIN = 6.0
# With fewer cells than columns, it is also dropped this far below the best way of all.
PARTIAL_MARGIN = 8.0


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
    table = "figures" if setting.of_figures else "text"
    likeliest = sum(value for value in odds if value > 0)
    by_count = _ways(odds, width)
    best = max(ways[0][0] for ways in by_count)
    for count, ways in enumerate(by_count, 1):
        full = count >= width - 1
        least = ways[0][0] - WAYS_MARGIN if full or count == 1 else best - PARTIAL_MARGIN
        for score, starts in ways[: WAYS_WHEN_FULL if full else WAYS]:
            if score < least:
                break
            bounds = (0, *starts, len(line))
            cells = [line[start:end] for start, end in pairwise(bounds)]
            own = {f"{table} gaps": score - likeliest, **_way_traits(cells, table)}
            parallel = _parallel_traits(cells, table), _parallel_traits(cells[1:], table)
            roles = [_cell_role(cell) for cell in cells]
            for columns in _placings(count, width, setting.of_figures):
                over = Counter(
                    f"{table} {role} over {setting.kinds[column]}"
                    for role, column in zip(roles, columns, strict=True)
                )
                placing = _placing_traits(cells, columns, setting)
                yield _cut(bounds, columns, width), {**own, **parallel[columns[0] == 0], **over, **placing}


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
    found: set[tuple[int, ...]] = set()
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
    sizes = [len(cell) for cell in cells]
    traits = {f"{table} uneven": math.log(max(sizes) / min(sizes))}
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
        f"{table} {form} {stub} first holds {_cell_role(first)} {setting.place == 'inside'}",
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
    return traits


def _way_traits(cells: Sequence[Words], table: str) -> Counter[str]:
    traits = Counter(name for cell in cells for name in _cell_traits(cell, table))
    # A word or a year that comes back tends to keep its place in a cell, and its neighbour.
    places: dict[str, list[tuple[bool, bool]]] = {}
    for cell in cells:
        for index, token in enumerate(cell, 1):
            key = token.kind if token.kind in ("year", "month") else token.word
            if token.kind != "joiner":
                places.setdefault(key, []).append((index == 1, index == len(cell)))
    for a, b in (pair for found in places.values() for pair in pairwise(found)):
        traits.update((f"again starts {a[0] + b[0]}", f"again ends {a[1] + b[1]}", f"again alike {a == b}"))
    return traits


@lru_cache(maxsize=1 << 12)
def _cell_traits(cell: Words, table: str) -> tuple[str, ...]:
    words = [token.text for token in cell if token.kind != "joiner"]
    first, last, alone = cell[0], cell[-1], len(cell) == 1
    return (
        f"{table} cell of {min(len(cell), 4)}",
        f"cell opens {first.kind} alone {alone}",
        f"cell closes {last.kind} {last.role == 'qualifier'}",
        f"cell closes {broad_role(last)} {ending(last)} alone {alone}",
        f"cell opens {broad_role(first)} {ending(first)} alone {alone}",
        f"cell roles {' '.join([broad_role(token) for token in cell[-3:]])}",
        f"cell outline {' '.join([kind for kind, _ in groupby(map(family, cell))][:4])}",
        f"cell repeats a word {len(set(words)) < len(words)}",
        f"cell is balanced {balanced(''.join(words))}",
    )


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
    if cell[0].part == "given" or cell[-1].part in ("country", "region"):
        return "person" if cell[0].part == "given" else "place"
    return (
        "small" if kinds == {"small"} else "figure" if kinds & FIGURES and "capital" not in kinds else "text"
    )
