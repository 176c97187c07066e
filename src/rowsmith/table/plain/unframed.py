"""Tables whose columns only white space shows."""

from collections.abc import Iterator, Sequence

from rowsmith.core.grid import Column, GridLine, PlainTable
from rowsmith.table.cells import CellLine
from rowsmith.table.columns import cluster_cells
from rowsmith.table.placing import Placer
from rowsmith.table.plain.lines import are_labels, middle
from rowsmith.table.plain.lookalikes import is_table_without_frame
from rowsmith.table.plain.regions import HEADER_LINES, Region, find_regions, is_tabular
from rowsmith.table.plain.rows import as_row, find_bands, group_rows
from rowsmith.table.plain.ruling import Ruling
from rowsmith.table.plain.tiers import header_rows

# A rule this many font sizes over or under a table is the table's own.
RULE_REACH = 2.0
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


def _body_start(lines: Sequence[CellLine], region: Region, ruling: Ruling, x0: float, x1: float) -> int:
    """Headings and wrapped labels over the first figures are the body's. A rule settles where it starts."""
    reach = range(region.top + 1, min(region.stop, region.top + HEADER_LINES))
    ruled = [at for at in reach if ruling.parts(middle(lines[at - 1].line), middle(lines[at].line), x0, x1)]
    if region.of_text:
        ruled = [at for at in ruled if at > region.start]
        if ruled and ruled[0] - region.start < 5:
            return ruled[0]
        labels = [line.line.words[0].bold for line in lines[region.start : region.start + 4]]
        return region.start + (labels.index(False) if labels[0] and not all(labels) else 1)
    if region.top == region.start:
        first_alone = ruled[:1] == [region.start + 1] and region.start + 2 not in ruled
        return region.start + (first_alone and region.stop - region.start > 2)
    start, stub_end = region.start, lines[region.start].cells[1].x0
    while start > region.top and start not in ruled and lines[start - 1].cells[-1].x1 < stub_end:
        start -= 1
    under_labels = [at for at in ruled if at < start and any(map(is_tabular, lines[region.top : at]))]
    if under_labels and start not in ruled:
        between = lines[under_labels[-1] : start]
        if all(len(line.cells) == 1 or not are_labels(line.cells[1:]) for line in between):
            return under_labels[-1]
    return start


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
    groups = group_rows(placed, find_bands(placed, ruling, x0, x1, ROW_RULE_SHARE))
    head = header_rows(header, columns, ruling)
    table = PlainTable((*head, *(as_row(placed[rows.start : rows.stop]) for rows in groups)), len(head))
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
