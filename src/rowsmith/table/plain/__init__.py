"""A document's tables, for readers who have no class in mind.

Drawn frames are read first. The survey then reads the rest of each page, and its grids of sheets and dated
lists are taken as they are. Among the lines still left, white space shows the other tables.
"""

from msgspec.structs import replace

from rowsmith.core.grid import PlainTable
from rowsmith.core.page import Document
from rowsmith.table.cells import find_decimal_mark
from rowsmith.table.grids import survey_document
from rowsmith.table.plain.framed import framed_tables
from rowsmith.table.plain.lines import clean_page, rephrase
from rowsmith.table.plain.lookalikes import is_chart
from rowsmith.table.plain.pages import in_reading_order, pieces_of
from rowsmith.table.plain.panes import split_panes
from rowsmith.table.plain.ruling import read_ruling
from rowsmith.table.plain.surveyed import is_list, surveyed_table
from rowsmith.table.plain.unframed import unframed_tables


def plain_tables(document: Document) -> list[PlainTable]:
    mark = find_decimal_mark(document) or "."
    found: dict[int, list[PlainTable]] = {}
    rulings, pages = {}, []
    for page in map(clean_page, document.pages):
        rulings[page.number] = read_ruling(page.rules)
        found[page.number], rest = framed_tables(page, rulings[page.number], mark)
        pages.append(rest)
    survey = survey_document(replace(document, pages=tuple(pages)), mark)
    taken: set[tuple[int, int]] = set()
    for grid in filter(is_list, survey.grids):
        if table := surveyed_table(grid, rulings[grid.page]):
            found[grid.page].append(table)
            taken.update((piece.page, piece.line) for piece in pieces_of(table))
    for number, lines in survey.lines.items():
        left = [rephrase(line, mark) for line in lines if (number, line.line.number) not in taken]
        for pane in split_panes(left, rulings[number]):
            found[number] += unframed_tables(pane, rulings[number], mark)
    return in_reading_order(
        [
            (rest, [table for table in found[page.number] if not is_chart(table, page)])
            for page, rest in zip(document.pages, pages, strict=True)
        ]
    )
