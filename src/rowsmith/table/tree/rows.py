"""Write a tree out as verbatim rows: the leaves under their headings, and each total after what it covers."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import count, pairwise

from rowsmith.core.grid import Cell
from rowsmith.core.table import LeftOut, Row, RowKind
from rowsmith.core.values import to_money
from rowsmith.table.drafts import leave_out
from rowsmith.table.roles import Vocabulary
from rowsmith.table.tree.codes import Key, extends, separator
from rowsmith.table.tree.items import Figures, Item
from rowsmith.table.tree.nodes import Node

CODE, LABEL, MARKER = "Code", "Description", "Marker"
HEAD, SUMMARISES = "Head", "Summarises"
"""Extra-data keys: the codes of the headings above a row, and the heading that a summary line stands for."""
KEY_SEPARATOR = " / "
# Codes are cumulative when this share of them extend their parent's; a few always do by chance.
CUMULATIVE_SHARE = 0.8


def _is_cumulative(top: Node) -> bool:
    pairs = [pair for node in top.walk() for pair in pairwise(node.chain()[-2:])]
    extended = [extends(child.code, parent.code) for parent, child in pairs if parent.code and child.code]
    return bool(extended) and sum(extended) >= CUMULATIVE_SHARE * len(extended)


class RowWriter:
    """Takes a document's tables in order."""

    def __init__(self, summaries: Mapping[Item, Key], vocabulary: Vocabulary, decimal_mark: str) -> None:
        self._summaries, self._vocabulary = summaries, vocabulary
        self._context = {"decimal_mark": decimal_mark}
        self._positions = count()
        self._headers: Sequence[str] = ()
        self._cumulative = False
        self.left_out: list[LeftOut] = []

    def rows(self, top: Node, headers: Sequence[str]) -> list[Row]:
        self._headers, self._cumulative = headers, _is_cumulative(top)
        return list(self._under(top))

    def _under(self, node: Node) -> Iterator[Row]:
        sections, head = node.sections(), self._head(node)
        breakdown, unmarked = self._breakdown(node), self._unmarked(node)
        for child in node.children:
            if isinstance(child, Node):
                yield from self._under(child)
            elif child in breakdown:
                self.left_out.append(leave_out(child.line, "a part of the total below it"))
            else:
                kind: RowKind = "carried" if child in self._summaries else "data"
                for figures in child.figures:
                    yield self._row(kind, child, figures, figures.marker or unmarked, sections, head)
        for total in node.totals:
            for figures in total.figures:
                yield self._row("total", total, figures, figures.marker, sections, head)

    def _head(self, node: Node) -> tuple[str, tuple[Cell, ...]]:
        """The full code of a node, and the cells that print it."""
        chain = [above for above in node.chain() if above.code]
        start = max([at for at, above in enumerate(chain) if above.full_code], default=0)
        items = [above.full_code or above.heading for above in chain[-1 if self._cumulative else start :]]
        printed = [item for item in items if item and item.code_cell]
        between = (separator(printed[0].code) if printed else "") or "-"
        codes = [item.code for item in printed] if all(items) else [above.code for above in chain]
        return between.join(codes), tuple([item.code_cell for item in printed if item.code_cell])

    def _sums(self, lines: Sequence[Figures]) -> list[Decimal]:
        sums = [Decimal(0)] * len(self._headers)
        for figures in lines:
            for at, cell in figures.cells.items():
                sums[at] += to_money(cell.text, self._context) or 0
        return sums

    def _breakdown(self, node: Node) -> list[Item]:
        """Uncoded lines between coded ones and their total that are that total over again, in parts."""
        parts: list[Item] = []
        for child in reversed(node.children):
            if isinstance(child, Node) or child.code:
                if parts and node.totals:
                    whole = self._sums(node.totals[-1].figures)
                    if any(whole) and self._sums([f for part in parts for f in part.figures]) == whole:
                        return parts
                break
            parts.append(child)
        return []

    def _unmarked(self, node: Node) -> Cell | None:
        """The marker of leaves that print none: the one that their totals have and no other leaf has."""
        totalled = next((above for above in reversed(node.chain()) if above.totals), None)
        if totalled is None or not node.leaves:
            return None
        printed = {f.marker.text: f.marker for total in totalled.totals for f in total.figures if f.marker}
        taken = {f.marker.text for leaf in node.leaves for f in leaf.figures if f.marker}
        free = [cell for text, cell in printed.items() if text not in taken]
        if len(free) == 1:
            return free[0]
        usual = self._vocabulary.table_class.options.get("usual_marker")
        return next(
            (c for c in printed.values() if self._vocabulary.meaning("marker", c.text) == usual), None
        )

    def _row(
        self,
        kind: RowKind,
        item: Item,
        figures: Figures,
        marker: Cell | None,
        sections: tuple[str, ...],
        head: tuple[str, tuple[Cell, ...]],
    ) -> Row:
        values: dict[str, str] = {}
        cells: dict[str, tuple[Cell, ...]] = {}
        extra: dict[str, str] = {}
        if item.code_cell:
            values[CODE], cells[CODE] = item.code, (item.code_cell,)
        if item.label:
            values[LABEL], cells[LABEL] = item.text, tuple(item.label)
        if marker:
            (values if figures.marker else extra)[MARKER], cells[MARKER] = marker.text, (marker,)
        for at, cell in figures.cells.items():
            values[self._headers[at]], cells[self._headers[at]] = cell.text, (cell,)
        if head[0]:
            extra[HEAD], cells[HEAD] = head
        if kind == "carried":
            extra[SUMMARISES] = KEY_SEPARATOR.join(self._summaries[item])
        first = item.line if figures is item.figures[0] else figures.line
        ends = [(figures.line.page, figures.line.number), *[(c.page, c.line) for c in item.label[-1:]]]
        position = next(self._positions) if kind == "data" else 0
        return Row(kind, values, cells, first.page, first.number, *max(ends), sections, {}, extra, position)
