"""The headings of a tree, with the leaves and totals that belong to each."""

from collections.abc import Iterator

from msgspec import Struct, field

from rowsmith.table.tree.codes import segments
from rowsmith.table.tree.items import Item


class Node(Struct, eq=False):
    parent: "Node | None" = None
    code: str = ""
    """Its own part of a full code."""
    heading: Item | None = None
    """None for the top of a table, and for a level that only a full code shows."""
    full_code: Item | None = None
    """The item that prints the codes of all its levels."""
    implied: bool = False
    """Whether only its total names it."""
    below: str = ""
    """The pattern of the first code under it, which tells apart two levels with codes of one length."""
    children: "list[Node | Item]" = field(default_factory=list)
    totals: list[Item] = field(default_factory=list)

    def add(self, code: str, heading: Item | None) -> "Node":
        child = Node(self, segments(code)[-1], heading)
        self.children.append(child)
        return child

    @property
    def name(self) -> str:
        """The heading as printed."""
        if self.heading is None:
            return self.code
        cell = self.heading.code_cell
        lettered = cell is not None and self.heading.code.isalpha()
        return f"{cell.text if cell and lettered else self.heading.code} {self.heading.text}".strip()

    @property
    def leaves(self) -> list[Item]:
        return [child for child in self.children if isinstance(child, Item)]

    def chain(self) -> "list[Node]":
        """The nodes from the outermost heading down to this one."""
        return [*self.parent.chain(), self] if self.parent else []

    def sections(self) -> tuple[str, ...]:
        return tuple([node.name for node in self.chain()])

    def walk(self) -> "Iterator[Node]":
        yield self
        for child in self.children:
            if isinstance(child, Node):
                yield from child.walk()
