"""What each column prints for a unit. A column's cells run down the unit's lines."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date
from decimal import Decimal

from generator.locales import LOCALES, decimal
from generator.rent_rolls.layout import RentRollLayout
from generator.rent_rolls.units import Charge, Unit, charge_names
from generator.report import Cell, Column, Form

# Columns of one figure for each unit, in cents, which a totals line adds up.
FIGURES: dict[str, Callable[[Unit], int]] = {
    "market": lambda unit: unit.market,
    "pro_forma": lambda unit: unit.market + 7500,
    "rent": lambda unit: unit.rent,
    "annual": lambda unit: unit.rent * 12,
    "fees": lambda unit: sum(charge.amount for charge in unit.others if charge.amount > 0),
    "credits": lambda unit: sum(charge.amount for charge in unit.others if charge.amount < 0),
    "others": lambda unit: sum(charge.amount for charge in unit.others),
    "gross": lambda unit: unit.total - sum(charge.amount for charge in unit.others if charge.amount < 0),
    "total": lambda unit: unit.total,
    "deposit": lambda unit: unit.deposit,
    "balance": lambda unit: unit.balance,
    "zero": lambda unit: 0,
}
# Columns of stacked charges, and what each adds up to for a unit.
STACKED: dict[str, Callable[[Unit], int]] = {
    "amount": lambda unit: unit.total,
    "rent_amount": FIGURES["rent"],
    "other_amount": FIGURES["others"],
}
# Columns of a figure divided by the area.
RATES = {"rent_psf": "rent", "annual_psf": "annual", "market_psf": "market", "others_psf": "others"}
DATES = ("move_in", "move_out", "lease_start", "lease_end")
SET_RIGHT = {
    *FIGURES,
    *STACKED,
    *RATES,
    "sqft",
    "term",
    "step_amount",
    "step_annual",
    "step_psf",
    "charge_annual",
}
CODE = "code:"
WRAPPED_TYPE_WIDTH = 8


class Cells:
    def __init__(self, layout: RentRollLayout, form: Form) -> None:
        self.layout, self.locale, self.paged = layout, LOCALES[layout.locale], form == "pdf"
        self.names = charge_names(layout)
        self.figures = FIGURES | {CODE + code: self._charged(code) for code in self.names.all}
        self.headers: dict[str, str] = {}
        for key, header in layout.headers.items():
            self.headers |= (
                {CODE + code: code for code in self.names.all} if key == "codes" else {key: header}
            )

    def columns(self) -> list[Column]:
        columns = []
        for key, header in self.headers.items():
            group, _, title = header.replace("~", "\n").rpartition(">")
            column = Column(key, title, "right" if key in SET_RIGHT or key in self.figures else "left", group)
            columns.append(replace(column, align="centre") if self.layout.centred_cells else column)
        return columns

    def charges(self, unit: Unit) -> list[Charge]:
        """In printed order, where a fee now and then comes before the rent."""
        if unit.occupancy == "Vacant" or not unit.rent:
            return []
        charges = list(unit.others)
        charges.insert(
            unit.serial % 4 == 0 and not self.layout.commercial, Charge(self.names.rent, unit.rent)
        )
        return charges

    def _charged(self, code: str) -> Callable[[Unit], int]:
        return lambda unit: sum(charge.amount for charge in self.charges(unit) if charge.code == code)

    def money(self, cents: int, rate: bool = False) -> Cell:
        layout, figure = self.layout, self.locale.figure(cents)
        text = self.locale.symbol * layout.symbol + (figure if layout.cents or rate else figure[:-3])
        negative = f"({text})" if layout.brackets else f"-{text}"
        return Cell(negative if cents < 0 else text, decimal(cents))

    def count(self, number: int) -> Cell:
        return Cell(self.locale.figure(number * 100)[:-3], Decimal(number))

    def day(self, day: date | None) -> Cell:
        return Cell(self.locale.date(day, self.layout.date_format), day) if day else Cell("")

    def down(self, key: str, unit: Unit) -> list[Cell]:
        if key in self.figures:
            return [self._figure(key, unit)]
        if key in RATES:
            cents = FIGURES[RATES[key]](unit)
            return [self.money(round(cents / unit.sqft), rate=True)] if cents else []
        if key in DATES:
            return [self.day(getattr(unit, key))]
        if key in STACKED or key in ("code", "journal", "charge_annual"):
            return self._stacked(key, unit)
        if key.startswith("step_"):
            return [self._step(key, unit, day, cents) for day, cents in unit.steps]
        return self._described(key, unit)

    def _figure(self, key: str, unit: Unit) -> Cell:
        cents = self.figures[key](unit)
        if unit.occupancy == "Vacant" and not cents and self.layout.vacant != "zero":
            return Cell("--" if self.layout.vacant == "dashes" else "")
        cell = self._starred(cents, unit)
        if key == "total" and self.layout.formulas:
            return replace(cell, formula="={rent}{row}+{others}{row}")
        return cell

    def _starred(self, cents: int, unit: Unit) -> Cell:
        """A star marks a figure that the totals leave out."""
        cell = self.money(cents)
        return Cell(cell.text + " *") if cents and unit.future and self.layout.future == "inline" else cell

    def _stacked(self, key: str, unit: Unit) -> list[Cell]:
        charges = self.charges(unit)
        if key == "code":
            return [Cell(charge.code) for charge in charges]
        if key == "journal":
            return [Cell("RESIDENT") for _ in charges]
        if not charges:
            return [self.money(0)] if self.layout.vacant == "zero" else []
        if key == "charge_annual":
            return [self.money(12 * charge.amount) for charge in charges]
        shown = [key == "amount" or (key == "rent_amount") == (c.code == self.names.rent) for c in charges]
        return [
            self._starred(charge.amount * here, unit) for charge, here in zip(charges, shown, strict=True)
        ]

    def _step(self, key: str, unit: Unit, day: date, cents: int) -> Cell:
        return {
            "step_code": Cell(self.names.rent),
            "step_date": self.day(day),
            "step_amount": self.money(cents),
            "step_annual": self.money(12 * cents),
            "step_psf": self.money(round(12 * cents / unit.sqft), rate=True),
        }[key]

    def status(self, unit: Unit) -> str:
        return self.layout.statuses[
            3 if unit.future else ("Occupied", "Notice", "Vacant").index(unit.occupancy)
        ]

    def _described(self, key: str, unit: Unit) -> list[Cell]:
        layout = self.layout
        match key:
            case "sqft":
                return [self.count(unit.sqft)]
            case "name" if unit.name and layout.wrap_names and self.paged:
                return [Cell(part) for part in unit.name.split(" ", 1)]
            case "type" if layout.wrap_types and self.paged and len(unit.plan) > WRAPPED_TYPE_WIDTH:
                return [Cell(f"{unit.plan[:WRAPPED_TYPE_WIDTH]}\n{unit.plan[WRAPPED_TYPE_WIDTH:]}")]
            case "move_in_out":
                return [self.day(day) for day in (unit.move_in, unit.move_out) if day]
            case "facts":
                facts = {
                    "Move In": unit.move_in,
                    "Lease Start": unit.lease_start,
                    "Lease End": unit.lease_end,
                }
                return [Cell(f"{name}: {self.day(day).text}") for name, day in facts.items() if day]
        return [Cell(self._text(key, unit))]

    def _text(self, key: str, unit: Unit) -> str:
        of_unit = {
            "property": unit.estate,
            "building": unit.building,
            "unit": unit.number,
            "type": unit.plan,
            "beds": unit.beds,
            "status": self.status(unit),
            "name": unit.name or self.layout.vacant_name,
            "resident_id": f"t0{unit.serial}" if unit.name else self.layout.vacant_name,
        }
        if key in of_unit:
            return of_unit[key]
        if not (unit.name and unit.lease_start and unit.lease_end):
            return ""
        of_lease = {
            "account": str(unit.serial % 9000 + 1000),
            "phone": f"(202) 555-01{unit.serial % 100:02}",
            "email": f"r{unit.serial}@example.com",
            "term": str(round((unit.lease_end - unit.lease_start).days / 30.44)),
            "care_level": f"Level {unit.serial % 4 + 1}",
            "rent_start": self.day(unit.lease_start).text,
        }
        return key[1:] if key.startswith(":") else of_lease[key]
