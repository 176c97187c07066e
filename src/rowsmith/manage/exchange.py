"""One file that carries mappers, with their blueprints and registered classes, to another store."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from rowsmith.core.blueprint import PERSON, Blueprint
from rowsmith.core.errors import UsageError
from rowsmith.core.job import SandboxChoice
from rowsmith.core.table_class import TableClass
from rowsmith.manage.blueprints import check_blueprint
from rowsmith.manage.gates import require_lint, try_on_empty_table
from rowsmith.manage.inputs import given_text
from rowsmith.mapping.target.slots import read_slots, record_schema
from rowsmith.sandbox import Sandbox, open_sandbox
from rowsmith.store import MapperKey, Store
from rowsmith.store.class_file import check_class
from rowsmith.store.folder import FORMAT, checked_name, readable_json
from rowsmith.store.mappers import require_intact
from rowsmith.store.versions import ScriptVersion, description


class _Mapper(Struct, frozen=True, forbid_unknown_fields=True):
    key: MapperKey
    versions: tuple[ScriptVersion, ...]
    """Oldest first."""
    pin: str | None = None
    """The pinned version's hash, since each store numbers its own versions."""


class _Heading(Struct, frozen=True):
    rowsmith_export: int


class _Export(_Heading, frozen=True, forbid_unknown_fields=True):
    classes: tuple[TableClass, ...]
    blueprints: dict[str, tuple[Blueprint, ...]]
    mappers: tuple[_Mapper, ...]


class Imported(Struct, frozen=True):
    classes: tuple[str, ...]
    mappers: tuple[MapperKey, ...]
    new_versions: int


def export_mappers(store: Store, keys: Sequence[MapperKey]) -> bytes:
    names = sorted({key.class_name for key in keys})
    shapes = {(key.class_name, key.blueprint_id) for key in keys}
    # A look-alike has no mapper, yet the same records come only if it is passed over there too.
    blueprints = {
        name: tuple(b for b in store.blueprints(name).values() if (name, b.id) in shapes or not b.relevant)
        for name in names
    }
    classes = tuple(store.load_class(name) for name in names if store.is_registered(name))
    return readable_json(_Export(FORMAT, classes, blueprints, tuple(_exported(store, key) for key in keys)))


def _exported(store: Store, key: MapperKey) -> _Mapper:
    require_intact(store.current(key))
    # A version that was changed by hand is refused everywhere, so it stays behind.
    versions = [version for version in store.versions(key) if version.intact]
    return _Mapper(
        key,
        tuple(ScriptVersion(**description(version), script=version.script) for version in versions),
        _pinned_hash(store, key),
    )


def import_mappers(
    store: Store, path: Path, *, overrule: bool = False, sandbox: SandboxChoice = "auto"
) -> Imported:
    """Nothing is written until all of the file has passed. `overrule` lets it replace decisions made here."""
    export = _read(store, path)
    if not overrule and (conflicts := list(_conflicts(store, export))):
        raise UsageError(
            "import-conflict",
            f"{path} would replace {'; '.join(conflicts)}. Nothing was imported. Add --replace to allow it.",
        )
    with open_sandbox(sandbox) as opened:
        versions = [
            _admitted(version, f"{path}: a script of mapper {mapper.key.id}", opened)
            for mapper in export.mappers
            for version in store.lacking(mapper.key, mapper.versions)
        ]
    for table_class in export.classes:
        if not store.is_registered(table_class.name) or store.load_class(table_class.name) != table_class:
            store.save_class(table_class)
    for name, blueprints in export.blueprints.items():
        for blueprint in blueprints:
            store.save_blueprint(name, blueprint)
    for version in versions:
        store.copy_version(version)
    for mapper in export.mappers:
        _follow_pin(store, mapper)
    return Imported(
        classes=tuple(table_class.name for table_class in export.classes),
        mappers=tuple(mapper.key for mapper in export.mappers),
        new_versions=len(versions),
    )


def _read(store: Store, path: Path) -> _Export:
    text = given_text(path)
    try:
        if (written := msgspec.json.decode(text, type=_Heading).rowsmith_export) > FORMAT:
            raise UsageError(
                "export-format",
                f"{path} has format {written}, and this Rowsmith reads format {FORMAT}. Upgrade Rowsmith.",
            )
        export = msgspec.json.decode(text, type=_Export)
        _check(store, export)
    except (ValueError, RecursionError) as error:
        message = f"{path} cannot be imported: {error}. Make it again with `rowsmith mapper export`."
        raise UsageError("bad-export", message) from error
    return export


def _check(store: Store, export: _Export) -> None:
    classes = {checked_name(table_class.name): check_class(table_class) for table_class in export.classes}
    for table_class in export.classes:
        read_slots(record_schema(table_class.schema))
    for name in {*export.blueprints, *(mapper.key.class_name for mapper in export.mappers)} - set(classes):
        classes[name] = store.load_class(name)
    for name, blueprints in export.blueprints.items():
        for blueprint in blueprints:
            check_blueprint(blueprint, classes[name])
    for mapper in export.mappers:
        if {version.key for version in mapper.versions} != {mapper.key}:
            raise ValueError(f"mapper {mapper.key.id} has no versions, or one of another mapper")
        if mapper.pin not in (None, *(version.sha256 for version in mapper.versions)):
            raise ValueError(f"mapper {mapper.key.id} is pinned to a version that is not there")


def _conflicts(store: Store, export: _Export) -> Iterator[str]:
    """The decisions made in this store that the import would put out of use."""
    for table_class in export.classes:
        if table_class.name in store.class_names() and store.load_class(table_class.name) != table_class:
            yield f"the class {table_class.name}"
    for name, blueprints in export.blueprints.items():
        decided = store.decided(name)
        for blueprint in blueprints:
            present = decided.get(blueprint.id, blueprint)
            if present != blueprint and present.author == blueprint.author == PERSON:
                yield f"your blueprint {blueprint.id}"
    for mapper in export.mappers:
        yield from _mapper_conflicts(store, mapper)


def _mapper_conflicts(store: Store, mapper: _Mapper) -> Iterator[str]:
    pin = _pinned_hash(store, mapper.key)
    edits = [version.sha256 for version in store.versions(mapper.key) if version.author == PERSON]
    if pin is not None:
        if mapper.pin not in (None, pin):
            yield f"your pin of mapper {mapper.key.id}"
    elif edits and edits[-1] not in {version.sha256 for version in mapper.versions}:
        new = store.lacking(mapper.key, mapper.versions)
        if mapper.pin or any(version.author == PERSON for version in new):
            yield f"your edit of mapper {mapper.key.id}"


def _admitted(version: ScriptVersion, name: str, sandbox: Sandbox) -> ScriptVersion:
    require_lint(version.script, name)
    if not version.intact:
        message = (
            f"{name} was changed after the export. Import the original, then use `rowsmith mapper edit`."
        )
        raise UsageError("bad-export", message)
    trial = try_on_empty_table(version.script, name, version, sandbox)
    return replace(version, origin="imported", lint=(), trial=trial)


def _pinned_hash(store: Store, key: MapperKey) -> str | None:
    pin = store.pinned(key)
    return None if pin is None else store.version(key, pin).sha256


def _follow_pin(store: Store, mapper: _Mapper) -> None:
    pinned = [version for version in store.versions(mapper.key) if version.sha256 == mapper.pin]
    if pinned:
        store.pin(mapper.key, pinned[-1].version)
