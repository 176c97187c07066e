"""A document's records as the page lists them: rows of text, each value with its places."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any

from msgspec import Struct

from rowsmith.core.table import Json
from rowsmith.mapping.published.fields import value_at
from rowsmith.mapping.target.slots import Path
from rowsmith.output.places import Place, Places, RecordPlaces

Spot = tuple[int, int, float, float, float, float, str]
"""A place as page, line, box and text."""
# In characters: room for a short header, and a cap for long descriptions.
_NARROWEST, _WIDEST = 6, 26
_CENTS = 2


class ViewRow(Struct, frozen=True, gc=False):
    record: int
    values: dict[str, Any]
    """By path. A list of objects is there as a whole, and so is each value inside it."""
    places: dict[str, list[Spot]]


class ViewColumn(Struct):
    name: str
    width: int = _NARROWEST
    decimals: int | None = None
    """How many to show, where the column holds figures."""
    telling: bool = False
    """Whether it is printed in the rows or differs among them."""


def view_rows(records: Sequence[Json], provenance: Sequence[RecordPlaces], rows_path: Path) -> list[ViewRow]:
    """Where one record holds a whole table under `rows_path`, each of its items is a row."""
    rows = []
    for number, (record, places) in enumerate(zip(records, provenance, strict=True), 1):
        items = value_at(record, rows_path) if rows_path else None
        if not items:
            rows.append(_row(number, dict(_values(record, "")), places.fields))
            continue
        prefix = ".".join(rows_path)
        outer = {
            path: value for path, value in _values(record, "") if not f"{path}.".startswith(f"{prefix}.")
        }
        by_item: dict[str, Places] = {}
        for path, found in places.fields.items():
            index, _, rest = path.removeprefix(f"{prefix}.").partition(".")
            by_item.setdefault(index, {})[rest] = found
        for at, item in enumerate(items):
            own = dict(_values(item or {}, ""))
            rows.append(_row(number, own | (outer | own), by_item.get(str(at), {})))
    return rows


def view_columns(records: Sequence[Json], rows: Sequence[ViewRow]) -> list[ViewColumn]:
    """The fields that some row fills, with those that only repeat the context last."""
    order = {path: at for record in records[:1] for at, path in enumerate(record)}
    columns: dict[str, ViewColumn] = {}
    for row in rows:
        for path, value in row.values.items():
            if "[" in path:
                continue
            column = columns.get(path) or columns.setdefault(
                path, ViewColumn(path, max(_NARROWEST, len(path)))
            )
            column.telling = column.telling or path in row.places or value != rows[0].values.get(path)
            extra = 0
            if isinstance(value, Decimal):
                decimals = -int(value.normalize().as_tuple().exponent)
                column.decimals = max(column.decimals or 0, max(decimals, _CENTS) if decimals > 0 else 0)
                extra = _CENTS
            column.width = min(_WIDEST, max(column.width, len(str(value)) + extra))
    return sorted(columns.values(), key=lambda c: (not c.telling, order.get(c.name.partition(".")[0], 0)))


def _row(number: int, values: Json, places: Places) -> ViewRow:
    spots = {}
    for path in values:
        dotted = path.replace("[", ".").replace("]", "")
        if found := places.get(path) or places.get(dotted) or places.get(dotted.rpartition(".")[0]):
            spots[path] = [*map(_spot, found)]
    return ViewRow(number, values, spots)


def _spot(place: Place) -> Spot:
    return (place.page, place.line, *place.box, place.text)


def _values(holder: Json, prefix: str) -> Iterator[tuple[str, Any]]:
    for name, value in holder.items():
        if isinstance(value, dict):
            yield from _values(value, f"{prefix}{name}.")
        elif isinstance(value, list) and value:
            yield prefix + name, "; ".join(map(_in_words, value))
            for at, item in enumerate(value):
                if isinstance(item, dict):
                    yield from _values(item, f"{prefix}{name}[{at}].")
        elif value is not None and value != []:
            yield prefix + name, value


def _in_words(item: Any) -> str:
    return " ".join(str(v) for v in item.values() if v is not None) if isinstance(item, dict) else str(item)
