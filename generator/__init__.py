"""Seeded sample documents that know their right records, for examples, tests and benchmarks."""

from generator.damage import DAMAGES, CannotDamageError, Damage
from generator.report import Form, Style
from generator.sample import Sample
from generator.statements.build import statement
from generator.statements.layout import StatementLayout
from generator.statements.layouts import STATEMENT_LAYOUTS, statement_layout

__all__ = [
    "DAMAGES",
    "STATEMENT_LAYOUTS",
    "CannotDamageError",
    "Damage",
    "Form",
    "Sample",
    "StatementLayout",
    "Style",
    "statement",
    "statement_layout",
]
