"""Evaluate a spec on the host.

An expression can only name values and call the readers, so it is data: nothing here executes code.
"""

import ast
import importlib
import inspect
import pkgutil
from collections.abc import Callable, Collection
from functools import cache, lru_cache
from typing import Any

from rowsmith.core import values
from rowsmith.core.errors import UsageError
from rowsmith.core.spec import Entry, Spec
from rowsmith.core.table import Json
from rowsmith.mapping import readers

Scope = dict[str, Any]
Evaluator = Callable[[Scope], Any]

AMBIENT = frozenset({"row", "context", "earlier"})
"""What a step may name besides the fields before it."""
HAS = "has"
"""`has(field)` in a derivation is settled when the steps are written, so it is no reader."""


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


def _reader(call: ast.Call) -> Callable[..., Any]:
    function = reader_functions().get(call.func.id) if isinstance(call.func, ast.Name) else None
    if function is None or call.keywords:
        raise UsageError("bad-expression", f"{ast.unparse(call)!r} is not a plain call of a reader")
    return function


def _evaluator(node: ast.expr) -> Evaluator:
    if isinstance(node, ast.Name):
        name = node.id
        return lambda scope: scope.get(name)
    if isinstance(node, ast.Call):
        function = _reader(node)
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


def check_derivation(expression: str, earlier: Collection[str]) -> None:
    """Raises `ValueError` for a class's `derive` that could not run, or that names no field before it."""
    try:
        _check_node(parse(expression), {*earlier, *AMBIENT})
    except UsageError as error:
        raise ValueError(error.message) from error


def _check_node(node: ast.expr, names: Collection[str]) -> None:
    if isinstance(node, ast.Name) and node.id not in names:
        raise ValueError(f"{node.id!r} is not one of the fields before it")
    if not isinstance(node, ast.Call):
        _evaluator(node)
        return
    for argument in node.args:
        _check_node(argument, names)
    if ast.unparse(node.func) == HAS:
        return
    try:
        inspect.signature(_reader(node)).bind(*node.args)
    except TypeError as error:
        raise ValueError(f"{ast.unparse(node)!r}: {error}") from error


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
