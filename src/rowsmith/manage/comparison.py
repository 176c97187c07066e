"""Which records a script would change, against the version in use."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec
from msgspec import Struct

from rowsmith.core.errors import UsageError
from rowsmith.core.job import Job, SandboxChoice
from rowsmith.core.result import Finding, Result
from rowsmith.core.table import Json
from rowsmith.manage.inputs import given_bytes
from rowsmith.store import MapperKey, Store


class Change(Struct, frozen=True):
    """One record that differs. A new record has no `before`, and a lost one no `after`."""

    number: int
    """From 1, among the tried script's records or, for a lost record, among the present ones."""
    before: Json | None
    after: Json | None


class Comparison(Struct, frozen=True):
    before: Result
    after: Result

    @property
    def changes(self) -> list[Change]:
        """Records are paired by the rows that they came from, so one dropped row is one change."""
        before, after = _by_rows(self.before), _by_rows(self.after)
        changes = []
        for rows in sorted(before.keys() | after.keys()):
            old, new = before.get(rows), after.get(rows)
            if old is None or new is None or old[1] != new[1]:
                number = (after.get(rows) or before[rows])[0]
                changes.append(Change(number, old and old[1], new and new[1]))
        return changes

    @property
    def new_findings(self) -> list[Finding]:
        """What fails with the tried script and does not without it."""
        known = {(finding.cause, finding.page, finding.line) for finding in self.before.findings}
        return [f for f in self.after.findings if (f.cause, f.page, f.line) not in known]


def compare(
    store: Store,
    key: MapperKey,
    script: str,
    documents: Sequence[Path],
    sandbox: SandboxChoice = "auto",
    password: str | None = None,
) -> Iterator[Comparison]:
    """Run each document with the version in use and with the script. Nothing is stored."""
    from rowsmith.pipeline import Pipeline

    job = _job_of(store, key, sandbox)
    with Pipeline(job) as in_use, Pipeline(job, trying={key.id: script}) as tried:
        for path in documents:
            data = given_bytes(path)
            after = tried.run(str(path), data, password)
            if all(use.id != key.id for use in after.mappers):
                cause = after.error.message if after.error else "It has another layout or another schema."
                raise UsageError("wrong-document", f"{path} does not run mapper {key.id}. {cause}")
            yield Comparison(in_use.run(str(path), data, password), after)


def _job_of(store: Store, key: MapperKey, sandbox: SandboxChoice) -> Job:
    """The job that the mapper was compiled for: a version's `target` holds its schema, notes and options."""
    target = store.current(key).target
    asked = {name: target[name] for name in ("schema", "notes", "maps", "sets") if name in target}
    common = {"table_class": key.class_name, "store": str(store.folder), "sandbox": sandbox, "frozen": True}
    return msgspec.convert(asked | common, Job)


def _by_rows(result: Result) -> dict[tuple[tuple[tuple[int, int], ...], int], tuple[int, Json]]:
    """Each record and its number, by its rows and by how many records those rows gave before it."""
    given: Counter[tuple[tuple[int, int], ...]] = Counter()
    found = {}
    for number, (record, source) in enumerate(zip(result.records, result.provenance, strict=True), start=1):
        found[source.rows, given[source.rows]] = (number, record)
        given[source.rows] += 1
    return found
