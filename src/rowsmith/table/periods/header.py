"""Read a block's header: for each column its period's end and length, and its basis."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date
from itertools import pairwise
from statistics import median_low

from msgspec import Struct
from msgspec.structs import replace

from rowsmith.core.page import Word
from rowsmith.core.phrases import Phrases, tokens
from rowsmith.table.cells import CellLine
from rowsmith.table.periods.blocks import DATED, YEAR, Block, Span, place_of
from rowsmith.table.periods.ends import apart_at_dates, column_ends, dates_in, is_one_date, text_of
from rowsmith.table.periods.fiscal import fiscal_period
from rowsmith.table.periods.spread import Label, Sharing, spread
from rowsmith.table.periods.wording import Wording
from rowsmith.table.roles import Vocabulary

# The most lines in a header, and in the titles above it.
HEADER_LINES, TITLE_LINES = 12, 8
# A run of this many words may be a line of a column's label, whatever it says.
LABEL_WORDS = 3
# A gap wider than this many font sizes divides two labels of a header.
LABEL_GAP = 0.9
# A space is about this many font sizes wide. At a column's edge, a gap of this many spaces divides labels.
SPACE, WIDE_SPACE = 0.25, 1.6
# The next line of a short label starts within this many font sizes of its middle.
STACK_REACH = 3
# The ends of one season in two years of 52 or 53 weeks are at most this many days apart.
SEASON_DAYS = 10
# A column of amounts is filled on more than this share of the lines that fill the fullest.
FULL_SHARE = 0.7
QUARTER, YEAR_LENGTH = "3", "12"
NO_LENGTH = "none"
"""The meaning of words that only look like a period's length, such as `previous year`."""

Ends = Sequence[date | None]


class Period(Struct):
    column: int
    printed: str
    end: date | None
    other_end: date | None
    """The end if the month is printed first, where that is another valid date."""
    length: str | None
    """A number of months, or another meaning of the class's list `months`."""
    basis: str | None
    fiscal: int | None = None
    """For a column with no date, such as `Q3 FY25`: its end, in months of the company's own calendar."""


class Header(Struct):
    titles: list[str]
    """The lines above the header and the words beside it, nearest first."""
    periods: list[Period]
    lengths_clear: bool = True
    """Whether the header leaves no doubt which columns each length spans. Likewise for the bases."""
    bases_clear: bool = True
    ends_clear: bool = True
    undated: list[Period] = []
    """The columns of amounts, where not one has a date."""


def runs_of(words: Sequence[Word]) -> list[list[Word]]:
    runs: list[list[Word]] = []
    for word in words:
        if runs and word.x0 - runs[-1][-1].x1 < LABEL_GAP * word.size and word.address is None:
            runs[-1].append(word)
        else:
            runs.append([word])
    return runs


def _apart_at_columns(run: Sequence[Word], spans: Sequence[Span]) -> list[list[Word]]:
    """The labels of narrow columns nearly touch, but stand wider apart than their own words do."""
    gaps = [after.x0 - word.x1 for word, after in pairwise(run)]
    usual = max(median_low(gaps or [0]), SPACE * run[0].size)
    cuts = [
        at
        for at, gap in enumerate(gaps, 1)
        if gap > WIDE_SPACE * usual and any(abs(run[at].x0 - span.left) < run[at].size for span in spans)
    ]
    return [list(run[start:stop]) for start, stop in pairwise([0, *cuts, len(run)])]


def _is_title(over: Sequence[Sequence[Word]], spans: Sequence[Span], wording: Wording) -> bool:
    """Whether a line's words over the columns are a title's, or the rest of one."""
    texts = [text_of(run) for run in over]
    if len(over) > 1 and all(wording.mentions("basis", text) for text in texts):
        return False
    if len(over) == 1 and YEAR.search(texts[0]) and len(over[0]) > LABEL_WORDS:
        return True
    edge = 2 * spans[0].left - spans[0].right
    titled = [text for text in texts if wording.marks("title", text)]
    return any(run[0].x0 < edge for run in over) or (
        len(titled) == 1 and (len(over) == 1 or len(titled[0].split()) > LABEL_WORDS)
    )


def _is_only_unit(text: str, wording: Wording) -> bool:
    says_more = DATED.search(text) or wording.mentions("months", text) or wording.mentions("basis", text)
    return bool(wording.mentions("unit", text)) and not says_more


def _divide(
    above: Sequence[CellLine], spans: Sequence[Span], wording: Wording
) -> tuple[list[list[Word]], list[str]]:
    """The header's runs of words over the columns, top first, and the titles."""
    phrases: list[list[Word]] = []
    titles: list[str] = []
    dated, count = False, 0
    for line in reversed(above[-HEADER_LINES:]):
        runs = runs_of([replace(word, text=wording.mended(word.text)) for word in line.line.words])
        over = [run for run in runs if run[-1].x1 > spans[0].left + line.size]
        if dated and (
            _is_title(over, spans, wording) if over else wording.mentions("statement", line.line.text)
        ):
            break
        if not dated and len(over) == 1 and over[0][0].x0 < 2 * spans[0].left - spans[0].right:
            over = []
        titles += [text_of(run) for run in runs if run not in over or wording.mentions("unit", text_of(run))]
        labels = [run for run in over if not _is_only_unit(text_of(run), wording)]
        pieces = [piece for run in labels for piece in _apart_at_columns(run, spans)]
        phrases[:0] = [part for piece in pieces for part in apart_at_dates(piece)]
        dated, count = dated or any(DATED.search(text_of(run)) for run in over), count + 1
    rest = above[: len(above) - count][-TITLE_LINES:]
    return phrases, titles + [line.line.text for line in reversed(rest)]


class _Labels:
    """Finds the words of one of the class's lists in a header."""

    def __init__(self, phrases: Phrases | None) -> None:
        self._phrases = phrases or Phrases({})

    def hits(self, words: Sequence[Word]) -> list[tuple[int, str]]:
        """The place of each phrase's first word, and its meaning."""
        pairs = [(at, token) for at, word in enumerate(words) for token in tokens(word.text)]
        hits = self._phrases.outer_hits(tuple([token for _, token in pairs]))
        return [(pairs[hit.start][0], hit.name) for hit in hits if hit.name != NO_LENGTH]

    def spanning(self, phrases: Sequence[Sequence[Word]], spans: Sequence[Span]) -> list[Label]:
        """A label may go on in the line below, and two may touch."""
        labels: list[Label] = []
        for at, phrase in enumerate(phrases):
            starts = sorted({start for start, _ in self.hits(phrase)})
            for start, stop in pairwise([0, *starts[1:], len(phrase)]):
                words = phrase[start:stop]
                x0, x1 = words[0].x0, words[-1].x1
                reach = max(x1 - x0, 2 * STACK_REACH * words[0].size)
                lower = [word for other in phrases[at + 1 :] for word in other if word.y0 > words[0].y0 + 1]
                below = [word for word in lower if abs(word.x0 + word.x1 - x0 - x1) <= reach]
                hits = self.hits([*words, *below])
                place = place_of(x0, x1, spans)
                taken = any(
                    (label.x0 < x1 and x0 < label.x1) or place_of(label.x0, label.x1, spans) == place
                    for label in labels
                )
                if hits and hits[0][0] < len(words) and not taken:
                    labels.append(Label(hits[0][1], x0, x1))
        return labels


def one_season(ends: Sequence[date]) -> bool:
    apart = [abs((end - ends[0]).days) % 365 for end in ends]
    return all(min(days, 365 - days) <= SEASON_DAYS for days in apart)


def _bases(labels: Sequence[Label], spans: Sequence[Span], ends: Ends, first: int) -> Sharing:
    """Bases side by side mostly have the same periods, which settles where one ends."""
    dates = [end for end in ends if end]

    def same_periods(_: str, run: range) -> bool:
        return [ends[at] for at in run if ends[at]] * len(labels) == dates

    shared = spread(labels, spans, same_periods, first) or spread(labels, spans, lambda *_: True, first)
    return shared or Sharing([None] * len(spans), clear=not labels)


def _lengths(
    labels: Sequence[Label], spans: Sequence[Span], ends: Ends, bases: Sequence[str | None], first: int
) -> Sharing:
    """Columns under one label have different ends, and those of over six months end in one season.

    A label over two bases has as many columns of each.
    """

    def allowed(length: str, run: range) -> bool:
        keys = [(ends[at], bases[at]) for at in run if ends[at]]
        regular = length in (QUARTER, "6") or one_season([end for end, _ in keys if end])
        even = len(set(Counter([bases[at] for at in run if not spans[at].percent]).values())) == 1
        return len(set(keys)) == len(keys) and regular and even

    if shared := spread(labels, spans, allowed, first):
        return shared
    by_place = spread(labels, spans, lambda *_: True, first) if len(labels) > 1 else None
    lengths: list[str | None] = list(by_place.meanings) if by_place else [None] * len(spans)
    for basis in set(bases):
        for at in _before_a_repeat({at: end for at, end in enumerate(ends) if end and bases[at] == basis}):
            lengths[at] = QUARTER
    return Sharing(lengths, clear=False)


def _before_a_repeat(ends: Mapping[int, date]) -> list[int]:
    """The columns before the first date that comes again are most likely the quarters."""
    days = list(ends.values())
    return list(ends)[: next((at for at, day in enumerate(days) if day in days[:at]), 0)]


def _stacks(phrases: Sequence[Sequence[Word]], spans: Sequence[Span]) -> list[list[Word]]:
    """The words over each column. A date stays whole, and belongs to amounts and not to their percentages."""
    stacks: list[list[Word]] = [[] for _ in spans]
    for phrase in phrases:
        whole = is_one_date(text_of(phrase))
        for word in phrase:
            at = place_of(phrase[0].x0, phrase[-1].x1, spans) if whole else place_of(word.x0, word.x1, spans)
            if at is not None:
                stacks[at - 1 if whole and at and spans[at].percent else at].append(word)
    return stacks


def _holds_amounts(block: Block, spans: Sequence[Span], at: int) -> bool:
    """Whether a column with no readable date is as full as a period's, unlike one of note numbers."""
    filled = Counter([place_of(cell.x0, cell.x1, spans) for record in block.records for cell in record.cells])
    return filled[at] > FULL_SHARE * max(filled.values())


def _fiscal_periods(
    texts: Sequence[str], phrases: Sequence[Sequence[Word]], spans: Sequence[Span], vocabulary: Vocabulary
) -> list[Period]:
    """Columns that name a period of a financial year. Their dates are settled with the whole document."""
    lengths, bases = (
        spread(_Labels(vocabulary.meanings.get(name)).spanning(phrases, spans), spans, lambda *_: True)
        for name in ("months", "basis")
    )
    header = " ".join(map(text_of, phrases))
    periods = []
    for at, text in enumerate(texts):
        if found := fiscal_period(text, header, lengths.meanings[at] if lengths and lengths.clear else None):
            basis = bases.meanings[at] if bases else None
            periods.append(Period(at, text, None, None, str(found.months), basis, found.end))
    return periods


def read_header(block: Block, spans: Sequence[Span], vocabulary: Vocabulary, wording: Wording) -> Header:
    phrases, titles = _divide(block.above, spans, wording)
    printed = [text_of(stack) for stack in _stacks(phrases, spans)]
    amounts = [
        at
        for at, text in enumerate(printed)
        if not spans[at].percent and not wording.marks("not_period", text)
    ]
    texts = [text if at in amounts else "" for at, text in enumerate(printed)]
    title = " ".join(titles)
    day_first, month_first = (column_ends(texts, phrases, spans, title, order) for order in ("dmy", "mdy"))
    lead = sum([len(dates_in(text, "dmy")) - len(dates_in(text, "mdy")) for text in texts])
    ends = month_first if lead < 0 else day_first
    fiscal = [] if any(ends) else _fiscal_periods(texts, phrases, spans, vocabulary)
    columns = [at for at in amounts if ends[at] or _holds_amounts(block, spans, at)]
    if fiscal or not columns:
        return Header(titles, fiscal)
    basis_labels, length_labels = (
        _Labels(vocabulary.meanings.get(name)).spanning(phrases, spans) for name in ("basis", "months")
    )
    spans = [span if at in amounts else replace(span, percent=True) for at, span in enumerate(spans)]
    bases = _bases(basis_labels, spans, ends, columns[0])
    lengths = _lengths(length_labels, spans, ends, bases.meanings, columns[0])
    beside = set(wording.mentions("months", title)) - {NO_LENGTH}
    if not length_labels and len(beside) == 1:
        lengths = Sharing([beside.pop()] * len(spans), clear=True)
    others = [None if lead or other == end else other for end, other in zip(ends, month_first, strict=True)]
    periods = [
        Period(at, texts[at], ends[at], others[at], lengths.meanings[at], bases.meanings[at])
        for at in columns
    ]
    dated, undated = (periods, []) if any(ends) else ([], periods)
    return Header(titles, dated, lengths.clear, bases.clear, undated=undated)
