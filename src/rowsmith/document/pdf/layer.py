"""What MuPDF finds on a page, in drawing order, turned so that the text stands upright."""

from collections import Counter
from functools import cached_property
from typing import Any

import pymupdf
from msgspec import Struct

from rowsmith.core.page import Box

# Without the flags that preserve them, ligatures become letters and odd spaces become plain ones.
_FLAGS = pymupdf.TEXT_CLIP | pymupdf.TEXT_COLLECT_VECTORS
_TEXT_BLOCK, _VECTOR_BLOCK = 0, 3
# Text within 10 degrees of an axis runs along it: the OCR layer of a skewed scan does.
_ALONG = 0.985

# MuPDF's own records, used as they come because a page has hundreds.
Span = dict[str, Any]
Shape = dict[str, Any]


class Run(Struct, gc=False):
    """Text that was drawn in one go along one line."""

    block: int
    """Its place in the drawing order, which it shares with the shapes."""
    key: tuple[int, int]
    """How MuPDF's words name it: by its block, counting text blocks only, and its line there."""
    turn: int | None
    """Degrees clockwise that would stand it upright, or None when it is slanted."""
    box: Box
    spans: list[Span]


class Layer(Struct, dict=True):
    page: pymupdf.Page
    turn: int
    width: float
    height: float
    matrix: pymupdf.Matrix
    """From the page's unrotated coordinates to upright ones."""
    text: pymupdf.TextPage
    runs: list[Run]
    shapes: list[Shape]

    @cached_property
    def spelled_runs(self) -> dict[tuple[int, int], Run]:
        """The runs again by key, with each span's glyphs. This costs as much as the page did."""
        return {run.key: run for run in _runs_of(self.text.extractRAWDICT()["blocks"])}


def upright_layer(page: pymupdf.Page) -> Layer:
    layer = _layer(page, 0)
    turn = _commonest_turn(layer.runs)
    return _layer(page, turn) if turn else layer


def _layer(page: pymupdf.Page, turn: int) -> Layer:
    shown, rotation = page.rect, page.rotation
    width, height = (shown.height, shown.width) if turn % 180 else (shown.width, shown.height)
    matrix = _turning((rotation + turn) % 360, width, height)
    text = page.get_textpage(clip=pymupdf.Rect(0, 0, width, height), flags=_FLAGS, matrix=matrix)
    blocks = text.extractDICT()["blocks"]
    shapes = [block for block in blocks if block["type"] == _VECTOR_BLOCK]
    return Layer(page, turn, width, height, matrix, text, _runs_of(blocks), shapes)


def _runs_of(blocks: list[dict[str, Any]]) -> list[Run]:
    texts = [block for block in blocks if block["type"] == _TEXT_BLOCK]
    return [
        Run(block["number"], (count, index), _turn_of(*line["dir"]), line["bbox"], line["spans"])
        for count, block in enumerate(texts)
        for index, line in enumerate(block["lines"])
        if line["spans"]
    ]


def _turning(degrees: int, width: float, height: float) -> pymupdf.Matrix:
    """Turn a page clockwise so that it ends with this size and its top left corner at the origin."""
    return pymupdf.Matrix(
        *{
            90: (0, 1, -1, 0, width, 0),
            180: (-1, 0, 0, -1, width, height),
            270: (0, -1, 1, 0, 0, height),
        }.get(degrees, (1, 0, 0, 1, 0, 0))
    )


def _turn_of(dx: float, dy: float) -> int | None:
    if abs(dx) > _ALONG:
        return 0 if dx > 0 else 180
    if abs(dy) > _ALONG:
        return 90 if dy < 0 else 270
    return None


def _commonest_turn(runs: list[Run]) -> int:
    if not any(run.turn for run in runs):
        return 0
    letters: Counter[int] = Counter()
    for run in runs:
        if run.turn is not None:
            letters[run.turn] += sum(len(span["text"].strip()) for span in run.spans)
    return letters.most_common(1)[0][0]
