"""The description of one table shape, free of any document's names, dates and amounts."""

import hashlib
import re

from msgspec import Struct

from rowsmith.core.grid import ValueType
from rowsmith.core.values import month_number

RULES = "rules"
PERSON = "person"
_FIGURES = re.compile(r"\d[\d.,/-]*")
_LONG_FIGURES = re.compile(r"\d[\d.,/:-]+\d")
_WORD = re.compile(r"[^\W\d_]+")


def masked(header: str) -> str:
    """A header without its dates, amounts and long numbers, which are the document's and not the layout's."""
    header = _LONG_FIGURES.sub("#", header)
    names_a_month = any(month_number(word) for word in _WORD.findall(header.lower()))
    return _FIGURES.sub("#", header) if names_a_month else header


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
    unused: tuple[str, ...] = ()
    """Headers that a person has said carry no field, so that they are not asked about again."""
    relevant: bool = True
    """False for a look-alike that does not hold the class's rows."""
    author: str = RULES
    """`rules`, `person` or a model's name. The rules draft theirs anew each time; the others are replayed."""

    @property
    def id(self) -> str:
        return shape_id(self.headers)
