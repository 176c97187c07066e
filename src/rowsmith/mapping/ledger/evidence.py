"""What a ledger shows about direction before any sum is tried: the forms of its figures, and its labels."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from msgspec import Struct

from rowsmith.core.blueprint import RULES
from rowsmith.core.reading import Reading
from rowsmith.core.table import Row, Table
from rowsmith.core.values import to_figure
from rowsmith.table.roles import Vocabulary

Forms = Counter[str]
"""How many figures are printed plain, with a minus or a plus, or with a credit or a debit mark."""

SAMPLED_ROWS, SAMPLED_DESCRIPTIONS = 2000, 100
# One card's label may be a checking account's small print; this many different ones are not.
CARD_LABELS = 2


class Evidence(Struct, frozen=True):
    by_heading: dict[str, Forms]
    """The forms in the column for both ways, by section."""
    amounts: Forms
    debits: Forms
    credits: Forms
    markers: dict[str, str]
    """The codes that give rows their direction, if they can be trusted to."""
    sides_named: bool | None
    """Whether a header or a stored decision says which column is money out; None with no such columns."""
    owed: bool
    """Whether the balances are likelier to be what the holder owes."""
    kind_certain: bool
    """Whether the labels leave no doubt that this is a card, or that it is the holder's own money."""
    may_be_card: bool
    plain_goes_in: int
    """Above 0 where descriptions suggest that a plain figure is money in. This never settles anything."""
    has_fees: bool


def total_forms(groups: Iterable[Forms]) -> Forms:
    return sum(groups, Counter[str]())


def _printed(reading: Reading, field: str) -> Iterator[tuple[Table, Row, str]]:
    """A sample of the rows that have a figure other than zero in this field, each with its form."""
    for table in reading.tables:
        for header in table.headers_of(field):
            for row in table.rows[:: len(table.rows) // SAMPLED_ROWS + 1]:
                figure = to_figure(row.values.get(header), reading.decimal_mark)
                if row.kind == "data" and figure and figure[0]:
                    yield table, row, figure[1]


def _sides_are_named(reading: Reading, vocabulary: Vocabulary) -> bool | None:
    named = [
        table.blueprint.author != RULES or side in vocabulary.scores(header)
        for table in reading.tables
        for side in ("debit", "credit")
        for header in table.headers_of(side)
    ]
    return any(named) if named else None


def _markers(amounts: list[tuple[Table, Row, str]], vocabulary: Vocabulary) -> dict[str, str]:
    """The codes' meanings, unless the amounts' own signs disagree or the column may mean something else."""
    meanings: dict[str, str] = {}
    signs: dict[str | None, set[bool]] = defaultdict(set)
    declared = False
    for table in {id(table): table for table, _, _ in amounts}.values():
        meanings |= table.context["meanings"]["marker"]
        declared |= table.blueprint.author != RULES
        declared |= any("marker" in vocabulary.scores(header) for header in table.headers_of("marker"))
    for table, row, form in amounts if meanings else ():
        for header in table.headers_of("marker"):
            signs[meanings.get(row.values.get(header, ""))].add(form == "minus")
    if any(len(found) > 1 for found in signs.values()):
        return {}
    # A lone C on every row may stand for "cleared".
    spelt_out = all(len(code) > 1 for code in meanings)
    return meanings if declared or spelt_out or len(signs) > 1 else {}


def _plain_goes_in(amounts: list[tuple[Table, Row, str]], vocabulary: Vocabulary) -> int:
    votes = 0
    for table, row, form in amounts[:SAMPLED_DESCRIPTIONS]:
        text = " ".join(row.values.get(header, "") for header in table.headers_of("description"))
        names = vocabulary.labels.names(text)
        way = ("usually_in" in names) - ("usually_out" in names)
        votes += -way if form == "minus" else way
    return votes


def _kind_of_account(reading: Reading, forms: Forms) -> tuple[bool, bool, bool]:
    """Whether it is likelier a card, whether that is certain, and whether it could be one."""
    owed, held, card = (
        {fact.label for fact in reading.facts if fact.name == name} for name in ("owed", "held", "card")
    )
    mostly_minus = forms["minus"] > forms["plain"]
    if owed and not (held and mostly_minus):
        return True, not held or len(owed) >= CARD_LABELS, True
    if card and not held and forms["plain"] > 2 * forms["minus"] and not forms["debit"]:
        return True, False, True
    return False, bool(held) and not card, bool(owed or card)


def gather_evidence(reading: Reading, vocabulary: Vocabulary) -> Evidence:
    amounts = list(_printed(reading, "amount"))
    by_heading: dict[str, Forms] = defaultdict(Counter)
    for _, row, form in amounts:
        by_heading[row.sections[-1] if row.sections else ""][form] += 1
    forms = total_forms(by_heading.values())
    debits, credits = (Counter(form for *_, form in _printed(reading, side)) for side in ("debit", "credit"))
    return Evidence(
        dict(by_heading),
        forms,
        debits,
        credits,
        _markers(amounts, vocabulary),
        _sides_are_named(reading, vocabulary),
        *_kind_of_account(reading, forms),
        _plain_goes_in(amounts, vocabulary),
        any(_printed(reading, "fee")),
    )
