"""`rowsmith mapper`: read, edit, test, pin and share mapper scripts."""

from pathlib import Path
from typing import Annotated

import typer

from rowsmith.cli.changes import print_comparison
from rowsmith.cli.editor import edited
from rowsmith.cli.listing import ClassFilter, JsonOption, open_store, print_json, print_lines, print_list
from rowsmith.cli.options import PasswordOption, SandboxOption, StoreOption
from rowsmith.cli.terminal import tell
from rowsmith.core.blueprint import PERSON
from rowsmith.core.errors import OutputError, UsageError
from rowsmith.core.files import write_atomic
from rowsmith.manage.inputs import given_text
from rowsmith.store import MapperKey, MapperVersion, Store

app = typer.Typer(help="Read, edit, test, pin and share mapper scripts.")

EXIT_REVIEW = 3
MapperId = Annotated[
    str, typer.Argument(metavar="ID", help="A mapper's id, the start of it, or a class with one mapper.")
]
VersionOption = Annotated[int | None, typer.Option("--version", metavar="N", help="This stored version.")]
FromOption = Annotated[Path | None, typer.Option("--from", metavar="FILE", help="The script in this file.")]


@app.command("list")
def list_mappers(
    table_class: ClassFilter = None, as_json: JsonOption = False, store: StoreOption = None
) -> None:
    """List the mappers, each with its version in use."""
    shelf = open_store(store)
    items = [_facts(shelf, shelf.current(key)) for key in _of_class(shelf, table_class)]
    none = f"{shelf.folder} has no mappers yet. `rowsmith extract` compiles one for each layout."
    print_list(items, ("id", "class", "version", "author", "pinned", "headers"), as_json, none)


@app.command()
def show(
    mapper_id: MapperId,
    version: VersionOption = None,
    script: Annotated[bool, typer.Option("--script", help="Print the script alone.")] = False,
    as_json: JsonOption = False,
    store: StoreOption = None,
) -> None:
    """Print a mapper: who wrote it, its lint and trial, its spec and its script."""
    shelf, key = _open(store, mapper_id)
    shown = shelf.current(key) if version is None else shelf.version(key, version)
    facts = _facts(shelf, shown)
    if script:
        typer.echo(shown.script.encode(), nl=False)
    elif as_json:
        print_json(facts | {"spec": shown.spec, "target": shown.target, "script": shown.script})
    else:
        trial = shown.trial
        lines = [
            f"mapper     {shown.id} version {shown.version}{' (pinned)' if facts['pinned'] else ''}",
            f"class      {key.class_name}",
            f"blueprint  {key.blueprint_id}: {' | '.join(shown.headers)}",
            f"author     {shown.author} ({shown.origin}{'' if shown.intact else ', then changed by hand'})",
            f"lint       {'; '.join(shown.lint) or 'passed'}",
            f"trial      {trial.rows} rows gave {trial.records} records in the {trial.sandbox} sandbox",
            f"path       {shown.path}",
            f"spec       for each of {shown.spec.each}:",
            *(f"             {field} = {step}" for field, step in shown.spec.steps.items()),
        ]
        print_lines("\n".join([*lines, "", shown.script]))


@app.command()
def log(mapper_id: MapperId, as_json: JsonOption = False, store: StoreOption = None) -> None:
    """List a mapper's versions, oldest first."""
    shelf, key = _open(store, mapper_id)
    current = shelf.current(key)
    items = [_facts(shelf, version) | {"current": version == current} for version in shelf.versions(key)]
    print_list(items, ("version", "author", "origin", "current", "pinned", "intact"), as_json, "")


@app.command()
def diff(
    mapper_id: MapperId,
    old: Annotated[int | None, typer.Argument(help="By default, the version before NEW.")] = None,
    new: Annotated[int | None, typer.Argument(help="By default, the newest version.")] = None,
    store: StoreOption = None,
) -> None:
    """Show how two versions' scripts differ."""
    from rowsmith.manage.mappers import diff_versions

    shelf, key = _open(store, mapper_id)
    versions = shelf.versions(key)
    later = versions[-1] if new is None else shelf.version(key, new)
    earlier = versions[-2:][0] if old is None else shelf.version(key, old)
    if lines := diff_versions(earlier, later):
        print_lines("\n".join(lines))
    else:
        tell(f"Mapper {key.id} has only one version." if len(versions) == 1 else "The scripts are the same.")


@app.command()
def edit(
    mapper_id: MapperId,
    source: FromOption = None,
    documents: Annotated[
        list[Path] | None,
        typer.Option(
            "--test", metavar="DOC", help="Refuse the edit if it makes a check fail on this document."
        ),
    ] = None,
    sandbox: SandboxOption = "auto",
    password: PasswordOption = None,
    store: StoreOption = None,
) -> None:
    """Change a script in $EDITOR, or take it from a file. It is stored as the next version, and used.

    \b
      rowsmith mapper show 3f9a --script > mapper.py
      rowsmith mapper edit 3f9a --from mapper.py --test statement.pdf
    """
    from rowsmith.manage.mappers import edit_mapper

    shelf, key = _open(store, mapper_id)
    base = shelf.current(key)
    with edited(base.script, source, ".py") as (script, name):
        if script == base.script and base.intact:
            tell("Nothing changed.")
            return
        version, comparisons = edit_mapper(
            shelf, key, script, name=name, documents=documents or (), sandbox=sandbox, password=password
        )
    for comparison in comparisons:
        print_comparison(comparison)
    tell(f"Stored version {version.version}. {_in_use(shelf, key)}")


@app.command("test")
def try_mapper(
    mapper_id: MapperId,
    documents: Annotated[list[Path], typer.Argument(metavar="DOC", help="Documents of the mapper's layout.")],
    source: FromOption = None,
    version: VersionOption = None,
    as_json: JsonOption = False,
    sandbox: SandboxOption = "auto",
    password: PasswordOption = None,
    store: StoreOption = None,
) -> None:
    """Show which records a script would change, against the version in use. Nothing is stored.

    It tries the newest version, unless --from or --version names another script. It exits 3 if a document
    would be held back.
    """
    from rowsmith.manage.comparison import compare
    from rowsmith.manage.gates import require_lint

    shelf, key = _open(store, mapper_id)
    if source and version is not None:
        raise UsageError("bad-option", "Give --from or --version, not both.")
    stored = shelf.versions(key)[-1] if version is None else shelf.version(key, version)
    script = given_text(source) if source else stored.script
    require_lint(script, str(source or stored.path))
    held_back = False
    for comparison in compare(shelf, key, script, documents, sandbox, password):
        print_comparison(comparison, as_json)
        held_back |= not comparison.after.published
    raise typer.Exit(EXIT_REVIEW if held_back else 0)


@app.command()
def pin(mapper_id: MapperId, version: int, store: StoreOption = None) -> None:
    """Use this version for every document of the layout, whatever comes later."""
    shelf, key = _open(store, mapper_id)
    shelf.pin(key, version)
    tell(_in_use(shelf, key))


@app.command()
def unpin(mapper_id: MapperId, store: StoreOption = None) -> None:
    """Go back to the newest edit or, where there is none, to the compiled script."""
    shelf, key = _open(store, mapper_id)
    shelf.unpin(key)
    tell(_in_use(shelf, key))


@app.command()
def export(
    mapper_ids: Annotated[list[str] | None, typer.Argument(metavar="ID", help="By default, all.")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="By default, standard output.")
    ] = None,
    table_class: ClassFilter = None,
    store: StoreOption = None,
) -> None:
    """Write mappers to one file, with their versions, pins, blueprints and registered classes."""
    from rowsmith.manage.exchange import export_mappers

    shelf = open_store(store)
    keys = list(dict.fromkeys(map(shelf.find_mapper, mapper_ids or ()))) or _of_class(shelf, table_class)
    if not keys:
        raise UsageError("unknown-mapper", f"{shelf.folder} has no such mappers to export.")
    data = export_mappers(shelf, keys)
    if output is None:
        typer.echo(data, nl=False)
        return
    try:
        write_atomic(output, data)
    except OSError as error:
        raise OutputError("unwritable", f"{output} cannot be written: {error.strerror}.") from error
    tell(f"Exported {', '.join(key.id for key in keys)} to {output}.")


@app.command("import")
def import_(
    file: Annotated[Path, typer.Argument(help="A file from `rowsmith mapper export`.")],
    overrule: Annotated[
        bool, typer.Option("--replace", help="Let it replace a class, correction, edit or pin made here.")
    ] = False,
    sandbox: SandboxOption = "auto",
    store: StoreOption = None,
) -> None:
    """Add an export to the store. Every script must pass lint and a sandbox trial, or nothing is added."""
    from rowsmith.manage.exchange import import_mappers

    shelf = open_store(store)
    done = import_mappers(shelf, file, overrule=overrule, sandbox=sandbox)
    classes = ", ".join(done.classes) or "none"
    tell(f"Imported {file}. New versions: {done.new_versions}; classes: {classes}.")
    for key in done.mappers:
        tell(_in_use(shelf, key))


def _open(store: Path | None, mapper_id: str) -> tuple[Store, MapperKey]:
    shelf = open_store(store)
    return shelf, shelf.find_mapper(mapper_id)


def _of_class(store: Store, table_class: str | None) -> list[MapperKey]:
    return [key for key in store.mappers() if table_class in (None, key.class_name)]


def _facts(store: Store, version: MapperVersion) -> dict[str, object]:
    return {
        "id": version.id,
        "class": version.key.class_name,
        "version": version.version,
        "path": str(version.path),
        "author": version.author,
        "origin": version.origin,
        "pinned": store.pinned(version.key) == version.version,
        "intact": version.intact,
        "blueprint": version.key.blueprint_id,
        "headers": version.headers,
        "lint": version.lint,
        "trial": version.trial,
    }


def _in_use(store: Store, key: MapperKey) -> str:
    current = store.current(key)
    if store.pinned(key) is not None:
        return (
            f"Mapper {key.id} is pinned to version {current.version}, until `rowsmith mapper unpin {key.id}`."
        )
    if current.author == PERSON:
        return f"Mapper {key.id} uses version {current.version}, its newest edit."
    return f"Mapper {key.id} uses its compiled versions; the newest is {current.version}."
