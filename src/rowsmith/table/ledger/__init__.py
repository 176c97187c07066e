"""Ledgers: one row for each dated amount, between an opening and a closing balance."""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import pairwise

from msgspec.structs import replace

from rowsmith.core.blueprint import Blueprint
from rowsmith.core.reading import Reading
from rowsmith.core.table import Fact, Row, Table
from rowsmith.table.drafts import covered_lines
from rowsmith.table.facts import find_facts
from rowsmith.table.fitting import fit_grids, join_shapes
from rowsmith.table.grids import Survey
from rowsmith.table.ledger.columns import AMOUNTS, is_named, refine_roles
from rowsmith.table.ledger.guide import guide as guide
from rowsmith.table.ledger.rows import SECOND_DATE, gather_rows
from rowsmith.table.ledger.sections import heading_way
from rowsmith.table.ledger.strays import rows_outside, without_void_rows
from rowsmith.table.ledger.tidy import attach_marks, lift_dates, rejoin, without_ornaments
from rowsmith.table.roles import Vocabulary

# An opening and a closing balance this many lines apart, or fewer, are one summary's.
SUMMARY_LINES = 14
FIGURE_FACTS = ("opening", "closing", "carried", "balance", "total_in", "total_out")
WORD_FACTS = ("owed", "held", "card", "account", "holder", "issuer", "currency")


def _balance_facts(table: Table) -> Iterator[Fact]:
    """The balances that a table prints as rows of their own. A card's total may be its closing balance."""
    headers = [header for field in ("balance", *AMOUNTS) for header in table.headers_of(field)]
    for row in table.rows:
        if row.kind != "data":
            figures = [h for h in headers if h in row.cells and row.cells[h][0].type in ("money", "number")]
            texts = [cells[0].text for cells in row.cells.values() if cells[0].type == "text"]
            dates = [cells[0].text for cells in row.cells.values() if cells[0].type == "date"]
            if figures:
                column = "balance" if table.headers_of("balance") else table.blueprint.roles[figures[0]]
                yield Fact(row.kind, " ".join(texts), row.cells[figures[0]][0], tuple(dates[:1]), column)


def _name_summary_ends(facts: list[Fact]) -> list[Fact]:
    """A summary's balance brought forward and balance carried forward are its opening and closing ones."""
    figures = [at for at, fact in enumerate(facts) if fact.name in ("opening", "closing", "carried")]
    for first, second in pairwise(figures):
        a, b = facts[first], facts[second]
        near = a.cell.page == b.cell.page and b.cell.line - a.cell.line <= SUMMARY_LINES
        if near and a.name != "closing" and b.name != "opening" and a.label != b.label:
            facts[first], facts[second] = replace(a, name="opening"), replace(b, name="closing")
    return facts


def _meanings(blueprint: Blueprint, rows: list[Row], vocabulary: Vocabulary) -> dict[str, dict[str, str]]:
    headings = dict.fromkeys(heading for row in rows for heading in row.sections)
    markers = [header for header, role in blueprint.roles.items() if role == "marker"]
    marks = dict.fromkeys(row.values[header] for header in markers for row in rows if header in row.values)
    found = {
        "section": {text: way for text in headings if (way := heading_way(text, vocabulary))},
        "marker": {text: way for text in marks if (way := vocabulary.sole_meaning("marker", text))},
    }
    return {kind: texts | blueprint.meanings.get(kind, {}) for kind, texts in found.items()}


def _table(blueprint: Blueprint, rows: list[Row], vocabulary: Vocabulary, decimal_mark: str) -> Table:
    roles = blueprint.roles
    starts = tuple(header for header, role in roles.items() if role in AMOUNTS)
    if "posted_date" not in roles.values() and any(SECOND_DATE in row.extra_data for row in rows):
        blueprint = replace(blueprint, roles=roles | {SECOND_DATE: "posted_date"}, extra_keys=(SECOND_DATE,))
    context = {"decimal_mark": decimal_mark, "meanings": _meanings(blueprint, rows, vocabulary)}
    return Table(replace(blueprint, row_start=starts), tuple(rows), context)


def _panel_starts(survey: Survey) -> dict[tuple[int, int], float]:
    """For each printed line of a grid, where its part in the grid ends and a side panel may begin."""
    printed = {page.number for page in survey.document.pages if page.source != "sheet"}
    lines = (line.line for grid in survey.grids if grid.page in printed for line in grid.lines)
    return {(line.page, line.number): line.words[-1].x1 for line in lines}


def _may_be_summary(table: Table, tables: list[Table], vocabulary: Vocabulary) -> bool:
    """A box of dates and sums, beside a longer table, can pass for a few rows."""
    small = len(table.rows) <= SUMMARY_LINES and any(len(other.rows) > len(table.rows) for other in tables)
    return small and not is_named(table, vocabulary) and not _runs_on(table)


def _runs_on(table: Table) -> bool:
    return bool(table.headers_of("balance")) and sum(row.kind == "data" for row in table.rows) > 1


def _facts(survey: Survey, vocabulary: Vocabulary, tables: list[Table]) -> list[Fact]:
    ledgers = [table for table in tables if not _may_be_summary(table, tables, vocabulary)]
    in_rows = covered_lines(row for table in ledgers for row in table.rows if row.kind != "total")
    outside = find_facts(survey, vocabulary, in_rows, FIGURE_FACTS, WORD_FACTS, _panel_starts(survey))
    inside = [fact for table in ledgers for fact in _balance_facts(table)]
    return sorted(_name_summary_ends(outside) + inside, key=lambda fact: fact.place)


def read(survey: Survey, vocabulary: Vocabulary, decided: Mapping[str, Blueprint]) -> Reading:
    mark = survey.decimal_mark
    misread = any(page.source == "ocr" for page in survey.document.pages)
    grids = [
        lift_dates(attach_marks(without_ornaments(grid, mark), mark)) for grid in rejoin(survey, vocabulary)
    ]
    fitted, others = fit_grids(grids, vocabulary, decided, partial(refine_roles, vocabulary), misread)
    shapes, left_out = gather_rows(join_shapes(fitted), vocabulary)
    left_out += rows_outside(grids, fitted)
    tables = [_table(shape.blueprint, shape.rows, vocabulary, mark) for shape in shapes]
    facts = _facts(survey, vocabulary, tables)
    explained = {fact.place for fact in facts if fact.name in FIGURE_FACTS}
    left_out = [line for line in left_out if (line.page, line.line) not in explained]
    summary = explained | {fact.place for fact in facts if fact.name == "as_of"}
    tables = [
        table for table in tables if any(r.kind == "data" and r.place not in summary for r in table.rows)
    ]
    for at, table in enumerate(tables):
        tables[at], void = without_void_rows(table, vocabulary)
        left_out += void
    for shape in shapes:
        rows = [row for row in shape.undated if row.place not in explained]
        tables.append(_table(shape.blueprint, rows, vocabulary, mark))
    return Reading(
        tables=tuple(table for table in tables if any(row.kind == "data" for row in table.rows)),
        facts=tuple(facts),
        left_out=tuple(left_out),
        others=tuple(others),
        decimal_mark=mark,
    )
