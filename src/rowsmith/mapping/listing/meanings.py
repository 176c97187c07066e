"""What the codes, statuses and headings of one list mean."""

from collections.abc import Iterator
from decimal import Decimal

from msgspec.structs import replace

from rowsmith.core.result import Finding, Question
from rowsmith.core.table import Row, Table
from rowsmith.core.table_class import ItemList, TableClass
from rowsmith.core.values import to_money
from rowsmith.table.roles import Vocabulary

Meanings = dict[str, dict[str, str]]


def _texts(table: Table, headers: list[str]) -> dict[str, None]:
    texts: dict[str, None] = {}
    for header in headers:
        for row in table.rows:
            if header in table.blueprint.subtables:
                texts.update(
                    dict.fromkeys(line.values.get(header, "") for line in row.subtables.get(header, ()))
                )
            else:
                texts[row.values.get(header) or row.extra_data.get(header, "")] = None
    return texts


def find_meanings(table: Table, vocabulary: Vocabulary) -> Meanings:
    table_class = vocabulary.table_class
    meanings: Meanings = {}
    for kind, fields in table_class.options.get("meanings_of", {}).items():
        texts = _texts(table, [header for field in fields for header in table.headers_of(field)])
        meanings[kind] = {text: found for text in texts if text and (found := vocabulary.meaning(kind, text))}
    for items in table_class.items.values():
        for at, field in enumerate(items.columns):
            for header in table.headers_of(field):
                if found := items.main if at == 0 else vocabulary.meaning(items.meanings, header):
                    meanings.setdefault(items.meanings, {})[header] = found
    headings = dict.fromkeys(
        heading for sections in dict.fromkeys(row.sections for row in table.rows) for heading in sections
    )
    meanings["section"] = {
        text: found for text in headings if (found := vocabulary.sole_meaning("section", text))
    }
    stated = vocabulary.meanings.get("section")
    meanings["group"] = {text: "group" for text in headings if not (stated and stated.names(text))}
    for kind, decided in table.blueprint.meanings.items():
        meanings[kind] = meanings.get(kind, {}) | decided
    return meanings


def _item_columns(table: Table, items: ItemList) -> list[str]:
    return [header for field in items.columns for header in table.headers_of(field)]


def _row_items(table: Table, row: Row, items: ItemList) -> Iterator[tuple[str, Decimal]]:
    amounts = table.headers_of(items.amount)
    for label in table.headers_of(items.label):
        for line in row.subtables.get(label, ()):
            figures = [to_money(line.values.get(header), table.context) or 0 for header in amounts]
            yield line.values.get(label, ""), sum(figures, Decimal(0))
    for header in _item_columns(table, items):
        yield header, to_money(row.values.get(header), table.context) or Decimal(0)


def _largest_unknown(table: Table, items: ItemList, known: dict[str, str]) -> dict[str, list[Row]]:
    """The rows in which each code with no known meaning is the largest item."""
    codes = [*_texts(table, table.headers_of(items.label)), *_item_columns(table, items)]
    largest: dict[str, list[Row]] = {}
    for row in table.rows if any(code and code not in known for code in codes) else ():
        found = _row_items(table, row, items) if row.kind == "data" else ()
        code, amount = max(found, key=lambda item: item[1], default=("", 0))
        if amount > 0 and code and code not in known:
            largest.setdefault(code, []).append(row)
    return largest


def settle_main_items(table: Table, table_class: TableClass) -> tuple[Table, list[Finding]]:
    """A code with no known meaning that is its row's largest is taken for the main item, and flagged."""
    findings = []
    for items in table_class.items.values():
        if not items.main or any(table.headers_of(field) for field in items.columns[:1]):
            continue
        known = table.context["meanings"].get(items.meanings, {})
        largest = _largest_unknown(table, items, known)
        question = Question("meaning", f"{items.meanings}.{items.main}", tuple(largest), table.blueprint.id)
        for code, rows in largest.items():
            message = (
                f"The code {code!r} is not known. It is the largest item of {len(rows)} row(s), "
                f"so it was read as {items.main.replace('_', ' ')}."
            )
            findings.append(Finding("unknown-code", message, *rows[0].place, question=question))
        meanings = table.context["meanings"] | {items.meanings: known | dict.fromkeys(largest, items.main)}
        table = replace(table, context=table.context | {"meanings": meanings})
    return table, findings
