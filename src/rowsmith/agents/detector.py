"""Agent 1: which shapes of page hold the class's table. The costlier agents see no other page."""

from collections.abc import Sequence

from rowsmith.agents.briefs import brief
from rowsmith.agents.choices import NONE, Picks, Quiz, choose
from rowsmith.agents.client import Client
from rowsmith.agents.shapes import Shape
from rowsmith.core.page import Document
from rowsmith.core.table_class import TableClass
from rowsmith.document.layout import layout_text

QUIZ = "table"
HOLDS = "rows"
_CHOICES = {
    HOLDS: "it holds rows of the kind described, or goes on with them from the page before",
    NONE: "it is another table, a summary, or no table",
}
_SHOWN_LINES = 4
_LINE_CHARACTERS = 200


def table_quiz(document: Document, shapes: Sequence[Shape]) -> Quiz:
    items = {shape.blueprint.id: _top(document, shape) for shape in shapes}
    return Quiz(QUIZ, "Is this the kind of table described?", _CHOICES, items)


def detect(client: Client, table_class: TableClass, quiz: Quiz) -> Picks:
    return choose(client, "detector", brief(table_class, "detector"), [quiz], client.settings.detector_model)


def _top(document: Document, shape: Shape) -> str:
    grid = shape.grids[0]
    page = next(page for page in document.pages if page.number == grid.page)
    lines = [*grid.titles[-1:], *grid.header, *(line.line for line in grid.lines[:_SHOWN_LINES])]
    return "".join(f"\n{line[:_LINE_CHARACTERS]}" for line in layout_text(page, lines).splitlines())
