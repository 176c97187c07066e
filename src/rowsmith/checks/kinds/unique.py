"""No two rows of one part have the same `fields`. `except` names a field that excuses a row."""

from rowsmith.core.reading import Plan
from rowsmith.core.result import Check, Finding
from rowsmith.core.table_class import CheckRule, TableClass


def check(rule: CheckRule, plan: Plan, table_class: TableClass) -> list[Check]:
    excuse = rule.options.get("except", "")
    seen, findings = set(), []
    for entry in plan.entries:
        values = tuple([entry.fields.get(field) for field in rule.fields])
        if entry.fields.get(excuse):
            continue
        key = (plan.reading.tables[entry.table].part, values)
        if key in seen:
            findings.append(
                Finding("repeated-row", f"{values[-1]} is listed more than once.", *plan.row_of(entry).place)
            )
        seen.add(key)
    return [Check("unique", len(seen) + len(findings), tuple(findings))]
