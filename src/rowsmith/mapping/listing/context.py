"""The values that a list's class takes from outside the rows, found by their labels."""

from collections.abc import Sequence

from rowsmith.core.table import Fact, Json, Table
from rowsmith.core.table_class import Field, TableClass
from rowsmith.core.values import to_date, to_money


def _value(field: Field, fact: Fact, context: Json) -> str | None:
    if field.type == "date":
        return next(filter(None, (to_date(text, context) for text in fact.texts)), None)
    if field.type == "text":
        labelled = ":" in fact.label or fact.label.count(" ") < 2
        return next((text for text in fact.texts[:2] if text and labelled), None)
    figure = to_money(fact.cell.text, context)
    return None if figure is None else str(figure)


def document_fields(table: Table, facts: Sequence[Fact], table_class: TableClass, context: Json) -> Json:
    """Each document-level field, from the nearest label above the table or else the first below."""
    start = table.rows[0].place
    nearest = [fact for fact in reversed(facts) if fact.place < start] + [
        fact for fact in facts if fact.place >= start
    ]
    found: Json = {}
    for name, field in table_class.fields.items():
        if field.level == "document":
            values = (_value(field, fact, context) for fact in nearest if fact.name == name)
            found[name] = next(filter(None, values), None)
    subject = table_class.options.get("subject")
    if subject in found:
        found[subject] = found[subject] or context["subject"]
    return found
