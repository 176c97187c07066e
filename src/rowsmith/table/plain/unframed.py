"""Tables whose columns only white space shows."""

from collections.abc import Iterator, Sequence

from rowsmith.core.grid import Cell, Column, GridLine, PlainTable
from rowsmith.table.cells import CellLine
from rowsmith.table.columns import cluster_cells
from rowsmith.table.placing import Placer
from rowsmith.table.plain.lines import middle
from rowsmith.table.plain.lookalikes import is_table_without_frame
from rowsmith.table.plain.regions import HEADER_LINES, Region, find_regions, is_tabular
from rowsmith.table.plain.rows import find_bands, group_rows
from rowsmith.table.plain.ruling import Ruling
from rowsmith.table.plain.tiers import header_rows

# A rule this many font sizes over or under a table is the table's own.
RULE_REACH = 2.0
# The most lines in the header of a table of text, and the most lines of figures in any header.
TEXT_HEADER_LINES, FIGURE_LABEL_LINES = 4, 2
# A label is indented by at most this many font sizes.
INDENT = 4.0
# A rule parts two rows when it runs along this share of the table.
ROW_RULE_SHARE = 0.7


def find_columns(records: Sequence[CellLine], labels: Sequence[CellLine] = ()) -> list[Column]:
    """The records' clusters. Two that never share a line, or a label of their own, are one ragged column."""
    columns: list[Column] = []
    filled: set[int] = set()
    heads = [cell for line in labels for cell in line.cells]
    for cluster in cluster_cells(records):
        lines = {cell.line for cell in cluster.cells}
        if columns and not lines & filled and cluster.cells[0].address is None:
            before = columns[-1]
            own = any(before.x1 < head.x0 < cluster.x1 and cluster.x0 < head.x1 for head in heads)
            if not own and (len(columns) == 1 or cluster.x0 - before.x1 < records[0].size):
                columns[-1] = Column("", before.type, before.x0, max(before.x1, cluster.x1))
                filled |= lines
                continue
        columns.append(Column("", cluster.type, cluster.x0, cluster.x1))
        filled = lines
    return columns


def _with_empty_columns(columns: list[Column], header: Sequence[CellLine]) -> list[Column]:
    """Add a column for each label that is left over when the line has one for every column."""
    labels = max(reversed(header), key=lambda line: len(line.cells)).cells if header else []
    spare = [cell for cell in labels if not any(c.x0 < cell.x1 and cell.x0 < c.x1 for c in columns)]
    bare = [c for c in columns[1:] if not any(c.x0 < cell.x1 and cell.x0 < c.x1 for cell in labels)]
    added = [] if bare else [Column("", "blank", cell.x0, cell.x1) for cell in spare]
    return sorted(columns + added, key=lambda column: column.x0)


def _text_body_start(lines: Sequence[CellLine], start: int, ruled: Sequence[int]) -> int:
    """Under the first rule, else where the bold ends, else after one line."""
    under = [at for at in ruled if start < at <= start + TEXT_HEADER_LINES]
    bold = [line.line.words[0].bold for line in lines[start : start + TEXT_HEADER_LINES]]
    return under[0] if under else start + (bold.index(False) if bold[0] and not all(bold) else 1)


def _past_figure_labels(lines: Sequence[CellLine], region: Region, ruled: Sequence[int]) -> int:
    """The first lines of figures are labels if the header's rule is under them, or only they have no stub."""
    start, stub_end = region.start, lines[region.stop - 1].cells[0].x1
    bare = [line.cells[0].x0 > stub_end for line in lines[start : region.stop]]
    if bare[0] and start > region.top and _is_stub(lines[start - 1], lines[region.stop - 1].cells[0]):
        return start
    ruled_above = any(region.top < at <= start for at in ruled)
    if not ruled_above or bare[0] or lines[start].cells[0].type != "text":
        for at in range(start + 1, min(start + FIGURE_LABEL_LINES + 1, region.stop - 2)):
            if at in ruled and at + 1 not in ruled:
                return at
    leading = bare.index(False)
    alone = leading <= FIGURE_LABEL_LINES and not any(bare[leading:])
    return start + leading if alone and start not in ruled else start


def _body_start(lines: Sequence[CellLine], region: Region, ruling: Ruling, x0: float, x1: float) -> int:
    """Headings and wrapped labels over the first figures are the body's. A rule settles where it starts."""
    reach = range(region.top + 1, min(region.stop, region.start + HEADER_LINES))
    ruled = [at for at in reach if ruling.parts(middle(lines[at - 1].line), middle(lines[at].line), x0, x1)]
    if region.of_text:
        return _text_body_start(lines, region.start, ruled)
    start = _past_figure_labels(lines, region, ruled)
    stub = next(
        line.cells[0]
        for line in lines[region.start : region.stop]
        if line.cells[0].x0 < x0 + INDENT * line.size
    )
    while start > region.top and start not in ruled and _is_stub(lines[start - 1], stub):
        start -= 1
    under_labels = [at for at in ruled if at <= start and any(map(is_tabular, lines[region.top : at]))]
    for at in under_labels:
        if at < start and all(_is_stub(line, stub) for line in lines[at:start]):
            return at
    between = lines[under_labels[-1] : start] if under_labels else []
    if between and not any(line.cells[0].x0 > stub.x1 and len(line.cells) > 1 for line in between):
        return under_labels[-1]
    return start


def _is_stub(line: CellLine, stub: Cell) -> bool:
    return len(line.cells) == 1 and line.cells[0].x0 < stub.x1


def _read(lines: Sequence[CellLine], region: Region, ruling: Ruling, decimal_mark: str) -> PlainTable | None:
    held = lines[region.start : region.stop]
    x0, x1 = min(line.cells[0].x0 for line in held), max(line.cells[-1].x1 for line in held)
    start = _body_start(lines, region, ruling, x0, x1)
    header, body = lines[region.top : start], lines[start : region.stop]
    records = [line for line in body if is_tabular(line)]
    if not records:
        return None
    columns = _with_empty_columns(find_columns(records, header), header)
    if len(columns) < 2:
        return None
    placer = Placer(columns, decimal_mark)
    placed = [_place(line, placer, columns) for line in body]
    rows = group_rows(placed, find_bands(placed, ruling, x0, x1, ROW_RULE_SHARE))
    head = header_rows(header, columns, ruling)
    table = PlainTable((*head, *rows), len(head))
    first, last = lines[region.top], body[-1]
    rules = sum(
        ruling.parts(top, bottom, x0, x1)
        for top, bottom in (
            (first.line.y0 - RULE_REACH * first.size, middle(first.line)),
            (middle(first.line), middle(body[0].line)),
            (middle(last.line), last.line.y1 + RULE_REACH * last.size),
        )
    )
    bold = bool(header) and header[-1].line.words[-1].bold and not last.line.words[-1].bold
    return table if is_table_without_frame(table, rules + bold) else None


def _place(line: CellLine, placer: Placer, columns: Sequence[Column]) -> GridLine:
    """A heading that starts in the first column, or short of the second, belongs to the first."""
    cell = line.cells[0]
    if len(line.cells) == 1 and cell.type == "text" and cell.x0 < columns[0].x1:
        return GridLine(line.line, (cell, *[None] * (len(columns) - 1)), cell.x1 < columns[1].x0)
    return placer.place(line)


def unframed_tables(lines: Sequence[CellLine], ruling: Ruling, decimal_mark: str) -> Iterator[PlainTable]:
    for region in find_regions(lines, ruling):
        if table := _read(lines, region, ruling, decimal_mark):
            yield table
