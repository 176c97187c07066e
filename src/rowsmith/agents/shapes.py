"""The shapes of table in a document. A model is asked about each once, however many pages it fills."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from rowsmith.agents.attempt import Attempt
from rowsmith.core.blueprint import Blueprint
from rowsmith.core.grid import Column, Grid
from rowsmith.table.fitting import name_columns, split_panels
from rowsmith.table.ledger.tidy import attach_marks
from rowsmith.table.roles import Vocabulary

# A document has a handful of real tables. After the longest come letterheads and small print.
MOST_SHAPES = 8
SHOWN_VALUES = 4
_VALUE_CHARACTERS = 40
_SAMPLED_LINES = 400


class Shape(Struct, frozen=True, eq=False):
    blueprint: Blueprint
    """The rules' draft, or the stored decision."""
    columns: tuple[Column, ...]
    grids: Sequence[Grid]
    accepted: bool
    """Whether the rules take it for the class's."""

    @property
    def pages(self) -> set[int]:
        return {grid.page for grid in self.grids}

    def columns_on(self, page: int) -> tuple[Column, ...]:
        """With their places on that page, or with none where geometry did not find them there."""
        unplaced = tuple(replace(column, x0=0, x1=0) for column in self.columns)
        return next((grid.columns for grid in self.grids if grid.page == page), unplaced)

    def values(self, column: int) -> list[str]:
        """A few of a column's texts, from all down its first pages."""
        lines = [line for grid in self.grids[:10] for line in grid.lines[:_SAMPLED_LINES] if line.fits]
        texts = list(dict.fromkeys(cell.text for line in lines if (cell := line.cells[column])))
        step = max(1, len(texts) // SHOWN_VALUES)
        return [text[:_VALUE_CHARACTERS] for text in texts[::step][:SHOWN_VALUES]]


def shapes_of(attempt: Attempt, vocabulary: Vocabulary) -> list[Shape]:
    """In printed order."""
    survey = attempt.proposal.survey
    accepted = {table.blueprint.headers: table.blueprint for table in attempt.reading.tables}
    blueprints = {blueprint.headers: blueprint for blueprint in attempt.reading.others} | accepted
    grids: dict[tuple[str, ...], list[Grid]] = {}
    for whole in survey.grids:
        is_ledger = vocabulary.table_class.shape == "ledger"
        for grid in split_panels(attach_marks(whole, survey.decimal_mark) if is_ledger else whole):
            grids.setdefault(name_columns(grid.columns), []).append(grid)
    shapes = []
    for headers, found in grids.items():
        types = tuple(column.type for column in found[0].columns)
        blueprint = blueprints.get(headers) or Blueprint(headers, types, vocabulary.assign(headers, types))
        shapes.append(Shape(blueprint, found[0].columns, found, headers in accepted))
    longest = sorted(shapes, key=lambda shape: (not shape.accepted, -_records(shape)))[:MOST_SHAPES]
    return [shape for shape in shapes if shape in longest]


def _records(shape: Shape) -> int:
    return sum(sum(map(bool, line.cells)) for grid in shape.grids for line in grid.lines if line.fits)
