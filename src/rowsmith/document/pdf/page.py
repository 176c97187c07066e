"""One PDF page as lines of words, and the lines drawn between them."""

import pymupdf

from rowsmith.core.page import Box, Page
from rowsmith.document.pdf.layer import Shape, upright_layer
from rowsmith.document.pdf.visibility import hide_unseen
from rowsmith.document.pdf.words import read_lines

# In points: a shape up to this thick is a line, and anything shorter is a dot or a corner.
_THICKEST_RULE = 3.0


def read_page(pdf_page: pymupdf.Page, number: int, rules: bool) -> Page:
    layer = upright_layer(pdf_page)
    hide_unseen(layer)
    lines = read_lines(layer, number)
    drawn = _rules(layer.shapes) if rules else ()
    return Page(number, layer.width, layer.height, lines, rules=drawn, turn=float(layer.turn))


def _rules(shapes: list[Shape]) -> tuple[Box, ...]:
    """Thin shapes and the edges of rectangles, each as a box with no thickness."""
    rules: list[Box] = []
    for shape in shapes:
        x0, y0, x1, y1 = shape["bbox"]
        wide, tall = x1 - x0 > _THICKEST_RULE, y1 - y0 > _THICKEST_RULE
        if wide and tall:
            if shape["isrect"] and (shape["stroked"] or shape["color"] != 0xFFFFFF):
                rules += [(x0, y0, x1, y0), (x0, y1, x1, y1), (x0, y0, x0, y1), (x1, y0, x1, y1)]
        elif wide:
            rules.append((x0, (y0 + y1) / 2, x1, (y0 + y1) / 2))
        elif tall:
            rules.append(((x0 + x1) / 2, y0, (x0 + x1) / 2, y1))
    return tuple(dict.fromkeys(rules))
