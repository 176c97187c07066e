"""The records that a job asks for, and where each of their values comes from."""

import hashlib
import json
from collections.abc import Sequence
from difflib import get_close_matches

from msgspec import Struct

from rowsmith.core.errors import UsageError
from rowsmith.core.job import Job
from rowsmith.core.spec import Spec
from rowsmith.core.table import Json
from rowsmith.core.table_class import TableClass
from rowsmith.mapping.target.binding import SIGNED_FIELD, Binder, Binding, field_schema
from rowsmith.mapping.target.names import same_name
from rowsmith.mapping.target.settings import setting, stand_in
from rowsmith.mapping.target.slots import Path, Slot, read_slots, record_schema

_COLUMN_READERS = {"money": "to_money({}, context)", "date": "to_date({}, context)"}


class Target(Struct, frozen=True):
    key: str
    """Names the class, schema, notes and options under which mappers are filed."""
    schema: Json
    """The schema of one record."""
    root: Slot
    bindings: tuple[Binding, ...]
    rows_path: Path = ()
    """The list that holds the rows, where one record stands for a whole table; else empty."""
    settings: Json = {}
    """The values of `--set` by dotted path. A script reads them from `context["set"]`."""
    drops: dict[str, str] = {}
    """A row is dropped when one of these class fields is true, for the reason given."""
    offered: tuple[str, ...] = ()
    """The class fields that `--map` accepts."""
    own: bool = False
    """Whether the schema is the class's."""

    @property
    def rows(self) -> Slot:
        """The slot whose children hold one row's values: the list of rows, or else the record itself."""
        return next((slot for slot in self.root.walk() if slot.path == self.rows_path), self.root)

    def stand_ins(self) -> dict[str, str]:
        """What the store keeps in place of the values of `--set`, which may be names, dates or amounts."""
        slots = {slot.dotted: slot for slot in self.root.walk() if not slot.is_object}
        return {name: stand_in(slots[name], value) for name, value in self.settings.items()}

    def column_steps(self, headers: Sequence[str]) -> dict[str, str]:
        """Spec steps for the properties that a printed column fills."""
        slots = {slot.path: slot for slot in self.root.walk()}
        steps = {}
        for binding in self.bindings:
            if binding.kind == "column" and (header := self._header(binding, slots[binding.path], headers)):
                reader = _COLUMN_READERS.get(binding.type, "{}")
                steps[binding.field] = reader.format(f"cell(row, {header!r})")
        return steps

    def filled(self, spec: Spec) -> dict[Path, Binding]:
        """The bindings that have a source in a table of this spec."""
        return {
            binding.path: binding
            for binding in self.bindings
            if binding.kind not in ("field", "column") or binding.field in spec.steps
        }

    def unmapped(self, spec: Spec, computed: Sequence[str] = ()) -> tuple[list[str], list[str]]:
        """A message for each required property that this table cannot fill, and for each optional one."""
        bound = {binding.path: binding for binding in self.bindings}
        required, optional = [], []
        own = {slot.path for slot in self.root.walk() if slot.dotted in computed}
        for slot in _gaps(self.root, own | set(self.filled(spec)), self.rows_path):
            binding = bound.get(slot.path)
            known = binding is not None and (binding.kind == "field" or bool(binding.header))
            if slot.required and slot.default is None and not (known and (slot.nullable or slot.is_list)):
                required.append(self.explain(slot, binding, required=True))
            elif not (self.own and binding and binding.kind == "field"):
                optional.append(self.explain(slot, binding, required=False))
        return required, optional

    def require_sources(self) -> None:
        """Raises `UsageError` for a required property that no table could fill."""
        for slot in _gaps(self.root, {binding.path for binding in self.bindings}, self.rows_path):
            if slot.required and slot.default is None:
                raise UsageError("unmapped", self.explain(slot, None, required=True))

    def explain(self, slot: Slot, binding: Binding | None, required: bool) -> str:
        name = slot.dotted
        if binding and binding.header:
            cause = f"the table has no column {binding.header!r}"
        elif binding and binding.kind == "field":
            cause = f"the document does not print {'it' if binding.field == name else binding.field}"
        else:
            cause = "no field of the class and no printed column is known to mean it"
        close = (
            get_close_matches(slot.name, self.offered, 1) if not binding or binding.kind != "field" else []
        )
        source = f"a printed header or a class field{f', such as {close[0]}' if close else ''}"
        ways = f"--map {name}=SOURCE ({source}) or --set {name}=VALUE"
        if required:
            return f"The schema requires {name!r}, but {cause}. Use {ways}, or make it optional."
        unprinted = binding is not None and binding.kind == "field"
        return f"{name!r} is not filled: {cause}." + ("" if unprinted else f" To fill it, use {ways}.")

    def _header(self, binding: Binding, slot: Slot, headers: Sequence[str]) -> str | None:
        if binding.header in headers:
            return binding.header
        # Under an object, `name` alone would say too little.
        inside = slot.path[len(self.rows_path) :]
        names = [binding.header] if binding.header else [" ".join(inside)]
        if not binding.header and len(inside) == 1 and slot.title:
            names.append(slot.title)
        found = [header for header in headers if any(same_name(header, name) for name in names)]
        return found[0] if len(found) == 1 else None


def bind_target(table_class: TableClass, job: Job, *, open_ended: bool = False) -> Target:
    """`open_ended` allows required properties with no source, which a model's script may fill."""
    schema = record_schema(table_class.schema if job.schema is None else job.schema)
    root = read_slots(schema)
    slots = _options_slots(root, job)
    binder = Binder(table_class, job.maps, job.sets)
    rows = _rows_list(root, table_class, job)
    if rows is None:
        bindings = binder.bind(root)
    else:
        bindings = binder.bind(root, document_only=True, skip=rows.path) + binder.bind(rows)
    _check_options_used(job, bindings)
    placed = {binding.field for binding in bindings if binding.kind == "field"}
    drops = table_class.options.get("drop_unless_mapped", {})
    identity = [
        table_class.name,
        schema,
        table_class.notes,
        job.notes,
        sorted(job.maps.items()),
        sorted(job.sets),
    ]
    target = Target(
        key=hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:12],
        schema=schema,
        root=root,
        bindings=tuple(bindings),
        rows_path=rows.path if rows else (),
        settings={name: setting(slots[name], text) for name, text in job.sets.items()},
        drops={name: reason for name, reason in drops.items() if name not in placed},
        offered=tuple(binder.fields),
        own=schema == field_schema(table_class),
    )
    if not open_ended:
        target.require_sources()
    return target


def _gaps(holder: Slot, filled: set[Path], rows_path: Path) -> list[Slot]:
    """The slots with no source. Nothing is required inside an object that is left out as a whole."""
    gaps = []
    for slot in holder.children:
        sourced = slot.path in filled or slot.path == rows_path[: len(slot.path)]
        if not slot.is_object:
            gaps += _gaps(slot, filled, rows_path) if sourced else [slot]
        elif sourced or (slot.required and not slot.nullable) or any(s.path in filled for s in slot.walk()):
            gaps += _gaps(slot, filled, rows_path)
        else:
            gaps += [Slot(leaf.path) for leaf in slot.leaves()]
    return gaps


def _rows_list(root: Slot, table_class: TableClass, job: Job) -> Slot | None:
    """The list whose items are the table's rows, where the record itself is not a row."""
    own_lists = [name for name, field in table_class.fields.items() if field.type == "list"]
    settled = {*job.maps, *job.sets, *own_lists}
    lists = [slot for slot in root.leaves() if slot.is_list and slot.children and slot.dotted not in settled]
    if not lists:
        return None
    binder = Binder(table_class, {}, ())
    outside = binder.bind(root)

    lasting = {name for name, field in binder.fields.items() if field.level == "document"}

    def likeness(holder: Slot) -> tuple[bool, int]:
        """Whether the holder has the field that makes a row a row, and how many of a row's fields."""
        named = {binding.field for binding in binder.bind(holder) if binding.kind == "field"}
        named |= {job.maps[slot.dotted] for slot in holder.leaves() if slot.dotted in job.maps}
        return not named.isdisjoint({SIGNED_FIELD, *table_class.key}), len(named - lasting)

    found = [(likeness(slot), slot) for slot in lists if all(b.path != slot.path for b in outside)]
    # One name in common can be chance.
    least = max(likeness(root), (False, 1))
    most = max((score for score, _ in found), default=least)
    if most <= least:
        return None
    best = [slot for score, slot in found if score == most]
    if len(best) > 1:
        names = " and ".join(repr(slot.dotted) for slot in best)
        raise UsageError("schema", f"The schema's lists {names} could each hold the rows. Keep one of them.")
    return best[0]


def _options_slots(root: Slot, job: Job) -> dict[str, Slot]:
    slots = {slot.dotted: slot for slot in root.walk() if not slot.is_object}
    for option, names in (("map", job.maps), ("set", job.sets)):
        for name in names:
            if name not in slots:
                known = ", ".join(get_close_matches(name, slots, 3) or slots)
                raise UsageError(option, f"--{option} {name}: the schema has no such field. It has: {known}.")
    if both := sorted(job.maps.keys() & job.sets.keys()):
        raise UsageError("set", f"{both[0]} is named by both --map and --set. Keep one of them.")
    return slots


def _check_options_used(job: Job, bindings: list[Binding]) -> None:
    bound = {".".join(binding.path) for binding in bindings}
    for name in (*job.maps, *job.sets):
        if name not in bound:
            raise UsageError(
                "map", f"{name} is in a list that nothing fills. Give the list a source with --map."
            )
