"""How much each trait of a gap, a cell, a header or a width counts. `benchmarks/fit_flat.py` fits them."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

import msgspec

WEIGHTS_FILE = Path(__file__).with_name("weights.json")

Scale = dict[str, float]
Traits = dict[str, float]


class Weights(msgspec.Struct, frozen=True):
    gaps: Scale
    drafts: Scale
    """For cells in the first rounds, while the other rows' cuts are still rough."""
    cells: Scale
    headers: Scale
    widths: Scale


@cache
def fitted() -> Weights:
    return msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=Weights)


def weigh(traits: Traits, scale: Scale) -> float:
    return sum([scale.get(name, 0.0) * value for name, value in traits.items()])


def weigh_names(names: Iterable[str], scale: Scale) -> float:
    return sum([scale.get(name, 0.0) for name in names])
