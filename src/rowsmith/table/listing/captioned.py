"""Small tables with a caption and a header of their own, set under the row that they belong to."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import takewhile

from msgspec import Struct
from msgspec.structs import replace

from rowsmith.core.grid import Cell, Grid, GridLine
from rowsmith.core.phrases import Phrases
from rowsmith.core.table import LeftOut, SubRow, Table
from rowsmith.core.table_class import ItemList
from rowsmith.table.cells import FIGURES, VALUES
from rowsmith.table.drafts import leave_out
from rowsmith.table.fitting import name_columns
from rowsmith.table.grids import Survey
from rowsmith.table.placing import Placer
from rowsmith.table.roles import Vocabulary

# A captioned table belongs to a row that ends on its own page or the one before.
PAGES_BACK = 1
REMEMBERED_TABLES = 8


class Captioned(Struct, frozen=True):
    grid: Grid
    caption: str
    items: ItemList
    columns: tuple[int, ...]
    """The label's column, the amount's and, where items hold for a period, its two ends'."""


def item_columns(
    grid: Grid, within: range, items: ItemList, vocabulary: Vocabulary
) -> tuple[int, int] | None:
    """Where an item's label and amount are, among some columns that stand under its caption."""
    columns, wanted = grid.columns, vocabulary.table_class.fields[items.label].type
    label = next((at for at in within if columns[at].type == wanted), None)
    if label is None:
        return None

    def aptness(at: int) -> float:
        return vocabulary.scores(f"{items.captions[0]} {columns[at].header}").get(items.amount, 0)

    amount = max(
        (at for at in within if at > label and columns[at].type in FIGURES), key=aptness, default=None
    )
    return (label, amount) if amount is not None and aptness(amount) else None


def _captioned(grid: Grid, captions: Phrases, vocabulary: Vocabulary) -> Captioned | None:
    for text in (grid.columns[0].header, *(line.text for line in grid.titles[-1:])):
        names = captions.names(text)
        if not names or any(map(str.isdigit, text)):
            continue
        items = vocabulary.table_class.items[names[0]]
        first = 1 if text == grid.columns[0].header else 0
        if found := item_columns(grid, range(first, len(grid.columns)), items, vocabulary):
            dates = [at for at, column in enumerate(grid.columns) if column.type == "date"]
            period = dates if len(dates) == 2 and found[0] not in dates else []
            return Captioned(grid, text, items, (*found, *period))
    return None


def _is_item(line: GridLine, small: Captioned) -> bool:
    label, amount = (line.cells[at] for at in small.columns[:2])
    if not (line.fits and label and amount):
        return False
    return label.type == small.grid.columns[small.columns[0]].type and amount.type in FIGURES


def _placed(grid: Grid, under: Grid, survey: Survey) -> Iterator[GridLine]:
    """A grid's lines in another's columns."""
    placer = Placer(under.columns, survey.decimal_mark)
    printed = {line.line.number: line for line in survey.lines[grid.page]}
    return (placer.place(printed[line.line.number]) for line in grid.lines if line.line.number in printed)


def _main_grid(grid: Grid, plain: Sequence[Grid], captions: Phrases) -> Grid | None:
    """The grid whose header this one repeats, if a small table's header follows so close that they fused."""
    texts = [line.text for line in grid.header]
    for earlier in reversed(plain[-REMEMBERED_TABLES:]):
        own = [line.text for line in earlier.header]
        if own and texts[: len(own)] == own and any(map(captions.names, texts[len(own) :])):
            return earlier
    return None


def _run_on(grid: Grid, small: Captioned, survey: Survey) -> tuple[GridLine, ...]:
    """The first lines of a page that finish the small table of the page before, under the main header."""
    placed = _placed(grid, small.grid, survey)
    return tuple(takewhile(lambda line: not line.cells[0] and _is_item(line, small), placed))


def _left_open(captioned: Sequence[Captioned], page: int, survey: Survey) -> Captioned | None:
    """A small table like the one that a page ends in. Its caption and header may be all that is there."""
    if not captioned or captioned[-1].grid.page != page:
        return None
    latest = {small.caption: small for small in captioned[-REMEMBERED_TABLES:]}
    start = captioned[-1].grid.lines[0].line.number
    below = [line.cells[0].text for line in survey.lines[page] if line.line.number > start]
    return next((latest[text] for text in below if text in latest), captioned[-1])


def split_captioned(survey: Survey, vocabulary: Vocabulary) -> tuple[list[Grid], list[Captioned]]:
    """The grids that may hold rows, and those that hold one row's items."""
    captions = Phrases({name: items.captions for name, items in vocabulary.table_class.items.items()})
    plain: list[Grid] = []
    captioned: list[Captioned] = []
    fused: dict[tuple[str, ...], Grid] = {}
    for grid in survey.grids:
        headers = name_columns(grid.columns)
        if main := fused.get(headers) or _main_grid(grid, plain, captions):
            fused[headers] = main
            grid = replace(grid, columns=main.columns, lines=tuple(_placed(grid, main, survey)))
        if plain and (found := _captioned(grid, captions, vocabulary)):
            captioned.append(found)
            continue
        small = _left_open(captioned, grid.page - 1, survey)
        if small and (lines := _run_on(grid, small, survey)):
            captioned.append(replace(small, grid=replace(small.grid, page=grid.page, lines=lines)))
            grid = replace(grid, lines=grid.lines[len(lines) :])
        if grid.lines:
            plain.append(grid)
    return plain, captioned


def _sub_row(line: GridLine, small: Captioned, headers: Sequence[str]) -> SubRow:
    pairs = zip(headers, small.columns, strict=True)
    cells: dict[str, tuple[Cell, ...]] = {name: (cell,) for name, at in pairs if (cell := line.cells[at])}
    return SubRow({name: held[0].text for name, held in cells.items()}, cells)


def lines_left_out(smalls: Sequence[Captioned]) -> list[LeftOut]:
    """The lines of values that break a small table's columns. Each may be a row that was taken into it."""
    return [
        leave_out(line.line, f"out of step with the columns of {small.caption!r}", doubtful=True)
        for small in smalls
        for line in small.grid.lines
        if not line.fits and sum(cell.type in VALUES for cell in line.cells if cell) >= len(small.columns) + 1
    ]


def _attach(table: Table, smalls: Sequence[tuple[int, Captioned]]) -> Table:
    rows = list(table.rows)
    roles, subtables = dict(table.blueprint.roles), dict(table.blueprint.subtables)
    for at, small in smalls:
        if table.headers_of(small.items.label):
            continue
        names = name_columns(small.grid.columns)
        headers = tuple(f"{small.caption}: {names[column]}" for column in small.columns)
        lines = tuple(_sub_row(line, small, headers) for line in small.grid.lines if _is_item(line, small))
        name, held = headers[0], rows[at].subtables
        rows[at] = replace(rows[at], subtables=held | {name: held.get(name, ()) + lines})
        roles |= {name: small.items.label, headers[1]: small.items.amount}
        subtables[name] = max(subtables.get(name, ()), headers, key=len)
    blueprint = replace(table.blueprint, roles=roles, subtables=subtables)
    return replace(table, blueprint=blueprint, rows=tuple(rows))


def attach_captioned(tables: list[Table], smalls: Sequence[Captioned]) -> list[Table]:
    """Give each small table to the row just above it."""
    if not smalls:
        return tables
    rows = sorted(
        (row.place, nth, at) for nth, table in enumerate(tables) for at, row in enumerate(table.rows)
    )
    places = [place for place, _, _ in rows]
    owned: list[list[tuple[int, Captioned]]] = [[] for _ in tables]
    for small in smalls:
        if above := bisect_right(places, (small.grid.page, small.grid.lines[0].line.number)):
            _, nth, at = rows[above - 1]
            row = tables[nth].rows[at]
            if row.kind == "data" and small.grid.page - row.page_end <= PAGES_BACK:
                owned[nth].append((at, small))
    return [_attach(table, own) for table, own in zip(tables, owned, strict=True)]
