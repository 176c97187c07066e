"""`rowsmith table`: the tables of any file, with no class."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from rowsmith.cli import options
from rowsmith.cli.terminal import EXIT_FAILED, printable, stdout, tell
from rowsmith.core.errors import DocumentError, RowsmithError, UsageError, internal_fault
from rowsmith.core.job import ModelSettings

if TYPE_CHECKING:
    from rowsmith.batch.inputs import Input
    from rowsmith.core.grid import PlainTable
    from rowsmith.tabulate import Tabulation

Format = Literal["csv", "json", "html"]
STDIN_NAME = "stdin.txt"


def table(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="PATH", help="Files or folders. With none, or `-`, text is read from stdin."),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="DIR", help="Write DIR/NAME.FORMAT for each file."),
    ] = None,
    format: Annotated[
        Format | None, typer.Option("--format", help="By default CSV, or a drawn table on a terminal.")
    ] = None,
    model: options.ModelOption = None,
    base_url: options.BaseUrlOption = None,
    critique: Annotated[
        bool, typer.Option(help="Whether a model's table goes to a critic and is tried again.")
    ] = True,
    max_calls: options.MaxCallsOption = None,
    max_tokens: options.MaxTokensOption = None,
    calls_per_minute: options.CallsPerMinuteOption = None,
    model_timeout: options.ModelTimeoutOption = None,
    password: options.PasswordOption = None,
    store: options.StoreOption = None,
) -> None:
    """Print the tables in PDFs, scans, workbooks, CSV files or pasted text, in their own words.

    \b
      rowsmith table report.pdf
      rowsmith table inbox/ -o out/ --format json
      rowsmith table < pasted.txt > table.csv
    """
    limits = {"max_calls": max_calls, "max_tokens": max_tokens, "calls_per_minute": calls_per_minute}
    settings = options.model_settings(
        model, base_url, None, "auto", timeout=model_timeout, critique=critique, **limits
    )
    improve = _improver(settings) if settings else None
    failed = False
    inputs = _inputs(paths or [], out)
    for index, source in enumerate(inputs):
        try:
            found = _tabulated(source, password)
        except DocumentError as error:
            tell(f"Error: {error}", "red")
            failed = True
            continue
        found = improve(source.name, found) if improve and found.tables else found
        if not found.tables:
            tell(f"{source}: no table found.", "yellow")
            failed = True
        if out is not None:
            _write(out / f"{source.name}.{format or 'csv'}", _encoded(source.name, found, format))
        elif format is None and sys.stdout.isatty():
            _draw(source.name if len(inputs) > 1 else "", found.tables)
        elif found.tables or format == "json":
            between = b"\n" if index and format in (None, "csv") else b""
            with stdout() as stream:
                stream.write(between + _encoded(source.name, found, format))
    if failed:
        raise typer.Exit(EXIT_FAILED)


def _tabulated(source: "Input", password: str | None) -> "Tabulation":
    from rowsmith.tabulate import tabulate

    try:
        return tabulate(source.name, source.read(), password)
    except RowsmithError:
        raise
    except Exception as error:
        fault = internal_fault(error)
        raise DocumentError(fault.cause, f"{source}: {fault}") from error


def _improver(settings: ModelSettings) -> "Callable[[str, Tabulation], Tabulation]":
    from rowsmith.agents.client import Client
    from rowsmith.agents.endpoint import Endpoint
    from rowsmith.tabulate import with_model

    endpoint = Endpoint(settings)
    told: set[str] = set()

    def improve(name: str, found: "Tabulation") -> "Tabulation":
        client = Client(endpoint)
        found = with_model(found, client)
        for warning in client.warnings:
            if warning not in told:
                tell(f"Warning: {name}: {warning}", "yellow")
        told.update(client.warnings)
        return found

    return improve


def _inputs(paths: list[Path], out: Path | None) -> "list[Input]":
    from rowsmith.batch.inputs import Input, find_inputs

    files = [path for path in paths if str(path) != "-"]
    if not paths and sys.stdin.isatty():
        raise UsageError("no-input", "Name a file or a folder, or pipe text in; `-` reads what you paste.")
    found = find_inputs(files, [out] if out else [])
    for skipped in found.skipped:
        tell(f"Skipped {skipped.source}: {skipped.reason}.")
    if len(files) < len(paths) or not paths:
        return [*found.documents, Input(STDIN_NAME, data=sys.stdin.buffer.read())]
    if not found.documents:
        raise UsageError("no-input", f"There is no file to read in {', '.join(map(str, files))}.")
    return found.documents


def _encoded(name: str, found: "Tabulation", format: Format | None) -> bytes:
    from rowsmith.output import plain

    if format == "json":
        return plain.as_json(name, [(table, found.fidelity(table)) for table in found.tables])
    return plain.as_html(name, found.tables) if format == "html" else plain.as_csv(found.tables)


def _write(path: Path, data: bytes) -> None:
    from rowsmith.core.files import write_atomic
    from rowsmith.output.folder import writing

    with writing(path):
        write_atomic(path, data)


def _draw(name: str, tables: "list[PlainTable]") -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    from rowsmith.table.grounding import grid_of
    from rowsmith.table.sanity import entity

    for found in tables:
        grid = [[printable(cell) for cell in row] for row in grid_of(found)]
        head, body = grid[: found.header_rows], grid[found.header_rows :]
        title = Text(printable(": ".join(filter(None, (name, found.title)))))
        drawn = Table(title=title, title_justify="left", show_header=bool(head))
        for column in range(len(grid[0])):
            figures = sum(1 for row in body if entity(row[column]) == "number")
            header = Text("\n".join(row[column] for row in head).strip())
            drawn.add_column(header, justify="right" if 2 * figures > len(body) else "left", overflow="fold")
        for row in body:
            drawn.add_row(*map(Text, row))
        Console().print(drawn)
