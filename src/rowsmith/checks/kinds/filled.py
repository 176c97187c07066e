"""No field is left without a column while a column that nothing explains could fill it.

The option `columns` names the field that holds the column, for a field that is derived from another.
A field of text is taken to hold names, so only a column that reads as names could fill it.
"""

import re

from rowsmith.core.blueprint import PERSON, RULES
from rowsmith.core.reading import Plan
from rowsmith.core.result import Check, Finding, Question
from rowsmith.core.table import Table
from rowsmith.core.table_class import CheckRule, FieldType, TableClass
from rowsmith.table.fitting import is_unnamed
from rowsmith.table.roles import Vocabulary

_COULD_FILL = {
    "date": ("date",),
    "money": ("money", "number"),
    "number": ("number",),
    "integer": ("number",),
    "text": ("text",),
}
# A column holds names if it gives a different one to this share of the rows. Kinds and states repeat.
NAMED_SHARE = 0.5
FEWEST_NAMES = 3
_NAME = re.compile(r"[^\W\d_][^\d@]{2,60}")


def _holds_names(header: str, table: Table) -> bool:
    texts = [row.values.get(header, "") for row in table.rows if row.kind == "data"]
    names = {text for text in texts if _NAME.fullmatch(text) and not text.islower()}
    return len(names) >= max(FEWEST_NAMES, NAMED_SHARE * len(texts))


def _unexplained(table: Table) -> dict[str, str]:
    """The type of each column of dates, figures or names that no rule or person has explained."""
    blueprint = table.blueprint
    if blueprint.author not in (RULES, PERSON):
        return {}
    return {
        header: kind
        for header, kind in zip(blueprint.headers, blueprint.types, strict=True)
        if header not in blueprint.roles
        and header not in blueprint.unused
        and (kind in ("date", "money", "number") or (kind == "text" and _holds_names(header, table)))
    }


def _is_something_else(header: str, wanted: FieldType, table: Table, vocabulary: Vocabulary) -> bool:
    """Whether a header's words show that it is not the wanted field. Sums of money all look alike."""
    fields = vocabulary.table_class.fields
    if "other_column" in vocabulary.labels.names(header):
        return True
    if wanted == "text":
        return "other_text" in vocabulary.labels.names(header) or bool(vocabulary.scores(header))
    if is_unnamed(header):
        # A few figures under no header are notes beside the table.
        return 2 * sum(header in row.values for row in table.rows) < len(table.rows)
    named = vocabulary.headers.names(header)
    if wanted == "date":
        return any(fields[name].type == "date" and table.headers_of(name) for name in named)
    return wanted != "money" and any(fields[name].type == "money" for name in named)


def check(rule: CheckRule, plan: Plan, table_class: TableClass) -> list[Check]:
    findings = []
    vocabulary = None
    for at, table in enumerate(plan.reading.tables):
        unexplained = _unexplained(table)
        for field in rule.fields if unexplained else ():
            column, wanted = rule.options.get("columns", {}).get(field, field), table_class.fields[field].type
            headers = [header for header, kind in unexplained.items() if kind in _COULD_FILL.get(wanted, ())]
            values = (entry.fields.get(field) for entry in plan.entries if entry.table == at)
            if not headers or table.headers_of(column) or any(value is not None for value in values):
                continue
            vocabulary = vocabulary or Vocabulary(table_class)
            if choices := tuple(h for h in headers if not _is_something_else(h, wanted, table, vocabulary)):
                listed = ", ".join(map(repr, choices))
                message = f"No column is known to hold {field}, and nothing explains {listed}."
                question = Question("column", column, choices, table.blueprint.id)
                findings.append(Finding("unknown-column", message, *table.rows[0].place, question=question))
    return [Check("columns", len(rule.fields) * len(plan.reading.tables), tuple(findings))]
