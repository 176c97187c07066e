import json
import subprocess
import sys

import rowsmith
from tests.product.example_store import ROOT, compile_examples


def files_of(store):
    paths = (path for path in store.rglob("*") if path.is_file() and ".locks" not in path.parts)
    return {path.relative_to(store).as_posix(): path.read_text("utf-8") for path in paths}


def test_every_example_is_verified_and_cache_is_what_they_compile_to(tmp_path):
    results = compile_examples(tmp_path / "store")
    assert {result.status for result in results.values()} == {"verified"}
    assert files_of(tmp_path / "store") == files_of(ROOT / "cache"), "Run `make cache`."


def test_next_month_runs_frozen_from_that_store():
    result = rowsmith.extract(
        ROOT / "examples/statement-next-month.pdf", "bank-statement", store=ROOT / "cache", frozen=True
    )
    assert (result.status, result.compiled) == ("verified", False)


def test_mapper_runs_by_itself_on_the_tables_file(tmp_path):
    """The script is this repository's own, emitted from its own example."""
    rowsmith.extract_many(
        [ROOT / "examples/statement.pdf"],
        "bank-statement",
        output=tmp_path,
        store=ROOT / "cache",
        frozen=True,
    )
    (mapper,) = json.loads((tmp_path / "reports/statement.pdf.json").read_text("utf-8"))["mappers"]
    script = ROOT / "cache/mappers/bank-statement" / mapper["id"] / f"v{mapper['version']}/mapper.py"
    tables = (tmp_path / "tables/statement.pdf.json").read_bytes()
    printed = subprocess.run(
        [sys.executable, "-I", script], input=tables, capture_output=True, check=True
    ).stdout
    published = (tmp_path / "records/statement.pdf.jsonl").read_bytes()
    assert list(map(json.loads, printed.splitlines())) == list(map(json.loads, published.splitlines()))
