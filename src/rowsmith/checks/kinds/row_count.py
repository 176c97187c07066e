"""The number of rows agrees with the counts that the document prints, such as `43 units`.

A count may leave some rows out, such as a building's shops, so a proof by sums excuses it. But no sum shows
that a row without figures is missing, so nothing excuses a total line that counts more rows than were read.
"""

import re
from decimal import Decimal

from rowsmith.checks.spans import Sums, excepted, span_starts, totals_of
from rowsmith.core.reading import Plan
from rowsmith.core.result import Check, Finding
from rowsmith.core.table_class import CheckRule, TableClass

Count = tuple[Decimal, int, tuple[int, int]]
"""A printed count, how many rows stand above it, and its place."""


def _count_in(text: str, table_class: TableClass) -> Decimal | None:
    words = "|".join(re.escape(word).replace(r"\ ", r"\W*") for word in table_class.labels.get("count", ()))
    found = re.search(rf"(?<![\d.,])(\d[\d,]*) ?(?:{words})\b", text, re.IGNORECASE) if words else None
    return Decimal(found[1].replace(",", "")) if found else None


def _stated_count(plan: Plan, sums: Sums) -> list[Count]:
    """A document may count many things. If one of its counts is the rows', the others do not matter."""
    rows = len(plan.entries)
    stated = [
        (Decimal(fact.cell.text), rows, fact.place)
        for fact in plan.reading.facts
        if fact.name == "count" and fact.cell.text.isdecimal()
    ]
    return [count for count in stated if sums.start_of(count[0], rows) == 0][:1] or stated[:1]


def check(rule: CheckRule, plan: Plan, table_class: TableClass) -> list[Check]:
    totals = totals_of(plan)
    left_out = excepted(plan.entries, rule.options.get("except"))
    sums = Sums([Decimal(1)] * len(left_out), left_out, span_starts(plan, totals) if totals else [0])
    closing = [
        (count, total.end, total.row.place)
        for total in totals
        if (count := _count_in(total.label, table_class)) is not None
    ]
    counts = closing + _stated_count(plan, sums)
    covered, findings, rows_missing = list(left_out), [], False
    for nth, (count, end, place) in enumerate(counts):
        start = sums.start_of(count, end)
        if start is None:
            found = sums.between(0, end)
            message = f"The document counts {count:,}, but {found:,} rows were read."
            findings.append(Finding("row-count", message, *place, count, found))
            rows_missing = rows_missing or (nth < len(closing) and count > end)
        else:
            covered[start:end] = [True] * (end - start)
    return [
        Check("row-count", len(counts), tuple(findings), complete=all(covered), advisory=not rows_missing)
    ]
