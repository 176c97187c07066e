"""Fit the weights that cut flattened text, from tables whose cells are known.

    python benchmarks/fit_flat.py TASKS.jsonl...

Each line of a file is `{"tables": [GRID, ...]}`. Only the even-numbered lines are used, so that the odd
ones can measure the result. The traits name shapes of words and never a table's own words.
"""

import json
import random
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, zip_longest
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rowsmith.table.flat.columns import ROUNDS
from rowsmith.table.flat.headers import candidates, column_kinds
from rowsmith.table.flat.lattice import Cut
from rowsmith.table.flat.lines import labelled
from rowsmith.table.flat.split import Lines
from rowsmith.table.flat.tokens import Words, tokenize
from rowsmith.table.flat.weights import WEIGHTS_FILE, Scale, Traits, Weights

MAX_ROWS = 40
FOLDS = 3
STEPS = 120
EPOCHS = 2
SHUFFLES = 2
PENALTY = 2.0
# A trait is kept when this many tables show it, so that no weight describes a single table.
MIN_TABLES = 3
MIN_WEIGHT = 0.02

Choice = tuple[int, float, list[Traits], int]
"""The table it comes from, how much it counts, the options, and the right one."""


class Known(NamedTuple):
    source: int
    """Which table it is, or was made from."""
    importance: float
    lines: list[Words]
    cuts: list[Cut]


def known_table(source: int, importance: float, rows: Sequence[Sequence[str]]) -> Known:
    filled = [row for row in rows if "".join(row).strip()]
    columns = [column for column in zip_longest(*filled, fillvalue="") if "".join(column).strip()]
    grid = list(zip(*columns, strict=True))
    cuts = [(0, *accumulate(len(cell.split()) for cell in row)) for row in grid]
    return Known(source, importance, [tokenize(" ".join(row)) for row in grid], cuts)


def known_tables(paths: Sequence[str]) -> Iterator[Known]:
    """Each table and, where it is a plain list, shorter ones made of some of its columns in another order."""
    chance = random.Random(0)
    tasks = [task for path in paths for task in Path(path).read_text("utf-8").strip().split("\n")[::2]]
    for source, grid in enumerate(grid for task in tasks for grid in json.loads(task)["tables"]):
        table = known_table(source, 1.0, grid[:MAX_ROWS])
        yield table
        for _ in range(0 if labelled(table.lines) or len(grid[0]) < 3 else SHUFFLES):
            order = chance.sample(range(len(grid[0])), chance.randint(3, len(grid[0])))
            rows = grid[: chance.choice((8, 12, 20))]
            yield known_table(source, 0.5, [[row[column] for column in order] for row in rows])


def fit_choices(choices: Sequence[Choice]) -> Scale:
    """Weights under which the right options are likeliest: multinomial logistic regression, by Adam."""
    seen = {(table, name) for table, _, options, _ in choices for option in options for name in option}
    names = sorted(name for name, count in Counter(name for _, name in seen).items() if count >= MIN_TABLES)
    ids = {name: index for index, name in enumerate(names)}
    options = [option for choice in choices for option in choice[2]]
    entries = [
        (o, ids[name], v) for o, option in enumerate(options) for name, v in option.items() if name in ids
    ]
    option_of, trait_of, values = (np.array(part) for part in zip(*entries, strict=True))
    sizes = [len(choice[2]) for choice in choices]
    starts = np.cumsum([0, *sizes[:-1]])
    choice_of = np.repeat(np.arange(len(choices)), sizes)
    importance = np.array([choice[1] for choice in choices])[choice_of]
    right = np.zeros(len(options))
    right[starts + np.array([choice[3] for choice in choices])] = 1
    weights, mean, square = np.zeros((3, len(names)))
    for step in range(STEPS):
        scores = np.bincount(option_of, weights[trait_of] * values, len(options))
        odds = np.exp(scores - np.maximum.reduceat(scores, starts)[choice_of])
        error = (odds / np.add.reduceat(odds, starts)[choice_of] - right) * importance
        slope = np.bincount(trait_of, error[option_of] * values, len(names)) + PENALTY * weights
        mean, square = 0.9 * mean + 0.1 * slope, 0.99 * square + 0.01 * slope**2
        weights -= 0.08 * (1 - step / STEPS) * mean / (np.sqrt(square) + 1e-8)
    return dict(zip(names, weights.tolist(), strict=True))


def gap_choices(tables: Sequence[Known]) -> Iterator[Choice]:
    for source, weight, lines, cuts in tables:
        table = Lines(lines, Weights({}, {}, {}, {}, {}))
        for traits, cut, heading in zip(table.gap_traits, cuts, table.headings, strict=True):
            # The rows of one table repeat one another, so each counts for less.
            importance = 1.0 if heading else min(1.0, 4 / len(table.body))
            for index, names in enumerate(traits, 1):
                yield source, weight * importance, [{}, dict.fromkeys(names, 1.0)], index in cut


def fit_cells(tables: Sequence[Lines], known: Sequence[Known], drafting: bool) -> Scale:
    """Make the right cuts likely, given the other rows' right cuts or, for drafts, their rough ones.

    A row counts by its chance of coming out right, so that hopeless rows do not blunt the weights.
    """
    scale: Scale = {"gaps": 0.7, "empty": -4.0}
    spread = None
    order = list(range(len(tables))) * EPOCHS
    random.Random(0).shuffle(order)
    for step, number in enumerate(order):
        columns, width = tables[number].columns, len(known[number].cuts[0]) - 1
        lattice = columns.lattice
        others = right = lattice.certain([known[number].cuts[index] for index in tables[number].body])
        if drafting:
            others = columns.first_chances(width)
            for _ in range(step % ROUNDS):
                others = lattice.chances(columns.scores(others, scale))
        chances = lattice.chances(columns.scores(others, scale))
        reachable = np.bincount(lattice.row, right.sum(axis=0)) == width
        hope = np.bincount(lattice.row, (right * chances).sum(axis=0)) / width
        error = (right - chances) * (reachable * hope * hope.mean())[lattice.row] / lattice.rows**0.5
        slopes = {name: float((error * values).sum()) for name, values in columns.emptiness(others)}
        filled = error[:, columns.filled]
        slopes |= {name: float((filled * values).sum()) for name, values in columns.likeness(others)}
        # Full-matrix Adagrad, as the traits are closely correlated.
        slope = np.array(list(slopes.values()))
        spread = (np.eye(len(slope)) if spread is None else spread) + np.outer(slope, slope)
        sizes, axes = np.linalg.eigh(spread)
        change = 0.4 * (1 - step / len(order)) * axes @ (axes.T @ slope / np.sqrt(sizes))
        scale = {
            name: scale.get(name, 0.0) + float(value) for name, value in zip(slopes, change, strict=True)
        }
    return scale


def header_choices(tables: Sequence[Lines], known: Sequence[Known]) -> Iterator[Choice]:
    for table, (source, importance, _, cuts) in zip(tables, known, strict=True):
        body = [table.lines[index] for index in table.body], [cuts[index] for index in table.body]
        kinds = column_kinds(*body, len(cuts[0]) - 1)
        for index in (index for index, heading in enumerate(table.headings) if heading):
            options = dict(
                candidates(
                    table.lines[index], table.odds[index], table.setting(index, kinds, dict(enumerate(cuts)))
                )
            )
            if cuts[index] in options:
                yield source, importance, list(options.values()), list(options).index(cuts[index])


def width_choices(tables: Sequence[Lines], known: Sequence[Known]) -> Iterator[Choice]:
    for table, (source, importance, _, cuts) in zip(tables, known, strict=True):
        widths, right = table.widths(), len(cuts[0]) - 1
        if right in widths:
            yield source, importance, [table.split(width).traits for width in widths], widths.index(right)


def without_each_fold(choices: Sequence[Choice]) -> list[Scale]:
    return [fit_choices([c for c in choices if c[0] % FOLDS != fold]) for fold in range(FOLDS)]


def fit(known: Sequence[Known]) -> Weights:
    """Each stage sees a table through earlier stages fitted without it, as it would see a new one."""
    gaps = list(gap_choices(known))
    folds = [Weights(scale, {}, {}, {}, {}) for scale in without_each_fold(gaps)]
    tables = [Lines(table.lines, folds[table.source % FOLDS]) for table in known]
    drafts, cells = fit_cells(tables, known, drafting=True), fit_cells(tables, known, drafting=False)
    headers = list(header_choices(tables, known))
    for weights, scale in zip(folds, without_each_fold(headers), strict=True):
        weights.drafts.update(drafts)
        weights.cells.update(cells)
        weights.headers.update(scale)
    widths = fit_choices(list(width_choices(tables, known)))
    return Weights(fit_choices(gaps), drafts, cells, fit_choices(headers), widths)


def main() -> None:
    weights = fit([table for table in known_tables(sys.argv[1:]) if len(table.lines) > 1])
    kept = {
        part: {
            name: round(value, 3)
            for name, value in getattr(weights, part).items()
            if abs(value) >= MIN_WEIGHT
        }
        for part in Weights.__struct_fields__
    }
    WEIGHTS_FILE.write_text(json.dumps(kept, indent=0, sort_keys=True, ensure_ascii=False) + "\n", "utf-8")


if __name__ == "__main__":
    main()
