"""What each page of a list is about: the name that heads it, such as a property's."""

from collections.abc import Sequence

from rowsmith.table.cells import CellLine
from rowsmith.table.fitting import Fitted
from rowsmith.table.grids import Survey
from rowsmith.table.roles import Vocabulary

TOP_LINES = 4
NAME_WORDS = range(2, 9)


def _subject(lines: Sequence[CellLine], vocabulary: Vocabulary) -> str | None:
    for line in lines:
        for text in line.cells[0].text.replace(" – ", " - ").split(" - "):
            labelled = ":" in text or "=" in text or {"title", "as_of"} & set(vocabulary.labels.names(text))
            if line.cells[0].type == "text" and not labelled and len(text.split()) in NAME_WORDS:
                return None if vocabulary.sole_state(text) else text
    return None


def page_subjects(survey: Survey, fitted: Sequence[Fitted], vocabulary: Vocabulary) -> dict[int, str]:
    """The first line above a page's header that is no report title, label or date."""
    subjects = {}
    for item in fitted:
        grid = item.grid
        if grid.header and grid.page not in subjects:
            above = [
                line
                for line in survey.lines[grid.page][:TOP_LINES]
                if line.line.number < grid.header[0].number
            ]
            subjects[grid.page] = _subject(above, vocabulary) or ""
    return {page: subject for page, subject in subjects.items() if subject}
