"""Reading the files of a class, which people edit, so that a mistake is named by its file and key."""

import json
import re
import tomllib
from functools import lru_cache
from pathlib import Path

import msgspec
from msgspec.structs import replace

from rowsmith.core.errors import UsageError
from rowsmith.core.table import Json
from rowsmith.core.table_class import CheckRule, Field, TableClass
from rowsmith.mapping.expression import check_derivation

CLASS_FILE = "class.toml"
SCHEMA_FILE = "schema.json"
# What the fields' values look like, where schema.json differs: a class made like another keeps that one's.
FIELD_SCHEMA_FILE = "fields.json"
FIELD_SCHEMA_OPTION = "field_schema"

_TYPE_LETTERS = {"date": "d", "money": "f", "number": "f", "integer": "f", "list": "l"}
# The fields that a kind of check can compare, as a pattern of those letters and in words.
_CHECKED = {
    "column_total": ("f*", "figures"),
    "date_order": ("dd", "two dates"),
    "date_range": ("d*", "dates"),
    "parts_and_total": ("[fl]+f", "figures or lists, and then their total"),
    "running_balance": ("ff", "two figures: the amount and the balance"),
}


def bad_class(path: Path, cause: object) -> UsageError:
    return UsageError("bad-class", f"{path}: {cause}. Correct the file.")


@lru_cache(maxsize=32)
def parse_class(
    folder: Path, settings_text: str, schema_text: str, field_schema_text: str | None
) -> TableClass:
    schema = _parse_schema(folder / SCHEMA_FILE, schema_text)
    try:
        settings = tomllib.loads(settings_text)
        _name_bad_entry(settings)
        parsed = check_class(msgspec.convert(settings | {"name": folder.name, "schema": schema}, TableClass))
    except ValueError as error:
        raise bad_class(folder / CLASS_FILE, error) from error
    if field_schema_text is None:
        return parsed
    field_schema = _parse_schema(folder / FIELD_SCHEMA_FILE, field_schema_text)
    return replace(parsed, options=parsed.options | {FIELD_SCHEMA_OPTION: field_schema})


def _parse_schema(path: Path, text: str) -> Json:
    try:
        return msgspec.convert(json.loads(text), Json)
    except ValueError as error:
        raise bad_class(path, error) from error


def _name_bad_entry(settings: dict[str, object]) -> None:
    """Convert the fields one by one, because msgspec's message leaves out a table's key."""
    fields = settings.get("fields")
    for name, field in fields.items() if isinstance(fields, dict) else ():
        try:
            msgspec.convert(field, Field)
        except ValueError as error:
            raise ValueError(f"[fields.{name}]: {error}") from error


def check_class(table_class: TableClass) -> TableClass:
    """Raises `ValueError` where the class names a field that it lacks, or that a check cannot use."""
    named = {"needs": [name for group in table_class.needs for name in group], "key": list(table_class.key)}
    named["checks"] = [name for rule in table_class.checks for name in rule.fields]
    for name, items in table_class.items.items():
        named[f"items.{name}"] = [
            name,
            items.label,
            items.amount,
            *filter(None, [items.total]),
            *items.columns,
        ]
    for key, names in named.items():
        for name in names:
            if name not in table_class.fields:
                raise ValueError(f"`{key}` names the field {name!r}, and there is no [fields.{name}]")
    for rule in table_class.checks:
        _check_fields(rule, table_class)
    _check_derivations(table_class)
    return table_class


def _check_derivations(table_class: TableClass) -> None:
    names = list(table_class.fields)
    for at, (name, field) in enumerate(table_class.fields.items()):
        try:
            if field.derive:
                check_derivation(field.derive, names[:at])
        except ValueError as error:
            raise ValueError(f"`derive` of [fields.{name}]: {error}") from error


def _check_fields(rule: CheckRule, table_class: TableClass) -> None:
    if rule.kind in _CHECKED:
        pattern, wanted = _CHECKED[rule.kind]
        types = "".join(_TYPE_LETTERS.get(table_class.fields[name].type, "?") for name in rule.fields)
        if not re.fullmatch(pattern, types):
            raise ValueError(f"`fields` of the check {rule.kind} must be {wanted}")
