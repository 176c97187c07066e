"""Small lists, written out in the tests and read with no model."""

import pytest

from rowsmith.core.job import Job
from rowsmith.pipeline import Pipeline


@pytest.fixture(scope="session")
def pipeline(tmp_path_factory):
    with Pipeline(Job("rent-roll", str(tmp_path_factory.mktemp("store")), sandbox="embedded")) as opened:
        yield opened


@pytest.fixture
def read(pipeline):
    """Read a sheet whose cells are given between bars."""

    def run(text, using=pipeline):
        lines = [line.strip().split("|") for line in text.strip().splitlines()]
        width = max(map(len, lines))
        rows = [",".join(f'"{cell}"' for cell in line + [""] * (width - len(line))) for line in lines]
        return using.run("list.csv", "\n".join(rows).encode())

    return run
