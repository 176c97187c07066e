"""A surveyed document and a class give verbatim tables. The class's shape chooses how rows are gathered."""

from collections.abc import Callable, Mapping
from importlib import import_module

from rowsmith.core.blueprint import Blueprint
from rowsmith.core.reading import Reading
from rowsmith.core.table_class import SHAPE_MODULES
from rowsmith.table.grids import Survey
from rowsmith.table.roles import Vocabulary

ShapeReader = Callable[[Survey, Vocabulary, Mapping[str, Blueprint]], Reading]


def read_tables(survey: Survey, vocabulary: Vocabulary, decided: Mapping[str, Blueprint]) -> Reading:
    """`decided` holds the blueprints that people and models have stored, by id."""
    read: ShapeReader = import_module(f"rowsmith.table.{SHAPE_MODULES[vocabulary.table_class.shape]}").read
    return read(survey, vocabulary.taught(decided.values()), decided)
