"""Read class fields back out of a published record, so that the checks judge what the user gets."""

from collections.abc import Callable, Sequence
from datetime import date
from decimal import Decimal, InvalidOperation
from typing import Any

from rowsmith.core.table import Json
from rowsmith.mapping.script.record import fallback
from rowsmith.mapping.target import Target
from rowsmith.mapping.target.binding import Binding
from rowsmith.mapping.target.slots import Path, Slot

# A JSON number keeps 15 digits, so below this it loses none of an amount with up to four decimals.
_EXACT_BELOW = 1e11

Reader = Callable[[Any, Any], Any]
"""From a record and the host's value of a field, to the value that the record gives that field."""


class FieldReader:
    """Reads the values under one holder: a record, or an item of its list of rows."""

    def __init__(self, target: Target, holder: Slot) -> None:
        bound = {binding.path: binding for binding in target.bindings}
        # A key says that the value stands under it as the host has it, so that equal means unchanged.
        self._readers: list[tuple[str, str | None, Reader]] = []
        signed: dict[str, dict[str, Reader]] = {}
        for slot in holder.leaves():
            binding = bound.get(slot.path)
            if binding is None or binding.kind not in ("field", "item"):
                continue
            path = slot.path[len(holder.path) :]
            plain = len(path) == 1 and binding.form == "same" and not (binding.cents or binding.spellings)
            if binding.type == "list":
                self._readers.append(
                    (binding.field, None, _list_reader(path, FieldReader(target, slot), slot))
                )
            elif binding.form in ("same", "negated"):
                self._readers.append(
                    (binding.field, path[0] if plain else None, _value_reader(path, binding, slot))
                )
            else:
                signed.setdefault(binding.field, {})[binding.form] = _value_reader(path, binding, slot)
        self._readers += [(name, None, read) for name in signed for read in _signed_readers(signed[name])]

    def read(self, record: Json) -> Json:
        return {name: read(record, None) for name, _, read in self._readers}

    def changes(self, record: Json, host: Json) -> Json:
        """The fields in which the record differs from the host's values."""
        changed = {}
        for name, key, read in self._readers:
            known = host.get(name)
            if key is not None:
                value = record.get(key)
                if type(value) is float and type(known) is Decimal:
                    if value == float(known) and abs(value) < _EXACT_BELOW:
                        continue
                elif value == known:
                    continue
            value = read(record, known)
            if value is not known and value != known:
                changed[name] = value
        return changed


def value_at(record: Any, path: Path) -> Any:
    for key in path:
        record = record.get(key) if isinstance(record, dict) else None
    return record


def _figure(value: Any) -> Decimal | None:
    if type(value) not in (float, int, str):
        return None
    try:
        figure = Decimal(str(value))
    except InvalidOperation:
        return None
    return figure if figure.is_finite() else None


def _day(value: Any) -> str | None:
    try:
        return date.fromisoformat(value[:10]).isoformat()
    except (TypeError, ValueError, KeyError):
        return None


def _converter(binding: Binding) -> Callable[[Any, Any], Any]:
    spellings = binding.spellings
    if binding.form == "direction":
        return lambda value, _: -1 if value == spellings["out"] else 1 if value == spellings["in"] else None
    if binding.type == "integer":
        return lambda value, _: int(n) if (n := _figure(value)) is not None and n == int(n) else None
    if binding.type in ("money", "number"):
        scale = Decimal("0.01" if binding.cents else 1) * (-1 if binding.form == "negated" else 1)
        if scale == 1:
            return lambda value, _: _figure(value)
        return lambda value, _: None if (figure := _figure(value)) is None else figure * scale
    if binding.type == "date":
        return lambda value, known: known if value == known else _day(value)
    if binding.type == "boolean":
        return lambda value, _: value if isinstance(value, bool) else None

    def text(value: Any, known: Any) -> Any:
        if value == known or (isinstance(known, str) and spellings.get(known.lower()) == value):
            return known
        return binding.meant.get(value, value) if isinstance(value, str) else None

    return text


def _value_reader(path: Path, binding: Binding, slot: Slot) -> Reader:
    convert, default, key, flat = _converter(binding), fallback(slot, binding), path[0], len(path) == 1

    def read(record: Any, known: Any) -> Any:
        value = record.get(key) if flat else value_at(record, path)
        if value is None or (known is None and value == default):
            return None
        return convert(value, known)

    return read


def _signed_readers(parts: dict[str, Reader]) -> list[Reader]:
    """Readers that rejoin a signed amount. What the schema has no place for is taken from the host."""
    debit, credit = parts.get("debit"), parts.get("credit")
    size, direction = parts.get("unsigned"), parts.get("direction")

    def from_sides(record: Any, known: Any) -> Any:
        going_out = debit(record, None) if debit else -known if known and known < 0 else None
        coming_in = credit(record, None) if credit else known if known is not None and known >= 0 else None
        if going_out is None and coming_in is None:
            return known if known == 0 else None
        return (coming_in or 0) - (going_out or 0)

    def from_size(record: Any, known: Any) -> Any:
        figure = size(record, known) if size else known and abs(known)
        sign = direction(record, known) if direction else -1 if known and known < 0 else 1
        return None if figure is None or sign is None else figure * sign

    readers: list[Reader] = [from_size] if size or direction else []
    return [*readers, from_sides] if debit or credit else readers


def _list_reader(path: Path, items: FieldReader, slot: Slot) -> Reader:
    def read(record: Any, known: Any) -> Any:
        published = value_at(record, path)
        if not published:
            return [] if known else known
        if not (slot.children and slot.is_list):
            return _with_decimals(published)
        published = [item if isinstance(item, dict) else {} for item in _as_list(published)]
        hosts: Sequence[Json] = known or ()
        if len(hosts) != len(published):
            return [dict.fromkeys(hosts[0] if hosts else ()) | items.read(item) for item in published]
        changes = list(map(items.changes, published, hosts))
        return [host | change for host, change in zip(hosts, changes, strict=True)] if any(changes) else known

    return read


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _with_decimals(value: Any) -> Any:
    if isinstance(value, list):
        return [_with_decimals(item) for item in value]
    if isinstance(value, dict):
        return {key: _with_decimals(item) for key, item in value.items()}
    return _figure(value) if isinstance(value, float) else value


def row_items(target: Target, record: Json) -> list[Json]:
    """The items of a record's list of rows. One that is no object counts as empty."""
    return [item if isinstance(item, dict) else {} for item in _as_list(value_at(record, target.rows_path))]
