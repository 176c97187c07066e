"""Lists: one row for each key, with items stacked under it, grouped under headings and closed by totals."""

from collections.abc import Mapping
from functools import partial

from rowsmith.core.blueprint import Blueprint
from rowsmith.core.reading import Reading
from rowsmith.core.table import Table
from rowsmith.table.drafts import covered_lines
from rowsmith.table.facts import find_facts
from rowsmith.table.fitting import fit_grids, join_shapes
from rowsmith.table.grids import Survey
from rowsmith.table.listing.captioned import attach_captioned
from rowsmith.table.listing.columns import refine_roles
from rowsmith.table.listing.names import page_subjects
from rowsmith.table.listing.rows import gather_rows
from rowsmith.table.roles import Vocabulary


def read(survey: Survey, vocabulary: Vocabulary, decided: Mapping[str, Blueprint]) -> Reading:
    misread = any(page.source == "ocr" for page in survey.document.pages)
    fitted, others = fit_grids(survey.grids, vocabulary, decided, partial(refine_roles, vocabulary), misread)
    subjects = page_subjects(survey, fitted, vocabulary)
    gathered, left_out = gather_rows(join_shapes(fitted), vocabulary, subjects)
    tables = tuple(
        attach_captioned(
            Table(blueprint, tuple(rows), {"decimal_mark": survey.decimal_mark, "subject": subject}, part),
            survey.grids,
            vocabulary,
        )
        for part, subject, blueprint, rows in gathered
        if any(row.kind == "data" for row in rows) or (rows and len(gathered) == 1)
    )
    fields = vocabulary.table_class.fields
    labelled = [
        name for name in vocabulary.table_class.labels if name in fields and fields[name].level == "document"
    ]
    figures = ["count", *(name for name in labelled if fields[name].type not in ("text", "date"))]
    in_rows = covered_lines(row for table in tables for row in table.rows)
    facts = find_facts(survey, vocabulary, in_rows, figures, labelled)
    return Reading(
        tables, tuple(facts), tuple(left_out), others=tuple(others), decimal_mark=survey.decimal_mark
    )
