"""The records that a corrected workbook stands for. A cell that was not touched keeps its exact value."""

from collections import defaultdict
from collections.abc import Sequence
from copy import deepcopy
from typing import Any

from msgspec import Struct

from rowsmith.core.page import Document
from rowsmith.core.table import Json
from rowsmith.document import read_document
from rowsmith.mapping.published.fields import value_at
from rowsmith.mapping.target.slots import Path, Slot
from rowsmith.output.export import CHECKS_SHEET, RECORD_HEADER
from rowsmith.output.report import Change
from rowsmith.output.sheets import MAIN_SHEET, Exported, Layout, flattened
from rowsmith.output.workbook import worksheet_name
from rowsmith.review.alignment import origins
from rowsmith.review.cells import SheetLine, comparable, is_untouched, refused, sheet_lines, value_of


class Corrected(Struct):
    value: Json
    origin: int | None
    """The record's place, from 0, among those that were read; None for a new one."""
    items: dict[str, list[int | None]] = {}
    """The same for the items of each of its lists that has a sheet."""


class Corrections:
    def __init__(self, layout: Layout, held: Exported, file: str, data: bytes) -> None:
        self._layout, self._held, self._file = layout, held, file
        self._columns = layout.columns([held])
        self._exported: dict[tuple[str, int], list[Json]] = defaultdict(list)
        for row in layout.rows(held):
            self._exported[row.sheet if row.sheet in layout.lists else MAIN_SHEET, row.record].append(
                row.values
            )
        self._sheets = self._read_sheets(read_document(file, data))
        self.changes: list[Change] = []
        lines = self._record_lines()
        self.records = [self._record(line) for line in lines]
        for name, slot in layout.lists.items():
            if name in self._sheets:
                self._correct_list(slot, lines)
        self._require_true_sums(lines)
        kept = {record.origin for record in self.records}
        self.changes += [Change(None, None, None, r.value) for r in self.records if r.origin is None]
        self.changes += [Change(at + 1, None, r, None) for at, r in enumerate(held.records) if at not in kept]

    def _read_sheets(self, book: Document) -> dict[str, list[SheetLine]]:
        if book.warnings:
            raise refused(self._file, book.warnings[0].rstrip("."))
        report, layout = self._held.report, self._layout
        names: dict[str | None, str] = {}
        for name in dict.fromkeys([*self._columns, *layout.record_sheets, *layout.lists]):
            names[worksheet_name(name, filter(None, names))] = name
        pages = {page.name: page for page in book.pages}
        stamp = [line.text for line in pages[CHECKS_SHEET].lines[1:2]] if CHECKS_SHEET in pages else []
        if stamp and "SHA-256" in stamp[0] and report.sha256 not in stamp[0]:
            raise refused(self._file, f"it is not the export of {report.name} as that was read")
        for title, name in names.items():
            if name in self._columns and title not in pages:
                raise refused(self._file, f"it has no visible sheet {title!r}. Start from the XLSX export")
        return {
            name: list(
                sheet_lines(self._file, pages[title], self._columns.get(name) or layout.declared(name))
            )
            for title, name in names.items()
            if title in pages
        }

    def _origin(self, line: SheetLine) -> int | None:
        return line.record - 1 if line.record and line.record <= len(self._held.records) else None

    def _record_lines(self) -> list[SheetLine]:
        """In the order that they were read, however the sheet is sorted. A new row follows the one above."""
        placed, seen = [], set()
        for sheet in self._layout.record_sheets:
            above = -1 if sheet == MAIN_SHEET else len(self._held.records)
            for line in self._sheets.get(sheet, ()):
                if line.record is not None and line.record in seen:
                    raise line.refused(
                        f"{RECORD_HEADER} {line.record} is used twice. Empty it in the new row"
                    )
                seen.add(line.record)
                origin = self._origin(line)
                above = above if origin is None else origin
                placed.append(((above, origin is None), line))
        return [line for _, line in sorted(placed, key=lambda pair: pair[0])]

    def _record(self, line: SheetLine) -> Corrected:
        origin, root = self._origin(line), self._layout.root
        value = _blank(root) if origin is None else deepcopy(self._held.records[origin])
        exported = {} if origin is None else self._exported[MAIN_SHEET, origin + 1][0]
        changed = _apply(line, root, value, exported, skip=self._layout.summed)
        if origin is not None:
            self.changes += [Change(origin + 1, *change) for change in changed]
        return Corrected(value, origin, {})

    def _correct_list(self, slot: Slot, record_lines: Sequence[SheetLine]) -> None:
        key = [name for name in self._layout.key if all(child.name != name for child in slot.children)]
        owned = self._by_owner(self._sheets[slot.dotted], record_lines, key)
        names = [name for line in self._sheets[slot.dotted][:1] for name in line.texts if name not in key]
        for at, record in enumerate(self.records):
            exported = [] if record.origin is None else self._exported[slot.dotted, record.origin + 1]
            before = [tuple(comparable(values.get(name)) for name in names) for values in exported]
            after = [tuple(comparable(line.texts[name]) for name in names) for line in owned[at]]
            if any(slot.dotted.startswith(f"{outer}.") for outer in self._layout.lists):
                if before != after:
                    where = f"{self._file}, sheet {slot.dotted}"
                    raise refused(
                        where, "a list inside a list cannot be corrected, as its rows name no owner"
                    )
            elif before or after:
                record.items[slot.dotted] = origins(before, after)
                self._correct_items(slot, record, owned[at], exported, key)

    def _correct_items(
        self, slot: Slot, record: Corrected, lines: list[SheetLine], exported: list[Json], key: list[str]
    ) -> None:
        was, found = list(filter(None, value_at(record.value, slot.path) or ())), record.items[slot.dotted]
        items, changes = [], []
        for line, origin in zip(lines, found, strict=True):
            item = _blank(slot) if origin is None else was[origin]
            changed = _apply(line, slot, item, {} if origin is None else exported[origin], skip=key)
            items.append(item)
            if origin is None:
                changes.append((slot.dotted, None, item))
            else:
                changes += [(f"{slot.dotted}.{origin}.{name}", old, new) for name, old, new in changed]
        kept = set(found)
        changes += [(f"{slot.dotted}.{at}", item, None) for at, item in enumerate(was) if at not in kept]
        _put(record.value, slot.path, items)
        if record.origin is not None:
            self.changes += [Change(record.origin + 1, *change) for change in changes]

    def _by_owner(
        self, lines: Sequence[SheetLine], record_lines: Sequence[SheetLine], key: list[str]
    ) -> dict[int, list[SheetLine]]:
        """An item belongs to the record of its number or, with none, to the only one that has its key."""
        by_number = {line.record: at for at, line in enumerate(record_lines) if line.record is not None}
        by_key: dict[tuple[str | None, ...], list[int]] = defaultdict(list)
        for at, line in enumerate(record_lines):
            by_key[tuple(map(line.texts.get, key))].append(at)
        owned: dict[int, list[SheetLine]] = defaultdict(list)
        for line in lines:
            if line.record in by_number:
                owned[by_number[line.record]].append(line)
            elif line.record is None and len(owners := by_key[tuple(map(line.texts.get, key))]) == 1:
                owned[owners[0]].append(line)
            # The items of a removed record go with it.
            elif self._origin(line) is None:
                raise line.refused(f"give it the {RECORD_HEADER} of the record that it belongs to")
        return owned

    def _require_true_sums(self, lines: Sequence[SheetLine]) -> None:
        """The export's added-up columns are in no record, so a correction made only there would be lost."""
        corrected = Exported(self._held.report, [record.value for record in self.records])
        rows = (row for row in self._layout.rows(corrected) if row.sheet not in self._layout.lists)
        for line, record, row in zip(lines, self.records, rows, strict=True):
            old = {} if record.origin is None else self._exported[MAIN_SHEET, record.origin + 1][0]
            for name in filter(line.texts.__contains__, self._layout.summed):
                if not any(is_untouched(line.texts[name], values.get(name)) for values in (old, row.values)):
                    raise line.refused(f"{name} is added up from another sheet. Correct the items there")


def _apply(
    line: SheetLine, holder: Slot, value: Json, exported: Json, skip: Sequence[str]
) -> list[tuple[str, Any, Any]]:
    """Put the line's touched cells into `value`. Returns each one's name, old value and new value."""
    changes = []
    for name, text in line.texts.items():
        if name in skip or is_untouched(text, exported.get(name)):
            continue
        path, slot = _locate(name, holder)
        old = dict(flattened(value)).get(name)
        try:
            new = value_of(text, slot, old)
        except ValueError as error:
            raise line.refused(f"{name} is {text!r}, where {error} is wanted") from error
        _put(value, path, new, omit=new is None and bool(slot and not slot.nullable and not slot.required))
        changes.append((name, old, new))
    return changes


def _locate(name: str, holder: Slot) -> tuple[Path, Slot | None]:
    """A column's path below its holder. One that is a free key of an object has no slot."""
    for slot in holder.leaves():
        path = slot.path[len(holder.path) :]
        if name == ".".join(path):
            return path, slot
        if name.startswith(prefix := ".".join(path) + "."):
            return (*path, name.removeprefix(prefix)), None
    return (name,), None


def _blank(holder: Slot) -> Json:
    return {
        slot.name: _blank(slot) if slot.is_object else [] if slot.is_list else None
        for slot in holder.children
        if slot.required or slot.nullable or slot.is_list
    }


def _put(holder: Json, path: Path, value: Any, omit: bool = False) -> None:
    for key in path[:-1]:
        if not isinstance(holder.get(key), dict):
            holder[key] = {}
        holder = holder[key]
    holder[path[-1]] = value
    if omit:
        del holder[path[-1]]
