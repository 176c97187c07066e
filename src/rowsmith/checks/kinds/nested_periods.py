"""A longer period holds at least as much as a shorter one that ends on the same day."""

from itertools import permutations

from rowsmith.checks.columns import PeriodColumn, period_columns_of
from rowsmith.core.reading import Plan
from rowsmith.core.result import Check
from rowsmith.core.table_class import CheckRule, TableClass


def _is_within(short: PeriodColumn, long: PeriodColumn) -> bool:
    one, other = short.entry.fields, long.entry.fields
    same = all(one.get(name) == other.get(name) for name in ("statement", "basis", "period_end", "unit"))
    return same and 0 < (one.get("period_months") or 0) < (other.get("period_months") or 0)


def check(rule: CheckRule, plan: Plan, table_class: TableClass) -> list[Check]:
    """One field can fall by a reversal, so a finding needs all of them to be smaller in the longer period."""
    compared, findings = 0, []
    for short, long in permutations(period_columns_of(plan), 2):
        part, whole = short.entry.fields, long.entry.fields
        names = [n for n in rule.fields if part.get(n) and whole.get(n) and long.rows_of(n)]
        if names and _is_within(short, long):
            compared += 1
            if all(whole[name] < part[name] for name in names):
                name, source = names[0], f"its last {part['period_months']} months alone give"
                findings.append(
                    long.mismatch("period-length", long.rows_of(name)[0], whole[name], part[name], source)
                )
    return [Check("nested-periods", compared, tuple(findings), ("period_months",))]
