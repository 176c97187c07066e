"""The ways that ledgers show direction, and which of them could fit one document."""

from collections.abc import Iterator, Sequence
from itertools import product

from msgspec import Struct
from msgspec.structs import replace

from rowsmith.core.job import FileAnswers
from rowsmith.core.reading import Reading
from rowsmith.core.table import Table
from rowsmith.mapping.ledger.evidence import Evidence, Forms, total_forms

Signs = dict[str, int]
NATURAL: Signs = {"plain": 1, "plus": 1, "minus": -1, "credit": 1, "debit": -1}
INVERTED: Signs = {"plain": -1, "plus": -1, "minus": 1, "credit": 1, "debit": -1}
PLAIN_OUT: Signs = {"plain": -1, "plus": 1, "minus": -1, "credit": 1, "debit": -1}
WAYS = {"in": 1, "out": -1}

# A heading gives its rows their direction only if this share of them print their figure the same way.
UNIFORM_SHARE = 0.75
# A section whose figures all have a minus, beside others with none, needs this many to show it is a habit.
HABIT_ROWS = 3
# Headings with no known meaning are tried both ways, if there are no more than this.
MOST_OPEN_HEADINGS = 5


class Convention(Struct, frozen=True):
    evidence: Evidence
    signs: dict[str, Signs]
    """By kind of column, and for the sections of money `in` and `out`."""
    sections: dict[str, str]
    owed: bool
    """Whether a plain balance is what the holder owes."""
    labelled: bool
    """Whether headers, marks or headings give the direction."""
    fee_apart: bool = False
    """Whether a row's fee is taken besides its amount, and is not already in it."""
    guessed: bool = False
    """Whether it gives a way to headings that have no known meaning."""
    led_by_balance: bool = False

    @property
    def expected(self) -> bool:
        """Whether it agrees with the labels that say what kind of account this is."""
        return self.owed == self.evidence.owed

    def applied_to(self, table: Table) -> Table:
        meanings = table.context["meanings"] | {"section": self.sections, "marker": self.evidence.markers}
        context = {"signs": self.signs, "owed": self.owed, "meanings": meanings}
        fees = {"fee_apart": self.fee_apart} if table.headers_of("fee") else {}
        return replace(table, context=table.context | context | fees)


def _one_way(way: int, groups: Sequence[Forms]) -> Signs:
    """Columns or sections that go one way. Where one mixes signs, the rarer sign marks a reversal."""
    mixed = total_forms(forms for forms in groups if forms["minus"] and forms["plain"] + forms["plus"])
    every = total_forms(groups)
    mostly_minus = mixed["minus"] > mixed["plain"] + mixed["plus"]
    minus_is_usual = every["minus"] >= min(HABIT_ROWS, every.total()) > 0 and not mixed
    return {
        "plain": -way if mostly_minus else way,
        "plus": way if every["plus"] > every["plain"] + every["minus"] else 1,
        "minus": way if mostly_minus or minus_is_usual else -way,
        "credit": 1,
        "debit": -1,
    }


def _amount_signs(evidence: Evidence, answers: FileAnswers) -> list[Signs]:
    """What each form means in a column for both ways. Where only one way is marked, plain is the other."""
    forms = evidence.amounts
    marked = {"in"} if forms["credit"] else set()
    marked |= {"out"} if forms["debit"] else set()
    marked |= set(evidence.markers.values())
    if marked and not forms["minus"]:
        return [NATURAL if "out" in marked else PLAIN_OUT]
    if answers.direction == "in":
        return [NATURAL]
    if answers.direction == "out":
        return [INVERTED if forms["minus"] else PLAIN_OUT]
    if forms["plus"] and forms["plain"] and not forms["minus"]:
        return [PLAIN_OUT]
    # Most of a ledger's rows are money out.
    mostly_plain = forms["plain"] > 2 * forms["minus"]
    plain_goes_out = evidence.plain_goes_in < 0 if evidence.plain_goes_in else mostly_plain
    return [INVERTED, NATURAL] if plain_goes_out else [NATURAL, INVERTED]


def _side_orders(evidence: Evidence, answers: FileAnswers) -> tuple[int, ...]:
    """1 keeps the columns for money out and money in as the blueprint has them, and -1 swaps them."""
    if evidence.sides_named is not False:
        return (1,)
    if answers.direction:
        return (-WAYS[answers.direction],)
    return (1, -1) if evidence.debits.total() >= evidence.credits.total() else (-1, 1)


def _section_choices(meanings: dict[str, str], by_heading: dict[str, Forms]) -> Iterator[dict[str, str]]:
    uniform = [
        heading
        for heading, forms in by_heading.items()
        if heading and max(forms.values()) >= UNIFORM_SHARE * forms.total()
    ]
    known = {heading: meanings[heading] for heading in uniform if meanings.get(heading) in WAYS}
    if known:
        yield known
    yield {}
    unknown = [heading for heading in uniform if heading not in known and by_heading[heading]["plain"]]
    if len(by_heading) > 1 and 0 < len(unknown) <= MOST_OPEN_HEADINGS:
        for ways in product(("out", "in"), repeat=len(unknown)):
            yield known | dict(zip(unknown, ways, strict=True))


def conventions(reading: Reading, evidence: Evidence, answers: FileAnswers) -> Iterator[Convention]:
    """The conventions that could fit, the likeliest first."""
    forms, owed = evidence.amounts, evidence.owed
    meanings = {
        text: way for table in reading.tables for text, way in table.context["meanings"]["section"].items()
    }
    told = forms["credit"] or forms["debit"] or evidence.markers or evidence.sides_named or answers.direction
    fees = (False, True) if evidence.has_fees else (False,)
    # One row with the wrong sign would add up if its balances were turned round too.
    several = forms.total() + evidence.debits.total() + evidence.credits.total() > 1
    kinds = (owed, not owed) if several else (owed,)
    choices = list(product(_amount_signs(evidence, answers), _side_orders(evidence, answers), fees))
    for sections in _section_choices(meanings, evidence.by_heading):
        headed = {
            way: _one_way(sign, [evidence.by_heading[h] for h in sections if sections[h] == way])
            for way, sign in WAYS.items()
        }
        labelled = bool(told) or len({sections[heading] for heading in sections.keys() & meanings}) > 1
        guessed = not sections.keys() <= meanings.keys()
        for (amount, order, fee_apart), is_owed in product(choices, kinds):
            columns = {
                "amount": amount,
                "debit": _one_way(-order, [evidence.debits]),
                "credit": _one_way(order, [evidence.credits]),
                "balance": INVERTED if is_owed else NATURAL,
            }
            yield Convention(evidence, columns | headed, sections, is_owed, labelled, fee_apart, guessed)
    if set(forms) == {"plain"} and any(table.headers_of("balance") for table in reading.tables):
        balance = INVERTED if owed else NATURAL
        signs = {"amount": NATURAL, "debit": INVERTED, "credit": NATURAL, "balance": balance}
        yield Convention(evidence, signs, {}, owed, labelled=False, led_by_balance=True)
