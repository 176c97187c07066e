"""What the table pass hands to the mapping pass, and that pass to the checks."""

from collections.abc import Callable

from msgspec import Struct

from rowsmith.core.blueprint import Blueprint
from rowsmith.core.result import Check, Finding
from rowsmith.core.spec import Entry, Spec
from rowsmith.core.table import Fact, Json, LeftOut, Row, Table


class Reading(Struct, frozen=True):
    tables: tuple[Table, ...]
    facts: tuple[Fact, ...] = ()
    left_out: tuple[LeftOut, ...] = ()
    doubts: tuple[Finding, ...] = ()
    """Readings that the document leaves ambiguous. Each holds the document back."""
    others: tuple[Blueprint, ...] = ()
    """The shapes that were found and are not the class's."""
    index: tuple[Json, ...] = ()
    warnings: tuple[str, ...] = ()
    decimal_mark: str = "."


class Plan(Struct, frozen=True):
    """A reading with its context settled, a spec for each table, and the fields that the specs give."""

    reading: Reading
    specs: tuple[Spec, ...]
    entries: tuple[Entry, ...]
    """In printed order."""

    def row_of(self, entry: Entry) -> Row:
        return self.reading.tables[entry.table].rows[entry.rows[0]]

    def parts(self) -> dict[int, list[Entry]]:
        """The entries of each account, period or property, empty ones too."""
        parts: dict[int, list[Entry]] = {table.part: [] for table in self.reading.tables}
        for entry in self.entries:
            parts[self.reading.tables[entry.table].part].append(entry)
        return parts

    def tables_of(self, part: int) -> list[Table]:
        return [table for table in self.reading.tables if table.part == part]


Judge = Callable[[Plan], list[Check]]
"""The class's checks, which a planner asks to choose among its candidates."""
