"""Decisions: a blueprint for each layout, and a person's answers for single files."""

import os
import time
from functools import lru_cache
from pathlib import Path

from rowsmith.core.blueprint import PERSON, RULES, Blueprint
from rowsmith.core.job import FileAnswers
from rowsmith.store.folder import StoreFolder, checked_name, entries_in, names_in, read_json, readable_json

# Each kind of author has a folder of its own, so none can overwrite another. The later outranks the earlier.
_MODEL = "model"
_DECIDERS = (_MODEL, PERSON)
# The coarsest file clock ticks every two seconds, so a younger file can change and keep its time.
_SETTLED_SECONDS = 2


class DecisionShelf(StoreFolder):
    def decided(self, class_name: str) -> dict[str, Blueprint]:
        """The blueprints to replay, by id: a person's, else a model's."""
        return self._read_blueprints(class_name, _DECIDERS)

    def blueprints(self, class_name: str) -> dict[str, Blueprint]:
        """Every known layout by id: its decided blueprint, else the rules' first draft."""
        return self._read_blueprints(class_name, (RULES, *_DECIDERS))

    def blueprint_classes(self) -> list[str]:
        return names_in(self.folder / "blueprints")

    def blueprint_path(self, class_name: str, blueprint: Blueprint) -> Path:
        kind = blueprint.author if blueprint.author in (RULES, PERSON) else _MODEL
        return self._blueprint_folder(class_name, kind) / f"{blueprint.id}.json"

    def save_blueprint(self, class_name: str, blueprint: Blueprint) -> None:
        """The rules' draft is only a record: the first is kept, and none on a read-only store."""
        path = self.blueprint_path(class_name, blueprint)
        if blueprint.author != RULES or (not path.exists() and self.writable):
            self._write(path, readable_json(blueprint))

    def remove_blueprint(self, class_name: str, blueprint: Blueprint) -> None:
        self._delete(self.blueprint_path(class_name, blueprint))

    def file_answers(self, sha256: str) -> FileAnswers:
        return read_json(self._answers_path(sha256), FileAnswers) or FileAnswers()

    def save_file_answers(self, sha256: str, answers: FileAnswers) -> None:
        self._write(self._answers_path(sha256), readable_json(answers))

    def _answers_path(self, sha256: str) -> Path:
        return self.folder / "answers" / f"{checked_name(sha256)}.json"

    def _blueprint_folder(self, class_name: str, kind: str) -> Path:
        return self.folder.joinpath("blueprints", checked_name(class_name), kind)

    def _read_blueprints(self, class_name: str, kinds: tuple[str, ...]) -> dict[str, Blueprint]:
        found: dict[str, Blueprint] = {}
        for kind in kinds:
            for entry in entries_in(self._blueprint_folder(class_name, kind)):
                if entry.name.endswith(".json"):
                    found.update(_current(entry))
        return dict(sorted(found.items()))


def _current(entry: os.DirEntry[str]) -> dict[str, Blueprint]:
    """The file's blueprint by id. Every document asks for all of them, so an unchanged file is read once."""
    try:
        status = entry.stat()
    except FileNotFoundError:
        return {}
    read = _remembered if time.time() - status.st_mtime > _SETTLED_SECONDS else _remembered.__wrapped__
    return read(entry.path, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=4096)
def _remembered(path: str, *_signature: int) -> dict[str, Blueprint]:
    blueprint = read_json(Path(path), Blueprint)
    return {blueprint.id: blueprint} if blueprint else {}
