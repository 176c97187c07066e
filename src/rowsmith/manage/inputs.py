"""The files that a person names in a command."""

import json
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from rowsmith.core.errors import UsageError
from rowsmith.core.table import Json

if TYPE_CHECKING:
    from pydantic import BaseModel

GivenSchema: TypeAlias = "Json | str | PathLike[str] | type[BaseModel]"


def given_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise UsageError("unreadable", f"{path} cannot be read: {error.strerror}.") from error


def given_text(path: Path) -> str:
    try:
        return given_bytes(path).decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        raise UsageError("unreadable", f"{path} is not UTF-8 text. Save it as UTF-8.") from error


def given_schema(schema: GivenSchema) -> Json:
    if isinstance(schema, dict):
        return schema
    if isinstance(schema, type):
        return schema.model_json_schema()
    try:
        found: Json = json.loads(given_text(Path(schema)))
    except ValueError as error:
        raise UsageError("schema", f"{schema} is not JSON: {error}.") from error
    return found
