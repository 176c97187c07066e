"""The printed cells behind each value of a record."""

from typing import Any, NamedTuple

from rowsmith.core.grid import Cell
from rowsmith.core.spec import Entry, Spec
from rowsmith.core.table import Json, Row, Table
from rowsmith.mapping.binding import Binding
from rowsmith.mapping.target import Target
from rowsmith.mapping.target_steps import mentions

Cells = tuple[Cell, ...]


class _Source(NamedTuple):
    path: str
    binding: Binding
    headers: tuple[str, ...]
    """The texts that the field's step, and the steps that it reads, name."""
    in_subtables: bool
    carried: bool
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
                binding=binding,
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
        single = len(entry.rows) == 1
        for path, binding, headers, in_subtables, carried, item_keys in (
            self._sources if told else self._printed
        ):
            value = fields.get(binding.field)
            if value is None or (
                binding.form in ("debit", "credit") and (value < 0) != (binding.form == "debit")
            ):
                continue
            cells: Cells = ()
            if told and binding.field in told:
                for index, header in told[binding.field]:
                    cells += self._rows[index].cells.get(header, ())
            elif single and not in_subtables:
                for header in headers:
                    cells += row.cells.get(header, ())
            else:
                for index in entry.rows:
                    cells += _cells(self._rows[index], headers)
            if carried:
                cells = self._before[path] = cells or self._before.get(path, ())
            if cells and value != []:
                found[path] = cells
                if item_keys:
                    found |= _item_cells(path, value, item_keys, _groups(row, headers))
        return found


def _texts(spec: Spec, name: str) -> list[str]:
    names = [name]
    texts: list[str] = []
    for step in names:
        found = mentions(spec.steps[step])
        texts += found.texts
        names += [other for other in found.names if other in spec.steps and other not in names]
    return list(dict.fromkeys(texts))


def _cells(row: Row, headers: tuple[str, ...]) -> Cells:
    cells = [cell for header in headers for cell in row.cells.get(header, ())]
    for name, subrows in row.subtables.items():
        for subrow in subrows:
            cells += [
                c for h, piece in subrow.cells.items() if name in headers or h in headers for c in piece
            ]
    return tuple(cells)


def _groups(row: Row, headers: tuple[str, ...]) -> list[tuple[str, Cells]]:
    """What could print one item of a list: a line of a subtable, or a column, with its header."""
    groups = [
        ("", tuple(cell for piece in subrow.cells.values() for cell in piece))
        for name, subrows in row.subtables.items()
        for subrow in subrows
        if name in headers or not subrow.cells.keys().isdisjoint(headers)
    ]
    return groups + [(header, row.cells[header]) for header in headers if header in row.cells]


def _item_cells(
    path: str, items: list[Json], keys: tuple[tuple[str, Binding], ...], groups: list[tuple[str, Cells]]
) -> dict[str, Cells]:
    """Pair each item with the group that prints its text or, where it has none, with the one in its place."""
    found = {}
    in_step = len(groups) == len(items)
    for index, item in enumerate(items):
        labels = [item.get(binding.field) for _, binding in keys if binding.type == "text"]
        place = next((i for i, group in enumerate(groups) if _prints(group, labels)), 0 if in_step else None)
        if place is None:
            continue
        _, cells = groups.pop(place)
        for name, binding in keys:
            kinds = ("money", "number") if binding.type == "money" else (binding.type,)
            own = [cell for cell in cells if cell.text == item.get(binding.field)]
            found[f"{path}.{index}.{name}"] = tuple(own or [c for c in cells if c.type in kinds] or cells)
    return found


def _prints(group: tuple[str, Cells], labels: list[Any]) -> bool:
    return group[0] in labels or any(cell.text in labels for cell in group[1])
