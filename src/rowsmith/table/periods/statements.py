"""Index a document: its tables of periods, joined over pages, and the kind of statement that each is."""

from collections.abc import Iterator

from msgspec import Struct

from rowsmith.table.cells import split_page
from rowsmith.table.grids import Survey
from rowsmith.table.periods.blocks import find_blocks, find_spans
from rowsmith.table.periods.header import Header, read_header
from rowsmith.table.periods.items import Item, gather_items
from rowsmith.table.periods.lines import find_meanings
from rowsmith.table.periods.middle import find_middle
from rowsmith.table.periods.settings import Settings
from rowsmith.table.periods.wording import Wording
from rowsmith.table.roles import Vocabulary

# A line with more words than this is a sentence, whatever statement it names.
TITLE_WORDS = 30
FEWEST_ITEMS = 2
# A table with fewer items than this may be only a statement's highlights.
FULL_ITEMS = 14


class Statement(Struct):
    header: Header
    items: list[Item]
    columns: int
    title: str = ""
    """The nearest line above it that names a statement or a look-alike."""
    titled: tuple[str, ...] = ()
    """The kinds that the title names."""
    look_alike: bool = False
    kind: str | None = None
    nearly: str | None = None
    """The kind that its title names and that its lines fall just short of."""
    unit: str | None = None
    currency: str | None = None
    skipped: str = ""
    """Why it gives no records."""

    @property
    def page(self) -> int:
        return self.items[0].lines[0].page

    @property
    def line(self) -> int:
        return self.items[0].lines[0].number

    @property
    def titles(self) -> list[str]:
        """The short lines around its header, nearest first."""
        texts = [*self.header.titles, *[heading.text for heading in self.items[0].headings]]
        return [text for text in texts if len(text.split()) <= TITLE_WORDS]

    @property
    def name(self) -> str:
        bases = " and ".join(dict.fromkeys(p.basis for p in self.header.periods if p.basis))
        return f"{bases} {self.kind or self.nearly}".replace("_", " ").strip()


def _entitle(statement: Statement, wording: Wording) -> None:
    for text in statement.titles:
        kinds, look_alike = wording.mentions("statement", text), wording.marks("look_alike", text)
        if kinds or look_alike:
            statement.title, statement.titled, statement.look_alike = text, tuple(kinds), look_alike
            return


def _classify(statement: Statement, settings: Settings, wording: Wording) -> None:
    """Its lines decide what a table is, since titles are often shared, cut off or misread."""
    statement.kind = statement.nearly = None
    if statement.look_alike:
        return
    for name, kind in settings.statements.items():
        meanings = find_meanings(statement.items, name, kind, wording)
        if not meanings.unmet:
            statement.kind, statement.nearly = name, None
            return
        if meanings.unmet == 1 and name in statement.titled:
            statement.nearly = name


def _goes_on(first: Statement, second: Statement, wording: Wording) -> bool:
    ends = [[(period.column, period.end) for period in s.header.periods] for s in (first, second)]
    bases = [set(wording.mentions("basis", s.title)) for s in (first, second)]
    return (
        second.kind is None
        and first.columns == second.columns
        and second.page - first.items[-1].lines[0].page <= 1
        and (ends[0] == ends[1] or not ends[1])
        and bool(ends[0])
        and not second.look_alike
        and (not second.titled or (second.titled == first.titled and bases[1] <= bases[0]))
    )


def _tables(survey: Survey, vocabulary: Vocabulary, wording: Wording) -> Iterator[Statement]:
    for page in survey.document.pages:
        middle = find_middle(page)
        lines = (
            split_page(middle.moved_left(page), survey.decimal_mark) if middle else survey.lines[page.number]
        )
        for block in find_blocks(lines, survey.decimal_mark):
            spans = find_spans(block) if len(block.records) >= FEWEST_ITEMS else []
            items = gather_items(block, spans, wording, survey.decimal_mark) if spans else []
            if middle:
                for item in items:
                    middle.put_back(item)
            if len(items) >= FEWEST_ITEMS:
                yield Statement(read_header(block, spans, vocabulary, wording), items, len(spans))


def find_statements(
    survey: Survey, vocabulary: Vocabulary, settings: Settings, wording: Wording
) -> list[Statement]:
    """Every table that has periods or a statement's lines, look-alikes too."""
    found: list[Statement] = []
    for table in _tables(survey, vocabulary, wording):
        _entitle(table, wording)
        _classify(table, settings, wording)
        if found and _goes_on(found[-1], table, wording):
            found[-1].items += table.items
            _classify(found[-1], settings, wording)
        elif table.header.periods or table.kind or table.nearly:
            found.append(table)
    for table in found:
        if table.kind and (table.kind in table.titled or len(table.items) >= FULL_ITEMS):
            table.header.periods = table.header.periods or table.header.undated
    return found
