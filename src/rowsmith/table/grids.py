"""Find every table-like region of a document, with no class in mind."""

from collections.abc import Callable, Sequence
from copy import copy
from functools import cached_property

from msgspec.structs import replace

from rowsmith.core.grid import Column, Grid
from rowsmith.core.page import Document
from rowsmith.table.blocks import Block, find_blocks
from rowsmith.table.cells import FIGURES, VALUES, CellLine, find_decimal_mark, split_page
from rowsmith.table.columns import Cluster, cluster_cells, make_columns, pair_labels
from rowsmith.table.headers import Header, find_headers
from rowsmith.table.labels import read_labels
from rowsmith.table.placing import Placer

# How many of the latest headers a block with none may continue, and from how many pages back.
REMEMBERED_HEADERS, REMEMBERED_PAGES = 6, 2
# The share of a block's cells that must land in columns of their own type for it to continue a header.
CONTINUING_SHARE = 0.8
LETTERHEAD_LINES = 4
# A scanned header with this share of an earlier one's words, and no others, is that header.
REREAD_SHARE = 0.8


Guide = Callable[[list[CellLine]], tuple[list[CellLine], list[Header]]]
"""Gives the lines of a page that tables are made from, and the headers among them."""


def _by_geometry(lines: list[CellLine]) -> tuple[list[CellLine], list[Header]]:
    return lines, find_headers(lines)


class Survey:
    """All that geometry says of a document. Cells and grids are found when they are first asked for."""

    def __init__(self, document: Document, decimal_mark: str, guide: Guide = _by_geometry) -> None:
        self.document = document
        self.decimal_mark = decimal_mark
        self._guide = guide

    @cached_property
    def lines(self) -> dict[int, list[CellLine]]:
        """By page number."""
        return {page.number: split_page(page, self.decimal_mark) for page in self.document.pages}

    @cached_property
    def grids(self) -> list[Grid]:
        grids = []
        headed: dict[tuple[str, ...], Grid] = {}
        for page in self.document.pages:
            if page.source == "sheet" and page.name:
                headed.clear()
            for block in find_blocks(*self._guide(self.lines[page.number])):
                recent = [grid for grid in headed.values() if page.number - grid.page <= REMEMBERED_PAGES]
                grid = _build_grid(block, recent[-REMEMBERED_HEADERS:], self.decimal_mark)
                if grid is None:
                    continue
                grids.append(grid)
                if (grid.header or grid.continues) and len(grid.columns) > 2:
                    names = tuple([column.header for column in grid.columns])
                    headed.pop(names, None)
                    headed[names] = grid
        return grids

    def with_grids(self, grids: list[Grid]) -> "Survey":
        """The same lines, with another proposer's grids."""
        survey = copy(self)
        survey.grids = grids
        return survey


def _agrees(column: Column, cluster: Cluster) -> bool:
    kinds = (column.type, cluster.type)
    return (
        kinds[0] == kinds[1] or "blank" in kinds or set(kinds) <= FIGURES or set(kinds) == {"text", "number"}
    )


def _is_flush(column: Column, cluster: Cluster, size: float) -> bool:
    left, right = column.x0 - cluster.x0, column.x1 - cluster.x1
    return min(abs(left), abs(right), abs(left + right) / 2) < size


def _inherit(
    clusters: Sequence[Cluster], earlier: Sequence[Column], size: float, records: int
) -> tuple[Column, ...] | None:
    """An earlier header's labels over this block's own positions, if its values line up with them."""
    cells = sum(len(cluster.cells) for cluster in clusters)
    values = [cluster for cluster in clusters if cluster.type in VALUES]
    for shift in dict.fromkeys((0.0, clusters[0].x0 - earlier[0].x0, clusters[-1].x1 - earlier[-1].x1)):
        if shift and (records < 2 or len(clusters) < 3):
            continue
        labels = [replace(column, x0=column.x0 + shift, x1=column.x1 + shift) for column in earlier]
        if not any(_is_flush(label, cluster, size) for cluster in values for label in labels):
            continue
        pairs = {
            at: to
            for at, to in pair_labels(labels, clusters, size).items()
            if _agrees(labels[to], clusters[at])
        }
        touching = [
            clusters[at]
            for at, to in pairs.items()
            if labels[to].x0 < clusters[at].x1 and clusters[at].x0 < labels[to].x1
        ]
        pieces = [
            cluster
            for at, cluster in enumerate(clusters)
            if at not in pairs
            and cluster.type in ("text", "number")
            and any(label.type == "text" and label.x0 < cluster.x0 < label.x1 for label in labels)
        ]
        flush = [clusters[at] for at, to in pairs.items() if _is_flush(labels[to], clusters[at], size)]
        landed = sum(len(cluster.cells) for cluster in touching + pieces)
        if (
            len(flush) > 1
            and any(cluster.type in VALUES for cluster in flush)
            and landed >= CONTINUING_SHARE * cells
        ):
            return make_columns(labels, clusters, pairs, records)
    return None


def _may_be_letterhead(block: Block, columns: int) -> bool:
    """A few words at the very top of a page may stand over the rows that it continues by chance."""
    labels = max(len(line.cells) for line in block.header)
    return block.header[0].line.number <= LETTERHEAD_LINES and labels < min(4, columns)


def _is_damaged_copy(block: Block, earlier: Grid) -> bool:
    """Whether OCR has read most of an earlier header again, and lost the rest."""
    read = {word.text for line in block.header for word in line.line.words}
    known = {word for column in earlier.columns for word in column.header.split()}
    return read < known and len(read) >= REREAD_SHARE * len(known)


def _build_grid(block: Block, headed: Sequence[Grid], decimal_mark: str) -> Grid | None:
    if not block.core:
        return None
    size, records = block.core[0].size, len(block.core)
    clusters = cluster_cells(block.core)
    columns = None
    if not block.header or _may_be_letterhead(block, len(clusters)):
        inherited = (_inherit(clusters, grid.columns, size, records) for grid in reversed(headed))
        columns = next(filter(None, inherited), None)
    elif block.header[0].cells[0].confidence < 1:
        damaged = (grid for grid in reversed(headed) if _is_damaged_copy(block, grid))
        columns = next(
            filter(None, (_inherit(clusters, grid.columns, size, records) for grid in damaged)), None
        )
    continues = columns is not None
    if columns is None:
        labels = read_labels(block.header, clusters)
        columns = make_columns(labels, clusters, pair_labels(labels, clusters, size), records)
    placer = Placer(columns, decimal_mark)
    return Grid(
        page=block.core[0].line.page,
        columns=columns,
        lines=tuple([placer.place(line) for line in block.lines]),
        header=() if continues else tuple([line.line for line in block.header]),
        titles=tuple([line.line for line in block.titles]),
        continues=continues,
    )


def survey_document(
    document: Document, decimal_mark: str | None = None, guide: Guide | None = None
) -> Survey:
    return Survey(document, decimal_mark or find_decimal_mark(document) or ".", guide or _by_geometry)
