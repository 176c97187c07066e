"""Gather a block's lines into line items: a label, which may wrap, and a figure for each column."""

import re
from collections.abc import Sequence

from msgspec import Struct

from rowsmith.core.grid import Cell
from rowsmith.core.page import Line, Word
from rowsmith.table.cells import CellLine, make_cell
from rowsmith.table.periods.blocks import Block, Span, is_figure, is_nil, is_ornament, place_of
from rowsmith.table.periods.wording import Wording, label_key

# A label that starts this many font sizes right of its heading is indented under it.
INDENT = 0.3
# No digit is narrower than this many font sizes.
THIN = 0.2

_SERIAL = re.compile(
    r"(?:\(? ?(?:\d\d?|[a-zA-Z]|[ivx]{1,5}|[IVX]{1,5}) ?[.)\]]+"
    r"|\d\d? |[IVX]{1,5} |[A-H] |[-•]{1,3} ?)\s*\(?[A-Za-z]"
)


class Item(Struct):
    """A line item or, with no figures, a heading."""

    lines: list[Line]
    label: list[Cell]
    figures: dict[int, Cell]
    indent: float
    """Where the label's first word starts, serial numbers apart."""
    headings: tuple["Item", ...] = ()
    """The headings between it and the item before."""

    @property
    def text(self) -> str:
        return " ".join([cell.text for cell in self.label])

    def is_under(self, heading: "Item") -> bool:
        return self.indent > heading.indent + INDENT * self.lines[0].words[0].size


def _split(line: CellLine, spans: Sequence[Span], decimal_mark: str) -> Item:
    """A label may run on into the first column's space, but a sentence has no figures in columns."""
    words = [word for word in line.line.words if not _is_rule(word)]
    cut = len(words)
    while cut and (words[cut - 1].x0 + words[cut - 1].x1) / 2 >= spans[0].left:
        word = words[cut - 1]
        if len(word.text) > 2 and not is_figure(word.text) and not _is_damaged_figure(word.text):
            break
        cut -= 1
    while 0 < cut < len(words) and _runs_on(words[cut - 1], words[cut], spans):
        cut += 1
    placed: dict[int, list[Word]] = {}
    for word in words[cut:]:
        at = place_of(word.x0, word.x1, spans)
        if at is not None and (any(map(str.isdigit, word.text)) or is_nil(word.text) or word.text in "()%"):
            placed.setdefault(at, []).append(word)
    figures = {
        at: make_cell(_without_specks(own), line.line, decimal_mark)
        for at, own in placed.items()
        if not all(is_ornament(word.text) for word in own)
    }
    while cut and words[cut - 1].text in "$£€¥₹":
        cut -= 1
    label = [make_cell(words[:cut], line.line, decimal_mark)] if cut else []
    indent = next((word.x0 for word in words[:cut] if label_key(word.text)), line.line.words[0].x0)
    return Item([line.line], label, figures, indent)


def _is_rule(word: Word) -> bool:
    """OCR reads a piece of an upright rule as a 1, which is then too thin."""
    return word.text == "1" and word.x1 - word.x0 < THIN * word.size


def _is_damaged_figure(text: str) -> bool:
    return 2 * sum(map(str.isdigit, text)) >= len(text.strip("(),.")) and "+" not in text


def _runs_on(before: Word, word: Word, spans: Sequence[Span]) -> bool:
    """Whether a number belongs to the label: it follows closely, and does not end where a column does."""
    in_line = any(abs(word.x1 - span.x1) < word.size for span in spans)
    return word.x0 - before.x1 < 0.6 * word.size and not in_line and word.address is None


def _without_specks(words: list[Word]) -> list[Word]:
    """A dash that stands clear of a figure is no minus."""
    return [
        word
        for word, after in zip(words, [*words[1:], None], strict=True)
        if not is_nil(word.text) or len(words) == 1 or (after and after.x0 - word.x1 < word.size)
    ] or words[:1]


def _clash(one: Item, other: Item) -> bool:
    shared = one.figures.keys() & other.figures.keys()
    return any(not is_nil(one.figures[at].text) and not is_nil(other.figures[at].text) for at in shared)


def _continues(item: Item, line: Item, edge: float, wording: Wording) -> bool:
    """Whether a line is more of the item before it."""
    text, before = line.text, item.text
    if _clash(item, line) or item.lines[-1].page != line.lines[0].page:
        return False
    if not label_key(text):
        return not (item.figures and line.figures) or item.figures.keys() != line.figures.keys()
    if (item.figures and line.figures) or _SERIAL.match(text) or before.endswith(":") or not before:
        return False
    if wording.marks("breakdown", text):
        return False
    opening = next((word for word in text.split() if len(label_key(word)) > 2), text)
    if opening.lstrip("(")[:1].islower() or before.count("(") > before.count(")"):
        return True
    if before[-1] in ",/&" or wording.marks("unfinished", before) or wording.marks("continuing", text):
        return True
    first = line.lines[0].words[0]
    no_room = item.label[-1].x1 + first.x1 - first.x0 > edge - first.size
    return not item.figures and (no_room or text.startswith("(")) and not wording.marks("opening", text)


def _gap(upper: Item, lower: Item) -> float:
    return lower.lines[0].y0 - upper.lines[-1].y0


def _merge(item: Item, line: Item) -> None:
    if not label_key(item.text):
        item.indent = line.indent
    item.lines += line.lines
    item.label += line.label
    for at, cell in line.figures.items():
        if at not in item.figures or is_nil(item.figures[at].text):
            item.figures[at] = cell


def _leads(line: Item, before: Item | None, after: Item) -> bool:
    """Whether figures with no label are set just above the label that they belong to."""
    near = _gap(line, after) < 0.8 * line.lines[0].words[0].size
    nearer = before is None or _gap(line, after) < _gap(before, line)
    return not label_key(line.text) and bool(after.label) and near and nearer and not _clash(line, after)


def gather_items(block: Block, spans: Sequence[Span], wording: Wording, decimal_mark: str) -> list[Item]:
    lines = [_split(line, spans, decimal_mark) for line in block.body]
    lines = [line for line in lines if not wording.marks("furniture", line.text)]
    joined: list[Item] = []
    leading = False
    for line, after in zip(lines, [*lines[1:], None], strict=True):
        before = joined[-1] if joined else None
        leads = not leading and after is not None and _leads(line, before, after)
        if before and (leading or (not leads and _continues(before, line, spans[0].left, wording))):
            _merge(before, line)
        else:
            joined.append(line)
        leading = leads
    items: list[Item] = []
    headings: list[Item] = []
    for item in joined:
        if item.figures:
            item.headings, headings = tuple(headings), []
            items.append(item)
        elif label_key(item.text):
            headings.append(item)
    return items
