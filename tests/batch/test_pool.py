import os
import subprocess
import sys
from contextlib import suppress

import psutil
import pymupdf
import pytest

import rowsmith
from rowsmith.batch.inputs import Input
from rowsmith.batch.pool import Pool
from rowsmith.batch.task import Task
from rowsmith.batch.workers import WorkerLost, Workers
from rowsmith.document import read_document
from rowsmith.output.folder import OutputFolder
from rowsmith.store import Store, default_store


@pytest.fixture
def endless(tmp_path):
    """A file that hangs whoever reads it."""
    if not hasattr(os, "mkfifo"):
        pytest.skip("needs named pipes")
    os.mkfifo(tmp_path / "endless.pdf")
    return Input("endless.pdf", tmp_path / "endless.pdf")


def opened_for_writing(path):
    """A named pipe opens only once something reads it."""
    with suppress(OSError):
        return os.fdopen(os.open(path, os.O_WRONLY | os.O_NONBLOCK), "wb")


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def start(*arguments):
    command = [sys.executable, "-m", "rowsmith", "extract", "--class", "bank-statement", *map(str, arguments)]
    return subprocess.Popen(command, stderr=subprocess.DEVNULL)


def test_worker_is_reused_and_replaced_after_a_crash():
    workers = Workers()
    try:
        first = workers.call(60, os.getpid)
        with pytest.raises(ValueError, match="invalid literal"):
            workers.call(60, int, "x")
        workers.call(60, print, "noise on stdout")
        assert workers.call(60, os.getpid) == first
        with pytest.raises(WorkerLost, match="status 7"):
            workers.call(60, os._exit, 7)
        assert workers.call(60, os.getpid) != first
    finally:
        workers.close()


def test_file_that_hangs_its_worker_fails_with_a_report_that_is_not_final(job, endless, tmp_path):
    with Pool(1, timeout=0.3) as pool:
        outcome = pool.submit(Task(job, endless, tmp_path / "out")).result()
    assert (outcome.status, outcome.findings[0].cause) == ("failed", "timeout")
    assert OutputFolder(tmp_path / "out").read_report("endless.pdf").stamp == ""


def test_file_that_crashes_its_worker_fails_alone(job, endless, put_statement, until):
    good = Input("good.pdf", data=put_statement("good.pdf").data)
    earlier = set(psutil.Process().children())
    with Pool(1) as pool:
        futures = [pool.submit(Task(job, document)) for document in (endless, good)]
        with until(lambda: opened_for_writing(endless.path)):
            (worker,) = set(psutil.Process().children()) - earlier
            worker.kill()
            crashed, other = (future.result() for future in futures)
    assert (crashed.findings[0].cause, other.status) == ("worker-crashed", "verified")


def test_closing_the_pool_blames_no_document(job, endless, until, tmp_path):
    with Pool(1) as pool:
        pool.submit(Task(job, endless, tmp_path / "out"))
        writer = until(lambda: opened_for_writing(endless.path))
    writer.close()
    assert OutputFolder(tmp_path / "out").names() == []


def test_busy_worker_ends_with_its_killed_parent(endless, until, tmp_path):
    parent = start(endless.path, "--timeout", "500", "-o", tmp_path / "out")
    with until(lambda: opened_for_writing(endless.path)):
        (worker,) = psutil.Process(parent.pid).children()
        parent.kill()
        parent.wait()
        assert until(lambda: is_gone(worker))


def test_layout_that_workers_meet_together_is_compiled_once(put_statement, tmp_path):
    samples = [put_statement(f"{seed}.pdf", seed) for seed in range(4)]
    put_statement("copy.pdf", 0)
    summary = rowsmith.extract_many(tmp_path / "inbox", "bank-statement", jobs=2)
    for sample, outcome in zip(samples, summary.documents, strict=False):
        assert sample.differences(outcome.result.records) == []
    store = Store(default_store())
    assert (summary.compiled, [len(store.versions(key)) for key in store.mappers()]) == (1, [1])
    assert [outcome.identical_to for outcome in summary.documents] == [None] * 4 + ["0.pdf"]


def test_killed_run_resumed_by_two_runs_at_once_equals_an_unbroken_one(
    put_statement, results_in, until, tmp_path
):
    for seed in range(16):
        put_statement(f"{seed}.pdf", seed, layout=seed % 2)
    inbox, out = tmp_path / "inbox", tmp_path / "out"
    killed = start(inbox, "-o", out, "--jobs", "2")
    until(lambda: any(out.glob("reports/*")))
    killed.kill()
    killed.wait()
    resumed = [start(inbox, "-o", out, "--jobs", "1") for _ in range(2)]
    assert [process.wait() for process in resumed] == [0, 0]
    rowsmith.extract_many(inbox, "bank-statement", output=tmp_path / "unbroken", jobs=1)
    assert results_in(out) == results_in(tmp_path / "unbroken")
    assert len(results_in(out)) == 16 * 3


def test_free_worker_reads_a_slow_scans_pages_from_the_end(job, monkeypatch, until):
    with pymupdf.open() as text, pymupdf.open() as scan:
        for number in range(3):
            page = text.new_page(width=300, height=120)
            page.insert_text((20, 60), f"Notes, sheet {number + 1}", fontsize=14)
            scan.new_page(width=300, height=120).insert_image(page.rect, pixmap=page.get_pixmap(dpi=150))
        data = scan.tobytes()
    helped = []
    call = Workers.call

    def watched(workers, seconds, function, task, *page):
        call_result = call(workers, seconds, function, task, *page)
        helped.extend(page)
        return call_result

    def slow_reader(task):
        until(lambda: len(helped) == 2)
        monkeypatch.setattr("rowsmith.document.ocr.engine.read_picture", None)
        return read_document("scan.pdf", data, pages=[2, 3])

    monkeypatch.setattr(Workers, "call", watched)
    monkeypatch.setattr("rowsmith.batch.pool._PATIENCE_SECONDS", 0)
    monkeypatch.setattr("rowsmith.batch.pool.process", slow_reader)
    with Pool(2) as pool:
        from_cache = pool.run_here(Task(job, Input("scan.pdf", data=data)))
    assert helped == [3, 2]
    assert [page.lines[0].text for page in from_cache.pages] == ["Notes, sheet 2", "Notes, sheet 3"]
