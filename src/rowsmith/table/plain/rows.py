"""Join the lines of a table's body into rows."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from rowsmith.core.grid import Cell, GridLine
from rowsmith.table.plain.lines import ends_open, goes_on, is_figure, middle, white_space, words_of
from rowsmith.table.plain.ruling import Ruling

Row = tuple[tuple[Cell, ...], ...]

# In font sizes: two leadings differ by this much to the eye.
STEP = 0.15
# No cell's lines stand further apart than this, in font sizes.
WIDEST_LEADING = 1.0
# Rules part the rows when there is one for at least this share of them.
RULED_SHARE = 0.6
# The weights of the evidence that two lines are in one row. With none, they are not.
STRONG, FAIR, WEAK, DOUBT = 2.0, 1.5, 1.0, -0.5


def as_row(lines: Sequence[GridLine]) -> Row:
    columns = zip(*[line.cells for line in lines], strict=True)
    return tuple([tuple(filter(None, column)) for column in columns])


def _figure_columns(columns: Sequence[Sequence[Cell]]) -> list[int]:
    return [
        at
        for at, column in enumerate(columns)
        if at and sum(map(is_figure, column)) > sum([cell.type == "text" for cell in column])
    ]


def _has_own_figures(line: GridLine, figures: Sequence[int]) -> bool:
    """Words in a column of figures count too, if they and the line's label both start afresh."""
    stub, cells = line.cells[0], list(filter(None, [line.cells[at] for at in figures]))
    if any(cell.type != "text" for cell in cells):
        return True
    return (
        stub is not None and bool(cells) and not any(goes_on(c) or c.text[0] == "(" for c in (stub, *cells))
    )


def _text_anchors(lines: Sequence[GridLine], gaps: Sequence[float], wrapped: float) -> list[bool]:
    """The lines that start rows of text: by the space above them if it varies, else by their capitals."""
    filled = [list(filter(None, line.cells)) for line in lines]
    labelled = [
        line.cells[0] is not None and len(cells) > 1 for line, cells in zip(lines, filled, strict=True)
    ]
    spaced = [not at or gap > wrapped + STEP for at, gap in enumerate(gaps)]
    shown = sum(a and b for a, b in zip(spaced, labelled, strict=True))
    flush_top = min(gaps) > -2 * STEP and labelled[0]
    if sum(spaced) > 2 and 4 * sum(spaced) > sum(labelled) and not (flush_top and 2 * shown < sum(spaced)):
        return spaced
    cased = not goes_on(filled[0][0])
    return [
        (has_label or (len(cells) > 2 and not any(map(goes_on, cells))))
        and not (cased and goes_on(cells[0]) and 2 * sum(map(goes_on, cells)) >= len(cells))
        for has_label, cells in zip(labelled, filled, strict=True)
    ]


class _Body:
    """What the lines of one body have in common. An anchor is a line that no row has two of."""

    def __init__(self, lines: Sequence[GridLine]) -> None:
        columns = as_row(lines)
        self.lines, self.figures = lines, _figure_columns(columns)
        self.gaps = [0.0, *(white_space(upper.line, lower.line) for upper, lower in pairwise(lines))]
        stacked = [(b.y1 - a.y1) / (b.y1 - b.y0) - 1 for column in columns for a, b in pairwise(column)]
        wrapped = min([gap for gap in stacked if gap > -STEP], default=0.0)
        self.anchors = [_has_own_figures(line, self.figures) for line in lines]
        labelled = sum(all(line.cells[:2]) for line in lines)
        self.of_text = not self.figures or 3 * sum(self.anchors) < labelled
        if self.of_text:
            self.anchors = _text_anchors(lines, self.gaps, wrapped)
        starts = [at for at, anchor in enumerate(self.anchors) if anchor]
        self.row_gap = median([max(self.gaps[a + 1 : b + 1]) for a, b in pairwise(starts)] or [0.0])
        self.is_padded = any(
            gap < self.row_gap - STEP for at, gap in enumerate(self.gaps) if at and not self.anchors[at]
        )
        self.stub_end = max([line.cells[0].x1 for line in lines if line.cells[0] and line.fits], default=0.0)

    def _by_spacing(self, gap: float) -> float:
        if gap < self.row_gap - STEP:
            return FAIR + 2 * STRONG * (gap < -2 * STEP)
        if gap > min(WIDEST_LEADING, max(self.row_gap, STEP) + 3 * STEP):
            return -3 * STRONG
        return -STRONG if self.is_padded and gap > self.row_gap - STEP / 2 else 0.0

    def _by_labels(self, at: int) -> float:
        upper, lower = self.lines[at - 1], self.lines[at]
        above, below = upper.cells[0], lower.cells[0]
        if below is None:
            return WEAK if self.anchors[at] else STRONG
        if below.type == "date":
            return -WEAK
        if above is None:
            return STRONG * goes_on(below)
        first = words_of(below, lower.line)[0]
        full = upper.fits and above.x1 + first.x1 - first.x0 > self.stub_end and above.text.count(" ") > 1
        hangs = below.x0 > above.x0 + STEP * first.size
        heads = upper.line.words[0].bold != first.bold or above.text.endswith(":")
        return (
            STRONG * (goes_on(below) or ends_open(above) or (below.text[0] == "(" and len(below.text) > 3))
            + WEAK * (full and (hangs or not self.anchors[at - 1]))
            + WEAK * (not self.anchors[at] and any(lower.cells[1:]))
            - FAIR * heads
        )

    def _bond(self, at: int) -> float:
        """The evidence that a line is in one row with the line above. Below zero it is not."""
        gap = self.gaps[at]
        if self.of_text and self.anchors[at] and gap > -STEP:
            return -3 * STRONG
        return DOUBT + self._by_spacing(gap) + self._by_labels(at) - gap / 10

    def _completes(self, upper: int, lower: int) -> bool:
        """Whether two anchors are one row whose cells are set at different heights."""
        first, second = self.lines[upper], self.lines[lower]
        clash = any(a and b and a.type != "text" for a, b in zip(first.cells, second.cells, strict=True))
        return max(self.gaps[upper + 1 : lower + 1]) < -2 * STEP and not clash

    def split(self, band: range) -> list[range]:
        bonds = {at: self._bond(at) for at in band[1:]}
        cuts = {at for at, bond in bonds.items() if bond < 0}
        for upper, lower in pairwise([at for at in band if self.anchors[at]]):
            if not self._completes(upper, lower):
                cuts.add(min(range(lower, upper, -1), key=bonds.__getitem__))
        return [range(*ends) for ends in pairwise([band.start, *sorted(cuts), band.stop])]

    def stacks_records(self, band: range) -> bool:
        """Whether lines between two rules are several rows: each has a label and figures of its own."""
        lines = self.lines[band.start : band.stop]
        labelled = [line for line in lines if any(line.cells[: min(self.figures, default=0)])]
        for at in self.figures:
            own = [cell for line in labelled if (cell := line.cells[at]) and cell.text[0] != "("]
            if sum(map(is_figure, own)) > 1 or sum(is_figure(line.cells[at]) for line in lines) > 2:
                return True
        return False


def find_bands(lines: Sequence[GridLine], ruling: Ruling, x0: float, x1: float, share: float) -> list[range]:
    """The runs of lines between rules that run along this share of the width."""
    cuts = [
        at
        for at in range(1, len(lines))
        if ruling.parts(middle(lines[at - 1].line), middle(lines[at].line), x0, x1, share)
    ]
    return [range(*ends) for ends in pairwise([0, *cuts, len(lines)])]


def group_rows(lines: Sequence[GridLine], bands: Sequence[range]) -> list[Row]:
    """Each band is a row where the rules part every row. Elsewhere the text decides."""
    if lines[0].line.words[0].address is not None:
        return [as_row([line]) for line in lines]
    body = _Body(lines)
    stacked = [body.stacks_records(band) for band in bands]
    starts = sum(anchor and bool(line.cells[0]) for anchor, line in zip(body.anchors, lines, strict=True))
    ruled = len(bands) >= max(2, RULED_SHARE * starts) or (len(bands) > 3 and not any(stacked))
    return [
        as_row(lines[row.start : row.stop])
        for band, stacks in zip(bands, stacked, strict=True)
        for row in ([band] if ruled and not stacks else body.split(band))
    ]
