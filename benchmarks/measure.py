"""Running a command on chosen cores, and what it cost."""

import json
import os
import platform
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import psutil

from rowsmith.batch.pool import usable_cores
from rowsmith.core.errors import SandboxError
from rowsmith.sandbox import open_sandbox

CLASS = "bank-statement"
ROWSMITH = (sys.executable, "-m", "rowsmith")
CAN_PIN = hasattr(os, "sched_setaffinity")
_SAMPLE_SECONDS = 0.1
_EXITS_WITH_RESULTS = (0, 1, 3)


@dataclass
class Cost:
    wall: float = 0.0
    cpu: float = 0.0
    """Of the command and all its children. A container is no child: its time shows in `machine_cpu`."""
    machine_cpu: float = 0.0
    memory: list[tuple[float, float]] = field(default_factory=list)
    """Samples in MB: the command's own process, and the largest of its children together with theirs."""


def machine() -> str:
    pinned = "pinned to cores" if CAN_PIN else "not pinned: this system cannot"
    system = f"{platform.platform()}, {usable_cores()} cores, Python {platform.python_version()}"
    return f"{system}; runs are {pinned}"


def has_docker() -> bool:
    """Builds the image too, so that no measurement pays for that."""
    try:
        open_sandbox("docker").close()
    except SandboxError as error:
        print(f"Docker is not measured: {error}")
        return False
    return True


def environment(scratch: Path, sandbox: str, store: str = "store") -> dict[str, str]:
    """A store and a cache of its own, no model, and compiled bytecode, as an installed package has."""
    own = {
        "ROWSMITH_STORE": scratch / store,
        "ROWSMITH_CACHE": scratch / "cache",
        "ROWSMITH_SANDBOX": sandbox,
    }
    return (
        os.environ
        | {name: str(value) for name, value in own.items()}
        | {"ROWSMITH_MODEL": "", "PYTHONDONTWRITEBYTECODE": ""}
    )


def extract_command(inbox: Path, output: Path | None, jobs: int | None = None) -> list[str]:
    command = [*ROWSMITH, "extract", str(inbox), "--class", CLASS]
    return command + (["-o", str(output)] if output else []) + (["--jobs", str(jobs)] if jobs else [])


def read_summary(output: Path) -> dict[str, Any]:
    summary: dict[str, Any] = json.loads((output / "summary.json").read_bytes())
    return summary


def run(command: Sequence[str], env: dict[str, str], cores: int | None = None, memory: bool = False) -> Cost:
    cost = Cost()
    allowed = sorted(os.sched_getaffinity(0))[:cores] if CAN_PIN else []
    pin = (lambda: os.sched_setaffinity(0, allowed)) if CAN_PIN else None
    with TemporaryFile() as said:
        wall, cpu, machine_cpu = _clocks()
        process = subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL, stderr=said, preexec_fn=pin)
        while memory and process.poll() is None:
            with suppress(psutil.Error):
                cost.memory.append(_memory(psutil.Process(process.pid)))
            time.sleep(_SAMPLE_SECONDS)
        process.wait()
        after = _clocks()
        said.seek(0)
        stderr = said.read().decode(errors="replace")
    if process.returncode not in _EXITS_WITH_RESULTS or "Traceback" in stderr or stderr.startswith("Error"):
        sys.exit(f"{' '.join(command)} failed:\n{stderr}")
    cost.wall, cost.cpu, cost.machine_cpu = after[0] - wall, after[1] - cpu, after[2] - machine_cpu
    return cost


def print_table(headers: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """As Markdown."""
    lines = [headers, ["---"] * len(headers), *rows]
    print("", *(f"| {' | '.join(map(_cell, line))} |" for line in lines), sep="\n", flush=True)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.2f}" if value < 10 else f"{value:,.1f}"
    return f"{value:,}" if isinstance(value, int) else str(value)


def _clocks() -> tuple[float, float, float]:
    own, whole = os.times(), psutil.cpu_times()
    return time.perf_counter(), own.children_user + own.children_system, whole.user + whole.system


def _memory(process: psutil.Process) -> tuple[float, float]:
    families = ([child, *child.children(recursive=True)] for child in process.children())
    largest = max((sum(member.memory_info().rss for member in family) for family in families), default=0)
    return process.memory_info().rss / 1e6, largest / 1e6
