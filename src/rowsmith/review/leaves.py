"""A document's pages as the review page shows them, one leaf at a time.

A leaf is a page with a picture, or a stretch of the lines of a sheet or a text file.
"""

from rowsmith.core.page import Page
from rowsmith.core.table import Json

LEAF_LINES = 200
"""As many rows of a sheet as a browser lays out without a pause."""
PICTURE_DPI = 130
"""Small print stays legible when half a screen's width is zoomed once."""


def leaf_count(page: Page, pictured: bool) -> int:
    return 1 if pictured or not page.lines else (page.lines[-1].number - 1) // LEAF_LINES + 1


def leaves_of(page: Page, pictured: bool) -> list[Json]:
    count = leaf_count(page, pictured)
    about = {"width": page.width, "height": page.height, "name": page.name, "parts": count}
    kind = "picture" if pictured else "sheet" if page.source == "sheet" else "text"
    parts: list[list[Json]] = [[] for _ in range(count)]
    for line in page.lines:
        box = [round(edge, 1) for edge in (line.words[0].x0, line.y0, line.words[-1].x1, line.y1)]
        words = [] if pictured else [(word.text, word.x0, word.x1) for word in line.words]
        part = 0 if pictured else (line.number - 1) // LEAF_LINES
        parts[part].append({"number": line.number, "box": box, "words": words})
    return [about | {"kind": kind, "lines": lines} for lines in parts]
