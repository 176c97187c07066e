"""Classes: a folder each, with `class.toml` and `schema.json`, in the store or built in."""

import json
import shutil
import tomllib
from functools import lru_cache
from pathlib import Path

import msgspec
from msgspec.structs import replace

from rowsmith.core.errors import UsageError
from rowsmith.core.files import temporary_beside
from rowsmith.core.resources import SCHEMAS_FOLDER
from rowsmith.core.table import Json
from rowsmith.core.table_class import Field, TableClass
from rowsmith.store.folder import StoreFolder, checked_name, is_name, names_in, read_text, readable_json

CLASS_FILE = "class.toml"
SCHEMA_FILE = "schema.json"
# A class made like another keeps that one's schema too, which says what its fields' values look like.
FIELD_SCHEMA_FILE = "fields.json"
FIELD_SCHEMA_OPTION = "field_schema"
_PREAMBLE = """\
# A Rowsmith class. Edit it freely: the next run uses it. schema.json, beside it, is its output.
#
#   needs, key       the fields that a table must have, and those that start a row
#   [fields.NAME]    the field's type, and in `words` the headers that print it, the best first
#   [labels]         words that mark totals and other facts
#   [meanings.LIST]  what printed codes mean
#   [[checks]]       the arithmetic that proves a document
#
# docs/classes.md describes every key.

"""


class ClassShelf(StoreFolder):
    def class_names(self) -> list[str]:
        found = {name for root in self._class_roots for name in names_in(root) if _holds(root, name)}
        return sorted(found)

    def class_folder(self, name: str) -> Path:
        """The store's class of that name, else the built-in one."""
        for root in self._class_roots:
            if _holds(root, name):
                return root / name
        known = ", ".join(self.class_names())
        raise UsageError(
            "unknown-class",
            f"There is no class {name!r}. The classes are: {known}. Add one with `rowsmith class add`.",
        )

    def is_registered(self, name: str) -> bool:
        """Whether the class is the store's own and not a built-in one."""
        return _holds(self._class_roots[0], name)

    def load_class(self, name: str) -> TableClass:
        folder = self.class_folder(name)
        schema = read_text(folder / SCHEMA_FILE)
        if schema is None:
            raise _bad_class(folder / SCHEMA_FILE, "the class needs this file, its JSON Schema")
        return _parse(
            folder, read_text(folder / CLASS_FILE) or "", schema, read_text(folder / FIELD_SCHEMA_FILE)
        )

    def save_class(self, table_class: TableClass) -> Path:
        import tomli_w

        folder = self._class_roots[0] / checked_name(table_class.name)
        settings = msgspec.to_builtins(table_class)
        del settings["name"]
        if field_schema := settings.get("options", {}).pop(FIELD_SCHEMA_OPTION, None):
            self._write(folder / FIELD_SCHEMA_FILE, readable_json(field_schema))
        else:
            self._delete(folder / FIELD_SCHEMA_FILE)
        # The class exists once class.toml does, so that is written last.
        self._write(folder / SCHEMA_FILE, readable_json(settings.pop("schema")))
        self._write(folder / CLASS_FILE, (_PREAMBLE + tomli_w.dumps(settings, indent=2)).encode())
        return folder

    def remove_class(self, name: str) -> None:
        """Its mappers and blueprints stay."""
        folder = self.class_folder(name)
        if not self.is_registered(name):
            raise UsageError("built-in-class", f"The class {name} is built in, so it cannot be removed.")
        with self._writing():
            shutil.rmtree(folder.rename(temporary_beside(folder)))

    @property
    def _class_roots(self) -> tuple[Path, Path]:
        return self.folder / "classes", SCHEMAS_FOLDER


def _holds(root: Path, name: str) -> bool:
    return is_name(name) and (root / name / CLASS_FILE).is_file()


def _bad_class(path: Path, cause: object) -> UsageError:
    return UsageError("bad-class", f"{path}: {cause}. Correct the file.")


@lru_cache(maxsize=32)
def _parse(folder: Path, settings_text: str, schema_text: str, field_schema_text: str | None) -> TableClass:
    schema = _parse_schema(folder / SCHEMA_FILE, schema_text)
    try:
        settings = tomllib.loads(settings_text)
        _name_bad_entry(settings)
        parsed = check_class(msgspec.convert(settings | {"name": folder.name, "schema": schema}, TableClass))
    except ValueError as error:
        raise _bad_class(folder / CLASS_FILE, error) from error
    if field_schema_text is None:
        return parsed
    field_schema = _parse_schema(folder / FIELD_SCHEMA_FILE, field_schema_text)
    return replace(parsed, options=parsed.options | {FIELD_SCHEMA_OPTION: field_schema})


def _parse_schema(path: Path, text: str) -> Json:
    try:
        return msgspec.convert(json.loads(text), Json)
    except ValueError as error:
        raise _bad_class(path, error) from error


def _name_bad_entry(settings: dict[str, object]) -> None:
    """Convert the fields one by one, because msgspec's message leaves out a table's key."""
    fields = settings.get("fields")
    for name, field in fields.items() if isinstance(fields, dict) else ():
        try:
            msgspec.convert(field, Field)
        except ValueError as error:
            raise ValueError(f"[fields.{name}]: {error}") from error


def check_class(table_class: TableClass) -> TableClass:
    """Raises `ValueError` where the class names a field that it does not have."""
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
    return table_class
