"""Fit the weights that cut flattened text, from tables whose cells are known.

    python benchmarks/fit_flat.py TASKS.jsonl... [--cross-validate]

Each line of a file is `{"tables": [GRID, ...]}`. The traits name shapes and classes of words, never a
table's own words. Every stage is fitted once without each fold of the tables, so that the next stage sees
a table as it would see a new one.

`--cross-validate` also cuts each table with the weights fitted without its fold, and prints the share that
come out exactly right. Later stages learn from earlier ones that saw the fold, so it may be slightly high.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, zip_longest
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from rowsmith.table.flat.columns import ROUNDS, Columns
from rowsmith.table.flat.headers import candidates, column_kinds
from rowsmith.table.flat.lattice import Cut, Floats, sums
from rowsmith.table.flat.spaced import spaced_tables
from rowsmith.table.flat.split import Lines
from rowsmith.table.flat.tokens import tokenize
from rowsmith.table.flat.weights import WEIGHTS_FILE, Network, Scale, Traits, Weights
from rowsmith.table.grounding import grid_of

FOLDS = 5
MAX_ROWS = 30
STEPS = 60
# Pulls weights towards 0, as a few hundred tables are soon learnt by heart.
PENALTY = 5.0
# A trait is kept when this many tables show it, so that no weight describes a single table.
MIN_TABLES = 5
MIN_WEIGHT = 0.02
# The network that scores cells. The one that is saved is the mean of the folds' networks.
UNITS = 20
EPOCHS = 5
RATE = 0.015
DECAY = 0.02
# How much more a row counts when it is likely to come out right.
HOPE = 1.5

Grid = list[list[str]]
Choice = tuple[int, float, list[Traits], int]
"""The table it comes from, how much it counts, the options, and the right one."""


class Known(NamedTuple):
    source: int
    lines: Lines
    cuts: list[Cut]

    @property
    def width(self) -> int:
        return len(self.cuts[0]) - 1

    @property
    def body(self) -> list[Cut]:
        return [self.cuts[index] for index in self.lines.body]


def tidy(rows: Iterable[Sequence[str]]) -> Grid:
    """Without empty rows and columns, and with single spaces."""
    filled = [[" ".join(cell.split()) for cell in row] for row in rows if "".join(row).strip()]
    return [list(row) for row in zip(*filter(any, zip_longest(*filled, fillvalue="")), strict=True)]


def known_table(source: int, grid: Grid, weights: Weights) -> Known:
    cuts = [(0, *accumulate(len(cell.split()) for cell in row)) for row in grid]
    return Known(source, Lines([tokenize(" ".join(row)) for row in grid], weights), cuts)


class Choices:
    """Multinomial logistic regression: weights under which the right options are likeliest."""

    def __init__(self, choices: Iterable[Choice]) -> None:
        tables, importance, offered, right = zip(*choices, strict=True)
        options: list[Traits] = [option for some in offered for option in some]
        ids: dict[str, int] = {}
        self._trait = np.array([ids.setdefault(name, len(ids)) for option in options for name in option])
        self._value = np.array([value for option in options for value in option.values()])
        self._option = np.repeat(np.arange(len(options)), [len(option) for option in options])
        self._names = list(ids)
        sizes = [len(some) for some in offered]
        self._starts = np.cumsum([0, *sizes[:-1]])
        self._choice = np.repeat(np.arange(len(sizes)), sizes)
        self._table, self._importance = np.array(tables)[self._choice], np.array(importance)[self._choice]
        self._right = np.isin(np.arange(len(options)), self._starts + right)

    def fit(self, without: int | None = None) -> Scale:
        """`without` is a fold to leave out."""
        count, table = len(self._names), self._table[self._option]
        used = table % FOLDS != without
        tables = np.bincount(np.unique(table[used] * count + self._trait[used]) % count, minlength=count)
        used &= tables[self._trait] >= MIN_TABLES
        option, trait, value = self._option[used], self._trait[used], self._value[used]
        weights = np.zeros(count)
        descent = Adam(weights)
        for step in range(STEPS):
            scores = sums(option, weights[trait] * value, len(self._right))
            odds = np.exp(scores - np.maximum.reduceat(scores, self._starts)[self._choice])
            error = (odds / sums(self._choice, odds)[self._choice] - self._right) * self._importance
            descent.step(
                sums(trait, error[option] * value, count) + PENALTY * weights, 0.15 * (1 - step / STEPS)
            )
        found = zip(self._names, weights.round(2).tolist(), strict=True)
        return {name: weight for name, weight in found if abs(weight) >= MIN_WEIGHT}


class Adam:
    def __init__(self, weights: Floats) -> None:
        self._weights, self._mean, self._square = weights, weights * 0, weights * 0

    def step(self, slope: Floats, rate: float) -> None:
        self._mean, self._square = 0.9 * self._mean + 0.1 * slope, 0.99 * self._square + 0.01 * slope**2
        self._weights -= rate * self._mean / (np.sqrt(self._square) + 1e-8)


def gap_choices(known: Sequence[Known]) -> Iterator[Choice]:
    for source, table, cuts in known:
        for traits, cut, heading in zip(table.gap_traits, cuts, table.headings, strict=True):
            # The rows of one table repeat one another, so each counts for less.
            importance = 1.0 if heading else min(1.0, 4 / len(table.body))
            for index, names in enumerate(traits, 1):
                yield source, importance, [{}, dict.fromkeys(names, 1.0)], int(index in cut)


def header_choices(known: Sequence[Known]) -> Iterator[Choice]:
    for source, table, cuts in known:
        body = [table.lines[index] for index in table.body], [cuts[index] for index in table.body]
        kinds = column_kinds(*body, len(cuts[0]) - 1)
        for index in (index for index, heading in enumerate(table.headings) if heading):
            setting = table.setting(index, kinds, dict(enumerate(cuts)))
            options = dict(candidates(table.lines[index], table.odds[index], setting))
            if cuts[index] in options:
                yield source, 1.0, list(options.values()), list(options).index(cuts[index])


def width_choices(known: Sequence[Known]) -> Iterator[Choice]:
    for table in known:
        if table.width in (widths := table.lines.widths()):
            yield (
                table.source,
                1.0,
                [table.lines.trial(width)[1] for width in widths],
                widths.index(table.width),
            )


def fit_cells(tables: Sequence[tuple[Known, Columns]], seed: int) -> Network:
    """Make the right cuts likely in every round, as the rounds really go."""
    chance = np.random.default_rng(seed)
    traits = len(tables[0][1].traits(tables[0][1].first_chances(), 0))
    sizes = ((0.1, (UNITS, traits)), (0.1, UNITS), (0.2, UNITS))
    parts = [chance.normal(0, spread, shape).astype(np.float32) for spread, shape in sizes]
    network, descents = Network(*parts), [Adam(part) for part in parts]
    order = np.concatenate([chance.permutation(len(tables)) for _ in range(EPOCHS)])
    for step, number in enumerate(order):
        rate = RATE * (1 - step / len(order))
        table, columns = tables[number]
        for part, descent, slope in zip(parts, descents, cell_slopes(table, columns, network), strict=True):
            descent.step(slope, rate)
            part *= 1 - rate * DECAY
    return network


def cell_slopes(table: Known, columns: Columns, network: Network) -> list[Floats]:
    """A row counts by its chance of coming out right, so that hopeless rows do not blunt the weights."""
    steps, rows = columns.steps, len(table.body)
    right = steps.taken(table.body) * 1.0
    reachable = sums(steps.row, right) == table.width
    chances, slopes = columns.first_chances(), []
    for done in (0, 1, 2, ROUNDS - 1):
        traits = columns.traits(chances, done)
        chances = steps.chances(columns.scores(traits, network))
        hope = sums(steps.row, right * chances) / table.width
        weight = reachable * (hope * hope.mean()) ** HOPE / rows**0.5
        error = ((chances - right) * weight[steps.row]).astype(np.float32)
        units = network.units(traits)
        back = (units > 0) * error * network.output[:, None]
        slopes.append((back @ traits.T, back.sum(axis=1), units @ error))
    return [np.sum(part, axis=0) for part in zip(*slopes, strict=True)]


def fit(grids: Sequence[Grid]) -> tuple[Weights, list[Weights]]:
    """The weights from all tables, and those without each fold."""
    unfitted = Network(*np.zeros((3, 0)))
    folds = [Weights({}, unfitted, {}, {}) for _ in range(FOLDS)]
    known = [known_table(n, tidy(grid[:MAX_ROWS]), folds[n % FOLDS]) for n, grid in enumerate(grids)]
    gaps = Choices(gap_choices(known))
    for fold, weights in enumerate(folds):
        weights.gaps = gaps.fit(fold)
    headers = Choices(header_choices(known))
    cells = [(table, table.lines.columns(table.width)) for table in known]
    for fold, weights in enumerate(folds):
        weights.headers = headers.fit(fold)
        weights.cells = fit_cells([pair for pair in cells if pair[0].source % FOLDS != fold], fold)
    widths = Choices(width_choices(known))
    for fold, weights in enumerate(folds):
        weights.widths = widths.fit(fold)
    return Weights(
        gaps.fit(), mean_of([weights.cells for weights in folds]), headers.fit(), widths.fit()
    ), folds


def mean_of(networks: Sequence[Network]) -> Network:
    hidden, bias, output = map(np.concatenate, zip(*map(msgspec.structs.astuple, networks), strict=True))
    return Network(hidden, bias, output / len(networks))


def save(weights: Weights) -> None:
    """A line for each named weight, and one for each array."""
    fields = msgspec.to_builtins(weights, enc_hook=lambda array: array.astype(float).round(3).tolist())
    parts = [
        f'"{part}": {{\n'
        + ",\n".join(
            json.dumps({name: value}, ensure_ascii=False)[1:-1] for name, value in sorted(values.items())
        )
        + "\n}"
        for part, values in fields.items()
    ]
    WEIGHTS_FILE.write_text("{\n" + ",\n".join(parts) + "\n}\n", "utf-8")


def is_cut_exactly(grid: Grid, weights: Weights) -> bool:
    found = spaced_tables([" ".join(filter(None, row)) for row in grid], weights)
    return [tidy(grid_of(table)) for table in found] == [grid]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tasks", type=Path, nargs="+")
    parser.add_argument("--cross-validate", action="store_true")
    args = parser.parse_args()
    tasks = [(path, line) for path in args.tasks for line in path.read_text("utf-8").strip().split("\n")]
    tables = [(path.stem, tidy(grid)) for path, line in tasks for grid in json.loads(line)["tables"]]
    weights, folds = fit([grid for _, grid in tables])
    save(weights)
    if args.cross_validate:
        exact = Counter(
            name for n, (name, grid) in enumerate(tables) if is_cut_exactly(grid, folds[n % FOLDS])
        )
        for name, count in Counter(name for name, _ in tables).items():
            print(f"{name}: {count} tables; exact match {exact[name] / count:.3f}")


if __name__ == "__main__":
    main()
