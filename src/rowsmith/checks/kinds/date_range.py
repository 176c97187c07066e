"""Dates fall in or near the period that the document prints."""

from datetime import date, timedelta

from rowsmith.core.reading import Plan
from rowsmith.core.result import Check, Finding
from rowsmith.core.table_class import CheckRule, TableClass

# Card purchases post weeks late, and a few entries are dated just after the period.
EARLY, LATE = timedelta(35), timedelta(10)
# Where only the statement's own date is printed, its rows lie at most this long before or after it.
BEFORE_STATEMENT, AFTER_STATEMENT = timedelta(400), timedelta(40)


def check(rule: CheckRule, plan: Plan, table_class: TableClass) -> list[Check]:
    compared, findings = 0, []
    for part, entries in plan.parts().items():
        context = plan.tables_of(part)[0].context
        start, end = context.get("period_start"), context.get("period_end")
        if end is None:
            continue
        last = date.fromisoformat(end)
        earliest = (date.fromisoformat(start) - EARLY if start else last - BEFORE_STATEMENT).isoformat()
        latest = (last + (LATE if start else AFTER_STATEMENT)).isoformat()
        period = f"the period from {start} to {end}" if start else f"the statement's date, {end}"
        for entry in entries:
            for field in rule.fields:
                if (day := entry.fields.get(field)) is not None:
                    compared += 1
                    if not earliest <= day <= latest:
                        findings.append(
                            Finding("date-range", f"{day} is far from {period}.", *plan.row_of(entry).place)
                        )
    return [Check("dates", compared, tuple(findings))]
