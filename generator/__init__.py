"""Seeded sample documents that know their right records, for examples, tests and benchmarks."""

from generator.assorted import damaged
from generator.damage import DAMAGES, CannotDamageError, Damage
from generator.financials.build import results
from generator.financials.layout import ResultsLayout, results_layout
from generator.rent_rolls.build import rent_roll
from generator.rent_rolls.layout import RentRollLayout
from generator.rent_rolls.layouts import RENT_ROLL_LAYOUTS, rent_roll_layout
from generator.report import Form, Style
from generator.sample import Sample
from generator.statements.build import statement
from generator.statements.layout import StatementLayout
from generator.statements.layouts import STATEMENT_LAYOUTS, statement_layout

__all__ = [
    "DAMAGES",
    "RENT_ROLL_LAYOUTS",
    "STATEMENT_LAYOUTS",
    "CannotDamageError",
    "Damage",
    "Form",
    "RentRollLayout",
    "ResultsLayout",
    "Sample",
    "StatementLayout",
    "Style",
    "damaged",
    "rent_roll",
    "rent_roll_layout",
    "results",
    "results_layout",
    "statement",
    "statement_layout",
]
