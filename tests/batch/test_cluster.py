"""A real Dask scheduler and two worker processes, on loopback."""

import json
import os
import subprocess
import sys

import pytest

import rowsmith
from rowsmith.batch.remote import snapshot
from rowsmith.store import Store, default_store

distributed = pytest.importorskip("distributed")


@pytest.fixture
def cluster(tmp_path, until):
    """The scheduler's address and the workers' processes."""
    processes = []

    def start(name, module, *arguments):
        home = tmp_path / name
        home.mkdir()
        command = [sys.executable, "-m", f"distributed.cli.{module}", "--host", "127.0.0.1", "--no-dashboard"]
        command += ["--dashboard-address", "127.0.0.1:0", *arguments]
        own = dict.fromkeys(("ROWSMITH_STORE", "ROWSMITH_CACHE", "TMPDIR"), str(home))
        processes.append(subprocess.Popen(command, cwd=home, env=os.environ | own, stderr=subprocess.DEVNULL))

    try:
        file = tmp_path / "scheduler.json"
        start("scheduler", "dask_scheduler", "--port", "0", "--scheduler-file", str(file))
        until(lambda: file.exists() and file.read_bytes().endswith(b"}"))
        address = json.loads(file.read_bytes())["address"]
        for name in ("first", "second"):
            start(name, "dask_worker", address, "--nthreads", "1", "--no-nanny")
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, 120)
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_cluster_gives_a_local_runs_records_even_when_a_worker_is_killed(
    cluster, put_statement, results_in, tmp_path
):
    address, workers = cluster
    for seed in range(12):
        put_statement(f"{seed}.pdf", seed, layout=seed % 2)
    inbox = tmp_path / "inbox"
    (inbox / "empty.pdf").touch()
    local = rowsmith.extract_many(
        inbox, "bank-statement", output=tmp_path / "local", store=tmp_path / "store"
    )

    def on_cluster(name, **options):
        summary = rowsmith.extract_many(
            inbox, "bank-statement", output=tmp_path / name, scheduler=address, **options
        )
        assert summary.counts == local.counts
        assert results_in(tmp_path / name) == results_in(tmp_path / "local")
        return summary

    on_cluster("cold")
    assert Store(default_store()).mappers() == Store(tmp_path / "store").mappers() != []
    warm = on_cluster("killed", frozen=True, on_outcome=lambda outcome: workers[0].kill())
    assert (warm.compiled, warm.counts["verified"], warm.counts["failed"]) == (0, 12, 1)


def test_snapshot_leaves_out_hidden_files(tmp_path):
    (tmp_path / "rowsmith-store.json").write_bytes(b"{}")
    before = snapshot(tmp_path)
    (tmp_path / ".git").mkdir()
    (tmp_path / ".git/config").write_bytes(b"private")
    assert snapshot(tmp_path) == before
