"""Whether 1.234 is about one or about a thousand, in a ledger that prints no cents."""

import re

from msgspec.structs import replace

from rowsmith.core.job import FileAnswers
from rowsmith.core.reading import Reading
from rowsmith.core.result import Finding, Question
from rowsmith.table.ledger.columns import AMOUNTS

SAMPLED_ROWS = 300
_DIGITS = re.compile(r"\d[\d.,]*\d|\d")
_EITHER = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:(?:\.\d{3}){2,})?")


def _figures(reading: Reading) -> list[str]:
    return [
        digits[0]
        for table in reading.tables
        for field in (*AMOUNTS, "balance")
        for header in table.headers_of(field)
        for row in table.rows[:SAMPLED_ROWS]
        if row.kind == "data" and (digits := _DIGITS.search(row.values.get(header, "")))
    ]


def settle_grouping(reading: Reading, answers: FileAnswers) -> Reading:
    """Points group thousands where no figure has a fraction. If all read both ways, that is a doubt."""
    if answers.decimal_mark or reading.decimal_mark != ".":
        return reading
    figures = [figure for figure in _figures(reading) if figure != "0"]
    open_figures = [figure for figure in figures if _EITHER.fullmatch(figure)]
    grouped = [figure for figure in figures if _GROUPED.fullmatch(figure)]
    if not open_figures or len(open_figures) + len(grouped) < len(figures):
        return reading
    tables = tuple(replace(table, context=table.context | {"decimal_mark": ","}) for table in reading.tables)
    reading = replace(reading, tables=tables, decimal_mark=",")
    if grouped:
        return reading
    message = (
        f"Nothing shows whether the point in {open_figures[0]} groups thousands; it was read so."
        " Say which mark comes before a fraction with --decimal-mark."
    )
    doubt = Finding("decimal-mark", message, question=Question("decimal_mark", "decimal_mark", (",", ".")))
    return replace(reading, doubts=(*reading.doubts, doubt))
