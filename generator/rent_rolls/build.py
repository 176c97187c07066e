"""Puts a rent roll together."""

from dataclasses import replace
from datetime import date, timedelta
from random import Random

from generator.damage import Damage, spoil_rows
from generator.locales import add_months
from generator.rent_rolls.cells import Cells
from generator.rent_rolls.layout import RentRollLayout
from generator.rent_rolls.roll import Roll
from generator.rent_rolls.summaries import brochure, summary
from generator.rent_rolls.units import Unit, make_units
from generator.report import Block, Form, Report, Text
from generator.sample import Sample
from generator.save import Answer, save

# Enough units for a page that holds neither the first of them nor the totals, in any layout.
ROWS_TO_DROP_A_PAGE = 150


def rent_roll(
    seed: int,
    layout: RentRollLayout | None = None,
    *,
    rows: int | None = None,
    form: Form = "pdf",
    damage: Damage | None = None,
) -> Sample:
    """A rent roll of `rows` units and its right records. The next seed is the next month."""
    layout = layout or RentRollLayout()
    rng = Random(f"{layout.name} {seed}")
    if rows is None:
        rows = ROWS_TO_DROP_A_PAGE if damage == "page dropped" else Random(layout.name).randint(*layout.rows)
    as_of = add_months(date(2023, 2, 1), seed % 36) - timedelta(1)
    units = make_units(layout, as_of, rows, rng)
    covered = [n for n, unit in enumerate(units) if unit.occupancy == "Occupied" and not unit.future]
    printed = spoil_rows(units, covered, damage, Unit.misprinted, rng)
    roll = Roll(Cells(layout, form), units, printed, as_of, Answer("rent-roll", layout.provable))
    sample = save(f"{layout.name}-{seed}", _report(roll, rng), roll.answer, form, damage, rng)
    return replace(sample, records=[record | {"row_index": n} for n, record in enumerate(sample.records)])


def _report(roll: Roll, rng: Random) -> Report:
    cells, layout = roll.cells, roll.cells.layout
    titles = _titles(roll)
    blocks: list[Block] = brochure(cells, roll.current, rng) if layout.brochure else []
    blocks += [*titles, roll.table(), *(summary(kind, cells, roll.current) for kind in layout.summaries)]
    if layout.future == "table":
        blocks += roll.future_table()
    head = titles if layout.header == "every page" and not layout.brochure else []
    footer = f"Printed {cells.day(roll.as_of + timedelta(2)).text} 9:14 AM"
    return Report(layout.style, blocks, "Cover" if layout.brochure else "Report", head, footer)


def _titles(roll: Roll) -> list[Text]:
    fields = {
        "property": roll.units[0].estate if roll.units else "Larkmoor Court",
        "as_of": roll.cells.day(roll.as_of).text,
        "month": f"{roll.as_of:%m/%Y}",
    }
    titles = []
    for n, title in enumerate(roll.cells.layout.titles):
        text = title.format(**fields)
        left, centre = ("", text) if roll.cells.layout.centred_titles else (text, "")
        titles.append(Text(left, centre, bold=not n, scale=1 if n else 1.5))
    return titles
