import pytest

from rowsmith.store import Store


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "store")


@pytest.fixture
def snapshot():
    """Every entry under a folder, with the time it was last written."""
    return lambda folder: {path: path.stat().st_mtime_ns for path in [folder, *folder.rglob("*")]}
