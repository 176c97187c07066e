"""In each row, the parts add up to the total.

`fields` names the parts, figures or lists, and then the total.
"""

from decimal import Decimal
from typing import Any

from rowsmith.core.reading import Plan
from rowsmith.core.result import Check, Finding
from rowsmith.core.table_class import CheckRule, TableClass


def _figures(value: Any) -> list[Decimal]:
    if isinstance(value, list):
        return [item["amount"] for item in value if item.get("amount") is not None]
    return [] if value is None else [value]


def check(rule: CheckRule, plan: Plan, table_class: TableClass) -> list[Check]:
    *parts, total = rule.fields
    printed_in = [any(part in spec.steps for part in parts) for spec in plan.specs]
    compared, findings = 0, []
    for entry in plan.entries:
        printed = entry.fields.get(total)
        if printed is not None and printed_in[entry.table]:
            found = sum([figure for part in parts for figure in _figures(entry.fields.get(part))], Decimal(0))
            compared += 1
            if found != printed:
                message = f"The row's total is printed as {printed:,}, but its parts give {found:,}."
                findings.append(Finding("row-total", message, *plan.row_of(entry).place, printed, found))
    columns = [
        name
        for part in parts
        if (items := table_class.items.get(part))
        for name in (items.amount, items.total, *items.columns)
    ]
    return [Check("row-totals", compared, tuple(findings), (*rule.fields, *columns))]
