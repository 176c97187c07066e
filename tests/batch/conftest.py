import time

import pytest

from generator import STATEMENT_LAYOUTS, statement
from rowsmith.core.job import Job
from rowsmith.store import default_store


@pytest.fixture
def job():
    return Job("bank-statement", str(default_store()), sandbox="embedded")


@pytest.fixture
def put_statement(tmp_path):
    """Write a statement into the inbox, and return the sample."""

    def put(name, seed=1, layout=0, **options):
        sample = statement(seed, STATEMENT_LAYOUTS[layout], rows=options.pop("rows", 20), **options)
        path = tmp_path / "inbox" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(sample.data)
        return sample

    return put


@pytest.fixture
def results_in():
    """The bytes of an output folder's records, tables and provenance."""

    def read(folder):
        paths = (
            path
            for kind in ("records", "review", "tables", "provenance")
            for path in folder.glob(f"{kind}/*")
        )
        return {path.relative_to(folder): path.read_bytes() for path in paths}

    return read


@pytest.fixture
def until():
    def wait(condition):
        deadline = time.monotonic() + 120
        while not (found := condition()):
            assert time.monotonic() < deadline, "the condition never came true"
            time.sleep(0.01)
        return found

    return wait
