"""Evaluate a spec on the host.

An expression can only name values and call the readers, so it is data: nothing here executes code.
"""

import ast
import importlib
import inspect
import pkgutil
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

from rowsmith.core import values
from rowsmith.core.errors import UsageError
from rowsmith.core.spec import Entry, Spec
from rowsmith.core.table import Json
from rowsmith.mapping import readers

Scope = dict[str, Any]
Evaluator = Callable[[Scope], Any]


@cache
def reader_functions() -> dict[str, Callable[..., Any]]:
    modules = [
        importlib.import_module(f"{readers.__name__}.{module.name}")
        for module in pkgutil.iter_modules(readers.__path__)
    ]
    return {
        name: function
        for module in (values, *modules)
        for name, function in vars(module).items()
        if inspect.isfunction(function) and function.__module__ == module.__name__
    }


def parse(expression: str) -> ast.expr:
    try:
        return ast.parse(expression.strip(), mode="eval").body
    except SyntaxError as error:
        raise UsageError("bad-expression", f"{expression!r} is not an expression: {error.msg}") from error


def _evaluator(node: ast.expr) -> Evaluator:
    if isinstance(node, ast.Name):
        name = node.id
        return lambda scope: scope.get(name)
    if isinstance(node, ast.Call):
        function = reader_functions().get(node.func.id) if isinstance(node.func, ast.Name) else None
        if function is None or node.keywords:
            raise UsageError("bad-expression", f"{ast.unparse(node)!r} is not a plain call of a reader")
        arguments = [_evaluator(argument) for argument in node.args]
        if len(arguments) == 2:
            first, second = arguments
            return lambda scope: function(first(scope), second(scope))
        return lambda scope: function(*[argument(scope) for argument in arguments])
    try:
        value = ast.literal_eval(node)
    except ValueError as error:
        message = f"{ast.unparse(node)!r} is not a literal, a name or a call"
        raise UsageError("bad-expression", message) from error
    return lambda _: value


@lru_cache(maxsize=4096)
def evaluator(expression: str) -> Evaluator:
    return _evaluator(parse(expression))


def evaluate(spec: Spec, table: Json, place: int) -> list[Entry]:
    """The fields of each record of one table, given as `Table.mapper_input` gives it."""
    steps = [(name, evaluator(expression)) for name, expression in spec.steps.items()]
    entries = []
    fields: Json = {}
    for row in evaluator(spec.each)({"table": table}):
        scope = {"row": row, "context": table["context"], "earlier": fields}
        fields = {}
        for name, step in steps:
            scope[name] = fields[name] = step(scope)
        entries.append(Entry(place, tuple(row["rows"]), fields, row.get("sources")))
    return entries
