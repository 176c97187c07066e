"""The tables and prose around a rent roll, none of which lists its units."""

from itertools import zip_longest
from random import Random

from generator import names
from generator.rent_rolls.cells import CODE, Cells
from generator.rent_rolls.layout import Summary
from generator.rent_rolls.units import Unit
from generator.report import Block, NewPage, Table, Text, small_table


def summary(kind: Summary, cells: Cells, units: list[Unit]) -> Block:
    match kind:
        case "groups":
            return _groups(cells, units)
        case "charge codes":
            return small_table(
                ["Charge Code", "Amount"],
                _by_code(cells, units, cells.names.all),
                "Summary of Charges by Charge Code",
                0.4,
            )
        case "charges and credits":
            charges = _by_code(cells, units, [cells.names.rent, *cells.names.fees])
            pairs = zip_longest(charges, _by_code(cells, units, cells.names.credits), fillvalue=["", ""])
            return small_table(
                ["Total Charges", "Amount", "Total Credits", "Amount"], [a + b for a, b in pairs], width=0.7
            )
        case "unit mix":
            return _unit_mix(cells, units)
        case "occupancy":
            rows = [
                [name, str(len(part)), cells.count(sum(unit.sqft for unit in part)).text, _share(part, units)]
                for name, part in (*_by_occupancy(units).items(), ("Total", units))
            ]
            return small_table(["Status", "Units", "Area", "% of Units"], rows, "Occupancy Summary", 0.5)
        case "expenses":
            costs = {"Property tax": 9000, "Insurance": 3500, "Water and sewer": 4200, "Repairs": 6000}
            rows = [[name, cells.money(cents * len(units)).text] for name, cents in costs.items()]
            return small_table(["Expenses", "Monthly"], rows, width=0.4)
        case "legend":
            return Text("* Amounts marked with a star are not included in the totals.", gap=1)


def _share(part: list[Unit], units: list[Unit]) -> str:
    return f"{100 * len(part) / max(len(units), 1):.2f}"


def _by_occupancy(units: list[Unit]) -> dict[str, list[Unit]]:
    return {
        name: [unit for unit in units if (unit.occupancy == "Vacant") == (name == "Vacant")]
        for name in ("Occupied", "Vacant")
    }


def _by_code(cells: Cells, units: list[Unit], codes: list[str]) -> list[list[str]]:
    sums = {code: sum(map(cells.figures[CODE + code], units)) for code in codes}
    rows = [[code, cells.money(cents).text] for code, cents in sums.items() if cents]
    return [*rows, ["Total", cells.money(sum(sums.values())).text]]


def _groups(cells: Cells, units: list[Unit]) -> Table:
    parts = {f"{name} Units": part for name, part in _by_occupancy(units).items()} | {"Totals:": units}
    charged = "total" if "amount" in cells.headers else "rent"
    rows = [
        [
            name,
            cells.money(100 * sum(unit.sqft for unit in part)).text,
            *(cells.money(sum(map(cells.figures[key], part))).text for key in ("market", charged, "deposit")),
            str(len(part)),
            _share(part, units),
        ]
        for name, part in parts.items()
    ]
    headers = [
        "Summary Groups",
        "Square\nFootage",
        "Market\nRent",
        "Lease\nCharges" if charged == "total" else "Actual\nRent",
    ]
    return small_table([*headers, "Security\nDeposit", "# Of\nUnits", "% Unit\nOccupancy"], rows, width=0.8)


def _unit_mix(cells: Cells, units: list[Unit]) -> Table:
    rows = []
    for plan in sorted({unit.plan for unit in units}):
        part = [unit for unit in units if unit.plan == plan]
        area, market = sum(unit.sqft for unit in part), sum(unit.market for unit in part)
        rows.append(
            [plan, str(len(part)), cells.count(area // len(part)).text, cells.money(market // len(part)).text]
        )
    return small_table(["Unit Type", "Units", "Avg Sq Ft", "Avg Market Rent"], rows, "Unit Mix", 0.6)


def brochure(cells: Cells, units: list[Unit], rng: Random) -> list[Block]:
    """The pages of an offering that come before its rent roll."""
    comparables = [
        [
            f"{names.place(rng)} Flats",
            str(rng.randint(12, 200)),
            str(rng.randint(1960, 2020)),
            str(rng.randint(600, 990)),
            cells.money(rng.randint(1100, 1900) * 100).text,
        ]
        for _ in range(5)
    ]
    return [
        Text(centre="Offering Memorandum", bold=True, scale=3, gap=8),
        Text(centre=f"A {len(units)}-unit community near shops, schools and transit", gap=2),
        NewPage("Market"),
        Text("The roofs were replaced in 2019 and every home has its own meter.", gap=1),
        _unit_mix(cells, units),
        small_table(
            ["Property", "Units", "Year Built", "Avg SF", "Avg Rent"], comparables, "Rent Comparables"
        ),
        NewPage("Rent Roll"),
    ]
