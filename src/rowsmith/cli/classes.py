"""`rowsmith class`: register, list, show and remove classes of table."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rowsmith.cli.listing import JsonOption, open_store, print_json, print_lines, print_list
from rowsmith.cli.options import (
    BaseUrlOption,
    ModelOption,
    ModelTimeoutOption,
    PasswordOption,
    SandboxOption,
    StoreOption,
    model_settings,
)
from rowsmith.cli.terminal import command_line, tell
from rowsmith.core.errors import UsageError
from rowsmith.store import Store

if TYPE_CHECKING:
    from rowsmith.manage.classes import Example

app = typer.Typer(help="Register, list, show and remove classes of table.")

ClassName = Annotated[str, typer.Argument(metavar="NAME")]
# The first findings show what is wrong with a class. `extract` reports them all.
_FINDINGS_SHOWN = 5


@app.command()
def add(
    name: ClassName,
    schema: Annotated[Path, typer.Option("--schema", metavar="FILE", help="The JSON Schema of one record.")],
    like: Annotated[
        str | None, typer.Option("--like", metavar="CLASS", help="Take this class's vocabulary and checks.")
    ] = None,
    describe: Annotated[str, typer.Option("--describe", metavar="TEXT", help="What the table is.")] = "",
    notes: Annotated[str, typer.Option("--notes", metavar="TEXT", help="Guidance for a model.")] = "",
    examples: Annotated[
        list[Path] | None,
        typer.Option("--example", metavar="DOC", help="Read this, and say what was mapped."),
    ] = None,
    overwrite: Annotated[bool, typer.Option("--replace", help="Replace the class of this name.")] = False,
    sandbox: SandboxOption = "auto",
    password: PasswordOption = None,
    model: ModelOption = None,
    base_url: BaseUrlOption = None,
    model_timeout: ModelTimeoutOption = None,
    store: StoreOption = None,
) -> None:
    """Register a class: a small folder, drafted from the schema, that you can edit.

    \b
      rowsmith class add invoices --schema invoice.json --example march.pdf
      rowsmith class add our-ledger --schema ledger.json --like CLASS
    """
    from rowsmith.manage.classes import register_class

    added = register_class(
        name,
        schema,
        like=like,
        describe=describe,
        notes=notes,
        examples=examples or (),
        store=store,
        overwrite=overwrite,
        sandbox=sandbox,
        password=password,
        model=model_settings(model, base_url, timeout=model_timeout),
    )
    for warning in added.warnings:
        tell(warning, "yellow")
    tell(f"Registered {name}. Its header words and checks are in {added.folder / 'class.toml'}.")
    if notes:
        tell("A model applies the notes, so the first document of each layout needs --model.")
    for example in added.examples:
        _print_example(example)
    if any(not example.result.published or example.empty for example in added.examples):
        tell("To fill a field, add its printed header to the field's `words` in class.toml.")
    tell(f"Next: {command_line('extract', 'DOC', '--class', name, *(['--store', store] if store else []))}")


@app.command("list")
def list_classes(as_json: JsonOption = False, store: StoreOption = None) -> None:
    """List the built-in and the registered classes."""
    shelf = open_store(store)
    items: list[dict[str, object]] = [
        {
            "name": name,
            "source": "registered" if shelf.is_registered(name) else "built in",
            "description": _description(shelf, name),
            "path": str(shelf.class_folder(name)),
        }
        for name in shelf.class_names()
    ]
    print_list(items, ("name", "source", "description"), as_json, "There are no classes.")


@app.command()
def show(
    name: ClassName,
    schema: Annotated[bool, typer.Option("--schema", help="Print its JSON Schema alone.")] = False,
    as_json: JsonOption = False,
    store: StoreOption = None,
) -> None:
    """Print a class: its folder, its fields with their header words, and its checks."""
    shelf = open_store(store)
    shown = shelf.load_class(name)
    if schema or as_json:
        print_json(shown.schema if schema else shown)
        return
    lines = [f"{name}: {shown.description}", f"folder  {shelf.class_folder(name)}", f"shape   {shown.shape}"]
    lines += [f"notes   {shown.notes}"] if shown.notes else []
    lines += [f"check   {rule.kind} {', '.join(rule.fields)}".rstrip() for rule in shown.checks]
    print_lines("\n".join([*lines, "", ""]))
    fields: list[dict[str, object]] = [
        {"field": key, "type": field.type, "level": field.level, "header words": field.words}
        for key, field in shown.fields.items()
    ]
    print_list(fields, ("field", "type", "level", "header words"), False, "It has no fields.")


@app.command()
def remove(name: ClassName, store: StoreOption = None) -> None:
    """Remove a registered class. Its mappers and blueprints stay in the store."""
    open_store(store).remove_class(name)
    tell(f"Removed the class {name}.")


def _description(store: Store, name: str) -> str:
    """One broken class does not hide the others."""
    try:
        return store.load_class(name).description
    except UsageError as error:
        return f"(broken) {error}"


def _print_example(example: "Example") -> None:
    result = example.result
    lines = [f"{result.name}: {result.status}, {len(result.records)} records"]
    lines += [f"  {header} -> {field}" for header, field in example.mapped.items()]
    if example.unused_headers:
        lines.append(f"  columns with no class field: {', '.join(example.unused_headers)}")
    if result.records and example.empty:
        lines.append(f"  properties left empty: {', '.join(example.empty)}")
    lines += [f"  {finding.cause}: {finding.message}" for finding in result.findings[:_FINDINGS_SHOWN]]
    print_lines("\n".join(lines))
