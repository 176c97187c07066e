"""Printing how a tried script's records differ from the present ones."""

from collections.abc import Iterator

import msgspec
import typer

from rowsmith.cli.terminal import printable
from rowsmith.manage.comparison import Change, Comparison

# A screenful. --json has them all.
_SHOWN = 20


def print_comparison(comparison: Comparison, as_json: bool = False) -> None:
    before, after, changes = comparison.before, comparison.after, comparison.changes
    if as_json:
        summary = {"name": after.name, "status_before": before.status, "status": after.status}
        details = {"records": len(after.records), "changes": changes, "findings": after.findings}
        typer.echo(_json(summary | details))
        return
    status = after.status if after.status == before.status else f"{before.status} -> {after.status}"
    count = max(len(before.records), len(after.records))
    lines = [f"{after.name}: {status}; {len(changes)} of {count} records change"]
    for entries in (
        [f"{finding.cause}: {finding.message}" for finding in after.findings],
        [f"record {change.number}: {_described(change)}" for change in changes],
    ):
        lines += [f"  {entry}" for entry in entries[:_SHOWN]]
        lines += [f"  and {len(entries) - _SHOWN} more"] if len(entries) > _SHOWN else []
    for line in lines:
        typer.echo(printable(line))


def _described(change: Change) -> str:
    if change.before is None or change.after is None:
        return f"added {_json(change.after)}" if change.before is None else f"removed {_json(change.before)}"
    return "; ".join(_differences("", change.before, change.after))


def _differences(path: str, before: object, after: object) -> Iterator[str]:
    if isinstance(before, list) and isinstance(after, list) and len(before) == len(after):
        before, after = dict(enumerate(before)), dict(enumerate(after))
    if isinstance(before, dict) and isinstance(after, dict):
        for key in before | after:
            yield from _differences(f"{path}.{key}", before.get(key, ...), after.get(key, ...))
    elif before != after:
        yield f"{path[1:]} {_json(before)} -> {_json(after)}"


def _json(value: object) -> str:
    return "(absent)" if value is ... else msgspec.json.encode(value).decode()
