import json
import os
from pathlib import Path

import pytest
from typer.testing import CliRunner

from rowsmith.cli.main import app
from rowsmith.store import Store

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def examples():
    return EXAMPLES


@pytest.fixture
def store(isolated_test):
    return Store(Path(os.environ["ROWSMITH_STORE"]))


@pytest.fixture
def run():
    """Run a command, and hold it to an exit status."""

    def run(*words, status=0):
        result = CliRunner().invoke(app, [str(word) for word in words], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
        return path

    return write


@pytest.fixture
def records(run):
    """The records that `extract` publishes."""
    return lambda *words: [json.loads(line) for line in run("extract", *words).stdout.splitlines()]


@pytest.fixture
def changed():
    """A script that runs one more statement on each `record` before it is returned."""

    def changed(script, statement):
        end = '    return {"records": records, "dropped": dropped}'
        assert script.count(end) == 1
        loop = f'    for record in [item["record"] for item in records]:\n        {statement}\n'
        return script.replace(end, loop + end)

    return changed
