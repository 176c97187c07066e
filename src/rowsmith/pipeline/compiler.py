"""Find the mapper for a table in the store, or compile one, and run it in the sandbox."""

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from rowsmith.core.blueprint import PERSON, RULES
from rowsmith.core.errors import MapperError, StoreError, UsageError
from rowsmith.core.job import Job
from rowsmith.core.result import Finding, MapperUse
from rowsmith.core.spec import Spec
from rowsmith.core.table import Table
from rowsmith.core.table_class import TableClass
from rowsmith.mapping.published import Mapped, parse_reply
from rowsmith.mapping.script.emit import emit_script
from rowsmith.mapping.script.lint import lint_script
from rowsmith.mapping.script.terms import Terms, disagreement, terms_of
from rowsmith.mapping.target import Target, bind_target
from rowsmith.sandbox import Sandbox
from rowsmith.store import MapperKey, MapperVersion, Store, Trial

if TYPE_CHECKING:
    from rowsmith.agents.author import Author

REMEMBERED_SCRIPTS = 256
NO_TERMS = Terms()


class MapperRun(Struct, frozen=True):
    use: MapperUse
    mapped: Mapped | None
    """None where `fault` says why the script gave nothing."""
    fault: Finding | None = None
    compiled: bool = False
    terms: Terms = NO_TERMS
    oracle: Mapped | None = None
    """The emitted script's reply, where the script has agreed with it in all but its terms."""


class Compiler:
    """`trying` holds scripts to run in place of stored ones, by mapper id; nothing is stored then."""

    def __init__(
        self, job: Job, table_class: TableClass, store: Store, sandbox: Sandbox, trying: Mapping[str, str]
    ) -> None:
        self._job, self._class, self._store, self._sandbox = job, table_class, store, sandbox
        self._trying = trying
        self._scripts: dict[bytes, str] = {}
        self._targets: dict[bytes, Target] = {}
        self.notes = f"{table_class.notes}\n{job.notes}".strip()
        self.target = bind_target(table_class, job, open_ended=True)
        if job.model is None:
            self._require_no_model()

    def _require_no_model(self) -> None:
        """Notes, and properties that the rules cannot fill, need a model or a mapper that one has written."""
        try:
            self.target.require_sources()
            if self.notes:
                message = "The notes need a model to write the mapper, once. Name one with --model."
                raise UsageError("notes-need-model", message)
        except UsageError:
            keys = [key for key in self._store.mappers() if key.target_key == self.target.key]
            if all(self._store.current(key).author == RULES for key in keys):
                raise

    def target_for(self, terms: Terms) -> Target:
        """The job's target, with the fields that a script's terms give to its properties."""
        if not terms.maps:
            return self.target
        name = msgspec.json.encode(terms.maps)
        if name not in self._targets:
            job = replace(self._job, maps=terms.maps | self._job.maps)
            self._targets[name] = replace(bind_target(self._class, job, open_ended=True), key=self.target.key)
        return self._targets[name]

    def run(self, table: Table, spec: Spec, author: "Author | None") -> MapperRun:
        key = MapperKey(self._job.table_class, self.target.key, table.blueprint.id)
        use, whose = MapperUse(key.id, 0, "trial" if key.id in self._trying else RULES, key.blueprint_id), ""
        try:
            if key.id in self._trying:
                return self._held(use, self._trying[key.id], table, spec)
            version = self._stored(key, table, spec, author)
            if version is None:
                with self._store.compiling(key):
                    version = self._stored(key, table, spec, author)
                    if version is None:
                        return self._compile(key, table, spec, author)
            use, whose = _use(version), f"Mapper {version.id}, version {version.version}: "
            return self._held(use, version.script, table, spec)
        except (MapperError, StoreError) as error:
            if isinstance(error, StoreError) and error.cause != "mapper-changed":
                raise
            return MapperRun(use, None, Finding(error.cause, f"{whose}{error}"))

    def _stored(
        self, key: MapperKey, table: Table, spec: Spec, author: "Author | None"
    ) -> MapperVersion | None:
        headers = table.blueprint.headers
        script = None if self._job.frozen else self._emitted(spec, headers, NO_TERMS)
        version = self._store.mapper_in_use(key, spec, script)
        if version is None and self._job.frozen:
            message = f"The store is frozen and has no mapper for the layout headed {' | '.join(headers)}."
            raise MapperError("frozen", message)
        by_rules = version is not None and version.author == RULES and self._store.pinned(key) is None
        return None if by_rules and author and author.is_needed(spec) else version

    def _emitted(self, spec: Spec, headers: tuple[str, ...], terms: Terms) -> str:
        name = msgspec.json.encode((spec, headers, terms.maps))
        if name not in self._scripts:
            if len(self._scripts) >= REMEMBERED_SCRIPTS:
                self._scripts.clear()
            self._scripts[name] = emit_script(spec, self.target_for(terms), headers)
        return self._scripts[name]

    def _execute(self, table: Table, script: str) -> Mapped:
        return parse_reply(self._sandbox.run(script, msgspec.json.encode(table.mapper_input())), table)

    def _held(self, use: MapperUse, script: str, table: Table, spec: Spec) -> MapperRun:
        """Run a script. One that declares terms is held to them on every document."""
        mapped, terms = self._execute(table, script), terms_of(script)
        if self.notes and use.author == RULES:
            message = (
                "The notes were not applied: no model has written a mapper for this layout. See --model."
            )
            return MapperRun(use, mapped, Finding("notes-not-applied", message))
        if terms is None or (use.author in (PERSON, "trial") and terms == NO_TERMS):
            return MapperRun(use, mapped)
        oracle = self._execute(table, self._emitted(spec, table.blueprint.headers, terms))
        if difference := disagreement(mapped, oracle, terms):
            message = (
                f"it departs from the rules beyond its TERMS: {difference}. Correct it with `mapper edit`."
            )
            raise MapperError("mapper-disagrees", message)
        return MapperRun(use, mapped, terms=terms, oracle=oracle)

    def _compile(self, key: MapperKey, table: Table, spec: Spec, author: "Author | None") -> MapperRun:
        job, headers = self._job, table.blueprint.headers
        script, name = self._emitted(spec, headers, NO_TERMS), RULES
        if (
            author
            and author.is_needed(spec)
            and (own := author.script(table, spec, partial(self._execute, table)))
        ):
            script, name = own, author.client.settings.model
        if problems := lint_script(script):
            raise MapperError(
                "mapper-lint", f"The script for this layout does not pass the lint: {problems[0]}"
            )
        run = replace(
            self._held(MapperUse(key.id, 0, name, key.blueprint_id), script, table, spec), compiled=True
        )
        if self._trying or not self._store.writable or run.fault or run.mapped is None:
            return run
        if table.blueprint.author == RULES:
            self._store.save_blueprint(job.table_class, table.blueprint)
        version = self._store.add_mapper(
            key,
            script=script,
            spec=spec,
            target={
                "schema": job.schema,
                "notes": job.notes,
                "maps": job.maps,
                "sets": self.target.stand_ins(),
            },
            headers=headers,
            author=name,
            origin="compiled",
            trial=Trial(len(table.rows), len(run.mapped.records), self._sandbox.name),
        )
        return replace(run, use=_use(version))


def _use(version: MapperVersion) -> MapperUse:
    return MapperUse(version.id, version.version, version.author, version.key.blueprint_id)
