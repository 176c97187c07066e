"""The summaries below a list agree with its rows: the sum for each item's code, and each column's total.

`fields` names the columns and the lists of items. `except` and `published_as` are as for `column_total`.
A summary may be of something else, so a failure yields to a proof by the list's own totals.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable
from decimal import Decimal

from rowsmith.checks.spans import Sums, excepted, is_derived, span_starts
from rowsmith.core.reading import Plan
from rowsmith.core.result import Check, Finding
from rowsmith.core.spec import Entry
from rowsmith.core.table import Fact
from rowsmith.core.table_class import CheckRule, TableClass
from rowsmith.core.values import to_money

ZERO = Decimal(0)


def _figure_of(fact: Fact, rule: CheckRule, table_class: TableClass) -> Callable[[Entry], Decimal]:
    """What each row adds to the figure that a summary prints."""
    if fact.name == "column_sum":
        fields = rule.options.get("published_as", {}).get(fact.column, [fact.column])
        return lambda entry: sum([entry.fields.get(field) or ZERO for field in fields], ZERO)
    code = fact.label.casefold()
    lists = [field for field in rule.fields if field in table_class.items]
    return lambda entry: sum(
        [
            item["amount"]
            for name in lists
            for item in entry.fields.get(name) or ()
            if item["code"].casefold() == code
        ],
        ZERO,
    )


def _stated(plan: Plan, rule: CheckRule) -> dict[tuple[str, int], list[Fact]]:
    """The figures printed for each column or code, by the number of rows above them."""
    facts = [
        fact
        for fact in plan.reading.facts
        if fact.name == "code_sum" or (fact.name == "column_sum" and fact.column in rule.fields)
    ]
    places = [plan.row_of(entry).place for entry in plan.entries] if facts else []
    stated = defaultdict(list)
    for fact in facts:
        stated[fact.column or fact.label, bisect_right(places, fact.place)].append(fact)
    return stated


def check(rule: CheckRule, plan: Plan, table_class: TableClass) -> list[Check]:
    stated = _stated(plan, rule)
    if not stated:
        return [Check("summaries", 0)]
    context, left_out = plan.reading.tables[0].context, excepted(plan.entries, rule.options.get("except"))
    starts = sorted({*span_starts(plan, ()), *(end for _, end in stated)})
    columns: dict[str, Sums] = {}
    covered, compared, findings = list(left_out), 0, []
    for (name, end), facts in stated.items():
        if name not in columns:
            columns[name] = Sums(
                list(map(_figure_of(facts[0], rule, table_class), plan.entries)), left_out, starts
            )
        sums = columns[name]
        found = sums.between(0, end)
        figures = [figure for fact in facts if (figure := to_money(fact.cell.text, context))]
        if not found or not figures:
            continue
        compared += 1
        # A summary may print credits without their sign.
        spans = [
            at
            for figure in figures
            for sign in (1, -1)
            if (at := sums.start_of(sign * figure, end)) is not None
        ]
        if spans and sums.is_dense:
            covered[min(spans) : end] = [True] * (end - min(spans))
        elif not spans and not any(is_derived(figure, sums, 0, end) for figure in figures):
            message = f"The summary gives {figures[0]:,} for {facts[0].label!r}, but the rows give {found:,}."
            findings.append(Finding("summary-sum", message, *facts[0].place, figures[0], found))
    return [Check("summaries", compared, tuple(findings), complete=all(covered), advisory=True)]
