import pytest


@pytest.fixture(autouse=True)
def no_backoff(monkeypatch):
    monkeypatch.setattr("rowsmith.agents.endpoint.BACKOFF_SECONDS", (0, 0))
