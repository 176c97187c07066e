"""The number of rows agrees with the counts that the document prints, such as `43 units`."""

import re
from decimal import Decimal

from rowsmith.checks.spans import Sums, excepted, span_starts, totals_of
from rowsmith.core.reading import Plan
from rowsmith.core.result import Check, Finding
from rowsmith.core.table_class import CheckRule, TableClass


def _counts(text: str, table_class: TableClass) -> list[Decimal]:
    words = "|".join(re.escape(word).replace(r"\ ", r"\W*") for word in table_class.labels.get("count", ()))
    found = re.findall(rf"(?<![\d.,])(\d[\d,]*) ?(?:{words})\b", text, re.IGNORECASE) if words else []
    return [Decimal(number.replace(",", "")) for number in found]


def check(rule: CheckRule, plan: Plan, table_class: TableClass) -> list[Check]:
    totals = totals_of(plan)
    rows = len(plan.entries)
    left_out = excepted(plan.entries, rule.options.get("except"))
    sums = Sums([Decimal(1)] * rows, left_out, span_starts(plan, totals) if totals else [0])
    covered = list(left_out)
    counts = [
        (count, total.end, total.row.place)
        for total in totals
        for count in _counts(total.label, table_class)[:1]
    ]
    labelled = [fact for fact in plan.reading.facts if fact.name == "count" and fact.cell.text.isdigit()]
    stated = [(Decimal(fact.cell.text), rows, fact.place) for fact in labelled]
    # A document may count many things. If one of its counts is the rows', the others are of something else.
    counts += [count for count in stated if sums.start_of(count[0], rows) == 0][:1] or stated[:1]
    findings = []
    for count, end, place in counts:
        start = sums.start_of(count, end)
        if start is None:
            found = sums.between(0, end)
            findings.append(
                Finding(
                    "row-count",
                    f"The document counts {count:,}, but {found:,} rows were read.",
                    *place,
                    count,
                    found,
                )
            )
        else:
            covered[start:end] = [True] * (end - start)
    return [Check("row-count", len(counts), tuple(findings), complete=all(covered), advisory=True)]
