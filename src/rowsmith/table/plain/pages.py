"""Give tables their titles, and join those that go on over a page."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from rowsmith.core.grid import Cell, PlainTable
from rowsmith.core.page import Box, Page

# A title stands at most this many font sizes over its table, on at most so many lines.
TITLE_GAP, TITLE_LINES = 3.0, 3
# The lines of one title are at most this many font sizes apart.
TITLE_LEADING = 0.6
# A table that ends in this upper share of its page had room to go on there.
ROOM_LEFT = 0.6
# The columns of one table shift by at most this many points from page to page.
DRIFT = 12.0

_CONTINUED = re.compile(r"\bcont(?:inued|'?d|\.)", re.IGNORECASE)


def pieces_of(table: PlainTable) -> Iterator[Cell]:
    return (piece for row in table.rows for cell in row for piece in cell)


def _box(table: PlainTable) -> Box:
    x0, y0, x1, y1 = zip(*[piece.box for piece in pieces_of(table)], strict=True)
    return min(x0), min(y0), max(x1), max(y1)


def _title(box: Box, page: Page, floor: float) -> str:
    x0, top, x1, _ = box
    texts: list[str] = []
    for line in reversed([line for line in page.lines if floor <= line.y0 and line.y1 <= top + 1]):
        words = [word.text for word in line.words]
        if line.words[0].x0 > x1 or line.words[-1].x1 < x0:
            continue
        if top - line.y1 > (TITLE_LEADING if texts else TITLE_GAP) * line.words[0].size:
            break
        if len(texts) == TITLE_LINES:
            return texts[-1] if page.source == "sheet" else ""
        texts.insert(0, " ".join(words))
        top = line.y0
    return " ".join(texts)


def _labels(table: PlainTable) -> list[list[str]]:
    return [
        [" ".join(piece.text for piece in cell) for cell in row] for row in table.rows[: table.header_rows]
    ]


def _spans(table: PlainTable) -> list[tuple[float, float] | None]:
    columns = ([piece for cell in column for piece in cell] for column in zip(*table.rows[-20:], strict=True))
    return [(min(p.x0 for p in pieces), max(p.x1 for p in pieces)) if pieces else None for pieces in columns]


def _continues(table: PlainTable, before: PlainTable, before_page: Page) -> bool:
    if len(table.rows[0]) != len(before.rows[0]) or before_page.name:
        return False
    dated = any(cell and cell[0].type == "date" for row in table.rows[table.header_rows :] for cell in row)
    said = _CONTINUED.search(table.title) is not None
    end = max(piece.y1 for cell in before.rows[-1] for piece in cell)
    if not said and (
        end < ROOM_LEFT * before_page.height or not (dated or table.title in ("", before.title))
    ):
        return False
    if table.header_rows:
        return _labels(table) == _labels(before)
    pairs = zip(_spans(table), _spans(before), strict=True)
    return all(a[0] < b[1] + DRIFT and b[0] < a[1] + DRIFT for a, b in pairs if a and b)


def in_reading_order(found: Sequence[tuple[Page, list[PlainTable]]]) -> list[PlainTable]:
    """One list for the document. A table that goes on keeps its first header only."""
    chains: list[list[PlainTable]] = []
    before: tuple[PlainTable, Page] | None = None
    for page, tables in found:
        floor = 0.0
        boxed = sorted([(_box(table), table) for table in tables], key=lambda pair: pair[0][1])
        for at, (box, untitled) in enumerate(boxed):
            table = replace(untitled, title=_title(box, page, floor if floor <= box[1] else 0.0))
            if not at and before and _continues(table, *before):
                chains[-1].append(table)
            else:
                chains.append([table])
            floor = box[3]
        before = None
        if tables:
            first, last = chains[-1][0], chains[-1][-1]
            rows = (*first.rows[: first.header_rows], *last.rows[last.header_rows :])
            before = (replace(first, rows=rows), page)
    return [
        replace(first, rows=(*first.rows, *(row for part in rest for row in part.rows[part.header_rows :])))
        for first, *rest in chains
    ]
