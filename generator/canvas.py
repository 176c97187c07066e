"""A small PDF writer: text in the standard fonts, rules and bands. The same calls give the same bytes."""

import zlib
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Literal

import pymupdf

Align = Literal["left", "right", "centre"]
Family = Literal["sans", "serif", "mono"]
Colour = tuple[float, float, float]

BLACK: Colour = (0, 0, 0)
WHITE: Colour = (1, 1, 1)
GREY: Colour = (0.6, 0.6, 0.6)
PALE: Colour = (0.94, 0.95, 0.96)

FONTS: dict[Family, tuple[str, str]] = {
    "sans": ("Helvetica", "Helvetica-Bold"),
    "serif": ("Times-Roman", "Times-Bold"),
    "mono": ("Courier", "Courier-Bold"),
}
SHARE_LEFT_OF_ANCHOR: dict[Align, float] = {"left": 0, "centre": 0.5, "right": 1}
ESCAPES = str.maketrans({"\\": r"\\", "(": r"\(", ")": r"\)"})


@cache
def _advances(font: str) -> dict[str, float]:
    face = pymupdf.Font(font)
    return {
        letter: face.glyph_advance(ord(letter)) for letter in bytes(range(32, 256)).decode("cp1252", "ignore")
    }


@lru_cache(maxsize=4096)
def text_width(text: str, family: Family, bold: bool) -> float:
    """The width of the text at a size of one point."""
    return sum(map(_advances(FONTS[family][bold]).__getitem__, text))


class Canvas:
    """One page. Positions are points from the top left corner, and text sits on `y`."""

    def __init__(self, width: float, height: float, family: Family) -> None:
        self.width, self.height, self.family = width, height, family
        self._operators: list[str] = []

    def text(
        self,
        x: float,
        y: float,
        text: str,
        size: float,
        align: Align = "left",
        bold: bool = False,
        colour: Colour = BLACK,
    ) -> None:
        if not text:
            return
        if align != "left":
            x -= SHARE_LEFT_OF_ANCHOR[align] * size * text_width(text, self.family, bold)
        self._show(f"1 0 0 1 {x:.2f} {self.height - y:.2f}", text, size, bold, colour)

    def watermark(self, text: str) -> None:
        """Large pale text that runs up the page's diagonal."""
        place = f".707 .707 -.707 .707 {self.width / 4:.2f} {self.height / 3:.2f}"
        self._show(place, text, 70, True, (0.88, 0.88, 0.88))

    def rule(self, x0: float, y0: float, x1: float, y1: float, colour: Colour = GREY) -> None:
        path = f"{x0:.2f} {self.height - y0:.2f} m {x1:.2f} {self.height - y1:.2f} l"
        self._operators.append(f"{_rgb(colour)} RG .5 w {path} S")

    def band(self, x0: float, y0: float, x1: float, y1: float, colour: Colour = PALE) -> None:
        box = f"{x0:.2f} {self.height - y1:.2f} {x1 - x0:.2f} {y1 - y0:.2f}"
        self._operators.append(f"{_rgb(colour)} rg {box} re f")

    def content(self) -> bytes:
        return "\n".join(self._operators).encode("cp1252")

    def _show(self, matrix: str, text: str, size: float, bold: bool, colour: Colour) -> None:
        self._operators.append(
            f"BT {_rgb(colour)} rg /F{bold:d} {size:.2f} Tf {matrix} Tm ({text.translate(ESCAPES)}) Tj ET"
        )


@cache
def _rgb(colour: Colour) -> str:
    return " ".join(f"{part:g}" for part in colour)


def pdf_bytes(pages: Sequence[Canvas], rotated: bool = False) -> bytes:
    """The pages as one file. A rotated page is stored on its side and turned upright by the viewer."""
    first_page = 5
    kids = " ".join(f"{first_page + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>".encode(),
        *(
            f"<</Type/Font/Subtype/Type1/BaseFont/{font}/Encoding/WinAnsiEncoding>>".encode()
            for font in FONTS[pages[0].family]
        ),
    ]
    for page in pages:
        box, turn = f"[0 0 {page.width} {page.height}]", ""
        if rotated:
            box, turn = f"[0 0 {page.height} {page.width}]/Rotate 90", f"0 1 -1 0 {page.height} 0 cm\n"
        stream = zlib.compress(turn.encode() + page.content(), 1)
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox{box}/Resources<</Font<</F0 3 0 R/F1 4 0 R>>>>"
            f"/Contents {len(objects) + 2} 0 R>>".encode()
        )
        objects.append(b"<</Length %d/Filter/FlateDecode>>\nstream\n%b\nendstream" % (len(stream), stream))
    return _file(objects)


def _file(objects: list[bytes]) -> bytes:
    body, index = bytearray(b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n"), bytearray(b"0000000000 65535 f \n")
    for number, content in enumerate(objects, 1):
        index += b"%010d 00000 n \n" % len(body)
        body += b"%d 0 obj\n%b\nendobj\n" % (number, content)
    size = len(objects) + 1
    trailer = b"trailer\n<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n" % (size, len(body))
    return bytes(body + b"xref\n0 %d\n" % size + index + trailer)
