"""The table of units: their lines, groups and totals."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import zip_longest

from generator.rent_rolls.cells import STACKED, Cells
from generator.rent_rolls.records import add_record
from generator.rent_rolls.units import Unit
from generator.report import Cell, Line, Table, label
from generator.save import Answer

GROUP_NAMES: dict[str, Callable[[Unit], str]] = {
    "none": lambda unit: "",
    "building": lambda unit: f"Building {unit.building}",
    "property": lambda unit: unit.estate,
    "type": lambda unit: unit.plan,
    "occupancy": lambda unit: "Vacant Suites" if unit.occupancy == "Vacant" else "Occupied Suites",
    "room": lambda unit: unit.number.split("-")[0],
}
# An inline future lease leaves the unit's own facts to the line above.
UNIT_FACTS = ("unit", "type", "sqft", "market")


@dataclass
class Roll:
    """Makes the lines, adding each unit's record to the answer in printed order."""

    cells: Cells
    units: list[Unit]
    """What is so, from which every total is made."""
    printed: list[Unit]
    """What the rows show, which differs only after damage."""
    as_of: date
    answer: Answer

    @property
    def current(self) -> list[Unit]:
        return [unit for unit in self.units if not unit.future]

    def table(self) -> Table:
        layout = self.cells.layout
        lines = [Line(banner=layout.current_banner)] if layout.current_banner else []
        if layout.groups == "occupancy":
            lines += self._future_section()
        lines += self._groups()
        if layout.future == "section" and layout.groups != "occupancy":
            lines += self._future_section()
        if layout.total is not None:
            lines.append(replace(self._totals(self.current, layout.total), proof=True))
        return Table(self.cells.columns(), lines, header=layout.header)

    def future_table(self) -> list[Table]:
        lines = self._future_section()[1:]
        return [Table(self.cells.columns(), lines, self.cells.layout.future_banner)] if lines else []

    def _future_section(self) -> list[Line]:
        lines = [line for unit in self.printed if unit.future for line in self._unit_lines(unit)]
        return [Line(banner=self.cells.layout.future_banner, gap=1), *lines] if lines else []

    def _groups(self) -> list[Line]:
        layout, lines = self.cells.layout, []
        name_of = GROUP_NAMES[layout.groups]
        groups: dict[str, list[Unit]] = {name_of(unit): [] for unit in self.current}
        for unit in self.printed:
            if not unit.future or layout.future == "inline":
                groups[name_of(unit)].append(unit)
        for name, shown in groups.items():
            members = [unit for unit in self.current if name_of(unit) == name] if name else []
            if name:
                lines.append(self._heading(name, members[0]))
            lines += [line for unit in shown for line in self._unit_lines(unit)]
            if layout.total is not None and layout.groups in ("building", "property", "type"):
                counted = "{units}" in layout.total
                lines.append(self._totals(members, "{units} Units" if counted else f"{name} Total:"))
        return lines

    def _heading(self, name: str, first: Unit) -> Line:
        match self.cells.layout.groups:
            case "room":
                room = {
                    "unit": Cell(f"Room {name}"),
                    "type": Cell(first.plan),
                    "sqft": self.cells.count(first.sqft),
                }
                return Line(room, bold=True)
            case "type":
                name = f"Unit Type: {name}"
            case "property":
                name = f"{name} - {first.serial % 900 + 10} {name.split()[0]} Road"
        return Line(banner=name, gap=0.5)

    def _totals(self, units: list[Unit], text: str) -> Line:
        cells, layout = self.cells, self.cells.layout
        adding = cells.figures | STACKED | {"charge_annual": lambda unit: 12 * unit.total}
        row = {key: cells.money(sum(map(adding[key], units))) for key in cells.headers if key in adding}
        if "sqft" in cells.headers and layout.groups != "room":
            row["sqft"] = cells.count(sum(unit.sqft for unit in units))
        if layout.formulas:
            row = {key: replace(cell, formula="=SUM({here}{top}:{here}{above})") for key, cell in row.items()}
        if "{units}" in text and "status" in cells.headers and units:
            row["status"] = Cell(
                f"{sum(unit.occupancy != 'Vacant' for unit in units) / len(units):.1%} Occupied"
            )
        row[next(iter(cells.headers))] = Cell(text.format(units=len(units)))
        return Line(row, bold=True, ruled=True)

    def _unit_lines(self, unit: Unit) -> list[Line]:
        cells, layout = self.cells, self.cells.layout
        left_out: tuple[str, ...] = UNIT_FACTS if unit.future and layout.future == "inline" else ()
        left_out = ("type", "sqft") if layout.groups == "room" else left_out
        columns = {key: cells.down(key, unit) for key in cells.headers if key not in left_out}
        rows = [
            {key: cell for key, cell in zip(columns, row, strict=True) if cell}
            for row in zip_longest(*columns.values())
        ]
        lines = [Line(rows[0] | row if layout.repeat_unit else row, level="middle") for row in rows]
        if layout.lease_id_line and unit.name:
            lines = self._with_lease_id(lines, unit)
        if layout.subtables and unit.name:
            lines += self._subtables(unit)
        if layout.unit_total:
            total = {"code": Cell(layout.unit_total), "amount": cells.money(unit.total)}
            lines.append(Line(total, bold=True))
        lines[0].gap = float(bool(layout.unit_total or layout.subtables) and bool(self.answer.records))
        record = add_record(self.answer, cells, unit, self.as_of)
        return [replace(line, record=record) for line in lines]

    def _with_lease_id(self, lines: list[Line], unit: Unit) -> list[Line]:
        """The lease's id goes under the suite, and the recoveries follow the steps with their code last."""
        lines = lines if len(lines) > 1 else [*lines, Line()]
        lines[1].cells["unit"] = label(f"Lease ID {unit.serial}")
        for charge in unit.others:
            rate = self.cells.money(round(charge.amount / unit.sqft), rate=True)
            lines.append(
                Line(
                    {"others": self.cells.money(charge.amount), "others_psf": rate, "zero": Cell(charge.code)}
                )
            )
        return lines

    def _subtables(self, unit: Unit) -> list[Line]:
        """Their cells borrow the main columns' places, and the first step is the rent already in force."""
        cells, end = self.cells, unit.lease_end
        places = list(cells.headers)[2:]

        def line(caption: str, *row: Cell) -> Line:
            return Line({"unit": label(caption)} | dict(zip(places, row, strict=False)), bold=bool(caption))

        def period(code: str, start: date | None, until: date | None, cents: int) -> Line:
            figures = (
                cells.money(cents),
                cells.money(round(cents / unit.sqft), rate=True),
                cells.money(12 * cents),
            )
            return line(
                "", Cell(""), Cell(code), cells.count(unit.sqft), cells.day(start), cells.day(until), *figures
            )

        header = [
            Cell(text) for text in ("", "Charge", "Area", "From", "To", "Monthly Amt", "Amt/Area", "Annual")
        ]
        steps = [(unit.lease_start, unit.rent), *unit.steps]
        ends = [*(day - timedelta(1) for day, _ in unit.steps), end]
        return [
            line("Rent Steps", *header),
            *(
                period(cells.names.rent, day, until, cents)
                for (day, cents), until in zip(steps, ends, strict=True)
            ),
            line("Charge Schedules", *header),
            *(
                period(c.code, unit.lease_start, ends[0] if c.code == cells.names.rent else end, c.amount)
                for c in cells.charges(unit)
            ),
        ]
