"""Rowsmith compiles document tables into records that the document's own arithmetic proves."""

from importlib import import_module
from typing import TYPE_CHECKING

from rowsmith.core.version import VERSION

if TYPE_CHECKING:
    from rowsmith.api import extract as extract
    from rowsmith.api import extract_many as extract_many
    from rowsmith.api import read_tables as read_tables
    from rowsmith.batch.outcome import Summary as Summary
    from rowsmith.core.errors import DocumentError as DocumentError
    from rowsmith.core.errors import RowsmithError as RowsmithError
    from rowsmith.core.errors import UsageError as UsageError
    from rowsmith.core.job import ModelSettings as ModelSettings
    from rowsmith.core.result import Result as Result
    from rowsmith.manage.classes import register_class as register_class

__version__ = VERSION

# Each name is imported when it is first used, so that the command line starts quickly.
_MODULES = {
    "extract": "api",
    "extract_many": "api",
    "read_tables": "api",
    "register_class": "manage.classes",
    "Result": "core.result",
    "Summary": "batch.outcome",
    "ModelSettings": "core.job",
    "RowsmithError": "core.errors",
    "UsageError": "core.errors",
    "DocumentError": "core.errors",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'rowsmith' has no attribute {name!r}")
    return getattr(import_module(f"rowsmith.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*_MODULES, "__version__"]
