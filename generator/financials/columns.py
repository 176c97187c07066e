"""A statement's period columns, and the header that names them."""

from calendar import month_abbr, month_name, monthrange
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import groupby

from generator.financials.draw import HeaderRow
from generator.financials.layout import ResultsLayout

LENGTHS = {
    3: ["Quarter ended", "Three months ended", "3 Months Ended"],
    6: ["Half year ended", "Six months ended", "6 Months Ended"],
    9: ["Nine months ended", "Nine Month Ended", "9 Months Ended"],
    12: ["Year ended", "Twelve months ended", "Year Ended"],
}


@dataclass(frozen=True)
class PeriodColumn:
    basis: str
    end: date
    months: int | None


def quarter_end(quarter: int, layout: ResultsLayout) -> date:
    """Quarter 0 is the first of a financial year. A year of weeks ends on a Saturday."""
    year, month = divmod(2022 * 12 + (2 if layout.american else 5) + 3 * quarter, 12)
    end = date(year, month + 1, monthrange(year, month + 1)[1])
    return end - timedelta((end.weekday() + 2) % 7) if layout.weeks and layout.dates != "{year}" else end


def period_columns(statement: str, quarter: int, basis: str, layout: ResultsLayout) -> list[PeriodColumn]:
    months, year_end = 3 * (quarter % 4 + 1), quarter - quarter % 4 - 1
    to_date: list[tuple[int, int | None]] = [(quarter, months), (quarter - 4, months)]
    if statement == "balance_sheet":
        spans: list[tuple[int, int | None]] = [(quarter, None), (year_end, None)]
    elif statement == "cash_flow":
        spans = to_date
    else:
        spans = [(quarter, 3), *([] if layout.american else [(quarter - 1, 3)]), (quarter - 4, 3)]
        spans += to_date if months > 3 else []
        spans += [(year_end, 12)] if months < 12 and not layout.american else []
    if layout.oldest_first:
        spans.sort(key=lambda span: (span[1] or 0, span[0]))
    return [PeriodColumn(basis, quarter_end(at, layout), length) for at, length in spans]


def printed_date(day: date, form: str) -> str:
    return form.format(
        day=day.day,
        th="st" if day.day == 31 else "th",
        month=day.month,
        name=month_name[day.month],
        short=month_abbr[day.month],
        year=day.year,
        yy=day.year % 100,
    )


def _length(column: PeriodColumn, layout: ResultsLayout) -> str:
    if column.months is None:
        return "As of" if layout.american else "As at"
    return (
        f"{column.months * 13 // 3} Weeks Ended"
        if layout.weeks
        else LENGTHS[column.months][layout.wording % 3]
    )


def header_rows(columns: list[PeriodColumn], layout: ResultsLayout) -> list[HeaderRow]:
    rows: list[HeaderRow] = []
    if len({column.basis for column in columns}) > 1:
        rows.append([(basis.title(), len(list(run))) for basis, run in groupby(c.basis for c in columns)])
    runs = [list(run) for _, run in groupby(columns, lambda column: (column.basis, column.months))]
    if layout.lengths == "each":
        runs = [[column] for column in columns]
    lengths = [(_length(run[0], layout), len(run)) for run in runs]
    if layout.lengths == "spanning":
        rows.append(lengths)
    else:
        rows += [[(text.partition(" ")[part], count) for text, count in lengths] for part in (0, 2)]
    form = layout.dates
    if form == "{year}" and columns[0].months:
        rows.append([(printed_date(run[0].end, "{name} {day},"), len(run)) for run in runs])
    elif form == "{year}":
        form = "{name} {day},\n{year}"
    rows += [[(printed_date(column.end, part), 1) for column in columns] for part in form.split("\n")]
    return [*rows, [("(Audited)" if column.months == 12 else "(Unaudited)", 1) for column in columns]]
