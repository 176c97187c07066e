"""The ways that ledgers show direction, and the evidence for each in one document."""

from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import product

from msgspec import Struct
from msgspec.structs import replace

from rowsmith.core.job import FileAnswers
from rowsmith.core.reading import Plan, Reading
from rowsmith.core.result import Check, Finding, Question
from rowsmith.core.table import Row, Table
from rowsmith.core.values import to_figure
from rowsmith.table.fitting import is_unnamed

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


def _amount_signs(forms: Counter[str], owed: bool, answers: FileAnswers) -> list[Signs]:
    if forms["credit"] and not forms["debit"] and not forms["minus"]:
        return [PLAIN_OUT]
    if forms["debit"] and not forms["minus"]:
        return [NATURAL]
    if answers.direction:
        return [NATURAL if answers.direction == "in" else INVERTED if forms["minus"] else PLAIN_OUT]
    if forms["plus"] and forms["plain"] and not forms["minus"]:
        return [PLAIN_OUT]
    return (
        [INVERTED, NATURAL]
        if owed and forms["minus"] <= forms["plain"] + forms["plus"]
        else [NATURAL, INVERTED]
    )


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


def conventions(reading: Reading, answers: FileAnswers) -> Iterator[Convention]:
    """The conventions that could fit, the likeliest first."""
    owed = any(fact.name == "owed" for fact in reading.facts)
    by_heading: dict[str, Counter[str]] = {}
    for row, form in _forms(reading, "amount"):
        by_heading.setdefault(row.sections[-1] if row.sections else "", Counter())[form] += 1
    forms = sum(by_heading.values(), Counter[str]())
    debits, credits = (Counter(form for _, form in _forms(reading, side)) for side in ("debit", "credit"))
    sides = [
        header
        for table in reading.tables
        for side in ("debit", "credit")
        for header in table.headers_of(side)
    ]
    guessed = any(map(is_unnamed, sides)) and not answers.direction
    marked = bool(forms["credit"] or forms["debit"]) or any(
        table.context["meanings"]["marker"] for table in reading.tables
    )
    meanings = {text for table in reading.tables for text in table.context["meanings"]["section"]}
    for sections in _section_choices(reading, by_heading):
        ways = {
            way: _one_way(sign, sum((by_heading[h] for h in sections if sections[h] == way), Counter[str]()))
            for way, sign in (("in", 1), ("out", -1))
        }
        labelled = (
            marked
            or (bool(sides) and not guessed)
            or len({sections[h] for h in sections if h in meanings}) > 1
        )
        swaps = (
            (-1,)
            if answers.direction == "in" and any(map(is_unnamed, sides))
            else (1, -1)
            if guessed
            else (1,)
        )
        for amount, swap, is_owed in product(_amount_signs(forms, owed, answers), swaps, (owed, not owed)):
            signs = {
                "amount": amount,
                "debit": _one_way(-swap, debits),
                "credit": _one_way(swap, credits),
                "balance": INVERTED if is_owed else NATURAL,
            }
            yield Convention(
                signs | ways, sections, is_owed, is_owed == owed, labelled or bool(answers.direction)
            )
    if forms and set(forms) == {"plain"} and any(table.headers_of("balance") for table in reading.tables):
        signs = {
            "amount": NATURAL,
            "debit": INVERTED,
            "credit": NATURAL,
            "balance": INVERTED if owed else NATURAL,
        }
        yield Convention(signs, {}, owed, expected=True, labelled=False, led_by_balance=True)


def direction_support(plan: Plan, convention: Convention) -> int:
    """Above 0 where labels bear a convention out, and below 0 where printed totals show it reversed."""
    amounts = [amount for entry in plan.entries if (amount := entry.fields["amount"])]
    flows = {
        "total_in": sum([amount for amount in amounts if amount > 0], Decimal(0)),
        "total_out": -sum([amount for amount in amounts if amount < 0], Decimal(0)),
    }
    if convention.labelled:
        return 1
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


def direction_doubt(
    plan: Plan, convention: Convention, checks: Sequence[Check], answers: FileAnswers
) -> list[Finding]:
    """Sums cannot prove which way a whole ledger goes, so something printed must show it."""
    if answers.direction or not plan.entries or direction_support(plan, convention) > 0:
        return []
    forms = Counter(form for _, form in _forms(plan.reading, "amount"))
    has_balances = any(check.passed and not check.advisory for check in checks)
    spending = (
        forms["minus"] * 2 >= forms["plain"] > 0 or (forms["minus"] and not forms["plain"]) or forms["plus"]
    )
    headed = all(
        plan.row_of(entry).sections[-1:] and plan.row_of(entry).sections[-1] in convention.sections
        for entry in plan.entries
    )
    if has_balances or convention.owed or spending or headed:
        return []
    message = (
        "Nothing shows whether an amount with no sign is money in or money out. Say which with --direction."
    )
    return [Finding("direction", message, question=Question("direction", "direction", ("in", "out")))]
