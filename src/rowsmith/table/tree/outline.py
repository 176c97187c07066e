"""Infer the tree from full codes, nested codes, indentation and the labels of totals."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

from rowsmith.core.phrases import tokens
from rowsmith.table.roles import Vocabulary
from rowsmith.table.tree.codes import Key, as_code, extends, pattern, segments, separator
from rowsmith.table.tree.items import Item
from rowsmith.table.tree.nodes import Node

# One step of indentation is between these many font sizes. Further right is another column.
INDENT, WIDEST_INDENT = 0.6, 5.0
# Headings that nothing ever closes are not nested deeper than this, so that work stays linear.
DEEPEST = 16

_WORD = re.compile(r"[^\s()\[\],]+")


def _is_under(item: Item, above: Item) -> bool:
    """Whether a line with figures heads the next one, and so prints the total of what follows."""
    if item.total or not item.label or item.title is not above.title:
        return False
    if separator(item.code) and above.code:
        return extends(item.code, above.code)
    return extends(item.code, above.code) or INDENT < item.indent - above.indent < WIDEST_INDENT


def _same_style(one: Item, other: Item) -> bool:
    level = abs(one.indent - other.indent) <= INDENT
    return level and one.bold == other.bold and pattern(one.code) == pattern(other.code)


def _marks(item: Item) -> set[str]:
    return {figures.marker.text if figures.marker else "" for figures in item.figures}


class _Builder:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self.top = self._open = Node()
        self.strays: list[Item] = []
        self._title: Item | None = None
        self._closed: Node | None = None
        """The node whose total was the last thing read."""
        self._waiting: list[Item] = []

    def take(self, item: Item, following: Item | None) -> None:
        if item.title is not self._title:
            self._title, self._open, self._closed, self._waiting = item.title, self.top, None, []
        if not item.figures:
            self._waiting.append(item)
        elif item.total:
            self._place_waiting(item)
            self._close(item)
        elif following and _is_under(following, item):
            self._waiting.append(item)
            self._place_waiting(following)
            self._open.totals.append(item)
        else:
            self._place_waiting(item)
            self._place_leaf(item)

    def _enter_title(self) -> None:
        if self._title and self._open is self.top:
            self._open = self.top.add(self._title.code, self._title)

    def _place_waiting(self, following: Item) -> None:
        waiting, self._waiting = self._waiting, []
        start = 0
        for at, item in enumerate(waiting):
            if separator(item.code):
                self._follow(item, waiting[start:at], waiting[at + 1 : at + 2])
                start = at + 1 + (self._open.heading in waiting[at + 1 : at + 2])
        for heading, below in pairwise([*waiting[start:], following]):
            self._push(heading, below)

    def _descend(self, path: Key) -> list[Node]:
        """Open a node for each part of a full code, keeping those that are open already."""
        self._enter_title()
        chain = self._open.chain()
        coded = [node for node in chain if node.code]
        start = next((at for at, node in enumerate(coded) if node.code == path[0]), None)
        nodes = []
        for node, code in zip(coded[start:] if start is not None else [], path, strict=False):
            if node.code != code:
                break
            nodes.append(node)
        titled = chain and chain[0].heading is self._title is not None
        self._open = nodes[-1] if nodes else chain[0] if titled else self.top
        for code in path[len(nodes) :]:
            self._open = self._open.add(code, None)
            nodes.append(self._open)
        self._closed = None
        return nodes

    def _follow(self, item: Item, before: Sequence[Item], after: Sequence[Item]) -> None:
        """Go to a full code. The headings before it name its levels, and one just after may name the last."""
        path = segments(item.code)
        if not any(node.code == path[0] for node in self._open.chain()) and item.label:
            for heading, below in pairwise([*before, item]):
                self._push(heading, below)
        nodes = self._descend(path)
        last = nodes[-1]
        last.full_code = item
        if item.label:
            last.heading = last.heading or item
        elif after and after[0].code == last.code:
            last.heading = after[0]
        unnamed = iter(nodes)
        for heading in before:
            node = next((node for node in unnamed if node.code == heading.code), None)
            if node is None:
                unnamed = iter(nodes)
            else:
                node.heading = node.heading or heading

    def _restates(self, heading: Item, node: Node) -> bool:
        if node.heading is None or node.heading.code != heading.code:
            return False
        said, known = tokens(heading.text), tokens(node.heading.text)
        return said == known or "continued" in self._vocabulary.labels.names(heading.text)

    def _push(self, heading: Item, below: Item) -> None:
        self._enter_title()
        if any(self._restates(heading, node) for node in self._open.chain()):
            return
        self._open = self._parent_of(heading, pattern(below.code)).add(heading.code, heading)
        self._open.below, self._closed = pattern(below.code), None

    def _outdented(self, item: Item) -> Node:
        """The open node, or the nearest above it that the item is not printed left of."""
        node = self._open
        while node.parent and node.heading and node.heading.indent - item.indent > INDENT:
            node = node.parent
        return node

    def _parent_of(self, heading: Item, below: str) -> Node:
        node = self._outdented(heading)
        chain = node.chain()
        if node is self._open and node.heading and not node.children:
            return node if len(chain) < DEEPEST else chain[-2]
        closed = [self._closed] if self._closed and self._closed.parent is node else []
        peers = [n for n in reversed(chain + closed) if n.heading and _same_style(n.heading, heading)]
        peer = next((n for n in peers if n.below == below), peers[0] if peers else None)
        if peer and peer.parent:
            return peer.parent
        return self._beside(node, heading) if len(chain) < DEEPEST else chain[-2]

    def _beside(self, node: Node, item: Item) -> Node:
        """A node whose children are indented has ended when an item is printed level with its heading."""
        first = node.children[0] if node.children else None
        child = first.heading if isinstance(first, Node) else first
        if node.parent and node.heading and child:
            level = item.indent - node.heading.indent <= INDENT < child.indent - node.heading.indent
            if level or (extends(child.code, node.heading.code) and self._leaves_code(item, node)):
                return self._beside(node.parent, item)
        return node

    def _leaves_code(self, item: Item, node: Node) -> bool:
        """Whether the item's code lies outside that of a heading that carries its own total."""
        heading = node.heading
        return bool(heading and heading.figures and item.code and not extends(item.code, heading.code))

    def _place_leaf(self, item: Item) -> None:
        self._enter_title()
        path = segments(item.code)
        if len(path) > 1 and any(node.code == path[0] for node in self._open.chain()):
            self._descend(path[:-1])
        elif self._open.children and self._open.full_code is None:
            self._open = self._beside(self._outdented(item), item)
        self._open.children.append(item)
        self._closed = None

    def _close(self, total: Item) -> None:
        node = self._totalled(total)
        if node is None:
            self.strays.append(total)
            return
        node.totals.append(total)
        self._open, self._closed = node.parent or node, node

    def _totalled(self, total: Item) -> Node | None:
        labels, closed = self._vocabulary.labels.names(total.text), self._closed
        if closed:
            before = closed.totals[-1]
            repeats = (total.code, total.text) == (before.code, before.text)
            if "all_markers" in labels or (repeats and _marks(total).isdisjoint(_marks(before))):
                return closed
        chain = self._open.chain()
        if "grand_total" in labels:
            return self._grand(total, chain)
        printed = [code for word in _WORD.findall(total.text) if (code := as_code(word))]
        for code in filter(None, [total.code, *reversed(printed)]):
            path = segments(code)
            for depth in range(len(chain), len(path) - 1, -1):
                if tuple([node.code for node in chain[depth - len(path) : depth]]) == path:
                    return chain[depth - 1]
        name = self._name(total)
        for node in reversed(chain):
            if name and node.heading and tokens(node.heading.text) == name:
                return node
        if (total.code or printed) and all(word.isdigit() for word in name):
            return self._implied(segments(total.code or printed[-1]))
        # After another total, a name that no heading has is that of whoever the page's title belongs to.
        return chain[0] if name and closed and chain and self._title else self._by_indent(total)

    def _implied(self, path: Key) -> Node | None:
        """A heading that is not printed, or was clipped: its total gathers the lines that no other has."""
        parent = self._open
        loose = list(takewhile(lambda child: isinstance(child, Item) or child.implied, parent.children[::-1]))
        if len(path) == 1:
            loose = list(takewhile(lambda child: isinstance(child, Item), loose))
        if not loose or path[-2:-1] not in ((), (parent.code,)):
            return None
        del parent.children[-len(loose) :]
        node = parent.add(path[-1], None)
        node.children, node.implied = loose[::-1], True
        for child in loose:
            if isinstance(child, Node):
                child.parent = node
        return node

    def _grand(self, total: Item, chain: list[Node]) -> Node:
        """A grand total is the whole table's, unless it stands under a title and repeats its total."""
        closed = self._closed
        if self._title and closed and closed.heading is self._title:
            texts = [[cell.text for cell in f.cells.values()] for t in closed.totals for f in t.figures]
            alone = closed.parent is not None and len(closed.parent.children) == 1
            if alone or [cell.text for cell in total.figures[0].cells.values()] in texts:
                return closed
        return chain[0] if self._title and chain else self.top

    def _by_indent(self, total: Item) -> Node:
        """The innermost open node; or one further out, where indentation shows that the total is its."""
        node = self._outdented(total)
        return node if node.heading and abs(node.heading.indent - total.indent) <= INDENT else self._open

    def _name(self, total: Item) -> Key:
        """A total's label without the words that make it one."""
        said = tokens(total.text)
        hits = [hit for hit in self._vocabulary.labels.outer_hits(said) if hit.name == "total"]
        for hit in hits[:1]:
            return said[: hit.start] + said[hit.end :]
        return said


def build_outline(items: Sequence[Item], vocabulary: Vocabulary) -> tuple[Node, list[Item]]:
    """The top of a table's tree, and the totals that name no open heading."""
    builder = _Builder(vocabulary)
    for item, following in zip(items, [*items[1:], None], strict=False):
        builder.take(item, following)
    return builder.top, builder.strays
