"""The `options` of a class whose tables have line items down and periods across."""

import msgspec
from msgspec import Struct

from rowsmith.core.errors import UsageError
from rowsmith.core.table_class import TableClass

BARE_TOTAL = "total"
"""The meaning of a line that is labelled only as a total, or not at all."""
MEMO = "memo"
"""The meaning of a line that stands outside the sums, unless it is one of them."""


def routes(entries: tuple[str, ...]) -> dict[str, str]:
    """The field of each meaning. An entry is `meaning > field`, or one name for both."""
    return {entry.split(">")[0].strip(): entry.split(">")[-1].strip() for entry in entries}


class Part(Struct, frozen=True, forbid_unknown_fields=True):
    """A stretch of a statement in which labels have one sense."""

    starts_at: tuple[str, ...] = ()
    starts_after: tuple[str, ...] = ()
    """It starts after the last line with one of these meanings."""
    not_before: tuple[str, ...] = ()
    """It does not start while a line with one of these meanings is still to come."""
    follows: tuple[str, ...] = ()
    """The parts that it can follow; any, if none is named."""
    lines: tuple[str, ...] = ()
    """Meanings whose lines are added up into a field, each with all that is printed as its detail."""
    totals: tuple[str, ...] = ()
    """Meanings whose line is a field by itself, while the lines that it sums go to their own fields."""
    rest: str = ""
    """The field for all other lines."""
    spare: str = ""
    """Takes the other lines instead where `rest` is printed under its own name."""
    against: str = ""
    """Takes the lines that the sums deduct although their label does not say so."""
    strict: bool = False
    """Whether a line that none of `lines` and `totals` takes is a finding. `rest` is then only a guess."""
    expects: str = ""
    """A field without which an unknown line here is a finding, where it could be that field's line."""


class Kind(Struct, frozen=True, forbid_unknown_fields=True):
    """One kind of statement. Its labels' meanings are the class's list of the same name."""

    needs: tuple[tuple[str, ...], ...]
    parts: dict[str, Part]
    ends_at: dict[str, tuple[str, ...]] = {}
    """The sums end at the first line with one of these meanings after one of those listed for it."""
    else_ends_at: tuple[str, ...] = ()
    """Failing that, at the last line with one of these."""
    results: tuple[str, ...] = ()
    """Meanings of lines that must follow from the lines above them."""
    blank_before: dict[str, tuple[str, ...]] = {}
    """A label with no figures is a nil line, and no heading, just before one of these meanings."""
    renamed_before: dict[str, tuple[str, ...]] = {}
    """An entry `a > b`: a line that means `a` means `b` just before the first line with one of these."""
    renamed_after: dict[str, tuple[str, ...]] = {}
    """Likewise, anywhere after a line with one of these."""
    notes: tuple[str, ...] = ()
    """Fields printed below the sums, read from the list of meanings called `notes`."""
    quarterly: bool = False
    """Whether its first column is, by custom, the latest quarter."""
    instant: bool = False
    """Whether its columns are dates and not spans of time."""


class Settings(Struct, frozen=True):
    statements: dict[str, Kind]
    """In the order in which a table is tried against them."""
    deducted: tuple[str, ...] = ()
    """Fields that are positive when they lower the result."""
    usual_basis: dict[str, str] = {}
    """The basis of a document that names none, by currency; `other` stands for the remaining ones."""


def settings_of(table_class: TableClass) -> Settings:
    try:
        settings = msgspec.convert(table_class.options, Settings)
        for name, kind in settings.statements.items():
            if name not in table_class.meanings or not kind.parts:
                raise ValueError(f"the statement {name} needs [meanings.{name}] and at least one part")
            if unknown := [field for field in fields_of(kind) if field not in table_class.fields]:
                raise ValueError(f"the statement {name} fills {unknown[0]!r}, which is not a field")
    except ValueError as error:
        message = f"The [options] of the class {table_class.name}: {error}. Correct its class.toml."
        raise UsageError("bad-class", message) from error
    return settings


def fields_of(kind: Kind) -> list[str]:
    named = [
        field
        for part in kind.parts.values()
        for field in (
            *routes(part.lines).values(),
            *routes(part.totals).values(),
            part.rest,
            part.spare,
            part.against,
        )
    ]
    return [field for field in dict.fromkeys((*named, *kind.notes)) if field]
