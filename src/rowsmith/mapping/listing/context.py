"""The values that a list's class takes from outside the rows, found by their labels."""

import re
from collections.abc import Iterator, Sequence

from rowsmith.core.phrases import tokens
from rowsmith.core.table import Fact, Json
from rowsmith.core.table_class import Field
from rowsmith.core.values import to_date, to_money
from rowsmith.table.roles import Vocabulary

# A label with no colon has at most this many words.
BARE_LABEL_WORDS = 2
# A date with no label is the document's own only among this many first lines.
TITLE_LINES = 6
_NEXT_LABEL = re.compile(r"\s+(?:as of date|as of|\w+)\s*[:=].*", re.IGNORECASE)


def _text(fact: Fact, vocabulary: Vocabulary) -> str | None:
    """The text after a label's colon or in the next cell, unless that is a label or a figure itself."""
    label, colon, _ = fact.label.partition(":")
    if fact.name not in vocabulary.labels.names(label) or (
        not colon and len(tokens(label)) > BARE_LABEL_WORDS
    ):
        return None
    text = _NEXT_LABEL.sub("", fact.texts[0] or fact.texts[1])
    is_header = not colon and bool(vocabulary.scores(text) or vocabulary.labels.names(text))
    is_filter = any(
        hit.name == "everything" and hit.start == 0 for hit in vocabulary.labels.hits(tokens(text))
    )
    return None if is_header or is_filter or text[:1] in "$£€" else text


def _value(field: Field, fact: Fact, vocabulary: Vocabulary, context: Json) -> str | None:
    if field.type == "date":
        return next(filter(None, (to_date(text, context) for text in fact.texts)), None)
    if field.type == "text":
        return _text(fact, vocabulary)
    figure = to_money(fact.cell.text, context)
    return None if figure is None else str(figure)


def _title_dates(start: tuple[int, int], facts: Sequence[Fact], vocabulary: Vocabulary) -> Iterator[str]:
    """The dates that stand alone in the title above a table, and do not say when it was printed."""
    for fact in facts:
        in_title = fact.place < start and fact.cell.page == start[0] and fact.cell.line <= TITLE_LINES
        alone = fact.name == "date" and fact.cell.text == fact.texts[0]
        if in_title and alone and "printed" not in vocabulary.labels.names(fact.label):
            yield fact.texts[0]


def document_fields(
    start: tuple[int, int], facts: Sequence[Fact], vocabulary: Vocabulary, context: Json
) -> Json:
    """Each document-level field, from the nearest label above a table's start or else the first below."""
    table_class = vocabulary.table_class
    above = [fact for fact in reversed(facts) if fact.place < start]
    nearest = above + [fact for fact in facts if fact.place >= start]
    found: Json = {}
    for name, field in table_class.fields.items():
        if field.level == "document":
            values = (_value(field, fact, vocabulary, context) for fact in nearest if fact.name == name)
            found[name] = next(filter(None, values), None)
    subject, dated = table_class.options.get("subject"), table_class.options.get("title_date")
    if subject in found:
        found[subject] = found[subject] or context["subject"]
    if dated in found:
        found[dated] = found[dated] or to_date(next(_title_dates(start, facts, vocabulary), None), context)
    return found
