"""Each figure of a total row is the sum of the rows that it closes.

Options: `except` names a field that is true for rows that totals may leave out. `published_as` gives, for a
column, the published fields that its figures go to.
"""

from collections.abc import Iterator
from decimal import Decimal
from itertools import accumulate

from rowsmith.checks.spans import Sums, Total, excepted, is_derived, span_starts, totals_of
from rowsmith.core.phrases import Phrases
from rowsmith.core.reading import Plan
from rowsmith.core.result import Check, Finding
from rowsmith.core.table import Row, Table
from rowsmith.core.table_class import CheckRule, TableClass
from rowsmith.core.values import to_money

ZERO = Decimal(0)


def _printed_under(header: str, row: Row, table: Table) -> Decimal:
    lines = [row.values, *(line.values for lines in row.subtables.values() for line in lines)]
    return sum([to_money(line[header], table.context) or ZERO for line in lines if header in line], ZERO)


def _column_values(plan: Plan, table: Table, header: str, rule: CheckRule) -> list[Decimal]:
    """What was published from a column or, for items, what is printed under it."""
    role = table.blueprint.roles[header]
    fields = rule.options.get("published_as", {}).get(role, [role])
    if len(table.headers_of(role)) == 1 and any(role in spec.steps for spec in plan.specs):
        return [sum([entry.fields.get(field) or ZERO for field in fields], ZERO) for entry in plan.entries]
    return [_printed_under(header, plan.row_of(entry), table) for entry in plan.entries]


def _rows_share(printed: Decimal, total: Total, header: str) -> Iterator[Decimal]:
    """What a total leaves for the rows: all of it, or the rest after the asides nearest above it."""
    asides = [_printed_under(header, row, total.table) for row in reversed(total.asides)]
    return (printed - taken for taken in accumulate(asides, initial=ZERO))


def _is_of_some_rows(total: Total, labels: Phrases) -> bool:
    """Whether a total's label limits it to rows of one state, or calls it an average."""
    names = labels.names(total.label)
    if "state" not in names or "%" in total.label or "count" in names:
        return "average" in names and "total" not in names
    return not any(total.label.casefold().startswith(heading.casefold()) for heading in total.row.sections)


def _rows_below_totals(plan: Plan, last: Total, left_out: list[bool]) -> Check:
    """Rows under the last total are more often notes than rows, unless a count says otherwise."""
    below = [at for at in range(last.end, len(plan.entries)) if not left_out[at]] if last.end else []
    message = f"{len(below)} row(s) stand below the last total, and no total covers them."
    findings = [
        Finding("rows-below-total", message, *plan.row_of(plan.entries[at]).place) for at in below[:1]
    ]
    return Check("rows-below-total", len(findings), tuple(findings), advisory=True)


def check(rule: CheckRule, plan: Plan, table_class: TableClass) -> list[Check]:
    totals = totals_of(plan)
    if not totals:
        return [Check("column-totals", 0)]
    states = [word for words in table_class.meanings.get("section", {}).values() for word in words]
    labels = Phrases({"state": states, **table_class.labels})
    starts, left_out = span_starts(plan, totals), excepted(plan.entries, rule.options.get("except"))
    columns: dict[str, Sums] = {}
    covered: dict[str, list[bool]] = {}
    compared, findings, previous = 0, [], 0
    for total in totals:
        roles, end = total.table.blueprint.roles, total.end
        for header, cells in total.row.cells.items():
            printed = to_money(cells[0].text, total.table.context)
            if printed is None or roles.get(header) not in rule.fields:
                continue
            if header not in columns:
                columns[header] = Sums(_column_values(plan, total.table, header, rule), left_out, starts)
            sums, shares = columns[header], list(_rows_share(printed, total, header))
            start = next((at for share in shares if (at := sums.start_of(share, end)) is not None), None)
            if start is not None:
                compared += 1
                if printed and sums.is_dense:
                    if roles[header] not in covered:
                        covered[roles[header]] = list(left_out)
                    covered[roles[header]][start:end] = [True] * (end - start)
                continue
            asides = printed - shares[-1]
            derived = any(is_derived(printed, sums, at, end, asides) for at in (0, previous))
            if not derived and not _is_of_some_rows(total, labels):
                compared += 1
                found = min((abs((sum_ := sums.between(at, end)) - printed), sum_) for at in (0, previous))[1]
                message = (
                    f"The total under {header!r} is printed as {printed:,}, but the rows give {found:,}."
                )
                findings.append(Finding("column-total", message, *total.row.place, printed, found))
        previous = end
    proven = tuple(role for role, rows in covered.items() if all(rows))
    checks = [Check("column-totals", compared, tuple(findings), proven, complete=bool(proven))]
    below = _rows_below_totals(plan, totals[-1], left_out)
    return [*checks, below] if below.findings else checks
