"""Editing a mapper, and comparing its versions."""

import difflib
from collections.abc import Sequence
from pathlib import Path

from rowsmith.core.blueprint import PERSON
from rowsmith.core.errors import MapperError
from rowsmith.core.job import SandboxChoice
from rowsmith.manage.comparison import Comparison, compare
from rowsmith.manage.gates import require_lint, try_on_empty_table
from rowsmith.sandbox import open_sandbox
from rowsmith.store import MapperKey, MapperVersion, Store, Trial


def edit_mapper(
    store: Store,
    key: MapperKey,
    script: str,
    *,
    name: str = "The script",
    documents: Sequence[Path] = (),
    sandbox: SandboxChoice = "auto",
    password: str | None = None,
) -> tuple[MapperVersion, list[Comparison]]:
    """Keep a person's script as the next version, once it has passed lint and a trial."""
    base = store.current(key)
    require_lint(script, name)
    comparisons = list(compare(store, key, script, documents, sandbox, password))
    if comparisons:
        trial = _trial_on_documents(comparisons, name)
    else:
        with open_sandbox(sandbox) as opened:
            trial = try_on_empty_table(script, name, base, opened)
    version = store.add_mapper(
        key,
        script=script,
        spec=base.spec,
        target=base.target,
        headers=base.headers,
        author=PERSON,
        origin="edited",
        trial=trial,
    )
    return version, comparisons


def _trial_on_documents(comparisons: list[Comparison], name: str) -> Trial:
    """An edit need not clear a document's every flag, but it may not raise a new one."""
    for comparison in comparisons:
        if findings := comparison.new_findings:
            cause = f"it fails on {comparison.after.name}: {findings[0].message}"
            raise MapperError("mapper-trial", f"{name} is refused: {cause}")
    results = [comparison.after for comparison in comparisons]
    return Trial(
        rows=sum(len(table.rows) for result in results for table in result.tables),
        records=sum(len(result.records) for result in results),
        sandbox=results[0].sandbox or "",
    )


def diff_versions(old: MapperVersion, new: MapperVersion) -> list[str]:
    first, second = (f"{version.id} version {version.version}" for version in (old, new))
    return list(
        difflib.unified_diff(old.script.splitlines(), new.script.splitlines(), first, second, lineterm="")
    )
