"""Turn a header's lines into one label for each column, with the groups that span several."""

from collections.abc import Sequence

from rowsmith.core.grid import Cell, Column
from rowsmith.core.page import Word
from rowsmith.table.cells import CellLine
from rowsmith.table.columns import Cluster

# A gap this wide, in font sizes, is more than a space.
WIDE_SPACE = 0.42
# A unit in brackets has at most this many characters, and stands within this many font sizes of its label.
UNIT_LENGTH, UNIT_GAP = 5, 1.2


def _shared(x0: float, x1: float, other: Column | Cluster) -> float:
    return min(x1, other.x1) - max(x0, other.x0)


def _phrase(words: Sequence[Word]) -> Column:
    return Column(" ".join([word.text for word in words]), "blank", words[0].x0, words[-1].x1)


def _divides(before: Word, word: Word, rest_x1: float, start: float, clusters: Sequence[Cluster]) -> bool:
    """Whether two labels set close together meet here: each side stands over its own cluster."""
    left = [cluster for cluster in clusters if _shared(start, before.x1, cluster) > 0]
    right = [cluster for cluster in clusters if _shared(word.x0, rest_x1, cluster) > 0]
    if not left or not right or left[-1] is right[-1]:
        return False
    cluster = next(cluster for cluster in right if cluster is not left[-1])
    if cluster.peeled and left[-1].type == "text" and cluster is not clusters[-1]:
        return False
    if abs(cluster.x0 - word.x0) < 0.15 * word.size or abs(left[-1].x1 - before.x1) < 0.15 * word.size:
        return True
    between = left[-1].x1 - word.size < word.x0 and before.x1 < cluster.x0 + word.size
    figures = "text" not in (left[-1].type, cluster.type)
    return between and (figures or word.x0 - before.x1 > WIDE_SPACE * word.size)


def _ends_label(cell: Cell, before: Cell, size: float) -> bool:
    """Whether a cell is the date or the unit, such as `($)`, at the end of the label before it."""
    gap = (cell.x0 - before.x1) / size
    is_unit = cell.text.startswith("(") and cell.text.endswith(")") and len(cell.text) <= UNIT_LENGTH
    return before.type == "text" and (gap < WIDE_SPACE if cell.peeled else is_unit and gap < UNIT_GAP)


def _phrases(line: CellLine, clusters: Sequence[Cluster], lower: Sequence[Column]) -> list[Column]:
    """A line's labels. One that is centred over several lower labels stays whole, as their group."""
    phrases: list[Column] = []
    cells = line.cells
    for at, cell in enumerate(cells):
        if at and _ends_label(cell, cells[at - 1], line.size):
            joined = phrases.pop()
            phrases.append(Column(f"{joined.header} {cell.text}", "blank", joined.x0, cell.x1))
            continue
        words = [word for word in line.line.words if cell.x0 <= word.x0 < cell.x1]
        under = [label for label in lower if _shared(cell.x0, cell.x1, label) > 0]
        flush = any(
            abs(word.x0 - label.x0) < 0.1 * word.size or abs(word.x1 - label.x1) < 0.1 * word.size
            for word in words
            for label in under[1:]
        )
        if len(words) < 2 or (len(under) > 1 and not flush):
            phrases.append(Column(cell.text, "blank", cell.x0, cell.x1))
            continue
        start = 0
        for cut in range(1, len(words)):
            if _divides(words[cut - 1], words[cut], cell.x1, words[start].x0, clusters):
                phrases.append(_phrase(words[start:cut]))
                start = cut
        phrases.append(_phrase(words[start:]))
    return phrases


def _spanned(phrase: Column, labels: Sequence[Column], size: float) -> list[int]:
    """The labels under a phrase. A phrase that sits over the gap between two is centred on both."""
    under = [at for at, label in enumerate(labels) if _shared(phrase.x0, phrase.x1, label) > 0]
    if len(under) == 1:
        label = labels[under[0]]
        offsets = (
            phrase.x0 - label.x0,
            phrase.x1 - label.x1,
            (phrase.x0 + phrase.x1 - label.x0 - label.x1) / 2,
        )
        if min(map(abs, offsets)) < 0.5 * size:
            return under
    elif under:
        return under
    middle = (phrase.x0 + phrase.x1) / 2
    centred = (
        [
            (abs((labels[first].x0 + labels[last].x1) / 2 - middle), first, last)
            for first in range(max(0, under[0] - 1), under[0] + 1)
            for last in range(max(first + 1, under[-1]), min(len(labels), under[-1] + 2))
        ]
        if under
        else []
    )
    offset, first, last = min(centred, default=(size, 0, 0))
    return list(range(first, last + 1)) if offset < size else under


def read_labels(header: Sequence[CellLine], clusters: Sequence[Cluster]) -> list[Column]:
    """Labels as empty columns, left to right. Lines are stacked from the bottom up."""
    labels: list[Column] = []
    for line in reversed(header):
        added = []
        for phrase in _phrases(line, clusters, labels):
            under = _spanned(phrase, labels, line.size)
            if not under:
                added.append(phrase)
            for at in under:
                label = labels[at]
                if len(under) > 1 or label.group:
                    group = f"{phrase.header} {label.group}".strip()
                    labels[at] = Column(label.header, "blank", label.x0, label.x1, group)
                else:
                    x0, x1 = min(label.x0, phrase.x0), max(label.x1, phrase.x1)
                    labels[at] = Column(f"{phrase.header} {label.header}", "blank", x0, x1)
        labels = sorted(labels + added, key=lambda label: label.x0)
    return labels
