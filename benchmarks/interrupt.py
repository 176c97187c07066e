"""Killing a run again and again, and resuming it."""

import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path
from random import Random

import psutil

from benchmarks.measure import environment, extract_command, run
from benchmarks.scale import write_statements
from rowsmith.sandbox.address import engine_address
from rowsmith.sandbox.client import connect
from rowsmith.sandbox.container import OWNER_LABEL

_LAYOUTS = 20
_POLL_SECONDS = 0.01
# Some kills fall in the start-up, when processes and containers are being made.
_SHARE_AT_START = 0.3
_START_SECONDS = 1.5
_SETTLE_SECONDS = 3.0


def interrupt(scratch: Path, kills: int, documents: int, sandbox: str) -> None:
    """SIGKILL at random moments, then resume: the same files as an unbroken run, and nothing left running."""
    inbox, output, unbroken = scratch / "inbox", scratch / "out", scratch / "unbroken"
    write_statements(inbox, documents, _LAYOUTS)
    run(extract_command(inbox, unbroken), environment(scratch, sandbox, "unbroken-store"))
    command, env = extract_command(inbox, output), environment(scratch, sandbox)
    rng, started, landed = Random(0), set[psutil.Process](), 0
    for done in sorted(rng.randrange(1, max(2, documents * 9 // 10)) for _ in range(kills)):
        process = subprocess.Popen(command, env=env, stderr=subprocess.DEVNULL)
        if rng.random() < _SHARE_AT_START:
            time.sleep(rng.uniform(0, _START_SECONDS))
        else:
            _wait_for_reports(process, output, done)
        with suppress(psutil.Error):
            started.update(psutil.Process(process.pid).children(recursive=True))
        landed += process.poll() is None
        process.kill()
        process.wait()
    run(command, env)
    time.sleep(_SETTLE_SECONDS)
    ours, right = _results(output), _results(unbroken)
    differing = [name for name in ours.keys() | right.keys() if ours.get(name) != right.get(name)]
    alive = sum(map(_is_alive, started))
    containers = _containers_of(started) if sandbox == "docker" else 0
    print(f"{landed} of {kills} kills landed in a run of {documents:,} documents.")
    print(f"{len(differing)} of {len(right):,} files differ from an unbroken run's.", *differing[:5])
    print(f"Left running: {alive} of {len(started)} processes, {containers} containers.")
    if differing or alive or containers:
        sys.exit(1)


def _wait_for_reports(process: subprocess.Popen[bytes], output: Path, count: int) -> None:
    """Until there are that many, and at least one is this run's."""
    count = max(count, len(list(output.glob("reports/*"))) + 1)
    while process.poll() is None and len(list(output.glob("reports/*"))) < count:
        time.sleep(_POLL_SECONDS)


def _results(output: Path) -> dict[str, bytes]:
    paths = (
        path for kind in ("records", "review", "tables", "provenance") for path in output.glob(f"{kind}/*")
    )
    return {path.relative_to(output).as_posix(): path.read_bytes() for path in paths}


def _is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def _containers_of(processes: set[psutil.Process]) -> int:
    owners = {str(process.pid) for process in processes}
    with closing(connect(engine_address())) as client:
        running = client.api.containers(filters={"label": OWNER_LABEL})
    return sum(container["Labels"][OWNER_LABEL].rpartition(":")[2] in owners for container in running)
