"""Choose among statements that repeat one another, and say what the chosen ones leave in doubt."""

from collections.abc import Iterator, Sequence
from datetime import date

from rowsmith.core.result import Finding
from rowsmith.core.table_class import TableClass
from rowsmith.table.periods.ends import dates_in
from rowsmith.table.periods.header import QUARTER, YEAR_LENGTH, Period, one_season
from rowsmith.table.periods.settings import Settings
from rowsmith.table.periods.statements import FULL_ITEMS, Statement

# A summary has fewer than this share of the full statement's items.
SUMMARY_SHARE = 0.7
# Comparative periods go back no further than this, unless there is a column for each year.
MOST_YEARS = 3
QUARTER_DAYS = 365.25 / 4
# A calendar of weeks may have a quarter of 16 weeks, which is three more than usual.
QUARTER_SLACK = 22


def _key(statement: Statement, period: Period) -> tuple[object, ...]:
    return (statement.kind, period.basis, period.end, period.length)


def _figures(statement: Statement, period: Period) -> set[str]:
    return {item.figures[period.column].text for item in statement.items if period.column in item.figures}


def _doubt(cause: str, statement: Statement, problem: str) -> Finding:
    return Finding(cause, f"The {statement.name} {problem}.", statement.page, statement.line)


def _is_summary(statement: Statement, statements: Sequence[Statement]) -> bool:
    """Whether another of its kind has dates where it has none, or a title and far more lines."""
    bases = {period.basis for period in statement.header.periods}
    dated = [
        p
        for s in statements
        if s.kind == statement.kind
        for p in s.header.periods
        if p.end and p.fiscal is None
    ]
    if any(period.fiscal for period in statement.header.periods) and dated:
        return not statement.header.bases_clear or bases <= {period.basis for period in dated}
    sizes = [len(s.items) for s in statements if s.kind == statement.kind and s.kind in s.titled]
    return statement.kind not in statement.titled and len(statement.items) < SUMMARY_SHARE * max(
        sizes, default=0
    )


def drop_repeats(statements: Sequence[Statement]) -> list[Finding]:
    """A column that is printed twice is read once. Two that differ for one period are a doubt."""
    doubts = []
    seen: dict[tuple[object, ...], tuple[Statement, Period]] = {}
    for statement in sorted(statements, key=lambda s: (s.kind not in s.titled, -len(s.items))):
        if _is_summary(statement, statements):
            statement.skipped = "a summary of a statement that is printed in full"
            continue
        periods, kept = statement.header.periods, []
        for period in periods:
            first = seen.setdefault(_key(statement, period), (statement, period))
            own = _figures(statement, period)
            if first[1] is period or not (period.end and period.basis):
                kept.append(period)
            elif 2 * len(own & _figures(*first)) <= len(own):
                kept.append(period)
                if period.length or first[0] is not statement:
                    problem = f"has other figures for {period.end} than a column on page {first[0].page}"
                    doubts.append(_doubt("period-repeated", statement, problem))
        statement.header.periods = kept
        if periods and not kept:
            statement.skipped = "a repeat of another statement"
    return doubts


def unread(statements: Sequence[Statement]) -> Iterator[Finding]:
    """Tables that are statements by their title or their lines, and that give no records."""
    read = [s for s in statements if s.kind and s.header.periods and not s.skipped]
    for statement in statements:
        if statement.kind and not statement.header.periods and not statement.skipped:
            yield _doubt("period-unknown", statement, "has no header that dates its columns")
        elif statement.nearly:
            sizes = [len(s.items) for s in read if s.kind == statement.nearly]
            if not sizes or len(statement.items) >= max(FULL_ITEMS, max(sizes) // 2):
                yield _doubt("statement-unread", statement, "lacks a line that the class needs to read it")


def header_doubts(statement: Statement, settings: Settings, table_class: TableClass) -> Iterator[Finding]:
    periods = statement.header.periods
    for period in periods:
        if period.end is None:
            yield _doubt(
                "period-unknown", statement, f"has a column, {period.printed!r}, with no readable date"
            )
    if not statement.header.ends_clear:
        yield _doubt("period-unknown", statement, "does not show the day on which each period ends")
    measured = statement.header.lengths_clear and all(period.length for period in periods)
    if not settings.statements[statement.kind or ""].instant and not measured:
        yield _doubt("period-unknown", statement, "does not show how long each column's period is")
    based = statement.header.bases_clear and all(period.basis for period in periods)
    if "basis" in table_class.meanings and not based:
        choices = " or ".join(table_class.meanings["basis"])
        yield _doubt("basis-unknown", statement, f"does not show whether each column is {choices}")
    if "unit" in table_class.meanings and statement.unit is None:
        yield _doubt("unit-unknown", statement, "does not show the unit of its amounts")
    yield from _date_doubts(statement)
    ends = [period.end for period in periods if period.end and period.length and not period.other_end]
    if odd := [end for end in ends if not _whole_quarters_apart(end, ends[0])]:
        yield _doubt(
            "period-unknown", statement, f"has columns for {ends[0]} and {odd[0]}, no whole quarters apart"
        )


def _whole_quarters_apart(one: date, other: date) -> bool:
    days = abs((one - other).days) % QUARTER_DAYS
    return min(days, QUARTER_DAYS - days) <= QUARTER_SLACK


def _date_doubts(statement: Statement) -> Iterator[Finding]:
    """No sum proves a date, so the columns' dates are held against the title's and one another."""
    dated = [(period.end, period.length) for period in statement.header.periods if period.end]
    if not dated:
        return
    latest, earliest = max(end for end, _ in dated), min(end for end, _ in dated)
    quarter = max([end for end, length in dated if length == QUARTER], default=latest)
    named = {day for order in ("dmy", "mdy") for day in dates_in(statement.title, order)}
    if named and not {latest, quarter} <= named:
        odd = quarter if latest in named else latest
        yield _doubt("period-unknown", statement, f"runs to {odd}, but its title names {max(named)}")
    elif not one_season([end for end, length in dated if length == YEAR_LENGTH]):
        yield _doubt("period-unknown", statement, "has years that end in different months")
    elif latest.year - earliest.year > max(MOST_YEARS, len(dated)):
        yield _doubt("period-unknown", statement, f"has columns as far apart as {earliest} and {latest}")
