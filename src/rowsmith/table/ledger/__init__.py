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
from rowsmith.table.ledger.columns import AMOUNTS, attach_marks, lift_date_headings, refine_roles
from rowsmith.table.ledger.rows import gather_rows
from rowsmith.table.roles import Vocabulary

# An opening and a closing balance this many lines apart, or fewer, are one summary's.
SUMMARY_LINES = 14
FIGURE_FACTS = ("opening", "closing", "carried", "balance", "total_in", "total_out")
WORD_FACTS = ("owed", "held", "account", "holder", "issuer", "currency")


def _balance_facts(table: Table) -> Iterator[Fact]:
    """The balances that a table prints as rows of their own."""
    headers = [header for field in ("balance", *AMOUNTS) for header in table.headers_of(field)]
    for row in table.rows:
        if row.kind in ("opening", "closing", "carried"):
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
    headings = dict.fromkeys(
        heading for sections in {row.sections: 0 for row in rows} for heading in sections
    )
    markers = [header for header, role in blueprint.roles.items() if role == "marker"]
    marks = dict.fromkeys(row.values[header] for header in markers for row in rows if header in row.values)
    found = {
        "section": {text: way for text in headings if (way := vocabulary.sole_meaning("section", text))},
        "marker": {text: way for text in marks if (way := vocabulary.sole_meaning("marker", text))},
    }
    return {kind: texts | blueprint.meanings.get(kind, {}) for kind, texts in found.items()}


def read(survey: Survey, vocabulary: Vocabulary, decided: Mapping[str, Blueprint]) -> Reading:
    misread = any(page.source == "ocr" for page in survey.document.pages)
    grids = [lift_date_headings(attach_marks(grid, survey.decimal_mark)) for grid in survey.grids]
    fitted, others = fit_grids(grids, vocabulary, decided, partial(refine_roles, vocabulary), misread)
    shapes, left_out = gather_rows(join_shapes(fitted), vocabulary)
    tables = []
    for blueprint, rows in shapes:
        starts = tuple(header for header, role in blueprint.roles.items() if role in AMOUNTS)
        context = {"decimal_mark": survey.decimal_mark, "meanings": _meanings(blueprint, rows, vocabulary)}
        tables.append(Table(replace(blueprint, row_start=starts), tuple(rows), context))
    in_rows = covered_lines(row for table in tables for row in table.rows if row.kind != "total")
    facts = _name_summary_ends(find_facts(survey, vocabulary, in_rows, FIGURE_FACTS, WORD_FACTS))
    facts += [fact for table in tables for fact in _balance_facts(table)]
    explained = {fact.place for fact in facts if fact.name in FIGURE_FACTS}
    return Reading(
        tables=tuple(table for table in tables if any(row.kind == "data" for row in table.rows)),
        facts=tuple(sorted(facts, key=lambda fact: fact.place)),
        left_out=tuple(line for line in left_out if (line.page, line.line) not in explained),
        others=tuple(others),
        decimal_mark=survey.decimal_mark,
    )
