"""What a document says outside its rows: labelled figures, dates, periods, numbers and names."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from math import inf

from rowsmith.core.grid import Cell
from rowsmith.core.page import Line
from rowsmith.core.phrases import tokens
from rowsmith.core.table import Fact
from rowsmith.core.values import DATE_FILLERS, date_parts, month_number
from rowsmith.table.cells import FIGURES, CellLine, peel_sheet_cell
from rowsmith.table.grids import Survey
from rowsmith.table.roles import Vocabulary

# The words that a label may have besides its phrase: "Your previous balance as of".
SPARE_WORDS = 3
# A label above its value is at most this many font sizes and lines away.
LABEL_HEIGHT, LABEL_LINES = 2.5, 3
# A label under its figure is this close to it, and nearer by this much than any above, in font sizes.
CAPTION_GAP, CLEARLY_NEARER = 0.4, 0.3
# Longer lines are prose, which labels nothing.
PROSE_WORDS = 14
# In characters: a line whose year may be the document's own, and the text that may label a date.
TITLE_LENGTH, DATE_LABEL_LENGTH = 60, 40
# A total's column is looked for among this many lines above it.
SUMMARY_HEIGHT = 12

_MONTH = r"[^\W\d_]{3,10}\.?"
_DATE = re.compile(
    rf"(?<![\d/.])(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d{{4}}|\d\d)|\d{{4}}年\d\d?月\d\d?日"
    rf"|\d\d?(?:st|nd|rd|th|er|\.)?(?: de)?[-/ ]?{_MONTH}(?: de)?,?[-/ ]?(?:\d{{4}}|\d\d(?![:/.,]?\d)))(?!\d)"
    rf"|\b{_MONTH} \d\d?(?:st|nd|rd|th)?(?:(?:, ?| )\d{{4}}|/\d\d(?:\d\d)?\b)"
)
_CONNECTOR = r"(?:[-–—~]|to|through|thru|until|till|and|bis(?: zum)?|au|al?|t/m|tot(?: en met)?|至)"
_BETWEEN = re.compile(rf"[ ,:]*(?:[\d:]{{5,8}} )?{_CONNECTOR}[ :]*(?:date[ :]*)?", re.IGNORECASE)
_SHORT_START = re.compile(
    rf"(\d\d?[/.]\d\d?\.?|\d\d? {_MONTH}|{_MONTH} \d\d?|\b\d\d?) ?{_CONNECTOR} ?$", re.IGNORECASE
)
_YEAR = re.compile(r"(?<![\d.,/#-])20\d\d(?![\d/-]|[.,]\d)")
_MONTH_AND_YEAR = re.compile(rf"\b({_MONTH})(?: de)?[ ,/-]+(20\d\d)\b")
_PAGE = re.compile(
    r"(?i)\b(?:page|sheet|seite|blatt|pagina|página|pg\.?|p\.)[ :]*(\d{1,5})"
    r"(?: ?(?:of|/|von|de|van|sur) ?(\d{1,5}))?\b"
)
_IDENTIFIER = re.compile(
    r"\b[A-Z]{2}\d\d(?: ?[A-Z\d]{2,4}){3,8}\b|(?<![\w.,/$])[\dXx*•][\dXx*• -]{2,}\d(?![\w/]|[.,]\d)"
)
_FLOWS = ("total_in", "total_out")
_COUNT = re.compile(r"\(\d{1,3}\)")
_DIGIT = re.compile(r"\d")


def is_page_number(line: Line) -> bool:
    """Whether a line is a page's own footer or heading, by the page number in it."""
    return len(line.words) < PROSE_WORDS and _PAGE.search(line.text) is not None


def _spare_words(words: Sequence[str]) -> int:
    """How many of these words are no part of a date."""
    plain = [word for word in words if word.isascii() and word.isalpha()]
    return len([word for word in plain if f" {word} " not in DATE_FILLERS and not month_number(word)])


def label_name(label: str, vocabulary: Vocabulary, names: Collection[str]) -> str | None:
    """Which of these label lists a text is, where one of its phrases makes up most of the text."""
    words = tokens(label)
    hits = [hit for hit in vocabulary.labels.outer_hits(words) if hit.name in names]
    for hit in sorted(hits, key=lambda hit: (hit.start, -hit.end)):
        length = hit.end - hit.start
        spare = _spare_words(words[: hit.start] + words[hit.end :])
        if spare <= (SPARE_WORDS if length > 1 else 0) or (
            length == 1 and hit.start == 0 and spare == 1 and len(words) > 3
        ):
            return hit.name
    return None


def _stacked(cell: Cell, lines: Iterable[CellLine]) -> tuple[float, str]:
    """The text in the first of these lines that has a cell in line with this one, and how far away it is."""
    for line in lines:
        gap = max(cell.y0 - line.line.y1, line.line.y0 - cell.y1)
        if gap > LABEL_HEIGHT * line.size:
            break
        if over := [other for other in line.cells if other.x0 < cell.x1 and cell.x0 < other.x1]:
            return gap / line.size, " ".join(other.text for other in over) if over[0].type == "text" else ""
    return inf, ""


def _label_above(cell: Cell, lines: Sequence[CellLine], at: int) -> str:
    return _stacked(cell, reversed(lines[max(0, at - LABEL_LINES) : at]))[1]


def _caption(cell: Cell, lines: Sequence[CellLine], at: int) -> str:
    """The label over a figure or, where that is clearly nearer, the one under it."""
    above = _stacked(cell, reversed(lines[max(0, at - LABEL_LINES) : at]))
    below = _stacked(cell, lines[at + 1 : at + 2])
    return below[1] if below[0] < min(CAPTION_GAP, above[0] - CLEARLY_NEARER) and below[1] else above[1]


def _column_label(cell: Cell, lines: Sequence[CellLine], at: int) -> str:
    """The label at the head of the column of figures that a total closes."""
    for line in reversed(lines[max(0, at - SUMMARY_HEIGHT) : at]):
        over = next((other for other in line.cells if other.x0 < cell.x1 and cell.x0 < other.x1), None)
        if over is None or over.type not in FIGURES:
            return over.text if over else ""
    return ""


def _is_count(
    cells: Sequence[Cell], place: int, lines: Sequence[CellLine], at: int, vocabulary: Vocabulary
) -> bool:
    """Whether a number before a sum counts its items: it is in brackets, or its column's head says so."""
    if place + 1 == len(cells):
        return False
    cell = cells[place]
    if cell.text.isdigit() and cells[place + 1].type == "money":
        above = (other for line in lines[max(0, at - SUMMARY_HEIGHT) : at] for other in line.cells)
        heads = (other.text for other in above if other.x0 < cell.x1 and cell.x0 < other.x1)
        return any(label_name(head, vocabulary, ("count_head",)) for head in heads)
    return _COUNT.fullmatch(cell.text) is not None


def _figure_facts(
    cells: Sequence[Cell], lines: Sequence[CellLine], at: int, vocabulary: Vocabulary, names: Collection[str]
) -> Iterator[Fact]:
    start = 0
    first = tokens(cells[0].text)
    is_total = len(first) == 1 and "total" in vocabulary.labels.names(cells[0].text)
    for place, cell in enumerate(cells):
        if cell.type not in FIGURES or _is_count(cells, place, lines, at, vocabulary):
            continue
        before = cells[start:place]
        texts = [index for index, other in enumerate(before) if other.type == "text" and len(other.text) > 3]
        labels = [" ".join(other.text for other in before[index:]) for index in texts[:-3:-1]]
        labels.append(_caption(cell, lines, at))
        if is_total and label_name(heading := _column_label(cell, lines, at), vocabulary, _FLOWS):
            labels.append(heading)
        for label in labels:
            if label and (name := label_name(label, vocabulary, names)):
                dated = [other.text for other in before if other.type == "date"]
                yield Fact(name, label, cell, tuple(dated[-1:] or _dates_in(label)[-1:]))
                start = place + 1
                break
        if cell.type == "money":
            start = place + 1


def _dates_in(text: str) -> list[str]:
    return [match[0] for match in _date_matches(text)]


def _date_matches(text: str) -> list[re.Match[str]]:
    matches, start = [], 0
    while match := _DATE.search(text, start):
        is_date = date_parts(match[0], "dmy") or date_parts(match[0], "mdy")
        if is_date:
            matches.append(match)
        start = match.end() if is_date else match.start() + 1
    return matches


def _date_facts(
    text: str, cells: Sequence[Cell], lines: Sequence[CellLine], at: int, vocabulary: Vocabulary
) -> Iterator[Fact]:
    matches = _date_matches(text)
    end = 0
    for index, match in enumerate(matches):
        cell = next((cell for cell in cells if match[0] in cell.text), cells[0])
        before, end = text[end : match.start()], match.end()
        if index and _BETWEEN.fullmatch(before):
            yield Fact("period", "", cell, (matches[index - 1][0], match[0]))
        elif (short := _SHORT_START.search(before)) and (
            short[1].isdigit() or date_parts(short[1], "dmy") or date_parts(short[1], "mdy")
        ):
            yield Fact("period", "", cell, (short[1], match[0]))
        label = before[-DATE_LABEL_LENGTH:] if before.strip() else _label_above(cell, lines, at)
        yield Fact("as_of" if "as_of" in vocabulary.labels.names(label) else "date", label, cell, (match[0],))
    if not matches and len(text) < TITLE_LENGTH and "©" not in text:
        if (month := _MONTH_AND_YEAR.search(text)) and date_parts(f"1 {month[0]}", "dmy"):
            yield Fact("month", text, cells[0], (month[0],))
        if year := _YEAR.search(text):
            yield Fact("year", text, cells[0], (year[0],))


def _word_facts(
    cells: Sequence[Cell], lines: Sequence[CellLine], at: int, vocabulary: Vocabulary, names: Collection[str]
) -> Iterator[Fact]:
    """Phrases that matter by being printed, each with the text that follows it or stands under it."""
    for place, cell in enumerate(cells):
        if cell.type != "text":
            continue
        for name in dict.fromkeys(hit.name for hit in vocabulary.labels.hits(tokens(cell.text))):
            if name in names and cell.text.count(" ") < PROSE_WORDS:
                below = [
                    other.text
                    for line in lines[at + 1 : at + 2]
                    for other in line.cells
                    if other.x0 < cell.x1 and cell.x0 < other.x1
                ]
                beside = [other.text for other in cells[place + 1 : place + 2]]
                yield Fact(
                    name, cell.text, cell, (cell.text.partition(":")[2].strip(), *(beside or [""]), *below)
                )


def identifier(fact: Fact) -> str | None:
    """The account-like number in or next to a label."""
    short = fact.label.count(" ") < 4 and not _DIGIT.search(fact.label)
    for text in (fact.label, *fact.texts) if short else (fact.label,):
        match = _IDENTIFIER.search(text)
        if (
            match
            and not _YEAR.fullmatch(match[0])
            and not _date_matches(match[0])
            and (text is fact.label or match.start() < 3)
        ):
            return match[0].strip()
    return None


def find_facts(
    survey: Survey,
    vocabulary: Vocabulary,
    in_rows: Collection[tuple[int, int]],
    figures: Collection[str],
    words: Collection[str],
    row_ends: Mapping[tuple[int, int], float] | None = None,
) -> list[Fact]:
    """Facts on the lines that no row holds. `figures` and `words` name the label lists to look for.

    `row_ends` says where a row's part of a line ends, so that a panel beside the rows is read too.
    """
    facts: list[Fact] = []
    for page, lines in survey.lines.items():
        for at, line in enumerate(lines):
            place, cells = (page, line.line.number), line.cells
            if place in in_rows:
                end = row_ends.get(place) if row_ends else None
                if end is None or cells[-1].x0 < end:
                    continue
                cells = [cell for cell in cells if cell.x0 >= end]
            elif cells[0].address is not None:
                cells = [
                    piece for cell in cells for piece in peel_sheet_cell(cell, line.line, survey.decimal_mark)
                ]
            facts += _word_facts(cells, lines, at, vocabulary, words)
            text = " ".join([cell.text for cell in cells]) if place in in_rows else line.line.text
            if _DIGIT.search(text):
                facts += _figure_facts(cells, lines, at, vocabulary, figures)
                facts += _date_facts(text, cells, lines, at, vocabulary)
                if (number := _PAGE.search(text)) and number[2]:
                    facts.append(Fact("page", number[0], cells[0], (number[1], number[2])))
    return facts
