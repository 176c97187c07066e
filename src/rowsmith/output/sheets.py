"""Records laid out as flat sheets: one for the records, and one for each list inside them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from rowsmith.core.errors import UsageError
from rowsmith.core.table import Json
from rowsmith.core.table_class import TableClass
from rowsmith.mapping.target.slots import Slot, read_slots, record_schema
from rowsmith.output.jsonl import ENCODER
from rowsmith.output.report import Report

MAIN_SHEET = "Records"
LIST_SEPARATOR = "; "


class Sums(Struct, frozen=True, forbid_unknown_fields=True):
    """Columns that add up a list's amounts by what their codes mean."""

    field: str = msgspec.field(name="list")
    code: str
    amount: str
    meanings: str
    columns: dict[str, list[str]]
    after: str = ""
    """The field that they stand beside; by default they come last."""


class ExportOptions(Struct, frozen=True, forbid_unknown_fields=True):
    """A class's `options.export`."""

    split_by: dict[str, str] = {}
    """A record in which the field is true goes to the sheet of this name."""
    sums: Sums | None = None


class Exported(NamedTuple):
    report: Report
    records: Sequence[Json]


class SheetRow(NamedTuple):
    sheet: str
    record: int
    """The record's line in its JSONL file, from 1."""
    values: Json


class Layout:
    """With `one_sheet`, as for CSV, every record is one row and a list of objects is JSON in its cell."""

    def __init__(self, table_class: TableClass, schema: Json | None, one_sheet: bool = False) -> None:
        self.root = read_slots(record_schema(table_class.schema if schema is None else schema))
        self._dates = {slot.dotted for slot in self.root.walk() if slot.format == "date"}
        self._one_sheet = one_sheet
        self.lists = {s.dotted: s for s in self.root.walk() if s.is_list and s.children and not one_sheet}
        fields = [slot.dotted for slot in self.root.children]
        # A subtable's rows repeat their record's key, so that the sheet can be read by itself.
        self.key = [name for name in table_class.key if name in fields][:1]
        options = _export_options(table_class)
        self._splits = {name: sheet for name, sheet in options.split_by.items() if not one_sheet}
        sums = options.sums
        self._sums = sums if sums and sums.field in fields and not sums.columns.keys() & fields else None
        self.record_sheets = [MAIN_SHEET, *self._splits.values()]
        self.summed = list(self._sums.columns) if self._sums else []

    def columns(self, documents: Iterable[Exported]) -> dict[str, list[str]]:
        """The headers of each sheet: the schema's fields, then any others that the records hold."""
        found: dict[str, Json] = defaultdict(dict, {MAIN_SHEET: {}})
        for document in documents:
            for row in self.rows(document):
                found[row.sheet].update(row.values)
        sheets = sorted(found, key=lambda sheet: sheet in self.lists)
        return {sheet: list(dict.fromkeys([*self.declared(sheet), *found[sheet]])) for sheet in sheets}

    def rows(self, document: Exported) -> Iterator[SheetRow]:
        meanings = self._meanings(document.report)
        for number, record in enumerate(document.records, 1):
            sheet = next((sheet for name, sheet in self._splits.items() if record.get(name)), MAIN_SHEET)
            key = {name: record.get(name) for name in self.key}
            yield from self._rows_of(sheet, number, "", record | self._summed(record, meanings), key)

    def _rows_of(self, sheet: str, number: int, prefix: str, item: Json, key: Json) -> Iterator[SheetRow]:
        values = dict(key) if prefix else {}
        lists = []
        for name, value in flattened(item):
            if prefix + name in self.lists:
                lists.append((prefix + name, value or ()))
            else:
                values[name] = self._cell(prefix + name, value)
        yield SheetRow(sheet, number, values)
        for path, items in lists:
            for inner in filter(None, items):
                yield from self._rows_of(path, number, f"{path}.", inner, key)

    def _cell(self, path: str, value: Any) -> Any:
        if isinstance(value, list):
            if any(isinstance(item, dict | list) for item in value):
                return ENCODER.encode(value).decode()
            return LIST_SEPARATOR.join(str(item) for item in value if item is not None)
        if path in self._dates and isinstance(value, str):
            # A record that is held back may hold something that is no date.
            with suppress(ValueError):
                return date.fromisoformat(value)
        return value

    def declared(self, sheet: str) -> list[str]:
        holder = self.lists.get(sheet, self.root)
        names = [".".join(slot.path[len(holder.path) :]) for slot in holder.leaves() if self._is_column(slot)]
        if holder is not self.root:
            return self.key + names
        if sums := self._sums:
            place = names.index(sums.after) + 1 if sums.after in names else len(names)
            names[place:place] = sums.columns
        return names

    def _is_column(self, slot: Slot) -> bool:
        """An object with free keys has no column of its own: each key that occurs makes one."""
        return slot.dotted not in self.lists and "object" not in slot.types

    def _meanings(self, report: Report) -> dict[str, str]:
        if self._sums is None:
            return {}
        lists = (context.get("meanings", {}).get(self._sums.meanings, {}) for context in report.context)
        return {code: meaning for codes in lists for code, meaning in codes.items()}

    def _summed(self, record: Json, meanings: dict[str, str]) -> Json:
        if (sums := self._sums) is None:
            return {}
        amounts = [
            (meanings.get(str(item.get(sums.code))), Decimal(str(item[sums.amount])))
            for item in record.get(sums.field) or ()
            if isinstance(item, dict) and isinstance(item.get(sums.amount), int | float | Decimal)
        ]
        parts = {
            column: [amount for meaning, amount in amounts if meaning in wanted]
            for column, wanted in sums.columns.items()
        }
        return {column: sum(found) for column, found in parts.items() if found}


def flattened(item: Json, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in item.items():
        if isinstance(value, dict):
            yield from flattened(value, f"{prefix}{name}.")
        elif value is not None:
            yield prefix + name, value


def _export_options(table_class: TableClass) -> ExportOptions:
    try:
        return msgspec.convert(table_class.options.get("export", {}), ExportOptions)
    except msgspec.ValidationError as error:
        raise UsageError(
            "class-invalid", f"The export options of class {table_class.name} are wrong: {error}."
        ) from error
