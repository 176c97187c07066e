"""Records against their JSON Schema.

jsonschema is the judge. A quick test built from the schema only spares it the records that plainly pass.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import islice
from typing import Any

from jsonschema import Draft202012Validator, FormatChecker, ValidationError
from jsonschema.exceptions import best_match
from jsonschema.validators import extend, validator_for
from referencing import Registry

from rowsmith.core.result import Check, Finding, Provenance
from rowsmith.core.table import Json
from rowsmith.mapping.target.slots import resolve

MAX_FINDINGS = 20
"""A schema that one record breaks is usually broken by all, and twenty show that."""
_MESSAGE_LENGTH = 160
_REMEMBERED_VALUES = 4096
_ANNOTATIONS = {"$schema", "$defs", "definitions", "$comment", "title", "description", "default", "examples"}
_CLASSES: dict[str, tuple[type, ...]] = {
    "null": (type(None),),
    "boolean": (bool,),
    "string": (str,),
    "integer": (int,),
    "number": (int, float),
    "array": (list,),
    "object": (dict,),
}

Test = Callable[[Any], bool]
"""True only for a value that is valid. False means that jsonschema has to look."""


class SchemaCheck:
    def __init__(self, schema: Json) -> None:
        draft = validator_for(schema, default=Draft202012Validator)
        types = draft.TYPE_CHECKER.redefine("number", lambda _, value: _is_number(value))
        exact = extend(draft, {"multipleOf": _multiple_of}, type_checker=types)  # type: ignore[no-untyped-call]
        self._validator = exact(schema, format_checker=FormatChecker(), registry=Registry())
        self._schema = schema
        self._passes = self._test(schema, ())

    def check(self, records: Sequence[Json], provenance: Sequence[Provenance]) -> Check:
        passes = self._passes
        findings = (
            _finding(index, error, provenance[index] if index < len(provenance) else None)
            for index, record in enumerate(records)
            if not passes(record)
            for error in self._validator.iter_errors(record)
        )
        return Check("schema", len(records), tuple(islice(findings, MAX_FINDINGS)))

    def _test(self, node: Any, references: tuple[str, ...]) -> Test:
        if not isinstance(node, dict):
            return lambda _: node is True
        keywords = node.keys() - _ANNOTATIONS
        if keywords == {"$ref"} and node["$ref"].startswith("#") and node["$ref"] not in references:
            return self._test(resolve(node["$ref"], self._schema), (*references, node["$ref"]))
        if keywords == {"anyOf"}:
            options = [self._test(option, references) for option in node["anyOf"]]
            return lambda value: any(option(value) for option in options)
        classes = _classes(node)
        if keywords <= {"type", "minimum", "minLength"}:
            return _plain_test(classes, node.get("minimum", -math.inf), node.get("minLength", 0))
        if keywords == {"type", "items"} and isinstance(node["items"], dict):
            item = self._test(node["items"], references)
            return lambda value: type(value) in classes and (type(value) is not list or all(map(item, value)))
        if "properties" in node and keywords <= {"type", "properties", "required", "additionalProperties"}:
            return self._object_test(node, classes, references)
        return self._remembering_test(node)

    def _object_test(self, node: Json, classes: set[type], references: tuple[str, ...]) -> Test:
        tests = {name: self._test(child, references) for name, child in node["properties"].items()}
        other = self._test(node.get("additionalProperties", True), references)
        required = set(node.get("required", ()))

        def test(value: Any) -> bool:
            if type(value) is not dict or dict not in classes:
                return value is None and type(None) in classes
            for name, item in value.items():
                if not tests.get(name, other)(item):
                    return False
            return value.keys() >= required

        return test

    def _remembering_test(self, node: Json) -> Test:
        """Ask jsonschema once for each distinct value, as dates and enums repeat."""

        def ask(value: Any) -> bool:
            return next(self._validator.descend(value, node), None) is None

        remembered = lru_cache(_REMEMBERED_VALUES, typed=True)(ask)
        return lambda value: ask(value) if isinstance(value, dict | list) else remembered(value)


def _classes(node: Json) -> set[type]:
    names = node.get("type", list(_CLASSES))
    return {
        kind for name in ([names] if isinstance(names, str) else names) for kind in _CLASSES.get(name, ())
    }


def _plain_test(classes: set[type], minimum: float, length: int) -> Test:
    def test(value: Any) -> bool:
        kind = type(value)
        if kind not in classes:
            return False
        if kind is float or kind is int:
            return bool(minimum <= value and value - value == 0)
        return kind is not str or len(value) >= length

    return test


def _is_number(value: Any) -> bool:
    return type(value) is int or (isinstance(value, float) and math.isfinite(value))


def _multiple_of(validator: Any, step: float, value: Any, schema: Json) -> Iterator[ValidationError]:
    """By the digits as they are written: in binary, 19.99 is no multiple of 0.01."""
    if _is_number(value) and Fraction(Decimal(repr(value))) % Fraction(Decimal(repr(step))):
        yield ValidationError(f"{value!r} is not a multiple of {step}")


def _finding(index: int, error: ValidationError, provenance: Provenance | None) -> Finding:
    error = best_match([error]) or error
    path = [str(part) for part in error.absolute_path]
    cause = error.message
    if error.instance is None and error.validator in ("type", "enum"):
        cause = "no value is printed, and the schema does not allow null"
    elif len(cause) > _MESSAGE_LENGTH:
        cause = f"{cause[: _MESSAGE_LENGTH // 2]} ... {cause[-_MESSAGE_LENGTH // 2 :]}"
    field = f", field {'.'.join(path)!r}" if path else ""
    page, line = _place(path, provenance) if provenance else (None, None)
    return Finding("schema", f"Record {index + 1}{field}: {cause}.", page, line)


def _place(path: list[str], provenance: Provenance) -> tuple[int | None, int | None]:
    """Where the value is printed or, failing that, its nearest neighbour in the record."""
    for length in range(len(path), -1, -1):
        prefix = "".join(f"{part}." for part in path[:length])
        for name, cells in provenance.fields.items():
            if cells and f"{name}.".startswith(prefix):
                return cells[0].page, cells[0].line
    return None, None
