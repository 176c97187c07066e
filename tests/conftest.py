"""What every test gets: its own store and cache, no model, and one rule for missing real parts."""

import os
import shutil

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "rowsmith",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("rowsmith")


def isolate(patch, folder):
    patch.setenv("ROWSMITH_STORE", str(folder / "store"))
    patch.setenv("ROWSMITH_CACHE", str(folder / "cache"))
    patch.setenv("ROWSMITH_SANDBOX", "embedded")
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "ROWSMITH_MODEL", "ROWSMITH_BASE_URL", "ROWSMITH_API_KEY")):
            patch.delenv(name)


@pytest.fixture(scope="session", autouse=True)
def isolated_session(tmp_path_factory):
    """Covers the fixtures that outlive one test."""
    with pytest.MonkeyPatch.context() as patch:
        isolate(patch, tmp_path_factory.mktemp("user"))
        yield


@pytest.fixture(autouse=True)
def isolated_test(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        isolate(patch, tmp_path_factory.mktemp("user"))
        yield


def missing(part, *, required=False):
    """Skip a test whose real part is absent. In CI, where every part is installed, fail it."""
    if required or os.environ.get("CI") == "true":
        pytest.fail(f"this test needs {part}", pytrace=False)
    pytest.skip(f"needs {part}")


@pytest.fixture(scope="session")
def chromium_path():
    found = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    return next(found, None) or missing("Chromium on PATH")


@pytest.fixture(scope="session")
def small_model_url():
    return os.environ.get("ROWSMITH_TEST_MODEL_URL") or missing("a model server at ROWSMITH_TEST_MODEL_URL")


@pytest.fixture(scope="session")
def docker_engine(isolated_session):
    """Ask for this in any test that runs with `--sandbox docker`."""
    from rowsmith.core.errors import SandboxError
    from rowsmith.sandbox import open_sandbox

    try:
        open_sandbox("docker").close()
    except SandboxError as error:
        missing(f"a Docker engine: {error}", required=os.environ.get("ROWSMITH_REQUIRE_DOCKER") == "1")
