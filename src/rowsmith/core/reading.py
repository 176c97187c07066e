"""What the table pass hands to the mapping pass and the checks."""

from msgspec import Struct

from rowsmith.core.blueprint import Blueprint
from rowsmith.core.result import Finding
from rowsmith.core.table import Fact, Json, LeftOut, Table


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
