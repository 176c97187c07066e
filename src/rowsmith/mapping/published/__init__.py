"""From the scripts' replies to a document's records, their provenance and the fields that they carry."""

from collections.abc import Sequence
from operator import attrgetter
from typing import Annotated, Any

from msgspec import Struct
from pydantic import BaseModel, Field, StrictInt, ValidationError

from rowsmith.core.errors import MapperError
from rowsmith.core.result import Provenance
from rowsmith.core.spec import Entry, Spec
from rowsmith.core.table import Json, LeftOut, Table
from rowsmith.mapping.published.fields import FieldReader, row_items
from rowsmith.mapping.published.provenance import Cells, Locator
from rowsmith.mapping.target import Target
from rowsmith.mapping.target.slots import Path


class MappedRecord(BaseModel):
    rows: tuple[StrictInt, ...]
    record: dict[str, Any]


class Dropped(BaseModel):
    row: StrictInt
    reason: Annotated[str, Field(pattern=r"\S")]


class Mapped(BaseModel):
    """What a script's `map_table` returns."""

    records: list[MappedRecord]
    dropped: list[Dropped] = []


class Assembled(Struct, frozen=True):
    records: tuple[Json, ...]
    provenance: tuple[Provenance, ...]
    """One for each record."""
    entries: tuple[Entry, ...]
    """One for each published row, with the published values, and one for each row that the schema drops."""
    dropped: tuple[LeftOut, ...]


class _Item(Struct, gc=False):
    """One row's worth of output: a record, or an item of a record's list of rows."""

    position: int
    entry: Entry
    value: Json | None
    """None for a row that the schema has no place for."""
    cells: dict[str, Cells]
    record: int = 0
    """Which record of the script's reply holds an item."""


def parse_reply(reply: bytes, table: Table) -> Mapped:
    try:
        mapped = Mapped.model_validate_json(reply)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "its top"
        raise _refused(f"returned a malformed result (at {place}: {first['msg']})") from error
    named = {index for record in mapped.records for index in record.rows}
    named.update([dropped.row for dropped in mapped.dropped])
    if outside := named.difference(range(len(table.rows))):
        raise _refused(f"named row {min(outside)}, but the table has {len(table.rows)} rows, counted from 0")
    for index, row in enumerate(table.rows):
        if index not in named and row.kind == "data":
            raise _refused(f"neither used nor dropped the row on page {row.page}, line {row.line_start}")
    return mapped


def assemble(
    target: Target,
    tables: Sequence[Table],
    specs: Sequence[Spec],
    entries: Sequence[Sequence[Entry]],
    mapped: Sequence[Mapped],
) -> Assembled:
    """All sequences are in the order of `tables`."""
    readers = FieldReader(target, target.root), FieldReader(target, target.rows)
    items = [
        item
        for number, parts in enumerate(zip(tables, specs, entries, mapped, strict=True))
        for item in _items(target, readers, number, *parts)
    ]
    items.sort(key=attrgetter("position"))
    if target.rows_path:
        records, provenance = join_records(target, tables, mapped, items)
    else:
        records = [item.value for item in items if item.value is not None]
        provenance = [Provenance(_places(item), item.cells) for item in items if item.value is not None]
    dropped = [
        LeftOut(row.page, row.line_start, " ".join(row.values.values()), gone.reason)
        for table, reply in zip(tables, mapped, strict=True)
        for gone in reply.dropped
        for row in [table.rows[gone.row]]
    ]
    return Assembled(tuple(records), tuple(provenance), tuple([item.entry for item in items]), tuple(dropped))


def join_records(
    target: Target, tables: Sequence[Table], mapped: Sequence[Mapped], items: Sequence[_Item]
) -> tuple[list[Json], list[Provenance]]:
    """One record for each part of the document, holding the rows of all that part's tables."""
    outer: dict[tuple[int, int], Json] = {}
    for table, reply in zip(tables, mapped, strict=True):
        for number, record in enumerate(reply.records):
            outer[table.part, number] = _merged(outer.get((table.part, number)), record.record)
    held: dict[tuple[int, int], list[_Item]] = {key: [] for key in outer}
    for item in items:
        if item.value is not None:
            held[tables[item.entry.table].part, item.record].append(item)
    records, provenance = [], []
    prefix = ".".join(target.rows_path)
    for key, own in sorted(held.items()):
        records.append(_with_list(outer[key], target.rows_path, [item.value for item in own]))
        cells = {f"{prefix}.{i}.{path}": c for i, item in enumerate(own) for path, c in item.cells.items()}
        provenance.append(Provenance(tuple([place for item in own for place in _places(item)]), cells))
    return records, provenance


def _items(
    target: Target,
    readers: tuple[FieldReader, FieldReader],
    number: int,
    table: Table,
    spec: Spec,
    entries: Sequence[Entry],
    mapped: Mapped,
) -> list[_Item]:
    outer, inner = readers
    locator = Locator(target, table, spec)
    used = {index for record in mapped.records for index in record.rows}
    kept, items = [], []
    for entry in entries:
        if target.drops and used.isdisjoint(entry.rows) and any(map(entry.fields.get, target.drops)):
            items.append(_Item(table.rows[entry.rows[0]].position, entry, None, {}))
        else:
            kept.append(entry)
    published = _published_rows(target, kept, mapped)
    hosts = _hosts(number, kept, [rows for rows, _, _ in published])
    shared = {}
    if target.rows_path and kept:
        shared = {i: outer.changes(record.record, kept[0].fields) for i, record in enumerate(mapped.records)}
    for (rows, value, record), entry in zip(published, hosts, strict=True):
        changed = inner.changes(value, entry.fields)
        if changed or shared.get(record):
            entry = Entry(number, rows, entry.fields | shared.get(record, {}) | changed, entry.sources)
        items.append(_Item(table.rows[rows[0]].position, entry, value, locator.locate(entry), record))
    return items


def _published_rows(
    target: Target, entries: list[Entry], mapped: Mapped
) -> list[tuple[tuple[int, ...], Json, int]]:
    """The rows, the value and the record's number of each record or item."""
    if not target.rows_path:
        published = [(record.rows, record.record, 0) for record in mapped.records]
    else:
        published = []
        for number, record in enumerate(mapped.records):
            # Items do not name their rows, so they are taken to follow the rows that their record names.
            named = set(record.rows)
            rows = [entry.rows for entry in entries if named.issuperset(entry.rows)] or [record.rows]
            items = enumerate(row_items(target, record.record))
            published += [(rows[min(i, len(rows) - 1)], item, number) for i, item in items]
    if not all(rows for rows, _, _ in published):
        raise _refused("returned a record that names no row")
    return published


def _hosts(number: int, entries: list[Entry], published: list[tuple[int, ...]]) -> list[Entry]:
    """The host's entry behind each published one, for a script that may omit, split, join or add records."""
    if published == [entry.rows for entry in entries]:
        return entries
    waiting: dict[int, list[Entry]] = {}
    for entry in reversed(entries):
        waiting.setdefault(entry.rows[0], []).append(entry)
    blank = dict.fromkeys(entries[0].fields if entries else ())
    hosts = []
    for rows in published:
        same = waiting.get(rows[0], [Entry(number, rows, blank)])
        host = same.pop() if len(same) > 1 else same[0]
        hosts.append(Entry(number, rows, host.fields, host.sources))
    return hosts


def _places(item: _Item) -> tuple[tuple[int, int], ...]:
    table, rows = item.entry.table, item.entry.rows
    return ((table, rows[0]),) if len(rows) == 1 else tuple([(table, row) for row in rows])


def _merged(first: Any, second: Any) -> Any:
    """The first record, with its gaps filled from the second."""
    if isinstance(first, dict) and isinstance(second, dict):
        return {key: _merged(first.get(key), second.get(key)) for key in first | second}
    return second if first is None else first


def _with_list(record: Any, path: Path, items: list[Any]) -> Any:
    if not path:
        return items
    holder = record if isinstance(record, dict) else {}
    return holder | {path[0]: _with_list(holder.get(path[0]), path[1:], items)}


def _refused(cause: str) -> MapperError:
    return MapperError("mapper-reply", f"The mapper {cause}. Correct its map_table, or unpin it.")
