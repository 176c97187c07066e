"""Cut a page into blocks: a header, if there is one, and the lines that keep to one alignment."""

from collections.abc import Sequence

from msgspec import Struct

from rowsmith.core.grid import Cell
from rowsmith.table.cells import CellLine
from rowsmith.table.headers import Header

# Edges this close, in font sizes, are aligned.
EDGE_STEP = 0.4
# A record agrees with a block when this share of its cells line up; below the second share it is foreign.
AGREEING, FOREIGN = 0.5, 0.35
# The first records under a header are taken on trust, since labels need not line up with their values.
TRUSTED_RECORDS = 2
TRUSTED_DISTANCE = 6.0
TITLE_LINES = 4
# Past this many records a block's alignment is known, and a long sheet need not be measured further.
LEARNT_RECORDS = 200

_Edge = tuple[int, int, str]
_KIND = {"text": "text", "blank": "text", "date": "date", "money": "figure", "number": "figure"}


class Alignment:
    """The left, right and centre edges at which a block has set each kind of cell."""

    def __init__(self, size: float) -> None:
        self._step = EDGE_STEP * size
        self._edges: set[_Edge] = set()
        self.records = 0

    def learn(self, cells: Sequence[Cell], kinds: Sequence[str] = ()) -> None:
        step, edges = self._step, self._edges
        for cell in cells:
            left, right = int(cell.x0 / step), int(cell.x1 / step)
            for kind in kinds or (_KIND[cell.type],):
                if (0, left, kind) not in edges or (1, right, kind) not in edges:
                    for side, at in enumerate((left, right, (left + right) // 2)):
                        edges.update(((side, at - 1, kind), (side, at, kind), (side, at + 1, kind)))

    def share(self, line: CellLine) -> float:
        """The share of a line's cells that line up. A figure inside a description is not expected to."""
        step, edges, aligned, counted = self._step, self._edges, 0, 0
        for cell in line.cells:
            left, right, kind = int(cell.x0 / step), int(cell.x1 / step), _KIND[cell.type]
            if (
                (0, left, kind) in edges
                or (1, right, kind) in edges
                or (2, (left + right) // 2, kind) in edges
            ):
                aligned += 1
            elif cell.peeled:
                continue
            counted += 1
        return aligned / max(2, counted)


class Block(Struct):
    header: list[CellLine]
    titles: list[CellLine]
    lines: list[CellLine]
    core: list[CellLine]
    """The records that agree with one another. They alone place the columns."""
    alignment: Alignment

    def take(self, line: CellLine) -> None:
        self.lines.append(line)
        if len(self.core) < LEARNT_RECORDS or line.cells[0].address is None:
            self.alignment.learn(line.cells)
        self.core.append(line)


def _open_block(header: list[CellLine], titles: list[CellLine], size: float) -> Block:
    alignment = Alignment(size)
    for line in header:
        if line.cells[0].address is None:
            alignment.learn(line.cells, ("text", "date", "figure"))
    return Block(header, titles, [], [], alignment)


def _is_trusted(block: Block, line: CellLine) -> bool:
    if not block.header:
        return not block.core
    if not block.core:
        return True
    near = line.line.y0 - block.core[-1].line.y1 < TRUSTED_DISTANCE * line.size
    return (
        near
        and sum(len(record.cells) > 2 for record in block.core[:8]) < TRUSTED_RECORDS
        and (len(block.core) < 8 and len(line.cells) <= sum(len(label.cells) for label in block.header) + 1)
    )


def _starts_anew(block: Block, line: CellLine, share: float, following: CellLine | None) -> bool:
    """Whether a record that disagrees with its block begins a table that has no header."""
    if line.cells[0].address is not None:
        if len(line.cells) <= max(len(other.cells) for other in (*block.header, *block.core[:8])):
            return False
    elif share < FOREIGN and len(line.cells) > 2:
        return True
    if following is None or block.alignment.share(following) >= AGREEING:
        return False
    alignment = Alignment(line.size)
    alignment.learn(line.cells)
    return alignment.share(following) > AGREEING


def _resumes(earlier: Sequence[Block], block: Block, line: CellLine, share: float) -> Block | None:
    """The earlier block that a record returns to, after a small table set inside it."""
    if len(line.cells) < 4 or share == 1:
        return None
    for other in reversed(earlier[-4:]):
        if (
            other is not block
            and other.header
            and other.alignment.share(line) > max(0.75, min(share + 0.2, 0.99))
        ):
            return other
    return None


def _text_above(block: Block) -> list[CellLine]:
    """The lines of text at a block's end, which may be the next block's titles."""
    above: list[CellLine] = []
    for line in reversed(block.lines[-TITLE_LINES:]):
        if any(cell.type == "money" for cell in line.cells) or (
            len(block.core) > 1 and line is block.core[-1]
        ):
            break
        above.insert(0, line)
    return above


def _fill(blocks: list[Block], lines: Sequence[CellLine]) -> None:
    records = [line for line in lines if line.is_record]
    seen = 0
    for line in lines:
        block = blocks[-1]
        if not line.is_record:
            block.lines.append(line)
            continue
        seen += 1
        share = block.alignment.share(line)
        if block.core and (resumed := _resumes(blocks, block, line, share)):
            blocks.append(Block(resumed.header, [], [], [], resumed.alignment))
            blocks[-1].take(line)
        elif share >= AGREEING or _is_trusted(block, line):
            block.take(line)
        elif _starts_anew(block, line, share, records[seen] if seen < len(records) else None):
            blocks.append(_open_block([], _text_above(block), line.size))
            blocks[-1].take(line)
        else:
            block.lines.append(line)


def find_blocks(lines: Sequence[CellLine], headers: Sequence[Header]) -> list[Block]:
    """Blocks that hold every line of the page that is not a header, in order."""
    if not lines:
        return []
    blocks = [_open_block([], [], sorted(line.size for line in lines[:99])[len(lines[:99]) // 2])]
    done = 0
    for header in headers:
        _fill(blocks, lines[done : header.start])
        labels = list(lines[header.start : header.end])
        blocks.append(_open_block(labels, _text_above(blocks[-1]), labels[-1].size))
        done = header.end
    _fill(blocks, lines[done:])
    return [block for block in blocks if block.lines]
