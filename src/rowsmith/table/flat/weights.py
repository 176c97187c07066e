"""How much each trait of a gap, a cell, a header or a width counts. `benchmarks/fit_flat.py` fits them."""

from collections.abc import Iterable
from functools import cache
from itertools import repeat
from pathlib import Path

import msgspec
import numpy as np

from rowsmith.table.flat.lattice import Floats

WEIGHTS_FILE = Path(__file__).with_name("weights.json")

Scale = dict[str, float]
Traits = dict[str, float]


class Network(msgspec.Struct, frozen=True):
    """One hidden layer, since what a trait says of a cell depends on its other traits."""

    hidden: Floats
    """For each unit, a weight for each trait."""
    bias: Floats
    output: Floats

    def units(self, traits: Floats) -> Floats:
        return np.maximum(self.hidden @ traits + self.bias[:, None], 0)

    def score(self, traits: Floats) -> Floats:
        return self.output @ self.units(traits)


class Weights(msgspec.Struct):
    gaps: Scale
    cells: Network
    headers: Scale
    widths: Scale


@cache
def fitted() -> Weights:
    return msgspec.json.decode(
        WEIGHTS_FILE.read_bytes(), type=Weights, dec_hook=lambda _, numbers: np.array(numbers, np.float32)
    )


def weigh(traits: Traits, scale: Scale) -> float:
    return sum([scale.get(name, 0.0) * value for name, value in traits.items()])


def weigh_names(names: Iterable[str], scale: Scale) -> float:
    return sum(map(scale.get, names, repeat(0.0)))
