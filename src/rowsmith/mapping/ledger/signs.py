"""The ways that ledgers show direction, and the evidence for each in one document."""

from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import product

from msgspec import Struct
from msgspec.structs import replace

from rowsmith.core.blueprint import RULES
from rowsmith.core.job import FileAnswers
from rowsmith.core.reading import Plan, Reading
from rowsmith.core.result import Check, Finding, Question
from rowsmith.core.table import Row, Table
from rowsmith.core.values import to_figure
from rowsmith.table.roles import Vocabulary

Signs = dict[str, int]
NATURAL: Signs = {"plain": 1, "plus": 1, "minus": -1, "credit": 1, "debit": -1}
INVERTED: Signs = {"plain": -1, "plus": -1, "minus": 1, "credit": 1, "debit": -1}
PLAIN_OUT: Signs = {"plain": -1, "plus": 1, "minus": -1, "credit": 1, "debit": -1}

# A heading gives its rows their direction only if this share of them print their figure the same way.
UNIFORM_SHARE = 0.75
# Headings with no known meaning are tried both ways, if there are no more than this.
MOST_OPEN_HEADINGS = 5
SAMPLED_ROWS = 2000


class Convention(Struct, frozen=True):
    signs: dict[str, Signs]
    """By kind of column, and for the sections of money `in` and `out`."""
    sections: dict[str, str]
    owed: bool
    """Whether a plain balance is what the holder owes."""
    expected: bool
    """Whether that agrees with the labels that say what kind of account this is."""
    labelled: bool
    """Whether headers, marks or headings give the direction."""
    led_by_balance: bool = False

    def applied_to(self, table: Table) -> Table:
        meanings = table.context["meanings"] | {"section": self.sections}
        return replace(
            table, context=table.context | {"signs": self.signs, "owed": self.owed, "meanings": meanings}
        )


def _forms(reading: Reading, field: str) -> Iterator[tuple[Row, str]]:
    for table in reading.tables:
        for header in table.headers_of(field):
            for row in table.rows[:: len(table.rows) // SAMPLED_ROWS + 1]:
                figure = (
                    to_figure(row.values.get(header), reading.decimal_mark) if row.kind == "data" else None
                )
                if figure and figure[0]:
                    yield row, figure[1]


def _one_way(way: int, forms: Counter[str]) -> Signs:
    """A column or section that goes one way. A minus there is a reversal, unless most figures have one."""
    minus = way if forms["minus"] > forms["plain"] + forms["plus"] else -way
    return {
        "plain": way,
        "plus": way if forms["plus"] > forms["plain"] else 1,
        "minus": minus,
        "credit": 1,
        "debit": -1,
    }


def _amount_signs(forms: Counter[str], answers: FileAnswers) -> list[Signs]:
    if forms["credit"] and not forms["debit"] and not forms["minus"]:
        return [PLAIN_OUT]
    if forms["debit"] and not forms["minus"]:
        return [NATURAL]
    if answers.direction:
        return [NATURAL if answers.direction == "in" else INVERTED if forms["minus"] else PLAIN_OUT]
    if forms["plus"] and forms["plain"] and not forms["minus"]:
        return [PLAIN_OUT]
    # Most of a ledger's rows are money out.
    return [INVERTED, NATURAL] if 2 * forms["minus"] < forms["plain"] else [NATURAL, INVERTED]


def _section_choices(reading: Reading, by_heading: dict[str, Counter[str]]) -> Iterator[dict[str, str]]:
    meanings = {
        text: way for table in reading.tables for text, way in table.context["meanings"]["section"].items()
    }
    uniform = {
        h: forms
        for h, forms in by_heading.items()
        if h and max(forms.values()) >= UNIFORM_SHARE * forms.total()
    }
    known = {heading: meanings[heading] for heading in uniform if meanings.get(heading) in ("in", "out")}
    if known:
        yield known
    yield {}
    unknown = [heading for heading, forms in uniform.items() if heading not in known and forms["plain"]]
    if len(by_heading) > 1 and len(unknown) <= MOST_OPEN_HEADINGS:
        for ways in product(("out", "in"), repeat=len(unknown)) if unknown else ():
            yield known | dict(zip(unknown, ways, strict=True))


def _is_owed(reading: Reading, forms: Counter[str]) -> bool:
    """Whether the labels are a card's. An account whose figures are mostly minus may only advertise one."""
    names = {fact.name for fact in reading.facts}
    return "owed" in names and not ("held" in names and forms["minus"] > forms["plain"])


def _sides_are_named(reading: Reading, vocabulary: Vocabulary) -> bool | None:
    """Whether a header or a stored decision says which column is money out; None with no such columns."""
    named = [
        table.blueprint.author != RULES or side in vocabulary.scores(header)
        for table in reading.tables
        for side in ("debit", "credit")
        for header in table.headers_of(side)
    ]
    return any(named) if named else None


def conventions(reading: Reading, vocabulary: Vocabulary, answers: FileAnswers) -> Iterator[Convention]:
    """The conventions that could fit, the likeliest first."""
    by_heading: dict[str, Counter[str]] = {}
    for row, form in _forms(reading, "amount"):
        by_heading.setdefault(row.sections[-1] if row.sections else "", Counter())[form] += 1
    forms = sum(by_heading.values(), Counter[str]())
    debits, credits = (Counter(form for _, form in _forms(reading, side)) for side in ("debit", "credit"))
    owed, named = _is_owed(reading, forms), _sides_are_named(reading, vocabulary)
    # Of two unnamed columns, the fuller is likelier to be money out. An answer speaks of the left one.
    likelier = 1 if debits.total() >= credits.total() else -1
    swaps = (
        (1,)
        if named is not False
        else (likelier, -likelier)
        if not answers.direction
        else (1 if answers.direction == "out" else -1,)
    )
    marked = forms["credit"] or forms["debit"] or any(t.context["meanings"]["marker"] for t in reading.tables)
    meanings = {text for table in reading.tables for text in table.context["meanings"]["section"]}
    for sections in _section_choices(reading, by_heading):
        ways = {
            way: _one_way(sign, sum((by_heading[h] for h in sections if sections[h] == way), Counter[str]()))
            for way, sign in (("in", 1), ("out", -1))
        }
        headed = len({way for heading, way in sections.items() if heading in meanings}) > 1
        labelled = bool(marked or named or headed or answers.direction)
        for amount, swap, is_owed in product(_amount_signs(forms, answers), swaps, (owed, not owed)):
            columns = {"amount": amount, "debit": _one_way(-swap, debits), "credit": _one_way(swap, credits)}
            signs = columns | ways | {"balance": INVERTED if is_owed else NATURAL}
            yield Convention(signs, sections, is_owed, is_owed == owed, labelled)
    if set(forms) == {"plain"} and any(table.headers_of("balance") for table in reading.tables):
        signs = {
            "amount": NATURAL,
            "debit": INVERTED,
            "credit": NATURAL,
            "balance": INVERTED if owed else NATURAL,
        }
        yield Convention(signs, {}, owed, expected=True, labelled=False, led_by_balance=True)


def direction_support(plan: Plan, convention: Convention) -> int:
    """Above 0 where labels bear a convention out, and below 0 where printed totals show it reversed."""
    if convention.labelled:
        return 1
    amounts = [amount for entry in plan.entries if (amount := entry.fields["amount"])]
    flows = {
        "total_in": sum([amount for amount in amounts if amount > 0], Decimal(0)),
        "total_out": -sum([amount for amount in amounts if amount < 0], Decimal(0)),
    }
    votes = 0
    for fact in plan.reading.facts:
        if (
            fact.name in flows
            and (figure := to_figure(fact.cell.text, plan.reading.decimal_mark))
            and figure[0]
        ):
            other = flows["total_in" if fact.name == "total_out" else "total_out"]
            votes += (figure[0] == flows[fact.name]) - (figure[0] == other)
    return votes


def direction_doubt(plan: Plan, convention: Convention, checks: Sequence[Check]) -> list[Finding]:
    """Sums cannot prove which way a whole ledger goes: a card's add up as well when it is read as an account."""
    unopened = [table for table in plan.reading.tables if table.context["opening_balance"] is None]
    if convention.led_by_balance and unopened:
        message = "No sign or opening balance shows which way the first amount goes."
        return [Finding("direction", message, *unopened[0].rows[0].place)]
    if not plan.entries or direction_support(plan, convention) > 0:
        return []
    if all(convention.sections.keys() & plan.row_of(entry).sections for entry in plan.entries):
        return []
    forms = Counter(form for _, form in _forms(plan.reading, "amount"))
    outgoing = sum((entry.fields["amount"] or 0) < 0 for entry in plan.entries)
    mostly_out = 2 * outgoing >= len(plan.entries)
    held = not convention.owed and any(fact.name == "held" for fact in plan.reading.facts)
    if any(check.passed and not check.advisory for check in checks):
        settled = mostly_out or held or (not convention.owed and 4 * outgoing >= len(plan.entries))
    else:
        signed = (
            forms["minus"] >= forms["plain"]
            or forms["plus"]
            or (held and forms["minus"] and outgoing == forms["minus"])
        )
        settled = bool(forms and (signed or (convention.owed and mostly_out)))
    if settled:
        return []
    what = "an amount with no sign" if forms else "the left column of amounts"
    message = f"Nothing shows whether {what} is money in or money out. Say which with --direction."
    return [Finding("direction", message, question=Question("direction", "direction", ("in", "out")))]
