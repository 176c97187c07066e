"""`rowsmith blueprint`: show and correct the layouts that have been met."""

from pathlib import Path
from typing import Annotated

import typer

from rowsmith.cli.editor import edited
from rowsmith.cli.listing import ClassFilter, JsonOption, open_store, print_json, print_list
from rowsmith.cli.options import StoreOption
from rowsmith.cli.terminal import tell
from rowsmith.core.blueprint import RULES
from rowsmith.manage.blueprints import all_blueprints, edit_blueprint, find_blueprint
from rowsmith.store.folder import readable_json

app = typer.Typer(help="Show and correct the layouts that have been met.")

BlueprintId = Annotated[str, typer.Argument(metavar="ID", help="A blueprint's id, or the start of it.")]


@app.command("list")
def list_blueprints(
    table_class: ClassFilter = None, as_json: JsonOption = False, store: StoreOption = None
) -> None:
    """List the layouts, and who decided each."""
    shelf = open_store(store)
    items: list[dict[str, object]] = [
        {
            "id": blueprint.id,
            "class": name,
            "author": blueprint.author,
            "relevant": blueprint.relevant,
            "headers": blueprint.headers,
            "path": str(shelf.blueprint_path(name, blueprint)),
        }
        for name, blueprint in all_blueprints(shelf, table_class)
    ]
    none = f"{shelf.folder} has no blueprints yet. `rowsmith extract` makes one for each layout."
    print_list(items, ("id", "class", "author", "relevant", "headers"), as_json, none)


@app.command()
def show(blueprint_id: BlueprintId, table_class: ClassFilter = None, store: StoreOption = None) -> None:
    """Print a blueprint as JSON."""
    print_json(find_blueprint(open_store(store), blueprint_id, table_class)[1])


@app.command()
def edit(
    blueprint_id: BlueprintId,
    source: Annotated[
        Path | None, typer.Option("--from", metavar="FILE", help="The corrected JSON, in place of an editor.")
    ] = None,
    table_class: ClassFilter = None,
    store: StoreOption = None,
) -> None:
    """Correct a blueprint in $EDITOR. Every later document of the layout is read by it.

    `roles` says which field each header carries, and `"relevant": false` passes over a look-alike table.
    """
    shelf = open_store(store)
    class_name, blueprint = find_blueprint(shelf, blueprint_id, table_class)
    present = readable_json(blueprint).decode()
    with edited(present, source, ".json") as (text, name):
        if text == present:
            tell("Nothing changed.")
            return
        edit_blueprint(shelf, class_name, blueprint, text, name)
    tell(f"Blueprint {blueprint.id} is corrected, and is used from now on.")


@app.command()
def reset(blueprint_id: BlueprintId, table_class: ClassFilter = None, store: StoreOption = None) -> None:
    """Forget a person's correction or, where there is none, a model's decision."""
    shelf = open_store(store)
    class_name, blueprint = find_blueprint(shelf, blueprint_id, table_class)
    if blueprint.author == RULES:
        tell(f"Blueprint {blueprint.id} has no decision to forget.")
    else:
        shelf.remove_blueprint(class_name, blueprint)
        tell(f"Forgot the decision by {blueprint.author} on blueprint {blueprint.id}.")
