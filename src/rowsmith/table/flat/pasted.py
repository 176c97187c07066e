"""Set pasted text out as a sheet, so that the reader of aligned pages can take it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from msgspec.structs import replace

from rowsmith.core.page import Document, Page
from rowsmith.document.limits import too_large
from rowsmith.document.sheet.grid import sheet_page
from rowsmith.table.cells import CellLine, find_decimal_mark, split_page
from rowsmith.table.flat.dated import DatedList, entry_of
from rowsmith.table.flat.forms import is_single_spaced
from rowsmith.table.flat.lines import has_figure, is_row
from rowsmith.table.flat.phrases import Phrases
from rowsmith.table.flat.split import split_lines
from rowsmith.table.flat.tokens import Words, tokenize
from rowsmith.table.flat.weights import fitted

# A header's first row is within this many lines; a heading or an opening figure may come between.
HEADER_REACH = 4
# The share of a header's rows that must run date, text, money for them to be cut as such.
DATED_SHARE = 0.3
# A line above the first row, in words that are not known, is its header if it has this many.
MIN_HEADER_WORDS = 3
# Every space is weighed, so this many words take about a minute.
MAX_WORDS = 500_000

_PAGE_NUMBER = re.compile(r"\bpage \d", re.IGNORECASE)

Cells = list[str]


def lay_out(document: Document, expected: Iterable[str] = ()) -> Document:
    """A text file's document with each cell as one word of a sheet. Text that is aligned is left alone.

    `expected` holds phrases that may head columns, which helps to find the header and to cut it.
    """
    if not is_single_spaced(document):
        return document
    _check_length(document)
    pasted = Pasted(document, Phrases(expected))
    cells = dict(pasted.cells())
    places = {(line.line.page, line.line.number): index for index, line in enumerate(pasted.lines)}
    pages = []
    for page in document.pages:
        rows: list[Cells] = [[] for _ in range(page.lines[-1].number if page.lines else 0)]
        for line in page.lines:
            index = places[page.number, line.number]
            rows[line.number - 1] = cells.get(index) or [cell.text for cell in pasted.lines[index].cells]
        pages.append(_without_addresses(sheet_page(rows, page.number, None)))
    warning = f"{document.name} has single spaces between its cells, so its columns were inferred."
    return Document(document.name, tuple(pages), (*document.warnings, warning))


def is_dated_list(document: Document) -> bool:
    """Whether most lines with money in them run date, text, money, and their text is free."""
    _check_length(document)
    mark = find_decimal_mark(document)
    return mark is not None and _dated([line for page in document.pages for line in split_page(page, mark)])


def _check_length(document: Document) -> None:
    if sum(len(line.words) for page in document.pages for line in page.lines) > MAX_WORDS:
        raise too_large(document.name, f"has more than {MAX_WORDS:,} words with only spaces between cells")


class Pasted:
    def __init__(self, document: Document, phrases: Phrases) -> None:
        self._mark = find_decimal_mark(document) or "."
        self.lines = [line for page in document.pages for line in split_page(page, self._mark)]
        self._words = [tokenize(line.line.text) for line in self.lines]
        self._phrases = phrases

    def cells(self) -> Iterator[tuple[int, Cells]]:
        """The cells of each line that is in a table, by the line's place in `lines`."""
        headers = self._headers()
        if not headers and _dated(self.lines):
            yield from self._dated_list(None, range(len(self.lines)))
        # The parts under one header, printed again on each page, are learnt together.
        parts: dict[Words, tuple[list[int], list[int]]] = {}
        for header, end in pairwise([*headers, len(self.lines)]):
            copies, below = parts.setdefault(self._words[header], ([], []))
            copies.append(header)
            below += range(header + 1, end)
        for copies, below in parts.values():
            cut = self._dated_list if _dated([self.lines[index] for index in below]) else self._list
            for index, cells in cut(copies[0], below):
                yield from ((copy, cells) for copy in (copies if index == copies[0] else [index]))

    def _headers(self) -> list[int]:
        rows = [is_row(words) for words in self._words]
        found = [
            index
            for index, words in enumerate(self._words)
            if self._phrases.is_header(words) and any(rows[index + 1 : index + 1 + HEADER_REACH])
        ]
        # Of two lines that could be the header, the one with fewer words is a title.
        sizes = {index: len(self._words[index]) for index in found}
        found = [i for i in found if sizes[i] > sizes.get(i - 1, 0) and sizes[i] >= sizes.get(i + 1, 0)]
        if found:
            return found
        above = (
            index
            for index, words in enumerate(self._words)
            if len(words) >= MIN_HEADER_WORDS
            and not has_figure(words)
            and rows[index + 1 : index + 3] == [True] * 2
        )
        return [index] if (index := next(above, None)) is not None else []

    def _dated_list(self, header: int | None, below: Sequence[int]) -> Iterator[tuple[int, Cells]]:
        entries = {index: entry_of(self.lines[index]) for index in below}
        dated = [index for index in below if entries[index].is_dated]
        first = dated[0] if header is None else next(index for index in below if entries[index].sums)
        letterhead = {line.line.text for line in self.lines[:first]}
        wraps = any(dated[0] < index < dated[-1] and not entries[index].sums for index in below)
        inside = [first]
        for index in below[below.index(first) + 1 :]:
            text, follows = self.lines[index].line.text, inside[-1] == index - 1
            if entries[index].sums:
                wanted = follows or index <= dated[-1]
            else:
                # Text carries on the row above, unless it is the page's own or the title of the next table.
                last_wrap = (
                    wraps
                    and inside[-1] == dated[-1]
                    and (index + 1 in entries or index + 1 == len(self.lines))
                )
                own = text not in letterhead and not _PAGE_NUMBER.search(text)
                wanted = follows and own and (index < dated[-1] or last_wrap)
            if wanted:
                inside.append(index)
        words = () if header is None else self._words[header]
        columns = DatedList(
            [entries[index] for index in inside], self._mark, words, self._phrases.odds(words)
        )
        if header is not None:
            yield header, columns.header()
        yield from zip(inside, columns.rows(), strict=True)

    def _list(self, header: int, below: Sequence[int]) -> Iterator[tuple[int, Cells]]:
        """Rows are cut by their columns' habits. A label with one figure is left as it is."""
        rows = [header, *(index for index in below if is_row(self._words[index]))]
        lines = [self._words[index] for index in rows]
        split = split_lines(lines, fitted(), self._phrases.odds(lines[0]))
        for index, line, cut in zip(rows, lines, split.cuts, strict=True):
            yield index, [" ".join([token.text for token in line[a:b]]) for a, b in pairwise(cut)]


def _dated(lines: Sequence[CellLine]) -> bool:
    entries = [(entry, line) for line in lines if (entry := entry_of(line)).sums]
    dated = [line for entry, line in entries if entry.is_dated and entry.text]
    # A date after the text is a column of its own, which only the columns' habits can find.
    with_more_dates = sum(
        1 for line in dated if any(a.type != b.type == "date" for a, b in pairwise(line.cells))
    )
    return len(dated) >= DATED_SHARE * len(entries) and 2 * with_more_dates < len(dated)


def _without_addresses(page: Page) -> Page:
    """The text has no cells A1 for anyone to look up."""
    lines = [
        replace(line, words=tuple([replace(w, address=None) for w in line.words])) for line in page.lines
    ]
    return replace(page, lines=tuple(lines))
