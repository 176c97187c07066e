"""A first class from a JSON Schema, with no model."""

import keyword
import re
from collections.abc import Container

from msgspec.structs import replace

from rowsmith.core.table import Json
from rowsmith.core.table_class import CheckRule, Field, FieldType, ItemList, TableClass
from rowsmith.manage.header_words import header_words, name_words, split_words
from rowsmith.mapping.expression import AMBIENT
from rowsmith.mapping.target.slots import Slot, read_slots, record_schema
from rowsmith.store.class_file import FIELD_SCHEMA_OPTION

_FIGURES = ("money", "number", "integer")
_MONEY = set(
    split_words(
        "amount amt total subtotal price cost fee charge balance rent pay salary wages tax vat net gross "
        "due paid value debit credit discount premium commission interest principal revenue income expense"
    )
)
_IDENTIFIERS = set(split_words("id number no num code reference ref sku"))
# A column with one of these in its name has no sum, and its totals row prints an average or nothing.
_NOT_SUMMED = _IDENTIFIERS | set(
    split_words("price rate per percent pct ratio average avg year days age unit")
)
_LABELS = {
    "total": ("total", "totals", "subtotal", "subtotals", "sub total", "grand total", "sum"),
    "average": ("average", "averages", "avg", "mean"),
    "count": ("items", "rows", "records", "entries", "lines", "count"),
    "aside": ("tax", "vat", "gst", "shipping", "freight", "delivery", "handling", "discount", "rounding"),
}
# The names that a spec's expressions give to other things.
_RESERVED = AMBIENT | {"table"}
# The items of a row's own list are a label and a figure. Anything wider is a table.
_ITEM_WIDTH = 2


def inherit_class(name: str, schema: Json, parent: TableClass) -> TableClass:
    """The parent's vocabulary and checks, giving records of another schema."""
    options = {FIELD_SCHEMA_OPTION: parent.schema} | parent.options
    return replace(parent, name=name, schema=schema, options=options)


def draft_class(name: str, schema: Json) -> TableClass:
    root = read_slots(record_schema(schema))
    rows = _rows_holder(root)
    draft = _Draft()
    for slot in rows.leaves():
        draft.add(slot, len(rows.path))
    if rows is not root:
        for slot in root.leaves():
            if not slot.is_list:
                draft.add_document_field(slot)
    return TableClass(
        name=name,
        schema=schema,
        description=root.description or root.title,
        fields=draft.fields,
        needs=draft.needs(),
        key=draft.key(),
        labels=draft.labels | _LABELS,
        checks=draft.checks(),
        items=draft.items,
        meanings=draft.meanings,
        options=draft.options(),
    )


def _rows_holder(root: Slot) -> Slot:
    """The list whose items are the table's rows, or the record where that is a row itself."""
    leaves = root.leaves()
    widest = max(leaves, key=lambda slot: len(slot.children))
    width = len(widest.children)
    return widest if width > _ITEM_WIDTH or (width and width >= len(leaves) - 1) else root


class _Draft:
    def __init__(self) -> None:
        self.fields: dict[str, Field] = {}
        self.labels: dict[str, tuple[str, ...]] = {}
        self.items: dict[str, ItemList] = {}
        self.meanings: dict[str, dict[str, tuple[str, ...]]] = {}
        self._coded: dict[str, list[str]] = {}
        self._item_schemas: Json = {}
        self._columns: list[str] = []
        self._required: list[str] = []

    def add(self, slot: Slot, depth: int) -> None:
        if len(slot.enum) == 1:
            return
        if slot.is_list:
            self._add_list(slot, depth)
            return
        name = self._put(slot, depth)
        if slot.enum and all(isinstance(value, str) for value in slot.enum):
            name = self._add_codes(name, slot.enum)
        self._columns.append(name)
        if slot.required and not slot.nullable:
            self._required.append(name)

    def add_document_field(self, slot: Slot) -> None:
        """It is printed once, beside a label, and not under a header."""
        name = self._put(slot, 0, taken=_LABELS)
        field = self.fields[name]
        self.labels[name] = field.words
        self.fields[name] = replace(field, level="document", words=(), not_words=())

    def key(self) -> tuple[str, ...]:
        """Text comes last, because a wrapped line of it would start a row."""

        def rank(name: str) -> int:
            kind = self.fields[name].type
            traits = [name.split("_")[-1] in _IDENTIFIERS, kind == "date", kind in _FIGURES, True]
            return traits.index(True)

        return tuple(sorted(self._required or self._columns, key=rank))

    def needs(self) -> tuple[tuple[str, ...], ...]:
        """Any two of the required fields that differ in kind. One that is missing is flagged by its name."""
        names = self._required if len(self._required) > 1 else self._columns
        figures = [name for name in names if self.fields[name].type in _FIGURES]
        others = [name for name in names if name not in figures]
        groups = (others, figures) if others and figures else (names[:1], names[1:])
        return tuple(tuple(group) for group in groups if group)

    def checks(self) -> tuple[CheckRule, ...]:
        summed = tuple(
            name
            for name in self._columns
            if self.fields[name].type in _FIGURES and not _NOT_SUMMED.intersection(name.split("_"))
        )
        return (
            (CheckRule("column_total", summed), CheckRule("row_count"))
            if summed
            else (CheckRule("row_count"),)
        )

    def options(self) -> Json:
        options: Json = {"meanings_of": self._coded} if self._coded else {}
        if self._item_schemas:
            options[FIELD_SCHEMA_OPTION] = {"type": "object", "properties": self._item_schemas}
        return options

    def _add_list(self, slot: Slot, depth: int) -> None:
        labels = [child for child in slot.children if _type_of(child) in ("text", "date")]
        figures = [child for child in slot.children if _type_of(child) in _FIGURES]
        if not labels or not figures:
            self._put(slot, depth)
            return
        items = ItemList(self._put_item(labels[0]), self._put_item(figures[0]))
        # Items are read as a code or a date, and an amount. Binding matches those to the schema's own
        # keys when the field's name has the keys' words in it.
        name = self._free(f"list_of_{items.label}_and_{items.amount}")
        self.fields[name] = Field("list", names=(" ".join(slot.path[depth:]),))
        self.items[name] = items
        label = (
            {"date": {"format": "date"}} if _type_of(labels[0]) == "date" else {"code": {"type": "string"}}
        )
        keys = {"type": "object", "properties": {**label, "amount": {"type": "number"}}}
        self._item_schemas[name] = {"type": "array", "items": keys}

    def _add_codes(self, name: str, values: tuple[str, ...]) -> str:
        """Give an enum a list of meanings that a person can add codes to. Returns the field of its column."""
        field, column = self.fields.pop(name), self._free(f"{name}_printed")
        self.fields[column] = replace(field, level="column", names=())
        derive = f"first_of(meaning(context, {name!r}, {column}), {column})"
        self.fields[name] = Field(names=field.names, derive=derive)
        self.meanings[name] = {value: (value,) for value in values}
        self._coded[name] = [column]
        return column

    def _put_item(self, slot: Slot) -> str:
        name = self._put(slot, len(slot.path) - 1)
        self.fields[name] = replace(self.fields[name], level="column", names=())
        return name

    def _free(self, name: str, taken: Container[str] = ()) -> str:
        while name in self.fields or name in taken:
            name += "_2"
        return name

    def _put(self, slot: Slot, depth: int, taken: Container[str] = ()) -> str:
        name = re.sub(r"[^a-z0-9_]", "", "_".join(name_words(slot, depth))).strip("_")
        if not name.isidentifier() or keyword.iskeyword(name) or name in _RESERVED:
            name = f"field_{name}".strip("_")
        name = self._free(name, taken)
        words, not_words = header_words(slot, depth)
        own = " ".join(slot.path[depth:])
        self.fields[name] = Field(
            _type_of(slot), tuple(words), tuple(not_words), () if own == name else (own,)
        )
        return name


def _type_of(slot: Slot) -> FieldType:
    if slot.is_list:
        return "list"
    if slot.format in ("date", "date-time"):
        return "date"
    words = set(split_words(f"{slot.name} {slot.title}"))
    if "number" in slot.types:
        return "money" if words & _MONEY else "number"
    if "integer" in slot.types:
        return "money" if words & {"cents", "pence"} else "integer"
    return "boolean" if slot.types == ("boolean",) else "text"
