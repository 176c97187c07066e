"""Ways to spoil a document's rows while its totals stay as they were."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from random import Random
from typing import Literal, TypeVar, get_args

from generator.typeset import Page

Damage = Literal["row dropped", "page dropped", "digit changed", "sign changed", "row doubled"]
DAMAGES: tuple[Damage, ...] = get_args(Damage)

Row = TypeVar("Row")
Misprint = Callable[[int], int]


class CannotDamageError(ValueError):
    """The document has nothing that this damage would change under a printed total."""


def spoil_rows(
    rows: Sequence[Row],
    covered: Sequence[int],
    damage: Damage | None,
    misprinted: Callable[[Row, Misprint], Row],
    rng: Random,
) -> list[Row]:
    """The rows as printed, with one of the `covered` places damaged. Pages are dropped later."""
    if damage is None or damage == "page dropped":
        return list(rows)
    if not covered:
        raise CannotDamageError(f"No row is under a total, so '{damage}' would not show.")
    place = rng.choice(covered)
    row = rows[place]
    if damage == "digit changed":
        stand_ins = [misprinted(row, lambda cents: _change_digit(cents, rng))]
    elif damage == "sign changed":
        stand_ins = [misprinted(row, lambda cents: -cents)]
    else:
        stand_ins = [row, row] if damage == "row doubled" else []
    return [*rows[:place], *stand_ins, *rows[place + 1 :]]


def _change_digit(cents: int, rng: Random) -> int:
    """Whole amounts keep their zero cents, as some layouts do not print them."""
    digits = list(str(abs(cents)))
    place = rng.randrange(len(digits) - (2 if cents % 100 == 0 else 0))
    digits[place] = rng.choice([digit for digit in "123456789" if digit != digits[place]])
    return int("".join(digits)) * (1 if cents > 0 else -1)


def page_to_drop(pages: Sequence[Page], amounts: Sequence[int], rng: Random) -> tuple[Page, set[int]]:
    """A later page with no total on it, and the records that start there, which do not cancel out."""
    starts = [(page, page.records - before.records) for before, page in pairwise(pages) if not page.proof]
    candidates = [(page, records) for page, records in starts if sum(amounts[n] for n in records)]
    if not candidates:
        raise CannotDamageError("No page can be dropped without its totals; ask for more rows.")
    return rng.choice(candidates)
