"""The mapping spec, and what comes of running it."""

from typing import Any

from msgspec import Struct


class Spec(Struct, frozen=True, forbid_unknown_fields=True):
    """How one table shape gives the class's fields.

    An expression is Python in form, but holds only literals, names and calls of the functions in
    `mapping.readers` and `core.values`. The host evaluates it to plan and to check; a script prints it.
    """

    steps: dict[str, str]
    """An expression for each field, in order. It may name `row`, `context`, the fields before it, and
    `earlier`: the fields of the row before, or `{}`. A field with no step is not printed in this shape."""
    each: str = "data_rows(table)"
    """What gives one set of fields: a list of dicts, each naming the table's rows that it uses in `rows`."""
    unused: str = "not a line that the class's fields use"
    """The reason given for a data row that `each` leaves out."""


class Entry(Struct, frozen=True, gc=False):
    """The class's fields for one record. Figures are `Decimal` and dates are ISO text."""

    table: int
    """The table's place in the document's list."""
    rows: tuple[int, ...]
    fields: dict[str, Any]
    sources: dict[str, list[tuple[int, str]]] | None = None
    """The row and header of each field's cells, where the spec's steps do not show them."""
