"""Place a block's columns: cluster its cells by overlap, and attach the header's labels afterwards."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from rowsmith.core.grid import Cell, Column, ValueType
from rowsmith.table.cells import VALUES, CellLine

# A long sheet's columns are measured on this many records, spread over it.
SAMPLED_RECORDS = 1000
# Values peeled off text make a column only if so few other lines run their text through it.
OVERRUN_SHARE = 0.2
# A column with no label, under a header, must be filled on this share of the records.
UNLABELLED_SHARE = 0.3
# A label this many font sizes from a cluster can no longer be its label.
LABEL_REACH = 14.0


class Cluster(Struct, dict=True):
    x0: float
    x1: float
    cells: list[Cell]

    @cached_property
    def type(self) -> ValueType:
        counts = Counter([cell.type for cell in self.cells if cell.type != "blank"])
        if not counts:
            return "blank"
        figures = counts["money"] + counts["number"]
        if counts["text"] > figures + counts["date"]:
            return "text"
        if counts["date"] >= figures:
            return "date"
        return "money" if counts["money"] else "number"

    @cached_property
    def peeled(self) -> bool:
        return 2 * sum([cell.peeled for cell in self.cells]) > len(self.cells)


def _add(clusters: list[Cluster], cell: Cell, widening: bool = True) -> None:
    """Clusters never merge: a cell that reaches over two joins one and does not widen it."""
    x0, x1 = cell.x0, cell.x1
    touched = [cluster for cluster in clusters if cluster.x0 < x1 and x0 < cluster.x1]
    if not touched:
        clusters.append(Cluster(x0, x1, [cell]))
    elif len(touched) == 1:
        cluster = touched[0]
        cluster.cells.append(cell)
        alike = (cell.type == "text") == (cluster.cells[0].type == "text")
        if widening and (alike or x1 - x0 < 1.5 * (cluster.x1 - cluster.x0)):
            cluster.x0, cluster.x1 = min(cluster.x0, x0), max(cluster.x1, x1)
    elif cell.type == "text":
        min(touched, key=lambda cluster: abs(cluster.x0 - x0)).cells.append(cell)
    else:
        max(touched, key=lambda cluster: min(cluster.x1, x1) - max(cluster.x0, x0)).cells.append(cell)


def _is_part_of_text(cluster: Cluster, texts: Sequence[Cell], records: int) -> bool:
    """Whether a cluster is only dates or figures that descriptions happen to hold."""
    middle = (cluster.x0 + cluster.x1) / 2
    overruns = sum([cell.x0 < middle < cell.x1 for cell in texts])
    if cluster.peeled and len(cluster.cells) == 1 and cluster.type == "date":
        return records > 1
    if cluster.peeled:
        return overruns > OVERRUN_SHARE * len(cluster.cells) + (cluster.type == "money")
    return cluster.type != "money" and overruns > len(cluster.cells) and overruns > records / 4


def _sheet_clusters(records: Sequence[CellLine]) -> list[Cluster]:
    by_place: dict[float, Cluster] = {}
    for record in records:
        for cell in record.cells:
            cluster = by_place.setdefault(cell.x0, Cluster(cell.x0, cell.x1, []))
            cluster.cells.append(cell)
            cluster.x1 = min(cluster.x1, cell.x1)
    return sorted(by_place.values(), key=lambda cluster: cluster.x0)


def cluster_cells(records: Sequence[CellLine]) -> list[Cluster]:
    """The commonest kinds of line go first, values before text, so that odd ones cannot bend a column."""
    records = records[:: len(records) // SAMPLED_RECORDS + 1]
    if records[0].cells[0].address is not None:
        return _sheet_clusters(records)
    shapes = [tuple([cell.type for cell in record.cells]) for record in records]
    common = Counter(shapes)
    order = sorted(range(len(records)), key=lambda at: (-common[shapes[at]], -len(shapes[at])))
    usual_width = len(shapes[order[0]])
    usual = [cell for at in order if 2 * len(shapes[at]) > usual_width for cell in records[at].cells]
    odd = [cell for at in order if 2 * len(shapes[at]) <= usual_width for cell in records[at].cells]
    clusters: list[Cluster] = []
    for cell in usual:
        if cell.type in VALUES:
            _add(clusters, cell)
    texts = [cell for cell in usual if cell.type == "text"]
    inside = min([cell.x0 for cell in usual]) + records[0].size
    clusters = [c for c in clusters if c.x0 <= inside or not _is_part_of_text(c, texts, len(records))]
    for cell in texts + [cell for cell in usual if cell.type == "blank"]:
        _add(clusters, cell)
    for cell in odd:
        _add(clusters, cell, widening=False)
    # Copies, because a cluster remembers its type from before the text was added.
    return sorted(map(replace, clusters), key=lambda cluster: cluster.x0)


def _affinity(label: Column, cluster: Cluster, kind: ValueType, size: float) -> float:
    shared = min(label.x1, cluster.x1) - max(label.x0, cluster.x0)
    if shared > 0:
        flush = min(abs(label.x0 - cluster.x0), abs(label.x1 - cluster.x1)) < 0.5 * size
        return 1 + shared / min(label.x1 - label.x0, cluster.x1 - cluster.x0) / 2 + flush / 2
    if cluster.cells[0].address is not None and -shared > size:
        return 0
    # Figures drift to the right of their label, and text to the left of it.
    expected_side = (cluster.x0 > label.x0) == (kind in ("money", "number"))
    return max(0.0, (0.9 if expected_side else 0.45) + shared / (LABEL_REACH * size) * 0.9)


def pair_labels(labels: Sequence[Column], clusters: Sequence[Cluster], size: float) -> dict[int, int]:
    """The label of each cluster that has one: the best pairing that keeps both in order."""
    most = max([len(cluster.cells) for cluster in clusters], default=1)
    kinds = [cluster.type for cluster in clusters]
    weights = [
        (1 if kind == "money" and not cluster.peeled else 0.5) + len(cluster.cells) / most
        for cluster, kind in zip(clusters, kinds, strict=True)
    ]
    best = [[0.0] * (len(clusters) + 1) for _ in range(len(labels) + 1)]
    for i, label in enumerate(labels):
        for j, cluster in enumerate(clusters):
            gain = _affinity(label, cluster, kinds[j], size) * weights[j]
            best[i + 1][j + 1] = max(best[i][j + 1], best[i + 1][j], best[i][j] + gain)
    pairs = {}
    i, j = len(labels), len(clusters)
    while i and j:
        if best[i][j] == best[i - 1][j]:
            i -= 1
        elif best[i][j] == best[i][j - 1]:
            j -= 1
        else:
            i, j = i - 1, j - 1
            pairs[j] = i
    return pairs


def _stands_alone(cluster: Cluster, before: Column | None, records: int) -> bool:
    """Whether a cluster with no label is a column, and not stray marks or more of the text before it."""
    if cluster.cells[0].address is not None:
        return True
    filled = len(cluster.cells) >= UNLABELLED_SHARE * min(records, SAMPLED_RECORDS)
    if before is None or before.type != "text":
        return filled
    return filled and cluster.type in ("money", "date") and not cluster.peeled


def make_columns(
    labels: Sequence[Column], clusters: Sequence[Cluster], pairs: dict[int, int], records: int
) -> tuple[Column, ...]:
    """A column for every label, filled or not, and for each cluster that stands without one."""
    columns: list[Column] = []
    used = 0
    for at, cluster in enumerate(clusters):
        limit = pairs.get(at)
        if limit is None:
            later = min([label for other, label in pairs.items() if other > at], default=len(labels))
            limit = next((i for i in range(used, later) if labels[i].x0 > cluster.x0), later)
        columns += labels[used:limit]
        used = limit
        before = columns[-1] if columns else None
        if at in pairs:
            label = labels[limit]
            columns.append(Column(label.header, cluster.type, cluster.x0, cluster.x1, label.group))
            used += 1
        elif len(labels) < 2 or _stands_alone(cluster, before, records):
            columns.append(Column("", cluster.type, cluster.x0, cluster.x1))
        elif before is not None and before.type == "text":
            columns[-1] = Column(before.header, "text", before.x0, max(before.x1, cluster.x1), before.group)
    return (*columns, *labels[used:])
