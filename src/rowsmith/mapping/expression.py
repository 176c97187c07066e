"""Evaluate a spec on the host.

An expression can only name values and call the readers, so it is data: nothing here executes code.
"""

import ast
import importlib
import inspect
import pkgutil
from collections.abc import Callable, Collection
from functools import cache, lru_cache
from operator import itemgetter
from typing import Any

from rowsmith.core import values
from rowsmith.core.errors import UsageError
from rowsmith.core.spec import Entry, Spec
from rowsmith.core.table import Json
from rowsmith.mapping import readers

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


def _literal(node: ast.expr) -> Any:
    try:
        return ast.literal_eval(node)
    except ValueError as error:
        message = f"{ast.unparse(node)!r} is not a literal, a name or a call"
        raise UsageError("bad-expression", message) from error


class _Program:
    """Expressions as a flat list of calls over numbered slots, which is much quicker than walking them.

    The first slots hold the `inputs`.
    """

    def __init__(self, inputs: tuple[str, ...], steps: tuple[tuple[str, str], ...]) -> None:
        self.slots: list[Any] = [None] * len(inputs)
        self.calls: list[tuple[int, Callable[..., Any], tuple[int, ...]]] = []
        self._names = {name: at for at, name in enumerate(inputs)}
        for name, expression in steps:
            self._names[name] = self._slot_of(parse(expression))
        self.results = [(name, self._names[name]) for name, _ in steps]

    def _slot_of(self, node: ast.expr) -> int:
        if isinstance(node, ast.Name):
            return self._names[node.id] if node.id in self._names else self._new_slot(None)
        if not isinstance(node, ast.Call):
            return self._new_slot(_literal(node))
        call = (_reader(node), tuple([self._slot_of(argument) for argument in node.args]))
        self.calls.append((self._new_slot(None), *call))
        return len(self.slots) - 1

    def _new_slot(self, value: Any) -> int:
        self.slots.append(value)
        return len(self.slots) - 1

    def runner(self) -> Callable[..., Json]:
        """A function from the inputs to the steps' values, for the rows of one table."""
        slots, results = list(self.slots), self.results
        calls = [(at, _remembering(function), _getter(places)) for at, function, places in self.calls]

        def run(*inputs: Any) -> Json:
            slots[: len(inputs)] = inputs
            for at, function, arguments in calls:
                slots[at] = function(*arguments(slots))
            return {name: slots[at] for name, at in results}

        return run


def _getter(places: tuple[int, ...]) -> Callable[[list[Any]], Any]:
    """Takes these slots as a sequence, also where there is only one."""
    start = places[0] if places else 0
    return itemgetter(*places) if len(places) > 1 else itemgetter(slice(start, start + len(places)))


def _remembering(function: Callable[..., Any]) -> Callable[..., Any]:
    """A table prints the same dates and sums again and again, and has only one context."""
    if function not in (values.to_date, values.to_money):
        return function
    known: dict[str | None, Any] = {}

    def read(text: str | None, context: Json) -> Any:
        if text not in known:
            known[text] = function(text, context)
        return known[text]

    return read


_program = lru_cache(maxsize=256)(_Program)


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
        if not isinstance(node, ast.Name):
            _literal(node)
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
    rows = _program(("table",), (("rows", spec.each),)).runner()(table)["rows"]
    read_fields = _program(("row", "context", "earlier"), tuple(spec.steps.items())).runner()
    entries = []
    context, fields = table["context"], dict[str, Any]()
    for row in rows:
        fields = read_fields(row, context, fields)
        entries.append(Entry(place, tuple(row["rows"]), fields, row.get("sources")))
    return entries
