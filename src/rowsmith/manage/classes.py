"""Registering a class, and seeing how it reads an example."""

from collections.abc import Sequence
from contextlib import closing
from os import PathLike
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from rowsmith.core.errors import UsageError
from rowsmith.core.job import Job, ModelSettings, SandboxChoice
from rowsmith.core.result import Result
from rowsmith.core.table import Json
from rowsmith.core.table_class import TableClass
from rowsmith.manage.drafting import draft_class, inherit_class
from rowsmith.manage.inputs import GivenSchema, given_bytes, given_schema
from rowsmith.mapping.target import bind_target
from rowsmith.store import Store, default_store
from rowsmith.store.folder import checked_name


class Example(Struct, frozen=True):
    """How the new class read one document."""

    result: Result
    mapped: dict[str, str]
    """The class field that each printed header carries."""
    unused_headers: tuple[str, ...]
    empty: tuple[str, ...]
    """The schema's properties that no record has a value for."""


class Registration(Struct, frozen=True):
    table_class: TableClass
    folder: Path
    examples: tuple[Example, ...] = ()
    warnings: tuple[str, ...] = ()


def register_class(
    name: str,
    schema: GivenSchema,
    *,
    like: str | None = None,
    describe: str = "",
    notes: str = "",
    examples: Sequence[str | PathLike[str]] = (),
    store: str | PathLike[str] | None = None,
    overwrite: bool = False,
    sandbox: SandboxChoice = "auto",
    password: str | None = None,
    model: ModelSettings | None = None,
) -> Registration:
    """Add a class to the store. `schema` is a JSON Schema, its file, or a pydantic model."""
    shelf = Store(Path(store) if store else default_store())
    if checked_name(name) in shelf.class_names() and not overwrite:
        raise UsageError(
            "class-exists",
            f"There is a class {name} already, in {shelf.class_folder(name)}. "
            "Choose another name, or add --replace to draft it anew, which loses edits made by hand.",
        )
    documents = [(str(path), given_bytes(Path(path))) for path in examples]
    table_class = _drafted(shelf, name, given_schema(schema), like, describe, notes)
    job = Job(name, str(shelf.folder), sandbox=sandbox, model=model)
    bind_target(table_class, job, open_ended=model is not None)
    table_class, warnings = _bootstrapped(table_class, model) if model else (table_class, ())
    folder = shelf.save_class(table_class)
    if not documents:
        return Registration(table_class, folder, (), warnings)
    from rowsmith.pipeline import Pipeline

    with Pipeline(job) as pipeline:
        results = [pipeline.run(path, data, password) for path, data in documents]
    read = tuple(_example(table_class, job, result) for result in results)
    return Registration(table_class, folder, read, warnings)


def register_if_new(job: Job) -> tuple[str, ...]:
    """A job with a schema and a model may name a new class. Returns what to tell the user."""
    if job.schema is None or job.model is None or job.frozen:
        return ()
    if job.table_class in Store(Path(job.store)).class_names():
        return ()
    added = register_class(job.table_class, job.schema, store=job.store, model=job.model)
    return (*added.warnings, f"Registered the new class {job.table_class} in {added.folder}.")


def _bootstrapped(draft: TableClass, model: ModelSettings) -> tuple[TableClass, tuple[str, ...]]:
    from rowsmith.agents.bootstrap import bootstrap
    from rowsmith.agents.client import Client
    from rowsmith.agents.endpoint import Endpoint

    with closing(Endpoint(model)) as endpoint:
        client = Client(endpoint)
        with client.optional("prepare the class"):
            return bootstrap(client, draft), client.warnings
    advice = "The class is the rules' draft. `rowsmith class add --replace --model NAME` tries again."
    return draft, (*client.warnings, advice)


def _drafted(
    store: Store, name: str, schema: Json, like: str | None, describe: str, notes: str
) -> TableClass:
    """The class as the rules draft it."""
    draft = inherit_class(name, schema, store.load_class(like)) if like else draft_class(name, schema)
    return replace(draft, description=describe or draft.description, notes=f"{draft.notes}\n{notes}".strip())


def _example(table_class: TableClass, job: Job, result: Result) -> Example:
    blueprints = [table.blueprint for table in result.tables]
    mapped = {header: field for blueprint in blueprints for header, field in blueprint.roles.items()}
    unused = [header for blueprint in blueprints for header in blueprint.headers if header not in mapped]
    slots = [slot for slot in bind_target(table_class, job, open_ended=True).root.walk() if not slot.children]
    empty = [slot.dotted for slot in slots if not _has_value(list(result.records), slot.path)]
    return Example(result, mapped, tuple(dict.fromkeys(unused)), tuple(empty))


def _has_value(value: object, path: tuple[str, ...]) -> bool:
    if isinstance(value, list):
        return any(_has_value(item, path) for item in value)
    if path:
        return isinstance(value, dict) and _has_value(value.get(path[0]), path[1:])
    return value is not None
