"""Documents of any layout, chosen by number."""

from collections.abc import Callable
from contextlib import suppress
from random import Random

from generator.damage import DAMAGES, CannotDamageError, Damage
from generator.rent_rolls.build import rent_roll
from generator.rent_rolls.layouts import rent_roll_layout
from generator.report import Form
from generator.sample import Sample
from generator.statements.build import statement
from generator.statements.layouts import statement_layout

Maker = Callable[[int, int, int | None, Form, Damage | None], Sample]

MAKERS: dict[str, Maker] = {
    "bank-statement": lambda seed, n, rows, form, damage: statement(
        seed, statement_layout(n), rows=rows, form=form, damage=damage
    ),
    "rent-roll": lambda seed, n, rows, form, damage: rent_roll(
        seed, rent_roll_layout(n), rows=rows, form=form, damage=damage
    ),
}
LAYOUTS_TO_DAMAGE = 200


def damaged(seed: int, table_class: str | None = None, *, form: Form = "pdf") -> Sample:
    """A document whose rows no longer agree with its printed totals. Seeds take the damages in turn."""
    rng = Random(f"damaged {seed}")
    make = MAKERS[table_class or rng.choice(list(MAKERS))]
    damages = [damage for damage in DAMAGES if form == "pdf" or damage != "page dropped"]
    while True:
        with suppress(CannotDamageError):
            return make(seed, rng.randrange(LAYOUTS_TO_DAMAGE), None, form, damages[seed % len(damages)])
