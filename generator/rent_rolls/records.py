"""The right record for a unit: what its layout prints of it, and nothing else."""

from collections import defaultdict
from datetime import date
from typing import Any

from generator.rent_rolls.cells import CODE, DATES, WRAPPED_TYPE_WIDTH, Cells
from generator.rent_rolls.units import Unit
from generator.sample import Record
from generator.save import Answer

Readings = dict[str, list[Any]]
"""For each field, the right value and then any other that a careful reader might give."""

# Columns that print dates under another name than the field's.
DATE_COLUMNS = {"move_in_out": ("move_in", "move_out"), "facts": ("move_in", "lease_start", "lease_end")}
ITEMISING = {"amount", "rent_amount", "charge_annual", "codes"}


def add_record(answer: Answer, cells: Cells, unit: Unit, as_of: date) -> int:
    readings = _identity(cells, unit, as_of) | _dates(cells, unit) | _money(cells, unit) | _lists(cells, unit)
    record: Record = {"row_index": len(answer.records), "future": unit.future}
    record |= {name: values[0] for name, values in readings.items()}
    others = {
        name: [value for value in values[1:] if value != values[0]] for name, values in readings.items()
    }
    return answer.add(record, 0 if unit.future else unit.rent, **others)


def _identity(cells: Cells, unit: Unit, as_of: date) -> Readings:
    layout, keys = cells.layout, cells.headers
    titles = " ".join(layout.titles)
    named = "{property}" in titles or "property" in keys or layout.groups == "property"
    plans = [unit.plan] * ("type" in keys or layout.groups == "type") + [unit.beds] * ("beds" in keys)
    if layout.wrap_types:
        plans.append(f"{unit.plan[:WRAPPED_TYPE_WIDTH]} {unit.plan[WRAPPED_TYPE_WIDTH:]}".strip())
    building = (
        [unit.building, f"Building {unit.building}"]
        if "building" in keys or layout.groups == "building"
        else [None]
    )
    sqft: list[Any] = [unit.sqft if "sqft" in keys else None]
    if layout.groups == "room":
        sqft = [None, unit.sqft]
    # A title may print a code after the property's name.
    coded = [title.format(property=unit.estate) for title in layout.titles if title.startswith("{property} ")]
    if layout.groups == "room" or (unit.future and layout.future == "inline"):
        sqft, plans = [*sqft, None], [*plans, ""]
    return {
        "property": [unit.estate, *coded] if named else [None],
        "as_of": [as_of.isoformat() if "{as_of}" in titles else None],
        "building": [*building, unit.building] if layout.unit_ids == "building-number" else building,
        "unit_num": [unit.number],
        "unit_type": [plan or None for plan in plans or [""]],
        "sqft": sqft,
        "occupancy": _occupancy(cells, unit),
        "name": [unit.name if "name" in keys else None],
    }


def _occupancy(cells: Cells, unit: Unit) -> list[Any]:
    keys, statuses = cells.headers, cells.layout.statuses
    if unit.future:
        return ["Unknown", "Occupied", "Vacant", "Notice"]
    if unit.occupancy != "Notice":
        return [unit.occupancy] if "status" in keys or "name" in keys else [unit.occupancy, "Unknown"]
    told = ("status" in keys and statuses[0] != statuses[1]) or "move_out" in keys or "move_in_out" in keys
    return ["Notice" if told else "Occupied"]


def _dates(cells: Cells, unit: Unit) -> Readings:
    printed = {name for key in cells.headers for name in DATE_COLUMNS.get(key, (key,))}
    days = {name: getattr(unit, name) if name in printed else None for name in DATES}
    return {name: [day.isoformat() if day else None] for name, day in days.items()}


def _figure(cents: int, printed: bool) -> list[Any]:
    """A printed zero may be read as nothing."""
    return [None] if not printed else [cents / 100] if cents else [0, None]


def _money(cells: Cells, unit: Unit) -> Readings:
    layout, keys = cells.layout, cells.layout.headers.keys()
    vacant = unit.occupancy == "Vacant"
    shown = not vacant or layout.vacant == "zero"
    monthly = bool(keys & {"rent", "amount", "rent_amount", "codes"})
    rent = [unit.rent / 100] if monthly else [unit.rent * 12 / 100, unit.rent / 100]
    total = _figure(unit.total, shown)
    if "total" not in keys and not layout.unit_total:
        # Nothing prints the total, but a reader may add up what is printed.
        parts = keys & {*ITEMISING, "others", "fees"} or layout.subtables
        total = [None, *(total if parts else _figure(unit.rent, shown))]
        total += [] if monthly else [unit.total * 12 / 100 if parts else rent[0]]
    market = _figure(unit.market, "market" in keys)
    return {
        "rent_market": [*market, (unit.market + 7500) / 100] if "pro_forma" in keys else market,
        "rent_charge": rent if unit.rent and not vacant else [None, *_figure(0, shown)],
        "rent_asking": rent if unit.rent and vacant else [None],
        "total_charge": total,
        "deposit": _figure(unit.deposit, "deposit" in keys and shown),
        "balance": _figure(unit.balance, "balance" in keys and shown),
    }


def _lists(cells: Cells, unit: Unit) -> Readings:
    keys, steps = cells.headers, []
    scales = [12, 1] if "step_annual" in keys else [1]
    for scale in scales if "step_date" in keys or cells.layout.subtables else []:
        steps.append([{"date": day.isoformat(), "amount": cents * scale / 100} for day, cents in unit.steps])
    codes = [
        [{"code": code, "amount": cents / 100} for code, cents in reading if cents]
        for reading in _charges(cells, unit)
    ]
    return {"charge_codes": codes, "future_rent_increases": steps or [[]]}


def _charges(cells: Cells, unit: Unit) -> list[list[tuple[str, int]]]:
    layout, keys = cells.layout, cells.headers
    listed = [(charge.code, charge.amount) for charge in cells.charges(unit)]
    if "charge_annual" in keys:
        return [[(code, 12 * cents) for code, cents in listed], listed]
    if "code" in keys or layout.subtables:
        return [listed]
    if not listed:
        return [[]]
    columns: defaultdict[bool, list[tuple[str, int]]] = defaultdict(list)
    for key, header in keys.items():
        if key.startswith(CODE) or key in ("rent", "fees", "credits", "others"):
            entry = (header.rpartition(">")[2].replace("~", " "), cells.figures[key](unit))
            columns[True].append(entry)
            columns[False] += [entry] * (key not in ("rent", CODE + cells.names.rent))
    if "codes" in layout.headers:
        return [columns[True]]
    # A rent column, or a column that sums several charges, is not clearly a charge code.
    readings = [[], columns[True], columns[False]]
    if "gross" in keys:
        readings.append(
            [(keys[key].replace("~", " "), cells.figures[key](unit)) for key in ("gross", "credits")]
        )
    return [*readings, listed, listed[1:]] if layout.lease_id_line else readings
