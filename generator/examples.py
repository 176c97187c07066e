"""The documents in examples/."""

from dataclasses import replace

from generator.sample import Sample
from generator.statements.build import statement
from generator.statements.layouts import STATEMENT_LAYOUTS


def examples() -> list[Sample]:
    layouts = {layout.name: layout for layout in STATEMENT_LAYOUTS}
    current = layouts["debit-credit-balance"]
    samples = {
        "statement.pdf": statement(26, current, rows=48),
        "statement-next-month.pdf": statement(27, current, rows=52),
        "card.pdf": statement(26, layouts["card-sections"], rows=24),
        "statement.csv": statement(29, replace(current, signs="minus", grouped=False), rows=20, form="csv"),
        "misprinted.pdf": statement(28, current, rows=24, damage="digit changed"),
    }
    return [replace(sample, name=name) for name, sample in samples.items()]
