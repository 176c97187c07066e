"""Equations among the published fields of a period, such as `result = income - costs`, up to rounding."""

import re

from msgspec.structs import replace

from rowsmith.checks.columns import PeriodColumn, period_columns_of
from rowsmith.core.errors import UsageError
from rowsmith.core.reading import Plan
from rowsmith.core.result import Check, Finding
from rowsmith.core.table_class import CheckRule, TableClass
from rowsmith.mapping.periods.figures import ZERO, figure_at, rounding

Identity = tuple[str, list[tuple[int, str]]]
_EQUATION = re.compile(r"\s*(\w+)\s*=\s*(\w+(?:\s*[-+]\s*\w+)*)\s*")


def _parse(equation: str, table_class: TableClass) -> Identity:
    match = _EQUATION.fullmatch(equation)
    if match is None or not set(re.findall(r"\w+", equation)) <= table_class.fields.keys():
        raise UsageError(
            "bad-class",
            f"{equation!r} is not `field = field + field - field` with fields of {table_class.name}."
            " Correct its class.toml.",
        )
    return match[1], [
        (-1 if sign == "-" else 1, name) for sign, name in re.findall(r"([-+]?)\s*(\w+)", match[2])
    ]


def _applies(identity: Identity, column: PeriodColumn) -> bool:
    total, terms = identity
    printed = bool(column.rows_of(total)) and column.entry.fields.get(total) is not None
    return printed and any(column.rows_of(name) for _, name in terms)


def _finding(identity: Identity, column: PeriodColumn) -> Finding | None:
    total, terms = identity
    fields, table = column.entry.fields, column.table
    computed = sum([sign * (fields.get(name) or ZERO) for sign, name in terms], ZERO)
    rows = [row for _, name in terms for row in column.rows_of(name) if figure_at(table, row, column.header)]
    if abs(fields[total] - computed) <= rounding(len(rows), table.context["places"]):
        return None
    names = ", ".join([name for _, name in terms if fields.get(name)]) or "the other fields"
    finding = column.mismatch("identity", column.rows_of(total)[0], fields[total], computed, f"{names} give")
    absent = [name for _, name in terms if not column.rows_of(name)]
    if not absent:
        return finding
    return replace(finding, question=column.question(table.context["used"], absent[0]))


def check(rule: CheckRule, plan: Plan, table_class: TableClass) -> list[Check]:
    """Complete when an identity holds for every period of every statement."""
    identities = [_parse(equation, table_class) for equation in rule.options.get("equations", ())]
    outcomes: list[Finding | None] = []
    proven: dict[str, None] = {}
    covered = 0
    for column in period_columns_of(plan):
        own = [identity for identity in identities if _applies(identity, column)]
        outcomes += [_finding(identity, column) for identity in own]
        names = [name for total, terms in own for _, name in [(1, total), *terms]]
        proven |= dict.fromkeys(name for name in names if column.rows_of(name))
        covered += bool(own)
    printed = sum(len(table.context["periods"]) for table in plan.reading.tables)
    return [
        Check("identities", len(outcomes), tuple(filter(None, outcomes)), tuple(proven), covered >= printed)
    ]
