"""Lists: one row for each key, with items stacked under it, grouped under headings and closed by totals."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial

from rowsmith.core.blueprint import Blueprint
from rowsmith.core.grid import Grid
from rowsmith.core.reading import Reading
from rowsmith.core.table import Fact, LeftOut
from rowsmith.table.drafts import covered_lines, leave_out
from rowsmith.table.facts import find_facts
from rowsmith.table.fitting import Fitted, fit_grids, join_shapes
from rowsmith.table.grids import Survey
from rowsmith.table.listing.captioned import attach_captioned, lines_left_out, split_captioned
from rowsmith.table.listing.columns import refine_roles, with_stand_in_key
from rowsmith.table.listing.empty import empty_grids
from rowsmith.table.listing.layout import cell_count
from rowsmith.table.listing.names import page_subjects
from rowsmith.table.listing.rows import gather_rows
from rowsmith.table.listing.summaries import summary_facts
from rowsmith.table.roles import Vocabulary


def _fit(
    grids: Sequence[Grid], vocabulary: Vocabulary, decided: Mapping[str, Blueprint], misread: bool
) -> tuple[list[Fitted], list[Blueprint]]:
    """A column that merely could be the key is tried only where no grid has a plain one."""
    fitted, others = fit_grids(grids, vocabulary, decided, partial(refine_roles, vocabulary), misread)
    if fitted:
        return fitted, others
    return fit_grids(grids, vocabulary, decided, partial(with_stand_in_key, vocabulary), misread)


def _unread_lines(grids: Sequence[Grid], fitted: Sequence[Fitted]) -> list[LeftOut]:
    """The dated lines of grids that were not read, though their header starts as the table's does."""
    tops = {item.grid.header[0].text for item in fitted if item.grid.header}
    read = {(item.grid.page, line.line.number) for item in fitted for line in item.grid.lines}
    return [
        leave_out(line.line, "under the table's header, but out of step with its columns", doubtful=True)
        for grid in grids
        if grid.header and grid.header[0].text in tops
        for line in grid.lines
        if (grid.page, line.line.number) not in read
        and 2 * cell_count(line) > len(line.cells)
        and any(cell and cell.type == "date" for cell in line.cells)
    ]


def _facts(survey: Survey, vocabulary: Vocabulary, in_rows: Collection[tuple[int, int]]) -> list[Fact]:
    fields = vocabulary.table_class.fields
    labelled = [
        name for name in vocabulary.table_class.labels if name in fields and fields[name].level == "document"
    ]
    figures = ["count", *(name for name in labelled if fields[name].type not in ("text", "date"))]
    return find_facts(survey, vocabulary, in_rows, figures, labelled)


def read(survey: Survey, vocabulary: Vocabulary, decided: Mapping[str, Blueprint]) -> Reading:
    misread = any(page.source == "ocr" for page in survey.document.pages)
    grids, captioned = split_captioned(survey, vocabulary)
    fitted, others = _fit(grids, vocabulary, decided, misread)
    if not fitted:
        fitted, _ = _fit(empty_grids(survey, vocabulary), vocabulary, decided, misread)
    subjects = page_subjects(survey, fitted, vocabulary)
    gathered, left_out = gather_rows(join_shapes(fitted), vocabulary, subjects, survey.decimal_mark)
    tables = [
        table
        for table in gathered
        if any(row.kind == "data" for row in table.rows) or (table.rows and len(gathered) == 1)
    ]
    tables = attach_captioned(tables, captioned)
    left_out += lines_left_out(captioned) + _unread_lines(grids, fitted)
    in_rows = covered_lines(row for table in tables for row in table.rows)
    facts = _facts(survey, vocabulary, in_rows) + summary_facts(grids, tables, in_rows, vocabulary)
    return Reading(
        tuple(tables), tuple(facts), tuple(left_out), others=tuple(others), decimal_mark=survey.decimal_mark
    )
