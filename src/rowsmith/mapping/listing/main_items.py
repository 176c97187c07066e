"""Which codes are a row's main item, such as its base rent, judged by the amounts that they carry."""

from collections import defaultdict
from decimal import Decimal
from statistics import median

from msgspec import Struct
from msgspec.structs import replace

from rowsmith.core.result import Finding, Question
from rowsmith.core.table import Row, Table
from rowsmith.core.table_class import ItemList
from rowsmith.core.values import to_money
from rowsmith.mapping.listing.meanings import printed_texts
from rowsmith.table.roles import Vocabulary

ZERO = Decimal(0)
# An item that is under this share of the usual main item is not one, though it is its row's largest.
MAIN_SHARE = Decimal("0.25")


class _Use(Struct, frozen=True):
    """One code in one row."""

    row: Row
    amount: Decimal
    is_largest: bool
    rival: Decimal
    """The row's largest main item under another code; zero if it has none."""


def _row_items(table: Table, row: Row, items: ItemList, columns: list[str]) -> dict[str, Decimal]:
    found: dict[str, Decimal] = defaultdict(Decimal)
    amounts = table.headers_of(items.amount)
    for label in table.headers_of(items.label):
        for line in row.subtables.get(label, ()):
            for header in amounts:
                found[line.values.get(label, "")] += to_money(line.values.get(header), table.context) or ZERO
    for header in columns:
        found[header] += to_money(row.values.get(header), table.context) or ZERO
    return {code: amount for code, amount in found.items() if code and amount}


def _uses(table: Table, items: ItemList, columns: list[str], known: dict[str, str]) -> dict[str, list[_Use]]:
    uses = defaultdict(list)
    for row in table.rows:
        found = _row_items(table, row, items, columns) if row.kind == "data" else {}
        largest = max(found.values(), default=ZERO)
        mains = [(amount, code) for code, amount in found.items() if known.get(code) == items.main]
        for code, amount in found.items():
            rival = max([other for other, its_code in mains if its_code != code], default=ZERO)
            uses[code].append(_Use(row, amount, amount == largest > 0, rival))
    return uses


def _is_minor(uses: list[_Use]) -> bool:
    """Whether a code mostly stands beside a larger main item, as a rent for furniture does."""
    return 2 * sum(use.rival > use.amount for use in uses) > len(uses)


def _is_main(uses: list[_Use], usual_main: Decimal) -> bool:
    """Whether a code is mostly the largest item of rows that have no main one, and of a main item's size."""
    leading = [use.amount for use in uses if use.is_largest and not use.rival]
    return 2 * len(leading) > len(uses) and median(leading) >= MAIN_SHARE * usual_main


def _settle(table: Table, items: ItemList, vocabulary: Vocabulary) -> tuple[dict[str, str], list[Finding]]:
    known = dict(table.context["meanings"].get(items.meanings, {}))
    decided = table.blueprint.meanings.get(items.meanings, {})
    columns = [header for field in items.columns for header in table.headers_of(field)]
    codes = [
        code for code in printed_texts(table, table.headers_of(items.label)) + columns if code not in decided
    ]
    mains = [code for code in codes if known.get(code) == items.main]
    guessed = (
        [code for code in mains if not vocabulary.is_listed(items.meanings, code)] if len(mains) > 1 else []
    )
    unknown = [code for code in codes if code not in known]
    if not guessed and not unknown:
        return known, []
    uses = _uses(table, items, columns, known)
    for code in guessed:
        if _is_minor(uses[code]):
            known[code] = list(vocabulary.table_class.meanings[items.meanings])[-1]
    usual = median([use.amount for code in mains for use in uses[code]] or [ZERO])
    largest = {code: rows for code in unknown if (rows := [use.row for use in uses[code] if use.is_largest])}
    question = Question("meaning", f"{items.meanings}.{items.main}", tuple(largest), table.blueprint.id)
    findings = []
    for code, rows in largest.items():
        if _is_main(uses[code], usual):
            known[code] = items.main
        elif _is_minor(uses[code]) and max(use.amount for use in uses[code]) < MAIN_SHARE * usual:
            continue
        outcome = "so it was read" if code in known else "but it was not read"
        message = (
            f"The code {code!r} is not known. It is the largest item of {len(rows)} row(s), "
            f"{outcome} as {items.main.replace('_', ' ')}."
        )
        findings.append(Finding("unknown-code", message, *rows[0].place, question=question))
    return known, findings


def settle_main_items(table: Table, vocabulary: Vocabulary) -> tuple[Table, list[Finding]]:
    """The table with a best guess at the main item's codes, and a finding for each unknown candidate."""
    findings: list[Finding] = []
    for items in vocabulary.table_class.items.values():
        if items.main and not any(table.headers_of(field) for field in items.columns[:1]):
            known, unsure = _settle(table, items, vocabulary)
            meanings = table.context["meanings"] | {items.meanings: known}
            table = replace(table, context=table.context | {"meanings": meanings})
            findings += unsure
    return table, findings
