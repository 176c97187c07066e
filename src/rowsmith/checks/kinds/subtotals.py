"""Every total that a statement prints is the sum of its lines, in every column, up to rounding."""

from collections import Counter
from collections.abc import Iterator
from decimal import Decimal

from msgspec.structs import replace

from rowsmith.checks.columns import PeriodColumn, period_columns_of
from rowsmith.checks.coverage import DOUBTFUL_CONFIDENCE
from rowsmith.core.reading import Plan
from rowsmith.core.result import Check, Finding
from rowsmith.core.table import Json
from rowsmith.core.table_class import CheckRule, TableClass
from rowsmith.mapping.periods.figures import ZERO, figure_at, rounding
from rowsmith.mapping.readers.periods import line_figure
from rowsmith.table.periods.settings import MEMO


def _figures(column: PeriodColumn) -> dict[int, Decimal]:
    """Each row's figure: the published one where the row is a field by itself."""
    context = column.table.context
    figures = {row: figure_at(column.table, row, column.header) for row in context["used"]}
    for field, items in context["items"].items():
        if len(items) == 1:
            figures[items[0][0]] = items[0][1] * (column.entry.fields.get(field) or ZERO)
    return figures


def _finding(column: PeriodColumn, total: Json, figures: dict[int, Decimal]) -> Finding | None:
    terms = {row: sign * figures[row] for row, sign in total["terms"] if figures[row]}
    printed, computed = figures[total["row"]], sum(terms.values(), ZERO)
    slack = rounding(len(terms), column.table.context["places"])
    if abs(printed - computed) <= slack:
        return None
    finding = column.mismatch("subtotal", total["row"], printed, computed, "its lines give")
    extra = [row for row, term in terms.items() if abs(computed - term - printed) <= slack]
    return replace(finding, question=column.question(extra, MEMO))


def _reaches_a_field(total: Json, context: Json) -> bool:
    """Whether a fault in the sum could be a fault in a field that no other sum proves."""
    sums = {other["row"]: [row for row, _ in other["terms"]] for other in context["sums"]}
    below = list(sums[total["row"]])
    for row in below:
        below += sums.get(row, ())
    published = {row for items in context["items"].values() for row, _ in items}
    is_term = any(total["row"] in rows for rows in sums.values())
    return not is_term or not published.isdisjoint(below)


def _unreadable(column: PeriodColumn) -> Iterator[Finding | None]:
    """A figure that no sum covers stands on OCR's confidence, or on being read alike on two lines."""
    context = column.table.context
    texts = Counter([row.values.get(column.header) for row in column.table.rows])
    for at in context["used"]:
        row = column.table.rows[at]
        if column.header not in row.cells:
            continue
        text, summed = row.values[column.header], "part" in context["senses"][at]
        if line_figure(text, context) is None:
            yield Finding("unreadable-value", f"In the {column.name}: {text!r} is no figure.", *row.place)
        elif not summed and texts[text] == 1 and row.cells[column.header][0].confidence < DOUBTFUL_CONFIDENCE:
            message = f"In the {column.name}: OCR is unsure of {text!r}, and no sum covers it."
            yield Finding("doubtful-reading", message, *row.place)
        else:
            yield None


def check(rule: CheckRule, plan: Plan, table_class: TableClass) -> list[Check]:
    outcomes: dict[bool, list[Finding | None]] = {True: [], False: []}
    read: list[Finding | None] = []
    for column in period_columns_of(plan):
        figures, context = _figures(column), column.table.context
        for total in context["sums"]:
            outcomes[_reaches_a_field(total, context)].append(_finding(column, total, figures))
        read += _unreadable(column)
    return [
        Check("subtotals", len(outcomes[True]), tuple(filter(None, outcomes[True])), rule.fields),
        Check("details", len(outcomes[False]), tuple(filter(None, outcomes[False])), advisory=True),
        Check("figures", len(read), tuple(filter(None, read))),
    ]
