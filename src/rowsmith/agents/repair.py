"""Repair: where arithmetic fails, a model sees the mismatch and the lines concerned, and not the document."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from rowsmith.agents.attempt import Attempt
from rowsmith.agents.client import Client
from rowsmith.agents.excerpts import shown
from rowsmith.agents.placing import place_line, written
from rowsmith.agents.prompt import Prompt, compact, quote, sections
from rowsmith.core.errors import ModelError
from rowsmith.core.grid import Grid, GridLine
from rowsmith.core.page import Line
from rowsmith.core.values import to_figure
from rowsmith.table.cells import FIGURES
from rowsmith.table.fitting import name_columns
from rowsmith.table.grids import Survey

# More findings than this are not a few misread lines, so the pages are read again instead.
MOST_MISMATCHES = 4
MOST_LINES = 30
NEIGHBOURS = 2

Place = tuple[int, int]


class Correction(Struct, frozen=True):
    page: int
    line: int
    role: Literal["row", "more", "total", "heading", "outside"]
    cells: list[str]


class Repair(Struct, frozen=True):
    lines: list[Correction]


def repair(client: Client, attempt: Attempt) -> Survey | None:
    """The survey with the model's corrections; None where it has none."""
    survey = attempt.proposal.survey
    used = {row.place for table in attempt.plan.reading.tables for row in table.rows}
    grids = [grid for grid in survey.grids if any(_place(line.line) in used for line in grid.lines)]
    wanted = _suspects(attempt)
    pages = {grid.page for grid in grids}
    every = (line for page in survey.document.pages if page.number in pages for line in page.lines)
    lines = {_place(line): line for line in every if _place(line) in wanted}
    if not lines:
        return None
    homes = {place: _nearest(grids, line) for place, line in lines.items()}

    def accept(answer: Repair) -> Survey | None:
        changed = {id(grid): {line.line.number: line for line in grid.lines} for grid in homes.values()}
        for fix in answer.lines:
            if (home := homes.get((fix.page, fix.line))) is None:
                raise ModelError("not-in-input", "it corrected a line that it was not shown")
            body = changed[id(home)]
            body.pop(fix.line, None)
            if fix.role != "outside":
                line, fits = lines[fix.page, fix.line], fix.role != "heading"
                body[fix.line] = place_line(line, fix.cells, home.columns, survey.decimal_mark, fits)
        fixed = [_with_lines(grid, changed.get(id(grid))) for grid in survey.grids]
        return survey.with_grids(fixed) if answer.lines else None

    material = sections(
        mismatches=quote("\n".join(finding.message for finding in attempt.findings)),
        lines=shown(survey.document, lines.values()),
        how_they_were_cut=quote(_cuts(homes)),
    )
    return client.ask(Prompt("repair", material, Repair, 200 + 120 * len(lines)), accept)


def _place(line: Line) -> Place:
    return (line.page, line.number)


def _suspects(attempt: Attempt) -> set[Place]:
    """The findings' lines, those that print the gap or half of it (a wrong sign), and their neighbours."""
    survey = attempt.proposal.survey
    gaps = {
        abs(f.expected - f.found) for f in attempt.findings if f.expected is not None and f.found is not None
    }
    gaps |= {gap / 2 for gap in gaps}
    places = [(finding.page, finding.line) for finding in attempt.findings if finding.page and finding.line]
    places += [
        (cell.page, cell.line)
        for lines in survey.lines.values()
        for line in lines
        for cell in line.cells
        if cell.type in FIGURES
        and (figure := to_figure(cell.text, survey.decimal_mark))
        and figure[0] in gaps
    ]
    places += [(line.page, line.line) for line in attempt.plan.reading.left_out if line.doubtful]
    near = [(page, line + step) for page, line in places for step in range(-NEIGHBOURS, NEIGHBOURS + 1)]
    return set(list(dict.fromkeys(places + near))[:MOST_LINES])


def _nearest(grids: Sequence[Grid], line: Line) -> Grid:
    on_page = [grid for grid in grids if grid.page == line.page]
    return min(on_page, key=lambda grid: min(abs(other.line.number - line.number) for other in grid.lines))


def _cuts(homes: dict[Place, Grid]) -> str:
    told, headers = [], None
    for (page, number), grid in homes.items():
        if headers != name_columns(grid.columns):
            headers = name_columns(grid.columns)
            told.append(f"Columns: {compact(dict(enumerate(headers, 1)))}")
        cut = next((compact(written(line)) for line in grid.lines if line.line.number == number), "outside")
        told.append(f"page {page}, line {number}: {cut}")
    return "\n".join(told)


def _with_lines(grid: Grid, lines: dict[int, GridLine] | None) -> Grid:
    return grid if lines is None else replace(grid, lines=tuple(line for _, line in sorted(lines.items())))
