"""What each line item of a statement means, which part it is in, and where the sums end."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from rowsmith.table.periods.items import Item
from rowsmith.table.periods.settings import BARE_TOTAL, Kind, routes
from rowsmith.table.periods.wording import Wording, label_key

# No statement sums more lines than this, and the search for sums grows faster than the lines do.
MOST_ITEMS = 200
# Below this, OCR is as likely to have a word wrong as right.
LEGIBLE_CONFIDENCE = 0.5


class Sense(Struct, frozen=True, omit_defaults=True):
    """One line item as the class's words explain it."""

    meaning: str | None = None
    part: str | None = None
    """None below the line at which the sums end."""
    total: bool = False
    """Whether its label says that it sums other lines."""
    less: bool = False
    """Whether its label says that it is taken away."""
    inherited: bool = False
    """Whether the meaning is its heading's."""
    illegible: bool = False
    """Whether OCR is unsure of most of its label."""


class Meanings(Struct, frozen=True):
    """The meanings of a table's labels in one kind of statement."""

    own: list[str | None]
    headings: list[list[str | None]]
    end: int
    """How many items take part in the sums; 0 where their last line is not found."""
    unmet: int
    """How many of the kind's needs, the last line among them, the table does not meet."""


def _end(meanings: Sequence[str | None], kind: Kind) -> int:
    seen: set[str | None] = set()
    for at, meaning in enumerate(meanings):
        if meaning in kind.ends_at and not seen.isdisjoint(kind.ends_at[meaning]):
            return at + 1
        seen.add(meaning)
    return max([at + 1 for at, meaning in enumerate(meanings) if meaning in kind.else_ends_at], default=0)


def _rename(own: list[str | None], headings: Sequence[Sequence[str | None]], kind: Kind) -> None:
    for entry, followers in kind.renamed_before.items():
        first = next((at for at, m in enumerate(own) if not {m, *headings[at]}.isdisjoint(followers)), 0)
        if first:
            own[first - 1] = routes((entry,)).get(own[first - 1] or "", own[first - 1])
    for entry, leaders in kind.renamed_after.items():
        first = next((at for at, meaning in enumerate(own) if meaning in leaders), len(own))
        own[first:] = [routes((entry,)).get(meaning or "", meaning) for meaning in own[first:]]


def with_blank_lines(items: Sequence[Item], name: str, kind: Kind, wording: Wording) -> list[Item]:
    """A line that is nil in every column may print nothing, and OCR loses dashes."""
    found: list[Item] = []
    for item in items:
        meaning = wording.meaning(name, item.text) if item.headings else None
        blank = [
            h
            for h in item.headings
            if meaning in kind.blank_before.get(wording.meaning(name, h.text) or "", ())
        ]
        if blank:
            last = item.headings.index(blank[-1])
            found.append(replace(blank[-1], headings=item.headings[:last]))
            item = replace(item, headings=item.headings[last + 1 :])
        found.append(item)
    return found


def find_meanings(items: Sequence[Item], name: str, kind: Kind, wording: Wording) -> Meanings:
    own = [wording.meaning(name, item.text) if label_key(item.text) else BARE_TOTAL for item in items]
    headings = [[wording.meaning(name, heading.text) for heading in item.headings] for item in items]
    _rename(own, headings, kind)
    end = _end(own[:MOST_ITEMS], kind)
    found = {*own[: end or None], *[meaning for above in headings[: end or None] for meaning in above]}
    return Meanings(own, headings, end, sum(map(found.isdisjoint, kind.needs)) + (not end))


def _entered(kind: Kind, part: str, meaning: str | None, after: bool) -> str:
    for name, other in kind.parts.items():
        if meaning in (other.starts_after if after else other.starts_at) and part in (
            other.follows or [part]
        ):
            return name
    return part


def _note(item: Item, heading: Item | None, wording: Wording) -> str | None:
    """A label such as `Basic` means something only together with its heading."""
    alone = wording.meaning("notes", item.text)
    return alone or (wording.meaning("notes", f"{heading.text} {item.text}") if heading else None)


def _is_illegible(item: Item) -> bool:
    words = [word for line in item.lines for word in line.words if label_key(word.text)]
    return 2 * sum([word.confidence < LEGIBLE_CONFIDENCE for word in words]) > len(words)


def explain(items: Sequence[Item], meanings: Meanings, kind: Kind, wording: Wording) -> list[Sense]:
    """A line with an unknown label has the meaning of the heading that it is indented under.

    A total that is printed above its lines does not close its part.
    """
    senses = []
    part = next(iter(kind.parts))
    heading, heading_meaning = None, None
    for at, item in enumerate(items):
        meaning = meanings.own[at]
        if item.headings:
            heading, heading_meaning = item.headings[-1], meanings.headings[at][-1]
        if at >= meanings.end:
            above = Item(item.lines, [c for h in item.headings for c in h.label], {}, 0)
            heading = above if item.headings else heading
            senses.append(Sense(_note(item, heading, wording)))
            continue
        for opener in (*meanings.headings[at], meaning):
            entered = _entered(kind, part, opener, after=False)
            if set(kind.parts[entered].not_before).isdisjoint(meanings.own[at : meanings.end]):
                part = entered
        if heading and not item.is_under(heading):
            heading_meaning = None
        if meaning is None and heading_meaning in routes(kind.parts[part].lines):
            meaning = heading_meaning
        total = meaning in (BARE_TOTAL, *kind.results, *routes(kind.parts[part].totals))
        total = total or wording.marks("total", item.text)
        less, inherited = wording.marks("less", item.text), meaning != meanings.own[at]
        senses.append(Sense(meaning, part, total, less, inherited, _is_illegible(item)))
        leads = total and meaning not in kind.results and (not at or senses[-2].part != part)
        if not leads and meaning not in meanings.own[at + 1 : meanings.end]:
            part = _entered(kind, part, meaning, after=True)
    return senses
