"""Each figure of a total row is the sum of the rows that it closes.

Options: `except` names a field that is true for rows that totals may leave out. `published_as` gives, for a
column, the published fields that its figures go to.
"""

from collections.abc import Sequence
from decimal import Decimal

from rowsmith.checks.spans import Sums, Total, excepted, span_starts, totals_of
from rowsmith.core.phrases import Phrases
from rowsmith.core.reading import Plan
from rowsmith.core.result import Check, Finding
from rowsmith.core.table import Table
from rowsmith.core.table_class import CheckRule, TableClass
from rowsmith.core.values import to_money

ZERO = Decimal(0)
MONTHS_A_YEAR = 12


def _column_values(plan: Plan, table: Table, header: str, rule: CheckRule) -> list[Decimal]:
    """What was published from a column or, for items, what is printed under it."""
    role = table.blueprint.roles[header]
    fields = rule.options.get("published_as", {}).get(role, [role])
    if len(table.headers_of(role)) == 1 and any(role in spec.steps for spec in plan.specs):
        return [sum([entry.fields.get(field) or ZERO for field in fields], ZERO) for entry in plan.entries]
    values = []
    for entry in plan.entries:
        row = plan.row_of(entry)
        texts = [
            row.values.get(header),
            *(line.values.get(header) for lines in row.subtables.values() for line in lines),
        ]
        values.append(sum([to_money(text, table.context) or ZERO for text in texts if text], ZERO))
    return values


def _is_derived(printed: Decimal, sums: Sums, starts: Sequence[int], end: int) -> bool:
    """Whether a figure in a total row is the column's mean, its year's worth, or its sum rounded."""
    half = Decimal(1).scaleb(int(printed.as_tuple().exponent)) / 2
    figures = [
        figure
        for start in starts
        for figure in (
            *sums.means(start, end),
            sums.between(start, end),
            MONTHS_A_YEAR * sums.between(start, end),
        )
    ]
    return any(abs(figure - printed) <= half for figure in figures)


def covers_some_rows(total: Total, table_class: TableClass) -> bool:
    """Whether a total's label limits it to rows of one status, or calls it an average."""
    labels = Phrases(
        {
            "part": [word for words in table_class.meanings.get("section", {}).values() for word in words],
            **table_class.labels,
        }
    )
    names = labels.names(total.label)
    if "part" in names and any(
        total.label.casefold().startswith(heading.casefold()) for heading in total.row.sections
    ):
        return False
    return ("part" in names and "%" not in total.label and "count" not in names) or (
        "average" in names and "total" not in names
    )


def check(rule: CheckRule, plan: Plan, table_class: TableClass) -> list[Check]:
    totals = totals_of(plan)
    if not totals:
        return [Check("column-totals", 0)]
    starts, left_out = span_starts(plan, totals), excepted(plan.entries, rule.options.get("except"))
    columns: dict[str, Sums] = {}
    covered: dict[str, list[bool]] = {}
    compared, findings, previous = 0, [], 0
    for total in totals:
        roles = total.table.blueprint.roles
        for header, cells in total.row.cells.items():
            printed = to_money(cells[0].text, total.table.context)
            if printed is None or roles.get(header) not in rule.fields:
                continue
            if header not in columns:
                columns[header] = Sums(_column_values(plan, total.table, header, rule), left_out, starts)
            start = columns[header].start_of(printed, total.end)
            if start is not None:
                compared += 1
                if printed:
                    covered.setdefault(roles[header], list(left_out))[start : total.end] = [True] * (
                        total.end - start
                    )
            elif not _is_derived(printed, columns[header], (0, previous), total.end) and not covers_some_rows(
                total, table_class
            ):
                compared += 1
                found = min(
                    (columns[header].between(at, total.end) for at in (0, previous)),
                    key=lambda sum_: abs(sum_ - printed),
                )
                message = (
                    f"The total under {header!r} is printed as {printed:,}, but the rows give {found:,}."
                )
                findings.append(Finding("column-total", message, *total.row.place, printed, found))
        previous = total.end
    proven = tuple(role for role, rows in covered.items() if all(rows))
    return [Check("column-totals", compared, tuple(findings), proven, complete=bool(proven))]
