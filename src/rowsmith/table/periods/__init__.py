"""Statements: line items down the page and periods across it."""

from collections.abc import Mapping, Sequence

import msgspec

from rowsmith.core.blueprint import Blueprint
from rowsmith.core.reading import Reading
from rowsmith.core.table import Json, Row, Table
from rowsmith.table.drafts import RowDraft
from rowsmith.table.facts import find_facts
from rowsmith.table.grids import Survey
from rowsmith.table.periods.doubts import drop_repeats, header_doubts, unread
from rowsmith.table.periods.header import Period
from rowsmith.table.periods.lines import Sense, explain, find_meanings, with_blank_lines
from rowsmith.table.periods.qualifiers import Qualifier
from rowsmith.table.periods.settings import Kind, settings_of
from rowsmith.table.periods.statements import Statement, find_statements
from rowsmith.table.periods.wording import Wording
from rowsmith.table.roles import Vocabulary


def _blueprint(statement: Statement) -> Blueprint:
    """One for each kind of statement. Its columns are in the context, since each quarter has its own."""
    return Blueprint(
        ((statement.kind or "").replace("_", " ").capitalize(), "Periods"), ("text", "money"), {}
    )


def _header(column: int) -> str:
    return f"Column {column + 1}"


def _rows(statement: Statement, senses: Sequence[Sense], position: int) -> tuple[Row, ...]:
    label = _blueprint(statement).headers[0]
    rows: list[Row] = []
    sections: tuple[str, ...] = ()
    for item, sense in zip(statement.items, senses, strict=True):
        sections = tuple([heading.text for heading in item.headings]) or sections
        draft = RowDraft("total" if sense.total else "data", item.lines[0], sections)
        figures = [(_header(at), cell) for at, cell in sorted(item.figures.items())]
        draft.add(item.lines[-1], [*[(label, cell) for cell in item.label], *figures])
        rows.append(draft.finish(position + len(rows)))
        sections = () if sense.total else sections
    return tuple(rows)


def _period(period: Period) -> Json:
    return {
        "printed": period.printed,
        "basis": period.basis,
        "period_end": period.end.isoformat() if period.end else None,
        "period_months": int(period.length) if period.length and period.length.isdigit() else None,
    }


def _table(statement: Statement, kind: Kind, wording: Wording, survey: Survey, before: list[Table]) -> Table:
    statement.items = with_blank_lines(statement.items, statement.kind or "", kind, wording)
    meanings = find_meanings(statement.items, statement.kind or "", kind, wording)
    senses = explain(statement.items, meanings, kind, wording)
    context = {
        "statement": statement.kind,
        "unit": statement.unit,
        "currency": statement.currency,
        "decimal_mark": survey.decimal_mark,
        "scanned": any(p.number == statement.page and p.source == "ocr" for p in survey.document.pages),
        "periods": [
            _period(period)
            | {"header": _header(period.column)}
            | ({"month_first": period.other_end.isoformat()} if period.other_end else {})
            for period in statement.header.periods
        ],
        "senses": msgspec.to_builtins(senses),
    }
    rows = _rows(statement, senses, sum(len(table.rows) for table in before))
    return Table(_blueprint(statement), rows, context, part=len(before))


def _index_entry(statement: Statement, used: bool) -> Json:
    reason = statement.skipped or ("a look-alike" if statement.look_alike else "not a whole statement")
    return {
        "page": statement.page,
        "line": statement.line,
        "title": statement.title or None,
        "statement": statement.kind,
        "unit": statement.unit,
        "currency": statement.currency,
        "periods": [_period(period) for period in statement.header.periods],
        "used": used,
    } | ({} if used else {"reason": reason})


def read(survey: Survey, vocabulary: Vocabulary, decided: Mapping[str, Blueprint]) -> Reading:
    table_class = vocabulary.table_class
    settings = settings_of(table_class)
    misread = any(page.source == "ocr" for page in survey.document.pages)
    wording = Wording(table_class, decided.values(), misread)
    found = find_statements(survey, vocabulary, settings, wording)
    statements = [statement for statement in found if statement.kind]
    Qualifier(survey.document, settings, wording).settle(statements)
    doubts = [*drop_repeats(statements), *unread(found)]
    tables: list[Table] = []
    index = []
    for statement in found:
        used = bool(statement.kind and statement.header.periods and not statement.skipped)
        index.append(_index_entry(statement, used))
        if used:
            doubts += header_doubts(statement, settings, table_class)
            kind = settings.statements[statement.kind or ""]
            tables.append(_table(statement, kind, wording, survey, tables))
    return Reading(
        tables=tuple(tables),
        facts=tuple([fact for fact in find_facts(survey, vocabulary, (), (), ()) if fact.name == "page"]),
        doubts=tuple(doubts),
        index=tuple(index),
        decimal_mark=survey.decimal_mark,
    )
