"""A page as numbered lines of text whose columns still line up."""

from collections.abc import Iterable

from rowsmith.core.page import Line, Page, Word

# A gap wider than this share of the text's size parts two cells, not two words.
_CELL_GAP = 0.8
# Cells that start within this many points of each other start in the same column of text.
_SAME_START = 3.0


def layout_text(page: Page, lines: Iterable[Line] | None = None) -> str:
    """The page, or some of its lines, as `number| text`.

    Each cell goes as far left as it can while staying in order with the cells of all other lines.
    """
    shown = list(page.lines if lines is None else lines)
    rows = [_cells(line, page.source == "sheet") for line in shown]
    texts = [""] * len(rows)
    starts: dict[int, list[tuple[int, str]]] = {}
    for index, row in enumerate(rows):
        for x0, text in row:
            starts.setdefault(round(x0 / _SAME_START), []).append((index, text))
    column = 0
    for _, cells in sorted(starts.items()):
        column = max([column, *(len(texts[index]) + 2 for index, _ in cells if texts[index])])
        for index, text in cells:
            texts[index] = (texts[index] + "  " if texts[index] else "").ljust(column) + text
        column += 1
    digits = len(str(max((line.number for line in shown), default=0)))
    return "\n".join(f"{line.number:>{digits}}| {text}" for line, text in zip(shown, texts, strict=True))


def _cells(line: Line, sheet: bool) -> list[tuple[float, str]]:
    cells: list[list[Word]] = []
    for word in line.words:
        if cells and not sheet and word.x0 - cells[-1][-1].x1 < _CELL_GAP * word.size:
            cells[-1].append(word)
        else:
            cells.append([word])
    return [(cell[0].x0, " ".join([word.text for word in cell])) for cell in cells]
