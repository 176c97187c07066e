"""Finding a blueprint, and keeping a person's correction of it."""

import msgspec
from msgspec.structs import replace

from rowsmith.core.blueprint import PERSON, Blueprint
from rowsmith.core.errors import UsageError
from rowsmith.core.table_class import TableClass
from rowsmith.store import Store


def all_blueprints(store: Store, class_name: str | None = None) -> list[tuple[str, Blueprint]]:
    """Each known layout, with the name of its class."""
    names = [class_name] if class_name else store.blueprint_classes()
    return [(name, blueprint) for name in names for blueprint in store.blueprints(name).values()]


def find_blueprint(store: Store, prefix: str, class_name: str | None = None) -> tuple[str, Blueprint]:
    found = [pair for pair in all_blueprints(store, class_name) if pair[1].id.startswith(prefix)]
    if not found:
        raise UsageError(
            "unknown-blueprint",
            f"{store.folder} has no blueprint {prefix!r}. `rowsmith blueprint list` lists them.",
        )
    if len(found) > 1:
        listed = ", ".join(f"{blueprint.id} ({name})" for name, blueprint in found)
        raise UsageError("ambiguous-id", f"{prefix!r} could be {listed}. Give more of it, or --class.")
    return found[0]


def edit_blueprint(store: Store, class_name: str, present: Blueprint, text: str, name: str) -> Blueprint:
    """Keep the blueprint in `text` as a person's decision on the layout of `present`."""
    try:
        edited = replace(msgspec.json.decode(text, type=Blueprint), author=PERSON)
        if edited.id != present.id:
            raise ValueError("`headers` must stay as they are, because the layout is found by them")
        check_blueprint(edited, store.load_class(class_name))
    except ValueError as error:
        raise UsageError("bad-blueprint", f"{name} is refused: {error}.") from error
    freed = [header for header in present.roles if header not in {*edited.roles, *edited.unused}]
    edited = replace(
        edited, unused=(*edited.unused, *(header for header in freed if header in edited.headers))
    )
    store.save_blueprint(class_name, edited)
    return edited


def check_blueprint(blueprint: Blueprint, table_class: TableClass) -> None:
    """Raises `ValueError` where it names a header that it lacks, or a field that the class lacks."""
    if len(blueprint.types) != len(blueprint.headers):
        raise ValueError("`types` needs one entry for each header")
    if blueprint.panels < 1:
        raise ValueError("`panels` must be 1 or more")
    nested = [header for headers in blueprint.subtables.values() for header in headers]
    printed = [*blueprint.headers, *blueprint.extra_keys, *nested]
    for key, names, known in (
        ("roles", blueprint.roles, printed),
        ("roles", blueprint.roles.values(), list(table_class.fields)),
        ("row_start", blueprint.row_start, printed),
        ("unused", blueprint.unused, printed),
    ):
        for name in names:
            if name not in known:
                raise ValueError(f"`{key}` names {name!r}, which is not one of: {', '.join(known)}")
