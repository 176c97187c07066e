"""Find a ledger's headers by the class's words, and set aside the panels of other matter beside it."""

from collections.abc import Sequence

from msgspec.structs import replace

from rowsmith.core.grid import Cell
from rowsmith.table.cells import FIGURES, VALUES, CellLine
from rowsmith.table.headers import HEADER_LEADING, Header, find_headers
from rowsmith.table.ledger.columns import AMOUNTS, DATES
from rowsmith.table.placing import FLUSH
from rowsmith.table.roles import Vocabulary

# A column's label has at most this many words, and the class's phrase makes up at least this share of them.
LABEL_WORDS, LABEL_SHARE = 5, 0.3
# Text with this many words, right of the last known label, is a side panel's and not one more label.
PANEL_WORDS = 3
# Shorter text after a figure is its mark, such as CR.
LONGEST_MARK = 4
# A side panel may begin this many lines above the header, level with the table's title.
PANEL_LEAD = 2


def _fields(cell: Cell, vocabulary: Vocabulary) -> set[str]:
    if cell.type != "text" or cell.text.count(" ") >= LABEL_WORDS or cell.text.endswith(":"):
        return set()
    return {name for name, score in vocabulary.scores(cell.text).items() if score >= LABEL_SHARE}


def _labels(line: CellLine) -> list[Cell]:
    """A line's cells, up to the caption of any value that a side panel prints level with them."""
    values = (at for at, cell in enumerate(line.cells) if cell.type in VALUES and not cell.peeled)
    first = next(values, None) if line.values else None
    return line.cells if first is None else line.cells[: max(0, first - 1)]


def _names_columns(line: CellLine, vocabulary: Vocabulary) -> bool:
    """Whether a line has labels for a date, for an amount and for a third column."""
    if len(line.cells) < 3 or len(cells := _labels(line)) < 3:
        return False
    named = [fields for cell in cells if (fields := _fields(cell, vocabulary))]
    dates = [fields for fields in named if fields.intersection(DATES)]
    amounts = [fields for fields in named if fields.intersection(AMOUNTS) and fields not in dates]
    return len(named) >= 3 and bool(dates) and bool(amounts)


def _panel_edge(header: CellLine, vocabulary: Vocabulary) -> float | None:
    """Where a side panel would begin: right of the last column of figures, or at prose beside the labels."""
    cells = _labels(header)
    if len(cells) < len(header.cells):
        return header.cells[len(cells)].x0 - header.size
    known = [at for at, cell in enumerate(cells) if _fields(cell, vocabulary) and cell.text.count(" ") < 3]
    if not known or cells[0].address is not None:
        return None
    last, beyond = cells[known[-1]], cells[known[-1] + 1 :]
    if beyond:
        words = sum(cell.text.count(" ") + 1 for cell in beyond)
        is_prose = words >= PANEL_WORDS and all(cell.peeled for cell in beyond[1:])
        is_labelled = "/" in beyond[0].text or beyond[0].text.istitle() or _fields(beyond[0], vocabulary)
        return beyond[0].x0 - header.size if is_prose and not is_labelled else None
    fields = _fields(last, vocabulary)
    return last.x1 + header.size if fields & {*AMOUNTS, "balance"} and "description" not in fields else None


def _without_panel(line: CellLine, edge: float) -> CellLine | None:
    cells = line.cells
    if cells[-1].x0 < edge:
        return line
    starts = (
        at
        for at, cell in enumerate(cells)
        if cell.x0 >= edge and cell.type == "text" and len(cell.text) > LONGEST_MARK
    )
    cut = next(starts, len(cells))
    kept = cells[:cut]
    if not kept:
        return None
    loses_its_amount = kept[0].type == "date" and not any(cell.type in FIGURES for cell in kept)
    if cut == len(cells) or (loses_its_amount and any(cell.type == "money" for cell in cells[cut:])):
        return line
    words = tuple([word for word in line.line.words if word.x0 < cells[cut].x0])
    values = sum(cell.type in VALUES for cell in kept)
    return CellLine(replace(line.line, words=words), kept, values, line.spaced)


def _without_panels(lines: list[CellLine], seeds: list[int], vocabulary: Vocabulary) -> list[CellLine]:
    starts = [max(before + 1, at - PANEL_LEAD) for before, at in zip([-1, *seeds], seeds, strict=False)]
    kept = lines[: starts[0]]
    for seed, start, end in zip(seeds, starts, [*starts[1:], len(lines)], strict=True):
        edge = _panel_edge(lines[seed], vocabulary)
        stretch = lines[start:end]
        kept += stretch if edge is None else filter(None, (_without_panel(line, edge) for line in stretch))
    return kept


def _is_more_labels(line: CellLine, seed: CellLine, vocabulary: Vocabulary) -> bool:
    gap = max(line.line.y0 - seed.line.y1, seed.line.y0 - line.line.y1)
    if gap > HEADER_LEADING * seed.size or line.values or line.cells[0].address is not None:
        return False
    if len(line.cells) == 1 and vocabulary.sole_meaning("section", line.cells[0].text):
        return False
    return all(cell.text.count(" ") < 2 and _fields(cell, vocabulary) for cell in line.cells)


def _is_title(line: CellLine) -> bool:
    """Whether a line that geometry took into a header holds dates, counts or notes."""
    notes = [cell for cell in line.cells if ":" in cell.text or cell.text.count(" ") >= LABEL_WORDS - 1]
    return line.values > 0 or 2 * len(notes) >= len(line.cells)


def _is_text(line: CellLine, seed: CellLine, vocabulary: Vocabulary) -> bool:
    """Whether a line that geometry took into a header is a row's text, under the descriptions' label."""
    cell, *others = line.cells
    over = [label for label in seed.cells if abs(label.x0 - cell.x0) < seed.size]
    described = bool(over) and "description" in _fields(over[0], vocabulary)
    return described and not others and cell.text.isascii() and not _fields(cell, vocabulary)


def _header_at(seed: int, lines: Sequence[CellLine], found: list[Header], vocabulary: Vocabulary) -> Header:
    for header in found:
        if header.start <= seed < header.end:
            titles = [at for at in range(header.start, seed) if _is_title(lines[at])]
            texts = (at for at in range(seed + 1, header.end) if _is_text(lines[at], lines[seed], vocabulary))
            return Header(titles[-1] + 1 if titles else header.start, next(texts, header.end))
    above = seed > 0 and _is_more_labels(lines[seed - 1], lines[seed], vocabulary)
    below = seed + 1 < len(lines) and _is_more_labels(lines[seed + 1], lines[seed], vocabulary)
    return Header(seed - above, seed + 1 + below)


def _is_start_of_row(
    header: Header, named: Sequence[Header], lines: Sequence[CellLine], vocabulary: Vocabulary
) -> bool:
    """Whether a header by geometry is only text in the description columns of the ledger above it."""
    above = [other for other in named if other.end <= header.start]
    if not above:
        return False
    labels = [cell for line in lines[above[-1].start : above[-1].end] for cell in line.cells]
    starts = [label.x0 for label in labels if "description" in _fields(label, vocabulary)]
    return all(
        any(abs(cell.x0 - x) < FLUSH * line.size for x in starts)
        for line in lines[header.start : header.end]
        for cell in line.cells
    )


def _seeds(lines: Sequence[CellLine], vocabulary: Vocabulary) -> list[int]:
    on_sheet = bool(lines) and lines[0].cells[0].address is not None
    return [
        at
        for at, line in enumerate(lines)
        if not (on_sheet and line.values) and _names_columns(line, vocabulary)
    ]


def guide(vocabulary: Vocabulary, lines: list[CellLine]) -> tuple[list[CellLine], list[Header]]:
    """A page's lines without side panels, and its headers: geometry's, corrected where labels are known."""
    seeds = _seeds(lines, vocabulary)
    if not seeds:
        return lines, find_headers(lines)
    numbers = {lines[seed].line.number for seed in seeds}
    lines = _without_panels(lines, seeds, vocabulary)
    found = find_headers(lines)
    named: list[Header] = []
    for at, line in enumerate(lines):
        if line.line.number in numbers and not (named and at < named[-1].end):
            header = _header_at(at, lines, found, vocabulary)
            named.append(Header(max(header.start, named[-1].end if named else 0), header.end))
    others = [
        header
        for header in found
        if not any(header.start < other.end and other.start < header.end for other in named)
        and not _is_start_of_row(header, named, lines, vocabulary)
    ]
    return lines, sorted(named + others, key=lambda header: header.start)
