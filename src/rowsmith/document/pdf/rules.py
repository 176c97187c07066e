"""The straight lines that a reader sees on a page: thin shapes, and the edges of boxes and shading."""

from rowsmith.core.page import Box
from rowsmith.document.pdf.layer import Shape

# In points: a shape up to this thick is a line, and anything shorter is a dot or a corner.
_THICKEST_RULE = 3.0
# Shading that goes on this far past an edge, in points, hides it. A hairline between two cells is wider.
_BEYOND = 0.2
# One cell's shading is painted in pieces, a line of text at a time, at most this many shapes apart.
_PIECES = 8
_WHITE = 0xFFFFFF


def _seen_edges(shape: Shape, nearby: list[Shape]) -> list[Box]:
    x0, y0, x1, y1 = shape["bbox"]
    x, y = (x0 + x1) / 2, (y0 + y1) / 2
    edges = {
        (x, y0 - _BEYOND): (x0, y0, x1, y0),
        (x, y1 + _BEYOND): (x0, y1, x1, y1),
        (x0 - _BEYOND, y): (x0, y0, x0, y1),
        (x1 + _BEYOND, y): (x1, y0, x1, y1),
    }
    if not shape["stroked"]:
        for other in nearby:
            if other["color"] == shape["color"] and other["isrect"] and not other["stroked"]:
                left, top, right, bottom = other["bbox"]
                for point in [at for at in edges if left <= at[0] <= right and top <= at[1] <= bottom]:
                    del edges[point]
    return list(edges.values())


def drawn_rules(shapes: list[Shape]) -> tuple[Box, ...]:
    """Each as a box with no thickness."""
    rules: list[Box] = []
    for at, shape in enumerate(shapes):
        x0, y0, x1, y1 = shape["bbox"]
        wide, tall = x1 - x0 > _THICKEST_RULE, y1 - y0 > _THICKEST_RULE
        if wide and tall:
            if shape["isrect"] and (shape["stroked"] or shape["color"] != _WHITE):
                rules += _seen_edges(shape, shapes[max(0, at - _PIECES) : at + _PIECES])
        elif wide:
            rules.append((x0, (y0 + y1) / 2, x1, (y0 + y1) / 2))
        elif tall:
            rules.append(((x0 + x1) / 2, y0, (x0 + x1) / 2, y1))
    return tuple(dict.fromkeys(rules))
