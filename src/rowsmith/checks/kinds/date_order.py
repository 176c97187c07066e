"""In each row, the first of two dates is not after the second."""

from rowsmith.core.reading import Plan
from rowsmith.core.result import Check, Finding
from rowsmith.core.table_class import CheckRule, TableClass


def check(rule: CheckRule, plan: Plan, table_class: TableClass) -> list[Check]:
    first, second = rule.fields
    compared, findings = 0, []
    for entry in plan.entries:
        start, end = entry.fields.get(first), entry.fields.get(second)
        if start and end:
            compared += 1
            if start > end:
                message = f"{first} is {start}, which is after {second}, {end}."
                findings.append(Finding("dates-reversed", message, *plan.row_of(entry).place))
    return [Check("date-order", compared, tuple(findings))]
