"""No two rows have the same `fields`, unless totals of different names close them.

`except` names a field that excuses a row.
"""

from bisect import bisect_right

from rowsmith.checks.spans import excepted, totals_of
from rowsmith.core.reading import Plan
from rowsmith.core.result import Check, Finding
from rowsmith.core.table_class import CheckRule, TableClass


def check(rule: CheckRule, plan: Plan, table_class: TableClass) -> list[Check]:
    excuse = rule.options.get("except")
    excused, totals = excepted(plan.entries, excuse), totals_of(plan)
    if excused and all(excused):
        message = f"Every row was read as {excuse}, so none is left to count."
        return [
            Check("unique", 1, (Finding("no-current-row", message, *plan.row_of(plan.entries[0]).place),))
        ]
    ends, labels = [total.end for total in totals[:-1]], [total.label for total in totals] or [""]
    seen, findings = set(), []
    for at, entry in enumerate(plan.entries):
        if excused[at]:
            continue
        values = tuple([entry.fields.get(field) for field in rule.fields])
        key = (plan.reading.tables[entry.table].part, labels[bisect_right(ends, at)], values)
        if key in seen:
            message = f"{values[-1]} is listed more than once."
            findings.append(Finding("repeated-row", message, *plan.row_of(entry).place))
        seen.add(key)
    return [Check("unique", len(seen) + len(findings), tuple(findings))]
