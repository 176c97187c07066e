"""No field is left without a column while a column that nothing explains could fill it.

The option `columns` names the field that holds the column, for a field that is derived from another.
"""

from rowsmith.core.blueprint import RULES
from rowsmith.core.phrases import Phrases
from rowsmith.core.reading import Plan
from rowsmith.core.result import Check, Finding, Question
from rowsmith.core.table import Table
from rowsmith.core.table_class import CheckRule, TableClass

_COULD_FILL = {"date": ("date",), "money": ("money", "number"), "number": ("number",), "integer": ("number",)}


def _unexplained(table: Table, table_class: TableClass) -> dict[str, str]:
    """The type of each column that has no role and no header that the class knows."""
    blueprint = table.blueprint
    columns = {
        h: kind
        for h, kind in zip(blueprint.headers, blueprint.types, strict=True)
        if h not in blueprint.roles and kind in ("date", "money", "number")
    }
    if not columns or blueprint.author != RULES:
        return {}
    known = Phrases({"other": table_class.labels.get("other_column", ())})
    return {header: kind for header, kind in columns.items() if not known.names(header)}


def check(rule: CheckRule, plan: Plan, table_class: TableClass) -> list[Check]:
    findings = []
    for at, table in enumerate(plan.reading.tables):
        unexplained = _unexplained(table, table_class)
        for field in rule.fields if unexplained else ():
            column = rule.options.get("columns", {}).get(field, field)
            choices = tuple(
                header
                for header, kind in unexplained.items()
                if kind in _COULD_FILL.get(table_class.fields[field].type, ())
            )
            if (
                choices
                and not table.headers_of(column)
                and all(e.fields.get(field) is None for e in plan.entries if e.table == at)
            ):
                message = f"No column is known to hold {field}, and nothing explains {', '.join(map(repr, choices))}."
                findings.append(
                    Finding(
                        "unknown-column",
                        message,
                        *table.rows[0].place,
                        question=Question("column", column, choices, table.blueprint.id),
                    )
                )
    return [Check("columns", len(rule.fields) * len(plan.reading.tables), tuple(findings))]
