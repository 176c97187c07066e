"""The documents in examples/."""

from dataclasses import replace

from generator.budgets import budget
from generator.financials.build import results
from generator.rent_rolls.build import rent_roll
from generator.rent_rolls.layouts import RENT_ROLL_LAYOUTS
from generator.report import Style
from generator.sample import Sample
from generator.statements.build import statement
from generator.statements.layouts import STATEMENT_LAYOUTS


def examples() -> list[Sample]:
    layouts = {layout.name: layout for layout in STATEMENT_LAYOUTS}
    current = layouts["debit-credit-balance"]
    first = statement(26, current, rows=48)
    stacked, itemised = (
        layout for layout in RENT_ROLL_LAYOUTS if layout.name in ("stacked-charges", "formulas")
    )
    export = replace(current, signs="minus", grouped=False, style=Style(line_end="\n"))
    samples = {
        "statement.pdf": first,
        "statement-next-month.pdf": statement(27, current, rows=52, opening=first.records[-1]["balance"]),
        "card.pdf": statement(26, layouts["card-sections"], rows=24),
        "statement.csv": statement(29, export, rows=20, form="csv"),
        "misprinted.pdf": statement(28, current, rows=24, damage="digit changed"),
        "rent-roll.pdf": rent_roll(26, stacked, rows=24),
        "rent-roll.xlsx": rent_roll(26, itemised, rows=24, form="xlsx"),
        "results.pdf": results(1),
        "budget.pdf": budget(1, heads=3),
    }
    return [replace(sample, name=name) for name, sample in samples.items()]
