"""Write a spec's steps from a blueprint's roles and the class's own derivations."""

import ast
from collections.abc import Mapping
from functools import lru_cache

from rowsmith.core.blueprint import Blueprint
from rowsmith.core.table_class import Field, TableClass
from rowsmith.mapping.expression import AMBIENT, HAS, parse


def quoted(*texts: str) -> str:
    return ", ".join(map(repr, texts))


def column_step(field: Field, headers: list[str]) -> str:
    """Read a field straight from its column."""
    text = f"joined(row, {quoted(*headers)})" if len(headers) > 1 else f"cell(row, {quoted(*headers)})"
    if field.type == "date":
        return f"to_date({text}, context)"
    if field.type == "boolean":
        return f"to_boolean({text})"
    return text if field.type == "text" else f"to_money({text}, context)"


def _is_none(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and node.value is None


def _pruned(node: ast.expr, present: frozenset[str]) -> ast.expr:
    """An expression without the parts that depend on fields that this table lacks."""
    nothing = ast.Constant(None)
    if isinstance(node, ast.Name):
        return node if node.id in present or node.id in AMBIENT else nothing
    if not isinstance(node, ast.Call) or not isinstance(node.func, ast.Name):
        return node
    name = node.func.id
    arguments = [_pruned(argument, present) for argument in node.args]
    kept = [argument for argument in arguments if not _is_none(argument)]
    lost = len(kept) < len(arguments)
    if name == HAS:
        return nothing if lost else ast.Constant(True)
    if name in ("first_of", "any_of", "meaning"):
        fixed = 2 if name == "meaning" else 0
        if len(kept) == fixed:
            return nothing
        return kept[0] if name == "first_of" and len(kept) == 1 else ast.Call(node.func, kept, [])
    if name == "unless" and _is_none(arguments[0]):
        return arguments[1]
    if name in ("when", "unless") and isinstance(arguments[0], ast.Constant) and arguments[0].value is True:
        return arguments[1] if name == "when" else nothing
    return nothing if lost else ast.Call(node.func, arguments, [])


@lru_cache(maxsize=1024)
def _derived(expression: str, present: frozenset[str]) -> str | None:
    node = _pruned(parse(expression), present)
    return None if _is_none(node) else ast.unparse(node)


def write_steps(
    table_class: TableClass, blueprint: Blueprint, special: Mapping[str, str | None]
) -> dict[str, str]:
    """A step for each field that the table gives. `special` holds a shape's own; None there means no step."""
    steps: dict[str, str] = {}
    for name, field in table_class.fields.items():
        headers = [header for header, role in blueprint.roles.items() if role == name]
        step: str | None = None
        if name in special:
            step = special[name]
        elif headers and field.type != "list":
            step = column_step(field, headers if field.type == "text" else headers[:1])
        elif field.derive:
            step = _derived(field.derive, frozenset(steps))
        elif field.level == "document":
            step = f"{'known_figure' if field.type in ('money', 'number') else 'known'}(context, {name!r})"
        if step is not None:
            steps[name] = step
    return steps
