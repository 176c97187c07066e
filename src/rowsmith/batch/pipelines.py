"""The pipelines that a process keeps warm, so that a job's sandbox starts once."""

import atexit
import os
import threading
from collections import defaultdict
from pathlib import Path

import msgspec
from msgspec.structs import replace

from rowsmith.core.job import Job
from rowsmith.core.result import Result
from rowsmith.pipeline import Pipeline
from rowsmith.store import Store

# Each may hold a container. A service's workers seldom alternate among more jobs than this.
_KEPT = 4

# PyMuPDF must not run in two threads at once.
_lock = threading.RLock()
# By process id, since a forked child must not talk to its parent's sandbox. The last used comes last.
_warm: dict[int, dict[bytes, tuple[object, Pipeline]]] = defaultdict(dict)


def check_job(job: Job) -> None:
    """Raise `UsageError` or `StoreError` for a job that no document could satisfy. No sandbox starts."""
    _pipeline_for(replace(job, sandbox="auto") if job.sandbox == "docker" else job)


def _pipeline_for(job: Job) -> Pipeline:
    key, table_class = msgspec.json.encode(job), Store(Path(job.store)).load_class(job.table_class)
    with _lock:
        warm = _warm[os.getpid()]
        if key in warm and warm[key][0] != table_class:
            warm.pop(key)[1].close()
        warm[key] = warm.pop(key) if key in warm else (table_class, Pipeline(job))
        if len(warm) > _KEPT:
            warm.pop(next(iter(warm)))[1].close()
        return warm[key][1]


def run_pipeline(job: Job, name: str, data: bytes, password: str | None) -> Result:
    with _lock:
        return _pipeline_for(job).run(name, data, password)


@atexit.register
def close_pipelines() -> None:
    for _, pipeline in _warm.pop(os.getpid(), {}).values():
        pipeline.close()
