"""A surveyed document and a class give verbatim tables. The class's shape chooses how rows are gathered."""

from collections.abc import Callable, Mapping
from functools import partial
from importlib import import_module
from types import ModuleType

from rowsmith.core.blueprint import Blueprint
from rowsmith.core.reading import Reading
from rowsmith.core.table_class import SHAPE_MODULES
from rowsmith.table.grids import Guide, Survey
from rowsmith.table.roles import Vocabulary

ShapeReader = Callable[[Survey, Vocabulary, Mapping[str, Blueprint]], Reading]


def _shape(vocabulary: Vocabulary) -> ModuleType:
    return import_module(f"rowsmith.table.{SHAPE_MODULES[vocabulary.table_class.shape]}")


def header_guide(vocabulary: Vocabulary) -> Guide | None:
    """The shape's own way to find headers by the class's words, if it has one."""
    guide = getattr(_shape(vocabulary), "guide", None)
    return partial(guide, vocabulary) if guide else None


def read_tables(survey: Survey, vocabulary: Vocabulary, decided: Mapping[str, Blueprint]) -> Reading:
    """`decided` holds the blueprints that people and models have stored, by id."""
    read: ShapeReader = _shape(vocabulary).read
    return read(survey, vocabulary.taught(decided.values()), decided)
