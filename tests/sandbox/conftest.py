import pytest

from rowsmith.sandbox import Limits, open_sandbox

MEGABYTE = 1024 * 1024


@pytest.fixture(scope="session", params=["embedded", "docker"])
def choice(request):
    if request.param == "docker":
        request.getfixturevalue("docker_engine")
    return request.param


@pytest.fixture(scope="session")
def sandbox(choice):
    with open_sandbox(choice, Limits(memory_bytes=128 * MEGABYTE, output_bytes=MEGABYTE)) as opened:
        yield opened
