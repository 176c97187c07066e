"""The HTTP service: many clients at once, and one client's wait for a warm statement."""

import re
import statistics
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from itertools import count, islice
from pathlib import Path

import httpx2
import psutil

from benchmarks.documents import page_count
from benchmarks.measure import CLASS, ROWSMITH, environment, extract_command, read_summary, run
from benchmarks.scale import write_statements
from generator import statement
from rowsmith.output.folder import OutputFolder

_LAYOUTS = 20
_PAGES = 5
_TARGET_MS = 150
# Enough for a worker to start and to compile the layout.
_WARM_UP = 3
_PATIENCE_SECONDS = 600


def service(scratch: Path, documents: int, clients: int, runs: int, sandbox: str) -> None:
    """Many clients against the command line's records, and the latency of a warm five-page statement."""
    inbox, output = scratch / "inbox", scratch / "out"
    write_statements(inbox, documents, _LAYOUTS)
    cost = run(extract_command(inbox, output), environment(scratch, sandbox, "command-line-store"))
    expected = {outcome["name"]: outcome["status"] for outcome in read_summary(output)["documents"]}
    counts = dict(Counter(expected.values()))
    print(f"The command line read {documents:,} documents in {cost.wall:.1f} s: {counts}")
    if "verified" not in counts:
        sys.exit("None was verified, so there is nothing to compare.")
    with _serving(scratch, sandbox) as client:
        started = time.perf_counter()
        with ThreadPoolExecutor(clients) as senders:
            results = dict(
                zip(expected, senders.map(partial(_as_a_job, client, inbox), expected), strict=True)
            )
        seconds = time.perf_counter() - started
        kept = len(client.get("/jobs").json())
        same = sum(results[name] == (status, _records(output, name)) for name, status in expected.items())
        print(f"{clients} clients took {seconds:.1f} s: {kept:,} jobs, {same:,} with its status and bytes.")
        _print_latency(client, runs)
    if not kept == same == documents:
        sys.exit("A document was lost, repeated or read differently.")


@contextmanager
def _serving(scratch: Path, sandbox: str) -> Iterator[httpx2.Client]:
    command = [*ROWSMITH, "serve", "--port", "0", "--data", str(scratch / "data")]
    with subprocess.Popen(command, env=environment(scratch, sandbox), stderr=subprocess.PIPE) as server:
        assert server.stderr
        try:
            said = server.stderr.readline().decode(errors="replace")
            address = re.search(r"is at (\S+)", said) or sys.exit(said)
            with httpx2.Client(base_url=address[1], timeout=_PATIENCE_SECONDS, trust_env=False) as client:
                yield client
        finally:
            server.terminate()
            sys.stderr.buffer.write(server.stderr.read())


def _upload(client: httpx2.Client, path: str, name: str, data: bytes) -> httpx2.Response:
    while (
        reply := client.post(path, files={"file": (name, data)}, data={"class": CLASS})
    ).status_code == 429:
        time.sleep(int(reply.headers["Retry-After"]))
    return reply.raise_for_status()


def _as_a_job(client: httpx2.Client, inbox: Path, name: str) -> tuple[str, bytes]:
    job = _upload(client, "/jobs", name, (inbox / name).read_bytes()).headers["Location"]
    status = client.get(job, params={"wait": _PATIENCE_SECONDS}).json()["status"]
    records = client.get(f"{job}/records", params={"held": True})
    return status, records.content if records.is_success else b""


def _records(output: Path, name: str) -> bytes:
    paths = (OutputFolder(output).records_path(name, published) for published in (True, False))
    return b"".join(path.read_bytes() for path in paths if path.is_file())


def _print_latency(client: httpx2.Client, runs: int) -> None:
    """Each statement is a new one of the same layout, and its last page is about half full."""
    lengths = [
        next(n for n in count(10, 10) if page_count(statement(0, rows=n).data) >= p)
        for p in (_PAGES, _PAGES + 1)
    ]
    rows = sum(lengths) // 2
    samples = (statement(seed, rows=rows).data for seed in count())
    statements = [*islice((data for data in samples if page_count(data) == _PAGES), _WARM_UP + runs)]
    for data in statements[:_WARM_UP]:
        _wait_for(client, data)
    before = _cpu_seconds()
    waits = [_wait_for(client, data) for data in statements[_WARM_UP:]]
    own, workers = (1000 * (now - then) / runs for now, then in zip(_cpu_seconds(), before, strict=True))
    print(f"A warm statement of {_PAGES} pages and {rows} rows, {runs} times (target {_TARGET_MS} ms):")
    print(f"  median {statistics.median(waits):.0f} ms, from {min(waits):.0f} to {max(waits):.0f}")
    print(f"  CPU for each: {own:.0f} ms in the service and {workers:.0f} ms in its workers")


def _wait_for(client: httpx2.Client, data: bytes) -> float:
    """In milliseconds."""
    started = time.perf_counter()
    reply = _upload(client, "/extract", "statement.pdf", data)
    waited = time.perf_counter() - started
    if reply.json()["job"]["status"] != "verified":
        sys.exit(f"A statement was not verified: {reply.json()['job']}")
    return 1000 * waited


def _cpu_seconds() -> tuple[float, float]:
    """Of the service, which is this process's only child, and of all below it."""
    server = psutil.Process().children()[0]
    own, *below = (sum(process.cpu_times()[:2]) for process in (server, *server.children(recursive=True)))
    return own, sum(below)
