"""What the commands that manage the store share: opening it, and printing what it holds."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from rowsmith.cli.terminal import printable, tell
from rowsmith.store import Store, default_store
from rowsmith.store.folder import readable_json

JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
ClassFilter = Annotated[str | None, typer.Option("--class", "-c", metavar="NAME", help="Only this class's.")]


def open_store(folder: Path | None) -> Store:
    return Store(folder or default_store())


def print_json(value: object) -> None:
    typer.echo(readable_json(value), nl=False)


def print_lines(text: str) -> None:
    for line in text.removesuffix("\n").split("\n"):
        typer.echo(printable(line))


def print_list(items: Sequence[dict[str, object]], columns: Sequence[str], as_json: bool, none: str) -> None:
    """All of each item as JSON, or the named columns, aligned."""
    if as_json:
        print_json(items)
    elif not items:
        tell(none)
    else:
        rows = [
            [name.upper() for name in columns],
            *([_cell(item[name]) for name in columns] for item in items),
        ]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            typer.echo("  ".join(map(str.ljust, row, widths)).rstrip())


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return printable(" | ".join(value) if isinstance(value, tuple) else str(value))
