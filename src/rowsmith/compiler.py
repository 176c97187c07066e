"""Find the mapper for a table in the store, or compile one, and run it in the sandbox."""

from collections.abc import Mapping

import msgspec
from msgspec import Struct

from rowsmith.core.blueprint import RULES
from rowsmith.core.errors import MapperError
from rowsmith.core.job import Job
from rowsmith.core.result import MapperUse
from rowsmith.core.spec import Spec
from rowsmith.core.table import Table
from rowsmith.mapping.emit import emit_script
from rowsmith.mapping.lint import lint_script
from rowsmith.mapping.published import Mapped, parse_reply
from rowsmith.mapping.target import Target
from rowsmith.sandbox import Sandbox
from rowsmith.store import MapperKey, MapperVersion, Store, Trial

REMEMBERED_SCRIPTS = 256


class MapperRun(Struct, frozen=True):
    mapped: Mapped
    use: MapperUse
    compiled: bool = False


class Compiler:
    """`trying` holds scripts to run in place of stored ones, by mapper id; nothing is stored then."""

    def __init__(
        self, job: Job, target: Target, store: Store, sandbox: Sandbox, trying: Mapping[str, str]
    ) -> None:
        self._job, self._target, self._store, self._sandbox, self._trying = (
            job,
            target,
            store,
            sandbox,
            trying,
        )
        self._scripts: dict[bytes, str] = {}

    def run(self, table: Table, spec: Spec) -> MapperRun:
        """Raises MapperError where the script fails, or where there is none and the store is frozen."""
        key = MapperKey(self._job.table_class, self._target.key, table.blueprint.id)
        if key.id in self._trying:
            return MapperRun(
                self._execute(self._trying[key.id], table), MapperUse(key.id, 0, "trial", key.blueprint_id)
            )
        script = self._emitted(spec, table.blueprint.headers)
        version = self._store.mapper_in_use(key, spec, None if self._job.frozen else script)
        if version is None:
            if self._job.frozen:
                raise MapperError(
                    "frozen",
                    f"The store is frozen and has no mapper for the layout headed {' | '.join(table.blueprint.headers)}.",
                )
            with self._store.compiling(key):
                version = self._store.mapper_in_use(key, spec, script)
                if version is None:
                    return self._compile(key, table, spec, script)
        try:
            return MapperRun(self._execute(version.script, table), _use(version))
        except MapperError as error:
            raise MapperError(
                error.cause, f"Mapper {version.id}, version {version.version}: {error}"
            ) from error

    def _emitted(self, spec: Spec, headers: tuple[str, ...]) -> str:
        name = msgspec.json.encode((spec, headers))
        if name not in self._scripts:
            if len(self._scripts) >= REMEMBERED_SCRIPTS:
                self._scripts.clear()
            self._scripts[name] = emit_script(spec, self._target, headers)
        return self._scripts[name]

    def _execute(self, script: str, table: Table) -> Mapped:
        return parse_reply(self._sandbox.run(script, msgspec.json.encode(table.mapper_input())), table)

    def _compile(self, key: MapperKey, table: Table, spec: Spec, script: str) -> MapperRun:
        if problems := lint_script(script):
            raise MapperError(
                "mapper-lint", f"The script for this layout does not pass the lint: {problems[0]}"
            )
        mapped = self._execute(script, table)
        if self._trying or not self._store.writable:
            return MapperRun(mapped, MapperUse(key.id, 0, RULES, key.blueprint_id), compiled=True)
        job = self._job
        self._store.save_blueprint(job.table_class, table.blueprint)
        version = self._store.add_mapper(
            key,
            script=script,
            spec=spec,
            target={"schema": job.schema, "notes": job.notes, "maps": job.maps, "sets": job.sets},
            headers=table.blueprint.headers,
            author=RULES,
            origin="compiled",
            trial=Trial(len(table.rows), len(mapped.records), self._sandbox.name),
        )
        return MapperRun(mapped, _use(version), compiled=True)


def _use(version: MapperVersion) -> MapperUse:
    return MapperUse(version.id, version.version, version.author, version.key.blueprint_id)
