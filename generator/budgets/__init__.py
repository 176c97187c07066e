"""Budgets: trees of heads with totals at each level, and summaries of them."""

from random import Random
from typing import Literal

from generator.budgets.heads import Head, column_sums, make_heads
from generator.budgets.layouts import LAYOUTS, BudgetLayout
from generator.budgets.pages import Entry, Pages
from generator.canvas import pdf_bytes
from generator.sample import Record, Sample

__all__ = ["LAYOUTS", "BudgetLayout", "Fault", "budget"]

Fault = Literal["digit", "row", "page", "summary"]
"""A leaf's figure changed, a leaf or a page dropped, or two lines of a summary with their figures swapped."""


class _Volume:
    def __init__(self, layout: BudgetLayout, year: int, fault: Fault | None) -> None:
        years = dict(zip("abcd", range(year - 2, year + 2), strict=True))
        short = {f"{key}2": f"{value % 100:02}" for key, value in years.items()}
        self._headers = [header.format(**years, **short) for header in layout.headers]
        self._layout, self._fault = layout, fault
        self.pages = Pages(layout, self._headers)
        self.records: list[Record] = []

    def _strikes(self, fault: Fault) -> bool:
        """Whether this is the fault's first chance."""
        striking = self._fault == fault
        self._fault = None if striking else self._fault
        return striking

    def _code(self, head: Head) -> str:
        levels = self._layout.levels
        return f"{levels[head.level]} {head.code}" if head.level < len(levels) else head.code

    def _figures(self, code: str, name: str, level: int, head: Head, total: bool = False) -> None:
        layout = self._layout
        for at, (marker, figures) in enumerate(head.figures().items()):
            marked = layout.markers and (total or marker == "charged" or layout.charged == "repeated")
            mark = layout.markers[marker == "charged"] if layout.markers and marked else ""
            bare = at and layout.charged == "below"
            self.pages.write(Entry("" if bare else code, "" if bare else name, level, figures, mark, total))

    def _total(self, head: Head, level: int) -> None:
        self._figures("", self._layout.total.format(code=head.code, name=head.name), level, head, total=True)
        if self._layout.second_language and len(figures := head.figures()) > 1:
            self.pages.write(Entry("", "TOTAL V+C", level, column_sums([*figures.values()]), bold=True))

    def summary(self, heads: list[Head], level: int) -> None:
        sources = heads[::-1] if len(heads) > 1 and self._strikes("summary") else heads
        for head, source in zip(heads, sources, strict=True):
            self._figures(self._code(head), head.name, level, source)

    def grand_total(self, heads: list[Head]) -> None:
        rows = [figures for head in heads for figures in head.figures().values()]
        self.pages.write(Entry("", "Grand Total", 0, column_sums(rows), bold=True))

    def outermost(self, head: Head) -> None:
        layout = self._layout
        if layout.titled:
            self.pages.start(f"{head.code} {head.name}")
        if layout.summary == "each":
            if not layout.titled:
                self.pages.write(Entry(head.code, head.name, 0, bold=True))
            self.summary(head.children, 1)
            self._total(head, 0)
        self._detail([head])

    def _detail(self, chain: list[Head]) -> None:
        head, layout = chain[-1], self._layout
        if not head.children:
            self._leaf(chain)
            return
        if layout.full_code and head.level == len(layout.codes) - 2:
            self.pages.full_code(layout.full_code.join(above.code for above in chain))
        if head.level or not layout.titled:
            on_top = None if layout.total else head.figures()["voted"]
            self.pages.write(Entry(self._code(head), head.name, head.level, on_top, bold=True))
        for child in head.children:
            self._detail([*chain, child])
        if layout.total and head.level not in layout.untotalled:
            self._total(head, head.level)

    def _leaf(self, chain: list[Head]) -> None:
        *above, leaf = chain
        layout = self._layout
        if len(above[-1].children) > 1 and self._strikes("row"):
            return
        if self._strikes("digit"):
            changed = {marker: [cents + 100 for cents in figures] for marker, figures in leaf.own.items()}
            leaf = Head(leaf.code, leaf.name, leaf.level, own=changed)
        self._figures(leaf.code, leaf.name, leaf.level, leaf)
        codes = [head.code for head in (above[-1:] if "{up}" in layout.codes[-1] else above) if head.code]
        self.records += [
            {
                "head": (layout.full_code or "-").join(codes) or None,
                "path": [f"{head.code} {head.name}".strip() for head in above],
                "code": leaf.code or None,
                "description": leaf.name,
                "marker": marker if layout.markers else None,
                "unit": layout.unit[0],
                "amounts": {h: cents / 100 or None for h, cents in zip(self._headers, figures, strict=True)},
            }
            for marker, figures in leaf.own.items()
        ]


def budget(
    seed: int, layout: BudgetLayout = LAYOUTS[0], heads: int = 4, fault: Fault | None = None
) -> Sample:
    """A volume with this many outermost heads. The next seed is the next year."""
    tree = make_heads(Random(seed), layout, heads)
    volume = _Volume(layout, 2020 + seed % 50, fault)
    if layout.summary == "front" or layout.titled:
        volume.pages.start("Summary of expenditure")
        volume.summary(tree, 0)
        volume.grand_total(tree)
    if not layout.titled:
        volume.pages.start("Detailed estimates of expenditure")
    for head in tree:
        volume.outermost(head)
    if not layout.titled:
        volume.grand_total(tree)
    pages = volume.pages.canvases
    if fault == "page":
        del pages[len(pages) // 2]
    return Sample(
        f"budget-{layout.name}-{seed}.pdf", pdf_bytes(pages), "budget", volume.records, fault is None
    )
