"""Small tables with their specs, and the way from them to records."""

import json
import tomllib
from functools import cache

import msgspec

from rowsmith.core.blueprint import Blueprint
from rowsmith.core.grid import Cell
from rowsmith.core.job import Job
from rowsmith.core.resources import SCHEMAS_FOLDER
from rowsmith.core.spec import Spec
from rowsmith.core.table import Row, SubRow, Table
from rowsmith.core.table_class import TableClass
from rowsmith.mapping.expression import evaluate
from rowsmith.mapping.published import assemble, parse_reply
from rowsmith.mapping.script.emit import emit_script
from rowsmith.mapping.script.lint import lint_script
from rowsmith.mapping.target import bind_target

TEXT, NUMBER = {"type": "string"}, {"type": "number"}
DATE = {"type": "string", "format": "date"}
CONTEXT = {"decimal_mark": ".", "date_order": "ymd", "meanings": {}}
LEDGER_SPEC = Spec(
    {
        "date": "carry(to_date(cell(row, 'Date'), context), earlier, 'date')",
        "description": "cell(row, 'Details')",
        "amount": "to_money(cell(row, 'Amount'), context)",
        "balance": "to_money(cell(row, 'Balance'), context)",
        "currency": "known(context, 'currency')",
        "holder": "known(context, 'holder')",
        "closing_balance": "to_money(known(context, 'closing'), context)",
    }
)
UNITS_SPEC = Spec(
    {
        "row_index": "position(row)",
        "unit_num": "cell(row, 'Unit')",
        "unit_type": "cell(row, 'Plan')",
        "sqft": "to_money(cell(row, 'Area'), context)",
        "name": "cell(row, 'Resident')",
        "occupancy": "first_of(when(name, 'Occupied'), when(not_printed, 'Notice'), 'Vacant')",
        "lease_start": "to_date(cell(row, 'From'), context)",
        "charge_codes": "coded_items(item_lines(row, 'charges'), context, 'Code', 'Charge')",
        "future": "equals(cell(row, 'State'), 'applicant')",
    }
)


@cache
def built_in(name):
    folder = SCHEMAS_FOLDER / name
    data = tomllib.loads((folder / "class.toml").read_text(encoding="utf-8"))
    schema = json.loads((folder / "schema.json").read_text(encoding="utf-8"))
    return msgspec.convert({**data, "name": name, "schema": schema}, TableClass)


def record(required=(), **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


def many(item):
    return {"type": "array", "items": item}


def or_null(schema):
    return {"anyOf": [schema, {"type": "null"}]}


def target_for(schema=None, name="bank-statement", open_ended=False, **options):
    return bind_target(built_in(name), Job(name, "", schema=schema, **options), open_ended=open_ended)


def _cells(values, line):
    def kind(text):
        return "money" if "." in text else "text"

    return {header: (Cell(text, kind(text), 1, line, 0, 0, 1, 1),) for header, text in values.items()}


def table_of(headers, lines, context=(), positions=None, part=0):
    """Row n is on line 10 * (n + 1). A line's last value may be a list of charges, on the lines below it."""
    rows = []
    for index, line in enumerate(lines):
        number = 10 * (index + 1)
        values = {header: text for header, text in zip(headers, line, strict=False) if text}
        charges = [{"Code": code, "Charge": text} for rest in line[len(headers) :] for code, text in rest]
        subrows = tuple(SubRow(v, _cells(v, number + 1 + i)) for i, v in enumerate(charges))
        subtables = {"charges": subrows} if subrows else {}
        position = positions[index] if positions else index
        rows.append(
            Row("data", values, _cells(values, number), 1, number, 1, number, (), subtables, {}, position)
        )
    blueprint = Blueprint(tuple(headers), ("text",) * len(headers), {})
    return Table(blueprint, tuple(rows), CONTEXT | dict(context), part)


LEDGER_HEADERS = ("Date", "Details", "Amount", "Balance", "Branch Code")
LEDGER_CONTEXT = {"currency": "EUR", "holder": "Example Ltd", "closing": "1,080.01"}
LEDGER = table_of(
    LEDGER_HEADERS,
    [("2024-03-01", "Salary", "100.00", "1,100.00", "007"), ("", "Coffee", "-19.99", "", "")],
    LEDGER_CONTEXT,
)
UNITS = table_of(
    ("Unit", "Plan", "Area", "Resident", "From", "State"),
    [
        ("101", "A1", "850", "Ana Example", "2024-01-01", "", [("rent", "900.00"), ("pet", "25.50")]),
        ("102", "B2", "990.5", "", "", ""),
        ("102", "B2", "990.5", "Bo Example", "2024-09-01", "applicant"),
    ],
)


def mapper_for(target, table, spec):
    """The script, which must pass the lint, and its spec and input."""
    headers = table.blueprint.headers
    spec = msgspec.structs.replace(spec, steps=spec.steps | target.column_steps(headers))
    script = emit_script(spec, target, headers)
    assert lint_script(script) == []
    given = table.mapper_input()
    return script, spec, given | {"context": table.context | {"set": target.settings}}


def publish(sandbox, target, tables=(LEDGER,), spec=LEDGER_SPEC, edit=lambda script: script):
    specs, entries, mapped = [], [], []
    for number, table in enumerate(tables):
        script, whole, given = mapper_for(target, table, spec)
        specs.append(whole)
        entries.append(evaluate(whole, given, number))
        mapped.append(parse_reply(sandbox.run(edit(script), json.dumps(given).encode()), table))
    return assemble(target, tables, specs, entries, mapped)
