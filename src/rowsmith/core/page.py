"""What every input becomes: pages of numbered lines of words with boxes.

Boxes are in points on the upright page, from its top left corner.
"""

from typing import Literal

from msgspec import Struct

Box = tuple[float, float, float, float]
Source = Literal["text", "ocr", "sheet"]

# A sheet's cell in column c and row r (both from 0) has its box at (c * width, r * height).
SHEET_COLUMN_WIDTH = 100.0
SHEET_ROW_HEIGHT = 12.0


class Word(Struct, frozen=True, gc=False):
    """A run of characters with no space in it or, on a sheet, one whole cell."""

    text: str
    x0: float
    y0: float
    x1: float
    y1: float
    size: float
    """The font size, which is the unit of every threshold."""
    bold: bool = False
    confidence: float = 1.0
    address: str | None = None
    """The A1 address of a sheet's cell."""


class Line(Struct, frozen=True, gc=False):
    """The words that share a baseline, left to right. Never empty."""

    page: int
    number: int
    """From 1 on each page. On a sheet it is the row number, so empty rows leave gaps."""
    words: tuple[Word, ...]
    y0: float
    y1: float

    @property
    def text(self) -> str:
        return " ".join([word.text for word in self.words])


class Page(Struct, frozen=True):
    number: int
    width: float
    height: float
    lines: tuple[Line, ...]
    source: Source = "text"
    name: str | None = None
    """A sheet's name."""
    rules: tuple[Box, ...] = ()
    """Drawn horizontal and vertical lines, where the caller asked for them."""
    turn: float = 0.0
    """Degrees clockwise that the page, as a viewer shows it, was turned to stand upright."""


class Document(Struct, frozen=True):
    name: str
    pages: tuple[Page, ...]
    warnings: tuple[str, ...] = ()
