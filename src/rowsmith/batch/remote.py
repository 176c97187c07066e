"""What runs on a cluster worker, and the copy of the store that travels there and back."""

import atexit
import io
import zipfile
from functools import cache, lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from rowsmith.batch.pipelines import close_pipelines, run_pipeline
from rowsmith.batch.workers import Workers
from rowsmith.core.job import Job
from rowsmith.core.result import MapperUse, Result
from rowsmith.store import Store


def snapshot(store: Path) -> bytes:
    """The store's files as a ZIP archive. The same files give the same bytes."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name in _file_names(store):
            archive.writestr(zipfile.ZipInfo(name), (store / name).read_bytes(), zipfile.ZIP_DEFLATED)
    return stream.getvalue()


def absorb(store: Path, grown: bytes, result: Result) -> Result:
    """Add what a worker compiled to the store, and give the result the store's own version numbers."""
    with _unpacked(grown) as folder:
        ours, theirs = Store(store), Store(Path(folder))
        ours.absorb(theirs)
        return replace(result, mappers=tuple(_renumbered(use, theirs, ours) for use in result.mappers))


def run_on_cluster_worker(
    job: Job, name: str, data: bytes, password: str | None, store: bytes, seconds: float
) -> tuple[Result, bytes | None]:
    """The result, and the store again if it grew.

    The document is read in a child process, as Dask's threads can be neither timed out nor used for PyMuPDF.
    """
    return _children().call(seconds, _run_on_copy, job, name, data, password, store)


@cache
def _children() -> Workers:
    workers = Workers()
    atexit.register(workers.close)
    return workers


def _run_on_copy(
    job: Job, name: str, data: bytes, password: str | None, store: bytes
) -> tuple[Result, bytes | None]:
    folder = Path(_copy_of(store).name)
    result = run_pipeline(replace(job, store=str(folder)), name, data, password)
    now = (
        snapshot(folder)
        if result.compiled or result.usage.model_calls or _has_grown(folder, store)
        else store
    )
    return result, None if now == store else now


@lru_cache(maxsize=1)
def _copy_of(store: bytes) -> TemporaryDirectory[str]:
    """Kept while the store stays the same, and with it the warm pipeline. Dropping it deletes the folder."""
    close_pipelines()
    return _unpacked(store)


def _unpacked(store: bytes) -> TemporaryDirectory[str]:
    folder = TemporaryDirectory(prefix="rowsmith-store-")
    with zipfile.ZipFile(io.BytesIO(store)) as archive:
        archive.extractall(folder.name)
    return folder


def _has_grown(folder: Path, store: bytes) -> bool:
    with zipfile.ZipFile(io.BytesIO(store)) as archive:
        return archive.namelist() != _file_names(folder)


def _file_names(store: Path) -> list[str]:
    """Hidden entries, such as locks and `.git`, are no part of a store."""
    names = []
    for entry in store.glob("[!.]*"):
        for path in entry.rglob("*") if entry.is_dir() else [entry]:
            below = path.relative_to(store)
            if path.is_file() and not any(part.startswith(".") for part in below.parts):
                names.append(below.as_posix())
    return sorted(names)


def _renumbered(use: MapperUse, theirs: Store, ours: Store) -> MapperUse:
    key = theirs.find_mapper(use.id)
    sha256 = theirs.version(key, use.version).sha256
    same = [version.version for version in ours.versions(key) if version.sha256 == sha256]
    return use if use.version in same else replace(use, version=same[-1])
