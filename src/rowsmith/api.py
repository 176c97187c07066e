"""The command line's jobs, from Python."""

import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypedDict, Unpack

import msgspec

from rowsmith.batch.inputs import Input, unnamed
from rowsmith.batch.outcome import Outcome, Summary
from rowsmith.batch.run import Settings, inputs_for, run_batch
from rowsmith.batch.task import Task, process
from rowsmith.core.errors import UsageError
from rowsmith.core.grid import PlainTable
from rowsmith.core.job import DateOrder, FileAnswers, Job, ModelSettings, SandboxChoice
from rowsmith.core.result import Result
from rowsmith.core.table import Json
from rowsmith.manage.classes import register_if_new
from rowsmith.manage.inputs import given_schema
from rowsmith.output.folder import FORMATS, Format
from rowsmith.store import default_store

if TYPE_CHECKING:
    from pydantic import BaseModel

AnyPath = str | PathLike[str]


class JobOptions(TypedDict, total=False):
    """Each is the option of `rowsmith extract` with the same name."""

    schema: "Json | AnyPath | type[BaseModel] | None"
    notes: str
    maps: dict[str, str]
    sets: dict[str, str]
    date_order: DateOrder | None
    decimal_mark: Literal[".", ","] | None
    direction: Literal["in", "out"] | None
    require_verified: bool
    frozen: bool
    sandbox: SandboxChoice
    store: AnyPath | None
    model: str | ModelSettings | None
    """A model's name, or `ModelSettings` to set its limits too."""
    base_url: str | None


def extract(
    source: AnyPath | bytes,
    table_class: str,
    *,
    name: str | None = None,
    password: str | None = None,
    **options: Unpack[JobOptions],
) -> Result:
    """Read one document in this process. Its sandbox stays warm for the next call, until Python exits.

    Use the records only if `result.published`. A fault of the document is the status `failed`; a wrong class,
    schema or option raises `UsageError`.
    """
    result = process(Task(_job(table_class, options), _input(source, name), password=password)).result
    assert result is not None
    return result


def extract_many(
    paths: AnyPath | Iterable[AnyPath],
    table_class: str,
    *,
    output: AnyPath | None = None,
    format: Format = "jsonl",
    combine: AnyPath | None = None,
    force: bool = False,
    jobs: int | None = None,
    timeout: float | None = None,
    scheduler: str | None = None,
    password: str | None = None,
    passwords: Mapping[str, str] | None = None,
    on_outcome: Callable[[Outcome], None] = lambda outcome: None,
    **options: Unpack[JobOptions],
) -> Summary:
    """Read files and folders on all cores. Without `output`, each of `summary.documents` has its `result`."""
    if format not in FORMATS:
        raise UsageError("bad-option", f"format={format!r} is none of {', '.join(FORMATS)}.")
    job = _job(table_class, options)
    folder, combined = (None if path is None else Path(path) for path in (output, combine))
    settings = Settings(folder, format, combined, force, jobs, timeout, scheduler, password, passwords or {})
    given = map(Path, [paths] if isinstance(paths, str | PathLike) else paths)
    return run_batch(job, inputs_for(given, job, settings), settings, on_outcome)


def read_tables(
    source: AnyPath | bytes, *, name: str | None = None, password: str | None = None
) -> list[PlainTable]:
    """Every table of a document in its own words, with no class. Raises `DocumentError`."""
    from rowsmith import tabulate

    document = _input(source, name)
    return tabulate.read_tables(document.name, document.read(), password)


def _input(source: AnyPath | bytes, name: str | None) -> Input:
    if isinstance(source, bytes | bytearray | memoryview):
        return Input(name, data=bytes(source)) if name else unnamed("document", bytes(source))
    return Input(name or Path(source).name, Path(source))


def _job(table_class: str, options: JobOptions) -> Job:
    if unknown := options.keys() - JobOptions.__optional_keys__:
        known = ", ".join(JobOptions.__annotations__)
        raise TypeError(f"There is no option {min(unknown)!r}. The options of a job are: {known}.")
    schema, model = options.get("schema"), options.get("model")
    if isinstance(model, str):
        model = ModelSettings(model, options.get("base_url") or os.environ.get("ROWSMITH_BASE_URL"))
    fields = {
        "sandbox": os.environ.get("ROWSMITH_SANDBOX") or "auto",
        **options,
        "table_class": table_class,
        "store": str(Path(options.get("store") or default_store()).absolute()),
        "schema": None if schema is None else given_schema(schema),
        "answers": {name: options.get(name) for name in FileAnswers.__struct_fields__},
        "model": model,
    }
    try:
        job = msgspec.convert(fields, Job)
    except msgspec.ValidationError as error:
        raise UsageError("bad-option", f"An option is wrong: {error}.") from error
    for notice in register_if_new(job):
        warnings.warn(notice, stacklevel=3)
    return job
