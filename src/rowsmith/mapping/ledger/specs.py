"""The steps that read a ledger's row."""

from rowsmith.core.blueprint import Blueprint
from rowsmith.core.spec import Spec
from rowsmith.core.table import Table
from rowsmith.core.table_class import TableClass
from rowsmith.mapping.steps import column_step, quoted, write_steps


def figure_steps(blueprint: Blueprint, led_by_balance: bool) -> dict[str, str]:
    header = {role: quoted(header) for header, role in reversed(blueprint.roles.items())}
    steps = {}
    if "balance" in header:
        steps["balance"] = f"signed(cell(row, {header['balance']}), context, 'balance')"
    if "debit" in header and "credit" in header:
        amount = f"net(row, context, {header['debit']}, {header['credit']})"
    elif "amount" in header:
        amount = f"directed(row, context, {header['amount']})"
        if "marker" in header:
            amount = f"marked({amount}, context, cell(row, {header['marker']}))"
        elif led_by_balance and "balance" in header:
            amount = f"led_by_balance({amount}, balance, earlier, context)"
    else:
        sides = [side for side in ("debit", "credit") if side in header]
        amount = f"signed(cell(row, {header[sides[0]]}), context, {sides[0]!r})" if sides else "None"
    if "fee" in header:
        amount = f"with_fee({amount}, context, cell(row, {header['fee']}))"
    return steps | {"amount": amount}


def full_spec(table: Table, table_class: TableClass, led_by_balance: bool) -> Spec:
    figures = figure_steps(table.blueprint, led_by_balance)
    special: dict[str, str | None] = dict.fromkeys(("debit", "credit", "marker", "fee", "state"))
    special |= dict.fromkeys(figures)
    dates = [
        column_step(table_class.fields["date"], table.headers_of(field)[:1])
        for field in ("date", "posted_date")
        if table.headers_of(field)
    ]
    if dates:
        printed = dates[0] if len(dates) == 1 else f"own_date({dates[0]}, {dates[1]}, context)"
        special["date"] = f"carry({printed}, earlier, 'date')"
    if not table.headers_of("description") and (references := table.headers_of("reference")):
        special["description"] = f"cell(row, {quoted(references[0])})"
    return Spec(figures | write_steps(table_class, table.blueprint, special))
