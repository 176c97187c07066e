"""A best guess at figures whose points and commas were misread. No digit changes; each is flagged."""

import re
from collections import Counter

from msgspec.structs import replace

from rowsmith.core.result import Finding
from rowsmith.core.table import Row, Table
from rowsmith.core.table_class import TableClass
from rowsmith.core.values import to_money

_MARK = r"(?:[.,] ?| [.,]?)"
_GROUPED = re.compile(rf"(\d{{1,3}}(?:{_MARK}\d{{3}})*)(?:{_MARK}(\d\d))?")
_THOUSANDS_OR_FRACTION = re.compile(r"\d{1,3}[.,]\d{3}")


def _mended(text: str, decimal_mark: str) -> str | None:
    """The figure that these digits make if groups of three are thousands and a last pair is cents."""
    match = _GROUPED.fullmatch(text)
    if match is None:
        return None
    whole = re.sub(r"\D", "", match[1])
    return f"{whole}{decimal_mark}{match[2]}" if match[2] else whole


def _is_damaged(row: Row, header: str, table: Table) -> bool:
    text = row.values[header]
    is_text = row.cells[header][0].type == "text"
    return is_text and _GROUPED.fullmatch(text) is not None and to_money(text, table.context) is None


def _doubtful_rows(table: Table, header: str) -> list[Row]:
    """The rows whose figure cannot be read, or has three decimals in a column that mostly has not."""
    rows = [row for row in table.rows if row.kind == "data" and header in row.values]
    mark = table.context["decimal_mark"]

    def has_three_decimals(row: Row) -> bool:
        return mark in row.values[header] and _THOUSANDS_OR_FRACTION.fullmatch(row.values[header]) is not None

    odd = Counter(map(has_three_decimals, rows))
    return [
        row
        for row in rows
        if _is_damaged(row, header, table) or (has_three_decimals(row) and odd[True] < odd[False])
    ]


def mend_figures(table: Table, table_class: TableClass) -> tuple[Table, dict[str, str | None], list[Finding]]:
    """The table with the guesses in its context, the steps that use them, and a finding for each."""
    fields = table_class.fields
    columns = {
        header: role
        for header, role in table.blueprint.roles.items()
        if header in table.blueprint.headers
        and fields[role].type in ("money", "number")
        and not fields[role].many
    }
    if not any(
        header in row.values and _is_damaged(row, header, table) for header in columns for row in table.rows
    ):
        return table, {}, []
    guesses: dict[str, str | None] = {}
    steps: dict[str, str | None] = {}
    findings = []
    for header, role in columns.items():
        for row in _doubtful_rows(table, header):
            text = row.values[header]
            guesses[text] = _mended(text, table.context["decimal_mark"])
            steps[role] = f"to_money(mended(cell(row, {header!r}), context), context)"
            message = (
                f"{text!r} under {header!r} has a misprinted point or comma. It was read as {guesses[text]}."
            )
            findings.append(Finding("mended-figure", message, *row.place))
    return replace(table, context=table.context | {"mended": guesses}), steps, findings
