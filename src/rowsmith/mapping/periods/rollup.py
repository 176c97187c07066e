"""Give each line item to one field, walking down from the statement's last totals."""

from collections.abc import Sequence
from itertools import takewhile

from rowsmith.mapping.periods.sums import Node
from rowsmith.table.periods.lines import Sense
from rowsmith.table.periods.settings import BARE_TOTAL, MEMO, Kind, Part, routes

Items = dict[str, list[tuple[int, int]]]
"""The row and sign of each field's line items."""


class RollUp:
    def __init__(self, kind: Kind, deducted: Sequence[str], senses: Sequence[Sense], scanned: bool) -> None:
        self._scanned = scanned
        self._kind, self._deducted, self._senses = kind, deducted, senses
        self._totals: dict[str, tuple[int, int, int]] = {}
        self._others: list[tuple[Node, int]] = []
        self._named: set[str] = set()
        self.items: Items = {}
        self.unplaced: list[int] = []
        """Rows whose field is unknown or only a guess."""

    def take(self, roots: Sequence[Node]) -> None:
        for root in roots:
            self._visit(root, 1)
        for node, effect in self._others:
            part = self._part(node)
            field = part.spare if part.spare and part.rest in self._named else part.rest
            if any(node.line.figures) and (part.strict or (field and self._is_suspect(node, field))):
                self.unplaced.append(node.line.row)
                if field == part.spare and part.expects and part.expects not in self.items:
                    field = part.expects
            if field and (any(node.line.figures) or not part.strict):
                self._add(field, node.line.row, effect)
        for field, (_, row, effect) in self._totals.items():
            self._add(field, row, effect)

    def _is_suspect(self, node: Node, field: str) -> bool:
        """Whether an unknown label may be a known one that was misread or is worded otherwise."""
        part, sense = self._part(node), self._senses[node.line.row]
        if sense.meaning is not None and not sense.inherited:
            return False
        following = self._senses[node.line.row + 1 :][:1]
        closes = bool(part.spare) and any(
            other.meaning in routes(part.totals).values() for other in following
        )
        lacking = bool(part.expects) and part.expects not in self.items
        return sense.illegible or (lacking and (self._scanned or closes or field == part.spare))

    def _part(self, node: Node) -> Part:
        return self._kind.parts[node.line.part]

    def _add(self, field: str, row: int, effect: int) -> None:
        self.items.setdefault(field, []).append((row, -effect if field in self._deducted else effect))

    def _whole_field(self, node: Node) -> str | None:
        """The field that takes a line with its detail: its label's, or the one all the detail goes to."""
        field = routes(self._part(node).lines).get(self._senses[node.line.row].meaning or "")
        if field or not node.terms or node.line.result or self._total_field(node):
            return field
        fields = {self._whole_field(term) for _, term in node.terms}
        return fields.pop() if len(fields) == 1 else None

    def _total_field(self, node: Node) -> str | None:
        """A total that does not say of what counts only where it closes its part and covers most of it.

        A part that takes lines `against` it has no sure end, so its total is one that adds the part before.
        """
        row, meaning = node.line.row, self._senses[node.line.row].meaning
        alike = len({(sign, term.line.sign, term.line.result) for sign, term in node.terms}) == 1
        if meaning == BARE_TOTAL or (meaning is None and (node.line.total or alike)):
            meaning = BARE_TOTAL
            rows = self._stretch(row)
            joins_parts = alike and any(term.line.part != node.line.part for _, term in node.terms)
            closes = row == rows[-1] and 2 * len(list(node.walk())) > len(rows)
            if not closes and not (joins_parts and self._part(node).against):
                return None
        return routes(self._part(node).totals).get(meaning or "")

    def _stretch(self, row: int) -> list[int]:
        """The rows of a line's part, as far as the next result or memo line."""
        rows = [at for at, sense in enumerate(self._senses) if sense.part == self._senses[row].part]
        stops = (*self._kind.results, MEMO)
        return list(takewhile(lambda at: at <= row or self._senses[at].meaning not in stops, rows))

    def _visit(self, node: Node, effect: int) -> None:
        """`effect` is the sign with which the line reaches the root."""
        row = node.line.row
        if total := self._total_field(node):
            claim = (len(list(node.walk())), row, effect)
            self._totals[total] = max(claim, self._totals.get(total, claim))
        part, sense, field = self._part(node), self._senses[row], self._whole_field(node)
        if part.against and effect < 0 and not node.terms and not sense.less:
            self._add(part.against, row, effect)
        elif part.spare and field == part.rest != sense.meaning and not node.terms:
            self._others.append((node, effect))
        elif field:
            self._add(field, row, effect)
            if not sense.inherited and (sense.meaning == field or node.terms):
                self._named.add(field)
        elif node.terms:
            unknown = sense.meaning in (None, BARE_TOTAL)
            if unknown and part.strict and any(term.line.result for _, term in node.terms):
                self.unplaced.append(row)
            for sign, term in node.terms:
                self._visit(term, effect * sign)
        elif not total or any(node.line.figures):
            self._others.append((node, effect))
