"""A mapper's versions, and which of them is in use."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

from rowsmith.core.blueprint import PERSON, RULES
from rowsmith.core.spec import Spec
from rowsmith.core.table import Json
from rowsmith.store.folder import digest

Origin = Literal["compiled", "edited", "imported"]


class MapperKey(Struct, frozen=True, forbid_unknown_fields=True):
    """What one mapper is for: a class, a schema with its notes, and a table shape."""

    class_name: str
    target_key: str
    blueprint_id: str

    @property
    def id(self) -> str:
        return digest(self.class_name, self.target_key, self.blueprint_id)[:12]


class Trial(Struct, frozen=True, forbid_unknown_fields=True):
    """The sandbox run that a script passed before it was stored."""

    rows: int
    records: int
    sandbox: str


class VersionFile(Struct, frozen=True, kw_only=True):
    """A version's `version.json`."""

    key: MapperKey
    author: str
    """`rules`, `person` or a model's name."""
    origin: Origin
    sha256: str
    """Of the script, the spec and the author, as they were stored."""
    headers: tuple[str, ...]
    spec: Spec
    target: Json
    """The `schema`, `notes`, `maps` and `sets` of the job that it was compiled for."""
    lint: tuple[str, ...]
    trial: Trial


class ScriptVersion(VersionFile, frozen=True, kw_only=True):
    """A version apart from any store."""

    script: str

    @property
    def intact(self) -> bool:
        return self.sha256 == digest(self.script, self.spec, self.author)


class MapperVersion(ScriptVersion, frozen=True, kw_only=True):
    version: int
    path: Path
    """The script's file."""

    @property
    def id(self) -> str:
        return self.key.id


def description(version: VersionFile) -> dict[str, Any]:
    """What goes into `version.json`: nothing about where the version is kept."""
    return {name: getattr(version, name) for name in VersionFile.__struct_fields__}


def choose(versions: Sequence[MapperVersion], spec: Spec, script: str | None) -> MapperVersion | None:
    """The version in use where there is no pin.

    A person's edit serves every document of the layout. Any other version, imported ones too, serves the
    documents that give its spec: a card and a current account can print the same headers.
    """
    emitted = None if script is None else digest(script, spec, RULES)

    def rank(version: MapperVersion) -> int:
        if version.author == PERSON:
            return 4
        if version.spec != spec:
            return 0
        if version.origin == "imported":
            return 3
        if version.author != RULES:
            return 2
        return 1 if emitted in (None, version.sha256) else 0

    return max(filter(rank, versions), key=lambda version: (rank(version), version.version), default=None)
