"""How the container is locked down, and that none outlives its owner."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing, contextmanager

import pytest

from rowsmith.core.errors import MapperError
from rowsmith.sandbox import open_sandbox, probe
from rowsmith.sandbox.address import engine_address, why_not_local
from rowsmith.sandbox.client import connect
from rowsmith.sandbox.container import OWNER_LABEL

ECHO = "def map_table(table): return table"
PATIENCE_SECONDS = 30
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")

# Each owner prints a line at the moment when it is to be killed.
OWNER = """
import signal
# A shell's background job starts with Ctrl-C ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)
import time, docker
from rowsmith.sandbox import open_sandbox

def pause(*arguments):
    print(flush=True)
    time.sleep(60)
"""
IDLE = "with open_sandbox('docker'): pause()"
BUSY = """
with open_sandbox('docker') as sandbox:
    print(flush=True)
    sandbox.run('while True: pass', b'0')
"""
BEFORE_START = "docker.APIClient.start = pause\nopen_sandbox('docker')"


@pytest.fixture(scope="module")
def api(docker_engine):
    with closing(connect(engine_address())) as client:
        yield client.api


def owned_by(api, process):
    label = f"{OWNER_LABEL}={socket.gethostname()}:{process}"
    return {found["Id"] for found in api.containers(all=True, filters={"label": label})}


def eventually(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (met := condition()) and time.monotonic() < deadline:
        time.sleep(0.05)
    return met


@contextmanager
def own_container(api):
    others = owned_by(api, os.getpid())
    with open_sandbox("docker") as sandbox:
        (container,) = owned_by(api, os.getpid()) - others
        yield sandbox, container


@contextmanager
def owner(api, code):
    with subprocess.Popen([sys.executable, "-c", OWNER + code], stdout=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            (container,) = owned_by(api, process.pid)
            yield process, container
        finally:
            process.kill()


def test_container_has_no_network_mounts_privileges_or_logs(api):
    script = """
import os
def map_table(table):
    status = dict(line.split(":", 1) for line in open("/proc/self/status"))
    return {
        "user": os.getuid(),
        "capabilities": int(status["CapBnd"], 16),
        "no new privileges": int(status["NoNewPrivs"]),
        "routes": open("/proc/net/route").readlines()[1:],
        "read only": bool(os.statvfs("/").f_flag & os.ST_RDONLY),
    }
"""
    with own_container(api) as (sandbox, container):
        inside = json.loads(sandbox.run(script, b"0"))
        outside = api.inspect_container(container)
    assert inside == {
        "user": 65534,
        "capabilities": 0,
        "no new privileges": 1,
        "routes": [],
        "read only": True,
    }
    assert outside["Mounts"] == []
    assert outside["HostConfig"]["NetworkMode"] == "none"
    assert outside["HostConfig"]["LogConfig"]["Type"] == "none"


def test_each_run_is_a_new_process_in_the_same_container(api):
    script = "import os\ndef map_table(table): return sorted(n for n in os.listdir('/proc') if n.isdigit())"
    with own_container(api) as (sandbox, container):
        first, second = (json.loads(sandbox.run(script, b"0")) for _ in range(2))
        assert api.inspect_container(container)["State"]["Running"]
    assert len(first) == len(second) == 2
    assert set(first) & set(second) == {"1"}
    assert eventually(lambda: container not in owned_by(api, os.getpid()))


def test_process_that_dies_without_a_reply_is_a_crash(api):
    with open_sandbox("docker") as sandbox:
        with pytest.raises(MapperError, match="without a reply"):
            sandbox.run("import os\nos._exit(1)", b"0")
        assert sandbox.run(ECHO, b"1") == b"1"


def test_container_stopped_from_outside_is_replaced(api):
    with own_container(api) as (sandbox, container):
        api.remove_container(container, force=True)
        assert sandbox.run(ECHO, b"1") == b"1"


def test_auto_takes_a_local_engine(api):
    expected = "embedded" if why_not_local(engine_address()) else "docker"
    with open_sandbox("auto") as sandbox:
        assert sandbox.name == expected
    assert probe().startswith(expected)


@posix_only
@pytest.mark.parametrize("sent", ["SIGKILL", "SIGINT"])
@pytest.mark.parametrize("code", [IDLE, BUSY], ids=["idle", "busy"])
def test_no_container_outlives_its_owner(api, code, sent):
    with owner(api, code) as (process, container):
        if code is BUSY:
            assert eventually(lambda: len(api.top(container)["Processes"]) == 2)
        process.send_signal(getattr(signal, sent))
        assert eventually(lambda: not owned_by(api, process.pid))


@posix_only
def test_container_that_never_started_goes_at_the_next_start_once_its_owner_is_dead(api):
    with owner(api, BEFORE_START) as (process, container):
        open_sandbox("docker").close()
        assert owned_by(api, process.pid) == {container}
    open_sandbox("docker").close()
    assert eventually(lambda: not owned_by(api, process.pid))
