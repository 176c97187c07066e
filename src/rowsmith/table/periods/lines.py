"""What each line item of a statement means, which part it is in, and where the sums end."""

from collections.abc import Sequence

from msgspec import Struct

from rowsmith.table.periods.items import Item
from rowsmith.table.periods.settings import BARE_TOTAL, Kind, routes
from rowsmith.table.periods.wording import Wording, label_key

# No statement sums more lines than this, and the search for sums grows faster than the lines do.
MOST_ITEMS = 200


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


def find_meanings(items: Sequence[Item], name: str, kind: Kind, wording: Wording) -> Meanings:
    own = [wording.meaning(name, item.text) if label_key(item.text) else BARE_TOTAL for item in items]
    headings = [[wording.meaning(name, heading.text) for heading in item.headings] for item in items]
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


def explain(items: Sequence[Item], meanings: Meanings, kind: Kind, wording: Wording) -> list[Sense]:
    """A line with an unknown label has the meaning of the heading that it is indented under."""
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
            part = _entered(kind, part, opener, after=False)
        if heading and not item.is_under(heading):
            heading_meaning = None
        if meaning is None and heading_meaning in routes(kind.parts[part].lines):
            meaning = heading_meaning
        total = meaning in (BARE_TOTAL, *kind.results, *routes(kind.parts[part].totals))
        total = total or wording.marks("total", item.text)
        senses.append(
            Sense(meaning, part, total, wording.marks("less", item.text), meaning != meanings.own[at])
        )
        if meaning not in meanings.own[at + 1 : meanings.end]:
            part = _entered(kind, part, meaning, after=True)
    return senses
