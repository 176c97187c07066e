"""The description of one table shape, free of any document's names, dates and amounts."""

import hashlib
import re

from msgspec import Struct

from rowsmith.core.grid import ValueType

RULES = "rules"
PERSON = "person"
_FIGURES = re.compile(r"\d[\d.,/-]*")


def shape_id(headers: tuple[str, ...]) -> str:
    """The name under which a shape is found again: its headers, whatever their case, spacing and figures."""
    masked = "|".join("".join(_FIGURES.sub("#", header).casefold().split()) for header in headers)
    return hashlib.sha256(masked.encode()).hexdigest()[:12]


class Blueprint(Struct, frozen=True, forbid_unknown_fields=True):
    headers: tuple[str, ...]
    """One distinct name for each column: the printed header with its figures masked, or `Column N`."""
    types: tuple[ValueType, ...]
    roles: dict[str, str]
    """The class field that each header or extra-data key carries. Others have no entry."""
    groups: dict[str, tuple[str, ...]] = {}
    """The headers under each spanning header."""
    row_start: tuple[str, ...] = ()
    """A value under one of these headers starts a row."""
    subtables: dict[str, tuple[str, ...]] = {}
    extra_keys: tuple[str, ...] = ()
    panels: int = 1
    """How many times the columns repeat side by side."""
    meanings: dict[str, dict[str, str]] = {}
    """Decisions on codes and labels, which outrank the class's words: list, printed text, meaning."""
    relevant: bool = True
    """False for a look-alike that does not hold the class's rows."""
    author: str = RULES
    """`rules`, `person` or a model's name. The rules draft theirs anew each time; the others are replayed."""

    @property
    def id(self) -> str:
        return shape_id(self.headers)
