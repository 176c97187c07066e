"""What fills each slot of a record: a class field, a printed column, a setting or a constant."""

import zlib
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from rowsmith.core.errors import UsageError
from rowsmith.core.table import Json
from rowsmith.core.table_class import FieldType, TableClass
from rowsmith.mapping.target.names import CENTS, Rank, meanings_of, same_name, words_of
from rowsmith.mapping.target.signs import (
    SIDES,
    SIGNED_FORMS,
    Form,
    directions,
    names_a_direction,
    sign_form,
)
from rowsmith.mapping.target.slots import Path, Slot, read_slots

SIGNED_FIELD = "amount"
"""The field of a ledger that holds the signed amount."""
DATE_FORMATS = ("date", "date-time")
# A step's name starts a line of the script, and must leave room on it.
_STEP_NAME_LENGTH = 50
_JSON_TYPES: dict[FieldType, tuple[str, ...]] = {
    "text": ("string",),
    "date": ("string",),
    "money": ("number", "integer", "string"),
    "number": ("number", "integer", "string"),
    "integer": ("number", "integer", "string"),
    "boolean": ("boolean",),
    "list": ("array", "object"),
}
# What the keys of a list's items are called in general, by the type of their value.
_ITEM_WORDS = {
    "text": set(words_of("code name type label description kind key category item")),
    "date": set(words_of("date effective start starts on from at")),
    "money": set(words_of("amount value price new monthly")) | CENTS,
}


class Binding(Struct, frozen=True, omit_defaults=True):
    path: Path
    kind: Literal["field", "item", "column", "set", "constant"]
    field: str = ""
    """The class field; for `item`, the key in that list's items; for `column`, the name of its own step."""
    type: FieldType = "text"
    form: Form = "same"
    cents: bool = False
    header: str = ""
    """The header that a `column` is looked for under."""
    spellings: dict[str, Any] = {}
    """The schema's value for each of the class's, in lower case; for a direction, for `out` and `in`."""
    meant: dict[str, str] = {}
    """The class's value for each of the schema's."""


def field_schema(table_class: TableClass) -> Json:
    """The schema that describes the class's fields. A class made like another has the other's."""
    schema: Json = table_class.options.get("field_schema", table_class.schema)
    return schema


class Binder:
    def __init__(self, table_class: TableClass, maps: dict[str, str], sets: Iterable[str]) -> None:
        self._class = table_class
        self._maps = maps
        self._sets = set(sets)
        own = read_slots(field_schema(table_class))
        self._own = {slot.name: slot for slot in own.children}
        self.fields = {name: field for name, field in table_class.fields.items() if field.level != "column"}
        self._signed = table_class.shape == "ledger" and SIGNED_FIELD in self.fields
        self._named = self.fields | {str(side): SIDES[side] for side in SIDES if self._signed}
        self._meanings = meanings_of(self._named, table_class.name, own.title)

    def bind(self, holder: Slot, document_only: bool = False, skip: Path = ()) -> list[Binding]:
        """Bind the slots of a record, or of the items of its list of rows, which `skip` names."""
        slots = [slot for slot in holder.leaves() if slot.path != skip]
        told = {slot.path: self._told(slot, document_only) for slot in slots}
        open_slots = [slot for slot in slots if told[slot.path] is None]
        beside_direction = self._signed and not document_only
        beside_direction &= any(
            binding.form == "direction" if (binding := told[slot.path]) else names_a_direction(slot)
            for slot in slots
        )
        taken = {self._maps[slot.dotted] for slot in slots if slot.dotted in self._maps}
        matched = self._match(open_slots, len(holder.path), document_only, taken)
        bindings = []
        for slot in slots:
            binding = told[slot.path] or self._guess(slot, matched.get(slot.path), document_only)
            if binding and binding.field == SIGNED_FIELD and self._signed and binding.form == "same":
                form = sign_form(slot, beside_direction)
                binding = replace(binding, form=form or "same") if form or told[slot.path] else None
            if binding:
                bindings += [binding, *self._bind_items(slot, binding)]
        return bindings

    def _told(self, slot: Slot, document_only: bool) -> Binding | None:
        """The binding that an option dictates."""
        if slot.dotted in self._sets:
            return Binding(slot.path, "set")
        source = self._maps.get(slot.dotted)
        if source is None:
            return None
        field = self.fields.get(source)
        if field and not _fits(slot, field.type):
            raise _bad_map(slot, source, f"{source} is of type {field.type}, which the schema refuses there")
        if document_only and not (field and field.level == "document"):
            known = ", ".join(name for name, field in self.fields.items() if field.level == "document")
            raise _bad_map(slot, source, f"outside the list of rows the source must be one of: {known}")
        if field or (self._signed and source in SIGNED_FORMS):
            return self._to_field(slot, source)
        if (column := _to_column(slot, source)) is None:
            raise _bad_map(slot, source, "a printed column can fill only text, a number or a date")
        return column

    def _guess(self, slot: Slot, name: str | None, document_only: bool) -> Binding | None:
        # A constant currency is a claim about the document, which the document may contradict.
        if len(slot.enum) == 1 and not (name and self._named[name].level == "document"):
            return Binding(slot.path, "constant")
        if name:
            return self._to_field(slot, name)
        if document_only:
            return None
        if self._signed and names_a_direction(slot):
            return self._to_field(slot, "direction")
        return _to_column(slot, "")

    def _match(self, slots: list[Slot], depth: int, document_only: bool, taken: set[str]) -> dict[Path, str]:
        """Pair slots and fields that are each other's one best choice."""
        rivals: dict[tuple[str, bool], list[tuple[Rank, Path]]] = defaultdict(list)
        for slot in slots:
            # Nothing outranks a field's own name, and ranking every field is slow for a large class.
            same = self._named.get(slot.name) if len(slot.path) == depth + 1 else None
            ranks = [
                (rank, name)
                for name, field in (
                    {slot.name: same} if same and _fits(slot, same.type) else self._named
                ).items()
                if (field.level == "document" or not document_only) and _fits(slot, field.type)
                if (rank := self._meanings[name].rank(slot, slot.path[depth:-1])) is not None
            ]
            if (best := _only_best(ranks)) and (best[1] not in taken or same_name(slot.name, best[1])):
                rivals[best[1], _in_cents(slot)].append((best[0], slot.path))
        return {best[1]: name for (name, _), ranks in rivals.items() if (best := _only_best(ranks))}

    def _to_field(self, slot: Slot, source: str) -> Binding:
        if source in self.fields:
            kind = self.fields[source].type
            spellings = self._spellings(slot, source) if kind == "text" else {}
            cents = kind == "money" and _in_cents(slot)
            lowered = {own.lower(): word for own, word in spellings.items()}
            meant = {word: own for own, word in spellings.items()}
            return Binding(slot.path, "field", source, kind, cents=cents, spellings=lowered, meant=meant)
        form = next(form for form in SIGNED_FORMS if form == source)
        if form != "direction":
            return Binding(slot.path, "field", SIGNED_FIELD, "money", form, _in_cents(slot))
        values = directions(slot) or (None if slot.enum or not slot.takes("string") else ("debit", "credit"))
        if values is None:
            raise _bad_map(slot, source, "its name or values do not say which way is which")
        spellings = {"out": values[0], "in": values[1]}
        return Binding(slot.path, "field", SIGNED_FIELD, "money", form, spellings=spellings)

    def _spellings(self, slot: Slot, name: str) -> dict[str, Any]:
        """The schema's word for each of the class's, by its letters or else by the class's meanings."""
        wanted = [value for value in slot.enum if isinstance(value, str)]
        own = self._own[name].enum if name in self._own else ()
        if not own:
            return {value: value for value in wanted}
        spellings = {}
        for value in own:
            synonyms = [word for table in self._class.meanings.values() for word in table.get(value, ())]
            found = [word for word in wanted if same_name(word, value)] or [
                word for word in wanted if any(same_name(word, synonym) for synonym in synonyms)
            ]
            if len(found) == 1:
                spellings[value] = found[0]
        return {} if set(own) <= set(wanted) else spellings

    def _bind_items(self, slot: Slot, binding: Binding) -> list[Binding]:
        if binding.type != "list" or not slot.is_list:
            return []
        keys = {key.name: _type_of(key) for key in self._own.get(binding.field, slot).children}
        about = {*words_of(binding.field), *words_of(slot.name)}
        found: dict[Path, Binding] = {}
        for item in slot.children:
            if item.dotted in self._sets or len(item.enum) == 1:
                found[item.path] = Binding(item.path, "set" if item.dotted in self._sets else "constant")
            elif (source := self._maps.get(item.dotted)) is not None and source not in keys:
                raise _bad_map(item, source, f"the items of {binding.field} hold {', '.join(keys)}")
        for key, kind in keys.items():
            free = [item for item in slot.children if item.path not in found]
            for item in _item_slots(free, key, kind, about, self._maps):
                found[item.path] = Binding(item.path, "item", key, kind, cents=_in_cents(item))
        return [found[item.path] for item in slot.children if item.path in found]


def _item_slots(
    slots: list[Slot], key: str, kind: FieldType, about: set[str], maps: dict[str, str]
) -> list[Slot]:
    if told := [slot for slot in slots if maps.get(slot.dotted) == key]:
        return told
    fitting = [slot for slot in slots if slot.dotted not in maps and _fits(slot, kind)]
    general = _ITEM_WORDS.get(kind, set())
    named = [slot for slot in fitting if same_name(slot.name, key)]
    alike = [
        slot
        for slot in fitting
        if (general | about).issuperset(words_of(slot.name))
        and (general.intersection(words_of(slot.name)) or _type_of(slot) == kind)
    ]
    chosen = named or alike
    return chosen if len(chosen) == 1 else []


def _only_best(ranks: list[tuple[Rank, Any]]) -> tuple[Rank, Any] | None:
    best = sorted(ranks)[:2]
    return best[0] if len(best) == 1 or (best and best[0][0] < best[1][0]) else None


def _fits(slot: Slot, kind: FieldType) -> bool:
    if slot.format in DATE_FORMATS:
        return kind == "date"
    words = any(isinstance(value, str) for value in slot.enum)
    return slot.takes(*_JSON_TYPES[kind]) and (kind == "text" or not words)


def _in_cents(slot: Slot) -> bool:
    said = any(words in slot.description.casefold() for words in ("in cents", "in pence", "minor unit"))
    return said or bool(CENTS.intersection(words_of(slot.name)))


def _type_of(slot: Slot) -> FieldType:
    if slot.format in DATE_FORMATS:
        return "date"
    return "money" if "number" in slot.types or "integer" in slot.types else "text"


def _to_column(slot: Slot, header: str) -> Binding | None:
    if not slot.takes("string", "number", "integer"):
        return None
    step = f"column {slot.dotted}"
    if len(repr(step)) > _STEP_NAME_LENGTH:
        step = f"column {zlib.crc32(slot.dotted.encode()):08x}"
    spellings = {value.lower(): value for value in slot.enum if isinstance(value, str)}
    return Binding(slot.path, "column", step, _type_of(slot), header=header, spellings=spellings)


def _bad_map(slot: Slot, source: str, cause: str) -> UsageError:
    return UsageError("map", f"--map {slot.dotted}={source} cannot be used: {cause}.")
