"""Join the lines of a table's body into rows."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from rowsmith.core.grid import Cell, GridLine
from rowsmith.table.plain.lines import is_figure, middle, words_of
from rowsmith.table.plain.ruling import Ruling

Row = tuple[tuple[Cell, ...], ...]

# In font sizes: two leadings differ by this much to the eye, and lines that overlap by it are one row.
STEP = 0.22
# No cell's lines stand further apart than this, in font sizes.
WIDEST_LEADING = 1.0
# Rules part the rows when there is one for at least this share of them.
RULED_SHARE = 0.6

_OPEN_ENDS = (",", "-", "/", "&", " and", " of", " or", " for", " the", " in", " to", " with", " by")


def as_row(lines: Sequence[GridLine]) -> Row:
    columns = zip(*[line.cells for line in lines], strict=True)
    return tuple([tuple(filter(None, column)) for column in columns])


def _gap(upper: GridLine, lower: GridLine) -> float:
    return (lower.line.y0 - upper.line.y1) / lower.line.words[0].size


def _goes_on(cell: Cell) -> bool:
    return cell.type == "text" and cell.text.lstrip("(")[:1].islower()


def figure_columns(lines: Sequence[GridLine]) -> list[int]:
    """The columns after the first that hold mostly figures."""
    columns = list(zip(*[line.cells for line in lines], strict=True))
    return [
        at
        for at, column in enumerate(columns)
        if at and sum(map(is_figure, column)) > sum([c is not None and c.type == "text" for c in column])
    ]


def _text_anchors(lines: Sequence[GridLine]) -> list[bool]:
    """The lines that start rows of text: by the space above them if it varies, else by their capitals."""
    full = [line.cells[0] is not None and any(line.cells[1:]) for line in lines]
    gaps = [_gap(*pair) for pair in pairwise(lines)]
    spaced = [True, *(gap > min([g for g in gaps if g > -STEP], default=0) + STEP for gap in gaps)]
    both = [a and b for a, b in zip(full, spaced, strict=True)]
    if sum(both) > 2 and 4 * sum(both) > sum(full):
        return spaced
    cased = lines[0].cells[0] is None or not _goes_on(lines[0].cells[0])
    return [
        is_full and not (cased and _wraps(line.cells[0], [cell for cell in line.cells if cell]))
        for is_full, line in zip(full, lines, strict=True)
    ]


def _wraps(stub: Cell | None, cells: Sequence[Cell]) -> bool:
    return stub is not None and _goes_on(stub) and 2 * sum(map(_goes_on, cells)) >= len(cells)


class _Body:
    """What the lines of one body have in common. An anchor is a line that no row has two of."""

    def __init__(self, lines: Sequence[GridLine]) -> None:
        self.lines = lines
        figures = figure_columns(lines)
        self.anchors = [
            any(cell and cell.type != "text" for cell in [line.cells[at] for at in figures]) for line in lines
        ]
        self.has_figures = 2 * sum(self.anchors) >= sum(all(line.cells[:2]) for line in lines) and bool(
            figures
        )
        if not self.has_figures:
            self.anchors = _text_anchors(lines)
        gaps = [_gap(lines[at - 1], lines[at]) for at in range(1, len(lines)) if self.anchors[at]]
        self.leading = median(gaps) if gaps else 0.0
        self.stub_end = max([line.cells[0].x1 for line in lines if line.cells[0] and line.fits], default=0.0)

    def _bond(self, at: int) -> float:
        """The evidence that a line is in one row with the line above. Below zero it is not."""
        upper, lower = self.lines[at - 1], self.lines[at]
        gap = _gap(upper, lower)
        if gap < -STEP and self.leading >= -STEP / 2:
            return 4 - gap
        if gap > min(WIDEST_LEADING, max(self.leading, STEP) + 2 * STEP):
            return -gap
        bond = 1.5 * (gap < self.leading - STEP) - 0.5 - gap / 10
        above, below = upper.cells[0], lower.cells[0]
        if below is None:
            return bond + (1 if self.anchors[at] else 2)
        if not self.has_figures and self.anchors[at] or below.type == "date":
            return -1
        if above is None:
            return bond + 2 * _goes_on(below)
        if upper.line.words[0].bold != lower.line.words[0].bold or above.text.endswith(":"):
            bond -= 1.5
        bond += 2 * (_goes_on(below) or below.text[0] == "(" or above.text.endswith(_OPEN_ENDS))
        first = words_of(below, lower.line)[0]
        full = above.x1 + first.x1 - first.x0 > self.stub_end and above.text.count(" ") > 1
        hangs = below.x0 > above.x0 + STEP * first.size
        return (
            bond
            + (full and (hangs or not self.anchors[at - 1]))
            + (not self.anchors[at] and any(lower.cells[1:]))
        )

    def _completes(self, upper: int, lower: int) -> bool:
        """Whether two anchors are one row whose cells are set at different heights."""
        first, second = self.lines[upper], self.lines[lower]
        clash = any(a and b and a.type != "text" for a, b in zip(first.cells, second.cells, strict=True))
        return _gap(first, second) < -STEP and not clash

    def split(self, band: range) -> list[range]:
        bonds = {at: self._bond(at) for at in band[1:]}
        cuts = {at for at, bond in bonds.items() if bond < 0}
        for upper, lower in pairwise([at for at in band if self.anchors[at]]):
            if not self._completes(upper, lower):
                cuts.add(min(range(lower, upper, -1), key=bonds.__getitem__))
        return [range(*ends) for ends in pairwise([band.start, *sorted(cuts), band.stop])]

    def records_in(self, band: range) -> int:
        return sum(self.anchors[at] and sum(map(bool, self.lines[at].cells[:2])) > 0 for at in band)


def find_bands(lines: Sequence[GridLine], ruling: Ruling, x0: float, x1: float, share: float) -> list[range]:
    """The runs of lines between rules."""
    cuts = [
        at
        for at in range(1, len(lines))
        if ruling.parts(middle(lines[at - 1].line), middle(lines[at].line), x0, x1, share)
    ]
    return [range(*ends) for ends in pairwise([0, *cuts, len(lines)])]


def _stacks_records(lines: Sequence[GridLine], figures: Sequence[int]) -> bool:
    """Whether lines between two rules are several rows: each has a label and figures of its own."""
    labelled = [line for line in lines if line.cells[0] or (line.cells[1] and 1 not in figures)]
    return any(
        sum(is_figure(line.cells[at]) and line.cells[at].text[0] != "(" for line in labelled) > 1  # type: ignore[union-attr]
        or sum(is_figure(line.cells[at]) for line in lines) > 2
        for at in figures
    )


def group_rows(lines: Sequence[GridLine], bands: Sequence[range]) -> list[range]:
    """Each band is a row where the rules part every row. Elsewhere the text decides."""
    if not lines:
        return []
    if lines[0].line.words[0].address is not None:
        return [range(at, at + 1) for at in range(len(lines))]
    body, figures = _Body(lines), figure_columns(lines)
    split = [body.split(band) for band in bands]
    stacked = [_stacks_records(lines[band.start : band.stop], figures) for band in bands]
    starts = sum(body.anchors[at] and lines[at].cells[0] is not None for at in range(len(lines)))
    ruled = len(bands) > 1 and len(bands) >= RULED_SHARE * starts
    ruled = ruled or (len(bands) > 3 and not any(stacked))
    return [
        row
        for band, rows, stacks in zip(bands, split, stacked, strict=True)
        for row in ([band] if ruled and not stacks else rows)
    ]
