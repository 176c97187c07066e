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

import numpy as np

from rowsmith.table.flat.columns import ROUNDS
from rowsmith.table.flat.headers import candidates, column_kinds
from rowsmith.table.flat.lattice import Cut
from rowsmith.table.flat.split import Lines
from rowsmith.table.flat.tokens import Words, tokenize
from rowsmith.table.flat.weights import WEIGHTS_FILE, Scale, Traits, Weights

MAX_ROWS = 40
FOLDS = 4
STEPS = 200
EPOCHS = 4
# A trait is kept when this many tables show it, so that no weight describes a single table.
MIN_TABLES = 3
MIN_WEIGHT = 0.01

Known = tuple[list[Words], list[Cut]]
Choice = tuple[int, float, list[Traits], int]
"""The table it comes from, how much it counts, the options, and the right one."""


def known_tables(paths: Sequence[str]) -> Iterator[Known]:
    for path in paths:
        tasks = [line for line in Path(path).read_text("utf-8").split("\n") if line]
        for task in tasks[::2]:
            for grid in json.loads(task)["tables"]:
                rows = [row for row in grid if "".join(row).strip()][:MAX_ROWS]
                columns = [column for column in zip_longest(*rows, fillvalue="") if "".join(column).strip()]
                rows = list(zip(*columns, strict=True))
                if len(rows) > 1:
                    cuts = [(0, *accumulate(len(cell.split()) for cell in row)) for row in rows]
                    yield [tokenize(" ".join(row)) for row in rows], cuts


def fit_choices(choices: Sequence[Choice], penalty: float) -> Scale:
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
        slope = np.bincount(trait_of, error[option_of] * values, len(names)) + penalty * weights
        mean, square = 0.9 * mean + 0.1 * slope, 0.99 * square + 0.01 * slope**2
        weights -= 0.08 * (1 - step / STEPS) * mean / (np.sqrt(square) + 1e-8)
    return dict(zip(names, weights.tolist(), strict=True))


def gap_choices(tables: Sequence[Known]) -> Iterator[Choice]:
    for number, (lines, cuts) in enumerate(tables):
        table = Lines(lines, Weights({}, {}, {}, {}))
        for traits, cut, heading in zip(table.gap_traits, cuts, table.headings, strict=True):
            # The rows of one table repeat one another, so each counts for less.
            importance = 1.0 if heading else min(1.0, 4 / len(table.body))
            for index, names in enumerate(traits, 1):
                yield number, importance, [{}, dict.fromkeys(names, 1.0)], index in cut


def fit_cells(tables: Sequence[Lines], cuts: Sequence[list[Cut]]) -> Scale:
    """Conditional likelihood of the right cuts, given what the rounds themselves make of the other rows."""
    scale: Scale = {"gaps": 0.7, "empty": -4.0}
    squares: Scale = {}
    order = list(range(len(tables))) * EPOCHS
    random.Random(0).shuffle(order)
    for step, number in enumerate(order):
        columns, width = tables[number].columns, len(cuts[number][0]) - 1
        lattice = columns.lattice
        right = lattice.certain([cuts[number][index] for index in tables[number].body])
        reachable = (np.bincount(lattice.row, right.sum(axis=0)) == width)[lattice.row]
        chances = columns.first_chances(width)
        for _ in range(step % ROUNDS):
            chances = lattice.chances(columns.scores(chances, scale))
        error = (right - lattice.chances(columns.scores(chances, scale))) * reachable / lattice.rows
        slopes = {name: float((error * values).sum()) for name, values in columns.emptiness(chances)}
        filled = error[:, columns.filled]
        slopes |= {name: float((filled * values).sum()) for name, values in columns.likeness(chances)}
        for name, slope in slopes.items():
            squares[name] = squares.get(name, 0.1) + slope**2
            scale[name] = scale.get(name, 0.0) + 0.25 * (1 - step / len(order)) * slope / squares[name] ** 0.5
    return scale


def header_choices(tables: Sequence[Lines], cuts: Sequence[list[Cut]]) -> Iterator[Choice]:
    for number, (table, known) in enumerate(zip(tables, cuts, strict=True)):
        body = [table.lines[index] for index in table.body], [known[index] for index in table.body]
        kinds = column_kinds(*body, len(known[0]) - 1)
        for index in (index for index, heading in enumerate(table.headings) if heading):
            below = known[index + 1] if table.headings[index + 1 : index + 2] == [True] else None
            options = dict(
                candidates(table.lines[index], table.odds[index], table.setting(index, kinds, below))
            )
            if known[index] in options:
                yield number, 1.0, list(options.values()), list(options).index(known[index])


def width_choices(tables: Sequence[Lines], cuts: Sequence[list[Cut]]) -> Iterator[Choice]:
    for number, (table, known) in enumerate(zip(tables, cuts, strict=True)):
        widths, right = table.widths(), len(known[0]) - 1
        if right in widths:
            yield number, 1.0, [table.split(width).traits for width in widths], widths.index(right)


def without_each_fold(choices: Sequence[Choice], penalty: float) -> list[Scale]:
    return [fit_choices([c for c in choices if c[0] % FOLDS != fold], penalty) for fold in range(FOLDS)]


def fit(known: Sequence[Known]) -> Weights:
    """Each stage sees a table through earlier stages fitted without it, as it would see a new one."""
    cuts = [table[1] for table in known]
    gaps = list(gap_choices(known))
    folds = [Weights(scale, {}, {}, {}) for scale in without_each_fold(gaps, 1.0)]
    tables = [Lines(lines, folds[number % FOLDS]) for number, (lines, _) in enumerate(known)]
    cells = fit_cells(tables, cuts)
    headers = list(header_choices(tables, cuts))
    for weights, scale in zip(folds, without_each_fold(headers, 1.0), strict=True):
        weights.cells.update(cells)
        weights.headers.update(scale)
    widths = fit_choices(list(width_choices(tables, cuts)), 1.0)
    return Weights(fit_choices(gaps, 1.0), cells, fit_choices(headers, 1.0), widths)


def main() -> None:
    weights = fit(list(known_tables(sys.argv[1:])))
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
