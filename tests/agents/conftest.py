import os
from pathlib import Path

import pytest

from rowsmith.core.job import Job, ModelSettings
from rowsmith.pipeline import Pipeline


@pytest.fixture(autouse=True)
def no_backoff(monkeypatch):
    monkeypatch.setattr("rowsmith.agents.endpoint.BACKOFF_SECONDS", (0, 0))


@pytest.fixture
def extract():
    def run(data, table_class="bank-statement", url=None, always=False, name="a.pdf", calls=50, **options):
        model = ModelSettings("a-model", url, always=always, max_calls=calls, timeout=1800) if url else None
        job = Job(table_class, os.environ["ROWSMITH_STORE"], sandbox="embedded", model=model, **options)
        with Pipeline(job) as pipeline:
            return pipeline.run(name, data)

    return run


@pytest.fixture
def stored():
    """The text of every file in the store, by its path."""

    def read():
        files = (path for path in Path(os.environ["ROWSMITH_STORE"]).rglob("*") if path.is_file())
        return {path.as_posix(): path.read_text(encoding="utf-8") for path in files}

    return read
