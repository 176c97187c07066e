"""Mappers: `mappers/CLASS/ID/vN/` holds one immutable version, and `pin` names one to use."""

import re
import shutil
from collections import Counter
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from msgspec.structs import asdict

from rowsmith.core.blueprint import PERSON, RULES
from rowsmith.core.errors import StoreError, UsageError
from rowsmith.core.files import temporary_beside
from rowsmith.core.spec import Spec
from rowsmith.core.table import Json
from rowsmith.store.folder import (
    StoreFolder,
    checked_name,
    damaged,
    digest,
    names_in,
    read_json,
    read_text,
    readable_json,
)
from rowsmith.store.versions import (
    MapperKey,
    MapperVersion,
    Origin,
    ScriptVersion,
    Trial,
    VersionFile,
    choose,
    description,
)

SCRIPT_FILE = "mapper.py"
VERSION_FILE = "version.json"
_PIN_FILE = "pin"
_VERSION_FOLDER = re.compile(r"v([1-9][0-9]*)")


class MapperShelf(StoreFolder):
    def mapper_in_use(self, key: MapperKey, spec: Spec, script: str | None = None) -> MapperVersion | None:
        """The pin, else a person's newest edit, else the best version for this spec.

        Where `script` is given, the rules' version counts only if it is that script.
        """
        pin = self.pinned(key)
        chosen = choose(self.versions(key), spec, script) if pin is None else self.version(key, pin)
        return chosen and require_intact(chosen)

    def add_mapper(
        self,
        key: MapperKey,
        *,
        script: str,
        spec: Spec,
        target: Json,
        headers: Sequence[str],
        author: str,
        origin: Origin,
        trial: Trial,
        lint: Sequence[str] = (),
    ) -> MapperVersion:
        """Store the next version, or return the one that has this content already."""
        script = script.replace("\r\n", "\n")
        file = ScriptVersion(
            script=script,
            key=key,
            author=author,
            origin=origin,
            sha256=digest(script, spec, author),
            headers=tuple(headers),
            spec=spec,
            target=target,
            lint=tuple(lint),
            trial=trial,
        )
        return self.copy_version(file)

    def copy_version(self, file: ScriptVersion) -> MapperVersion:
        """Like `add_mapper`, for a version that is described already."""
        key = file.key
        while True:
            versions = self.versions(key)
            # Going back to an earlier edit makes a new version, because the newest edit is the one in use.
            rivals = versions if file.author == RULES else versions[-1:]
            for version in rivals:
                if version.sha256 == file.sha256 and version.intact:
                    return version
            number = versions[-1].version + 1 if versions else 1
            if self._claim(self._mapper_folder(key) / f"v{number}", file):
                return self.version(key, number)

    def lacking(self, key: MapperKey, history: Sequence[ScriptVersion]) -> list[ScriptVersion]:
        """The versions of another store's history that this one does not have. A history can repeat one."""
        held = Counter(version.sha256 for version in self.versions(key))
        missing = []
        for version in history:
            held[version.sha256] -= 1
            if held[version.sha256] < 0:
                missing.append(version)
        return missing

    def compiling(self, key: MapperKey) -> AbstractContextManager[None]:
        """Hold this to compile a layout that is not in the store, and look again once inside."""
        return self._locked(key.id) if self.writable else nullcontext()

    def versions(self, key: MapperKey) -> list[MapperVersion]:
        """Oldest first."""
        return _read_versions(self._mapper_folder(key))

    def version(self, key: MapperKey, number: int) -> MapperVersion:
        folder = self._mapper_folder(key)
        if not (folder / f"v{number}").is_dir():
            raise UsageError(
                "unknown-version",
                f"Mapper {key.id} has no version {number}. `rowsmith mapper log {key.id}` lists them.",
            )
        return _read_version(folder, number)

    def mappers(self) -> list[MapperKey]:
        """Every mapper, by class and then by id."""
        return [key for folder in self._mapper_folders() if (key := _key_of(folder))]

    def find_mapper(self, prefix: str) -> MapperKey:
        """The one mapper of the class so named or, failing that, whose id starts so."""
        every = self._mapper_folders()
        folders = [folder for folder in every if folder.parent.name == prefix]
        folders = folders or [folder for folder in every if folder.name.startswith(prefix)]
        keys = [key for folder in folders if (key := _key_of(folder))]
        if len(keys) > 1:
            ids = ", ".join(key.id for key in keys)
            raise UsageError(
                "ambiguous-id", f"{prefix!r} fits several mappers: {ids}. Give one of these ids."
            )
        if not keys:
            raise UsageError(
                "unknown-mapper",
                f"{self.folder} has no mapper {prefix!r}. `rowsmith mapper list` lists them.",
            )
        return keys[0]

    def current(self, key: MapperKey) -> MapperVersion:
        """The version to show or edit: the pin, else a person's newest edit, else the newest."""
        pin, versions = self.pinned(key), self.versions(key)
        return max(versions, key=lambda v: (v.version == pin, v.author == PERSON, v.version))

    def pinned(self, key: MapperKey) -> int | None:
        return _read_pin(self._mapper_folder(key))

    def pin(self, key: MapperKey, number: int) -> None:
        require_intact(self.version(key, number))
        self._write(self._mapper_folder(key) / _PIN_FILE, f"{number}\n".encode())

    def unpin(self, key: MapperKey) -> None:
        self._delete(self._mapper_folder(key) / _PIN_FILE)

    def mapper_stamp(self, mapper_id: str) -> str:
        """A hash that changes with the version in use. What the rules compile leaves it as it is."""
        root = self.folder / "mappers"
        decisions: list[object] = []
        for class_name in names_in(root):
            folder = root / class_name / checked_name(mapper_id)
            pin = _read_pin(folder)
            decisions += [
                (version.version, version.script, version.version == pin)
                for version in _read_versions(folder)
                if version.version == pin or version.author != RULES or version.origin != "compiled"
            ]
        return digest(decisions)

    def _mapper_folder(self, key: MapperKey) -> Path:
        return self.folder.joinpath("mappers", checked_name(key.class_name), key.id)

    def _mapper_folders(self) -> list[Path]:
        root = self.folder / "mappers"
        return [root / name / mapper_id for name in names_in(root) for mapper_id in names_in(root / name)]

    def _claim(self, folder: Path, file: ScriptVersion) -> bool:
        """Put a whole version in place with one rename. False if another process took the number."""
        temporary = temporary_beside(folder)
        with self._writing():
            temporary.mkdir(parents=True)
            try:
                (temporary / SCRIPT_FILE).write_bytes(file.script.encode())
                (temporary / VERSION_FILE).write_bytes(readable_json(description(file)))
                temporary.rename(folder)
            except OSError:
                shutil.rmtree(temporary, ignore_errors=True)
                if (folder / VERSION_FILE).exists():
                    return False
                raise
        return True


def require_intact(version: MapperVersion) -> MapperVersion:
    if not version.intact:
        raise StoreError(
            "mapper-changed",
            f"{version.path.parent} was changed by hand, and a version is immutable. Restore it, or keep the "
            f"change as a new version with `rowsmith mapper edit {version.id} --from {version.path}`.",
        )
    return version


def _numbers(folder: Path) -> list[int]:
    return sorted(int(match[1]) for name in names_in(folder) if (match := _VERSION_FOLDER.fullmatch(name)))


def _read_versions(folder: Path) -> list[MapperVersion]:
    return [_read_version(folder, number) for number in _numbers(folder)]


def _read_version(folder: Path, number: int) -> MapperVersion:
    path = folder.joinpath(f"v{number}", SCRIPT_FILE)
    file, script = read_json(path.with_name(VERSION_FILE), VersionFile), read_text(path)
    if file is None or script is None:
        raise damaged(path.parent, f"it needs both {SCRIPT_FILE} and {VERSION_FILE}")
    return MapperVersion(**asdict(file), version=number, script=script, path=path)


def _key_of(folder: Path) -> MapperKey | None:
    """None for a folder whose only writer was killed."""
    numbers = _numbers(folder)
    return _read_version(folder, numbers[-1]).key if numbers else None


def _read_pin(folder: Path) -> int | None:
    number = read_json(folder / _PIN_FILE, int)
    if number is not None and not (folder / f"v{number}").is_dir():
        raise damaged(folder / _PIN_FILE, f"it names version {number}, which is not there")
    return number
