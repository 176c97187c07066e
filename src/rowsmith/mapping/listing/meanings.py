"""What the codes, statuses and headings of one list mean."""

from collections.abc import Iterable

from rowsmith.core.table import Table
from rowsmith.mapping.readers.rows import to_boolean
from rowsmith.table.roles import Vocabulary

Meanings = dict[str, dict[str, str]]


def printed_texts(table: Table, headers: Iterable[str]) -> list[str]:
    """The different texts under some headers, in the order in which they are first printed."""
    texts: list[str | None] = []
    for header in headers:
        if header in table.blueprint.subtables:
            texts += [line.values.get(header) for row in table.rows for line in row.subtables.get(header, ())]
        else:
            cells = (row.cells.get(header) for row in table.rows)
            texts += [
                row.values.get(header) or row.extra_data[header]
                for row, held in zip(table.rows, cells, strict=True)
                if held and held[0].type != "money" and held[0].type != "date"
            ]
    return [text for text in dict.fromkeys(texts) if text]


def _heading_meanings(table: Table, vocabulary: Vocabulary) -> Meanings:
    """A heading gives a state, or names a group, or names the subject where nothing above the table does."""
    stacks = dict.fromkeys(row.sections for row in table.rows)
    subject_field = vocabulary.table_class.options.get("subject", "")
    subject = table.context.get(subject_field)
    meanings: Meanings = {"section": {}, "group": {}, "subject": {}}
    for text in dict.fromkeys(heading for sections in stacks for heading in sections):
        if state := vocabulary.sole_state(text):
            meanings["section"][text] = state
        elif not vocabulary.states_in(text):
            unnamed = not subject and not table.headers_of(subject_field)
            is_subject = text == subject or (unnamed and "group" not in vocabulary.labels.names(text))
            kind = "subject" if subject_field and is_subject else "group"
            meanings[kind][text] = kind
    return meanings


def _answers(table: Table, header: str, kind: str, vocabulary: Vocabulary) -> dict[str, str]:
    """What yes and no mean under a header that asks whether a row is in one state."""
    asked = vocabulary.meaning(kind, header)
    opposite = vocabulary.table_class.options.get("opposites", {}).get(kind, {}).get(asked)
    if asked is None or opposite is None:
        return {}
    answers = {text: to_boolean(text) for text in printed_texts(table, [header])}
    return {text: asked if yes else opposite for text, yes in answers.items() if yes is not None}


def find_meanings(table: Table, vocabulary: Vocabulary) -> Meanings:
    table_class = vocabulary.table_class
    meanings = _heading_meanings(table, vocabulary)
    for kind, fields in table_class.options.get("meanings_of", {}).items():
        headers = [header for field in fields for header in table.headers_of(field)]
        texts = printed_texts(table, headers)
        meanings[kind] = {text: found for text in texts if (found := vocabulary.meaning(kind, text))}
        for header in headers:
            meanings[kind] |= _answers(table, header, kind, vocabulary)
    for items in table_class.items.values():
        for field in items.columns:
            for header in table.headers_of(field):
                found = (
                    items.main if field == items.columns[0] else vocabulary.meaning(items.meanings, header)
                )
                if found:
                    meanings.setdefault(items.meanings, {})[header] = found
    for kind, decided in table.blueprint.meanings.items():
        meanings[kind] = meanings.get(kind, {}) | decided
    return meanings
