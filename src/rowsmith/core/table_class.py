"""A class of table: all that Rowsmith knows about one kind of document, as data."""

from typing import Any, Literal

from msgspec import Struct

FieldType = Literal["text", "date", "money", "number", "integer", "boolean", "list"]
Shape = Literal["ledger", "list", "periods", "tree"]


class Field(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Something a table of the class can say. It need not be in the class's schema."""

    type: FieldType = "text"
    words: tuple[str, ...] = ()
    """Headers or labels that print it, the best first."""
    not_words: tuple[str, ...] = ()
    """A header with one of these is something else."""
    names: tuple[str, ...] = ()
    """What users' own schemas call it, besides its name and its words."""
    many: bool = False
    """Whether several columns may carry it."""
    level: Literal["row", "document", "column"] = "row"
    """`document` fields come from the context. `column` fields only feed others, and are not offered."""
    derive: str = ""
    """A spec expression that computes it from the fields before it."""


class CheckRule(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """One of the general kinds of check, and the fields that it is about."""

    kind: str
    fields: tuple[str, ...] = ()
    options: dict[str, Any] = {}


class ItemList(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """How a field of type `list` is printed: stacked under its row, or as one column for each item."""

    label: str
    """The field whose column holds each stacked item's code or date."""
    amount: str
    total: str = ""
    """The field that holds the sum of a row's items."""
    columns: tuple[str, ...] = ()
    """The fields whose columns are unstacked items: the main item's first, the others' last."""
    meanings: str = ""
    """The list of meanings for the items' codes."""
    main: str = ""
    """The meaning that each row's largest item is expected to have."""
    deductions: str = ""
    """The meaning of items that may be printed without their minus."""
    captions: tuple[str, ...] = ()
    """What a small table of these items is called, where one stands under each row."""


class TableClass(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """The `class.toml` of a class folder, with its name and its `schema.json`."""

    name: str
    schema: dict[str, Any]
    description: str = ""
    notes: str = ""
    shape: Shape = "list"
    fields: dict[str, Field] = {}
    needs: tuple[tuple[str, ...], ...] = ()
    """A table belongs to the class when it has a column for at least one field of each group."""
    key: tuple[str, ...] = ()
    """The fields that start a row of a list; the first that has a column is used."""
    items: dict[str, ItemList] = {}
    """By the name of a field of type `list`."""
    labels: dict[str, tuple[str, ...]] = {}
    """Words that mark totals, balances, look-alike tables and other facts, by the fact's name."""
    meanings: dict[str, dict[str, tuple[str, ...]]] = {}
    """What codes mean: list, meaning, words."""
    checks: tuple[CheckRule, ...] = ()
    options: dict[str, Any] = {}
    """Settings that only the class's shape reads."""
    briefs: dict[str, str] = {}
    """What each agent is told about the class, by the agent's name."""


SHAPE_MODULES: dict[Shape, str] = {
    "ledger": "ledger",
    "list": "listing",
    "periods": "periods",
    "tree": "tree",
}
"""Each shape's module under `table`, with its `read`, and under `mapping`, with its `plan`."""
