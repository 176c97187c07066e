"""Classes: a folder each, with `class.toml` and `schema.json`, in the store or built in."""

import shutil
from pathlib import Path

import msgspec

from rowsmith.core.errors import UsageError
from rowsmith.core.files import temporary_beside
from rowsmith.core.resources import SCHEMAS_FOLDER
from rowsmith.core.table_class import TableClass
from rowsmith.store.class_file import (
    CLASS_FILE,
    FIELD_SCHEMA_FILE,
    FIELD_SCHEMA_OPTION,
    SCHEMA_FILE,
    bad_class,
    parse_class,
)
from rowsmith.store.folder import StoreFolder, checked_name, is_name, names_in, read_text, readable_json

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
            raise bad_class(folder / SCHEMA_FILE, "the class needs this file, its JSON Schema")
        return parse_class(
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
