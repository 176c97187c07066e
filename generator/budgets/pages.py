"""Set a budget's lines on pages."""

import re
import textwrap
from dataclasses import dataclass

from generator.budgets.heads import Cents
from generator.budgets.layouts import BudgetLayout
from generator.canvas import Canvas

WIDTH, HEIGHT, SIZE, LEADING = 700, 842, 8, 11
LEFT, RIGHT, BOTTOM, COLUMN = 40, 665, 740, 76
# What a font that draws another script over Latin codes leaves in the text layer.
NOISE = ("ªÀÄÆ®zÀ ¥ÀçzsÁ", "PÀbÉÃj - ¸ÀAUÀ", "§AqÀ ºÀÆrPÀ")


@dataclass
class Entry:
    code: str
    name: str
    level: int
    figures: Cents | None = None
    marker: str = ""
    bold: bool = False


def _figure(cents: int, layout: BudgetLayout) -> str:
    if not cents:
        return layout.nil
    whole, fraction = divmod(abs(cents), 100)
    if layout.figures == "whole":
        return f"({whole:,})" if cents < 0 else f"{whole:,}"
    indian = re.sub(r"(?<=\d)(?=(\d\d)*\d{3}$)", ",", str(whole))
    digits = {"plain": str(whole), "grouped": f"{whole:,}", "indian": indian}[layout.figures]
    return f"{'-' if cents < 0 else ''}{digits}.{fraction:02}"


class Pages:
    def __init__(self, layout: BudgetLayout, headers: list[str]) -> None:
        self._layout, self._headers = layout, headers
        self._edges = [RIGHT - COLUMN * at for at in reversed(range(len(headers)))]
        self.canvases: list[Canvas] = []
        self._title, self._y = "", 0.0

    def start(self, title: str, headed: bool = True) -> None:
        page, self._title, self._y = Canvas(WIDTH, HEIGHT, "sans"), title, 60
        self.canvases.append(page)
        page.text(WIDTH / 2, 800, str(len(self.canvases)), SIZE, "centre")
        page.text(WIDTH / 2, 40, title, SIZE + 2, "centre", bold=True)
        if headed:
            page.text(RIGHT, 58, self._layout.unit[1], SIZE, "right")
            page.text(LEFT, 80, "Head of account", SIZE, bold=True)
            for edge, header in zip(self._edges, self._headers, strict=True):
                for row, word in enumerate(header.split()):
                    page.text(edge, 80 + row * LEADING, word, SIZE, "right", bold=True)
            self._y = 110

    def _line(self) -> tuple[Canvas, float]:
        if self._y > BOTTOM:
            self.start(self._title, not self._layout.header_once)
        self._y += LEADING
        return self.canvases[-1], self._y

    def full_code(self, code: str) -> None:
        page, y = self._line()
        page.text(LEFT + 30, y, code, SIZE)

    def write(self, entry: Entry) -> None:
        layout = self._layout
        x = LEFT + entry.level * layout.indent
        coded = any(layout.codes) and (entry.code or not layout.indent)
        text_x = x + (130 if layout.second_language else 55 if coded else 0)
        lines = textwrap.wrap(entry.name, 34 if entry.code else 80) or [""]
        for row, text in enumerate(lines):
            page, y = self._line()
            page.text(text_x, y, text, SIZE, bold=entry.bold)
            if layout.second_language and text:
                page.text(x + 30, y, NOISE[(len(text) + row) % len(NOISE)], SIZE)
            if row == 0:
                page.text(x, y, entry.code, SIZE, bold=entry.bold)
                page.text(self._edges[0] - 95, y, entry.marker, SIZE)
                for edge, cents in zip(self._edges, entry.figures or (), strict=False):
                    page.text(edge, y, _figure(cents, layout), SIZE, "right", entry.bold)
        self._y += 2
