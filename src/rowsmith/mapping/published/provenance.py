"""The printed cells behind each value of a record."""

from msgspec import Struct

from rowsmith.core.grid import Cell
from rowsmith.core.spec import Entry, Spec
from rowsmith.core.table import Json, Row, Table
from rowsmith.mapping.target import Target
from rowsmith.mapping.target.binding import Binding
from rowsmith.mapping.target.mentions import mentions

Cells = tuple[Cell, ...]
_PRINTED_AS = {"money": ("money", "number"), "date": ("date",)}


class _Source(Struct, frozen=True):
    path: str
    field: str
    headers: tuple[str, ...]
    """The headers and subtables that the field's step, and the steps that it reads, name."""
    in_subtables: bool
    carried: bool
    negative: bool | None
    """For a debit or a credit, the sign of the amounts that it holds."""
    item_keys: tuple[tuple[str, Binding], ...]


class Locator:
    """Finds cells for the entries of one table, which it must be given in the table's order."""

    def __init__(self, target: Target, table: Table, spec: Spec) -> None:
        self._rows = table.rows
        self._before: dict[str, Cells] = {}
        printed = {header for row in table.rows for header in row.cells}
        nested = {name for row in table.rows for name in row.subtables}
        nested |= {h for row in table.rows for subs in row.subtables.values() for s in subs for h in s.cells}
        filled = target.filled(spec)
        self._sources = []
        for slot in target.rows.leaves():
            binding = filled.get(slot.path)
            if binding is None or binding.kind not in ("field", "column"):
                continue
            texts = _texts(spec, binding.field)
            own = mentions(spec.steps[binding.field])
            keys = [(key.name, filled[key.path]) for key in slot.children if key.path in filled]
            source = _Source(
                path=".".join(slot.path[len(target.rows_path) :]),
                field=binding.field,
                negative={"debit": True, "credit": False}.get(binding.form),
                headers=tuple(text for text in texts if text in printed or text in nested),
                in_subtables=bool(nested.intersection(texts)),
                carried="earlier" in own.names and binding.field in own.texts,
                item_keys=tuple(key for key in keys if key[1].kind == "item"),
            )
            self._sources.append(source)
        self._printed = [source for source in self._sources if source.headers]

    def locate(self, entry: Entry) -> dict[str, Cells]:
        """The cells of each value by its path. A value that no cell prints has no entry."""
        found: dict[str, Cells] = {}
        fields, told, row = entry.fields, entry.sources, self._rows[entry.rows[0]]
        own, single = row.cells, len(entry.rows) == 1
        for source in self._sources if told else self._printed:
            value = fields.get(source.field)
            if value is None or (source.negative is not None and source.negative != (value < 0)):
                continue
            cells: Cells = ()
            if told and source.field in told:
                for index, header in told[source.field]:
                    cells += self._rows[index].cells.get(header, ())
            elif source.item_keys:
                groups = [g for index in entry.rows for g in _groups(self._rows[index], source.headers)]
                found |= _item_cells(source.path, value, source.item_keys, groups)
            elif single and not source.in_subtables:
                for header in source.headers:
                    cells += own.get(header, ())
            else:
                for index in entry.rows:
                    for _, group in _groups(self._rows[index], source.headers):
                        cells += group
            if source.carried:
                cells = self._before[source.path] = cells or self._before.get(source.path, ())
            if cells:
                found[source.path] = cells
        return found


def _texts(spec: Spec, name: str) -> list[str]:
    names = [name]
    texts: list[str] = []
    for step in names:
        found = mentions(spec.steps[step])
        texts += found.texts
        names += [other for other in found.names if other in spec.steps and other not in names]
    return list(dict.fromkeys(texts))


def _groups(row: Row, headers: tuple[str, ...]) -> list[tuple[str, Cells]]:
    """What could print one item of a list: a line of a subtable, or a column, with its header."""
    groups: list[tuple[str, Cells]] = [
        ("", sum(subrow.cells.values(), ()))
        for name, subrows in row.subtables.items()
        for subrow in subrows
        if name in headers or not subrow.cells.keys().isdisjoint(headers)
    ]
    return groups + [(header, row.cells[header]) for header in headers if header in row.cells]


def _item_cells(
    path: str, items: list[Json], keys: tuple[tuple[str, Binding], ...], groups: list[tuple[str, Cells]]
) -> dict[str, Cells]:
    """Pair each item with the group that prints its text or, where it has none, with the one in its place."""
    found = {path: sum([cells for _, cells in groups], ())} if items and groups else {}
    in_step = len(groups) == len(items)
    label = next((binding.field for _, binding in keys if binding.type == "text"), None)
    for index, item in enumerate(items):
        text = item.get(label) if label else None
        place = 0 if in_step and text is None else _place_of(text, groups, 0 if in_step else None)
        if place is None:
            continue
        cells = groups.pop(place)[1]
        for name, binding in keys:
            if binding.type == "text":
                own = [cell for cell in cells if cell.text == text]
            else:
                own = [cell for cell in cells if cell.type in _PRINTED_AS[binding.type] and cell.text != text]
            found[f"{path}.{index}.{name}"] = tuple(own) or cells
    return found


def _place_of(text: str | None, groups: list[tuple[str, Cells]], default: int | None) -> int | None:
    for place, (header, cells) in enumerate(groups):
        if header == text or text in [cell.text for cell in cells]:
            return place
    return default
