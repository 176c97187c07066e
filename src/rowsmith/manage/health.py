"""What this machine offers: a sandbox, a model endpoint, OCR, a store and a cache."""

from collections.abc import Callable, Iterator
from contextlib import closing
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from rowsmith.core.errors import DocumentError, ModelError, RowsmithError
from rowsmith.core.job import ModelSettings, SandboxChoice
from rowsmith.sandbox import open_sandbox, probe
from rowsmith.store import Store
from rowsmith.store.mappers import require_intact

# Listing models takes no thought, so a server that needs longer than this is not answering.
_ENDPOINT_SECONDS = 10
_SCRIPT = 'def map_table(table):\n    return {"records": [], "dropped": []}\n'


class Diagnosis(Struct, frozen=True):
    part: str
    ok: bool
    found: str


def diagnose(store: Path, sandbox: SandboxChoice, model: ModelSettings | None) -> Iterator[Diagnosis]:
    parts: dict[str, Callable[[], str]] = {
        "sandbox": lambda: _sandbox(sandbox),
        "model": lambda: _model(model),
        "ocr": _ocr,
        "store": lambda: _store(store),
        "cache": _cache,
    }
    for part, look in parts.items():
        try:
            yield Diagnosis(part, True, look())
        except RowsmithError as error:
            yield Diagnosis(part, False, str(error))


def _sandbox(choice: SandboxChoice) -> str:
    """`auto` is only probed, since starting it could pull an image. A named sandbox runs a script."""
    if choice == "auto":
        return probe()
    with open_sandbox(choice) as sandbox:
        sandbox.run(_SCRIPT, b"{}")
        return f"{sandbox.name}, as asked; it ran a script"


def _model(settings: ModelSettings | None) -> str:
    if settings is None:
        return "none is named, so nothing leaves this machine"
    from rowsmith.agents.endpoint import Endpoint

    with closing(Endpoint(replace(settings, timeout=_ENDPOINT_SECONDS))) as endpoint:
        names = endpoint.models()
    if settings.model not in names:
        message = f"{endpoint.host} does not list {settings.model}. It has: {', '.join(names[:10])}."
        raise ModelError("unknown-model", message)
    return f"{settings.model} at {endpoint.host}, which would be sent the documents' text"


def _ocr() -> str:
    try:
        import_module("rowsmith.document.ocr.engine")
    except ImportError as error:
        raise DocumentError("no-ocr", f"Scans cannot be read: {error}. Install what is missing.") from error
    return f"rapidocr {version('rapidocr')} on onnxruntime {version('onnxruntime')}, on this machine"


def _store(folder: Path) -> str:
    """Reads every class, blueprint and mapper, so that a damaged one is met now."""
    store = Store(folder)
    classes = [store.load_class(name) for name in store.class_names() if store.is_registered(name)]
    blueprints = sum(len(store.blueprints(name)) for name in store.blueprint_classes())
    mappers = [require_intact(store.current(key)) for key in store.mappers()]
    counts = f"registered classes: {len(classes)}, blueprints: {blueprints}, mappers: {len(mappers)}"
    return f"{store.folder} ({'writable' if store.writable else 'read-only'}; {counts})"


def _cache() -> str:
    from rowsmith.core.cache import cache_folder

    return f"{cache_folder()} (OCR and model answers; `rowsmith cache clear` empties it)"
