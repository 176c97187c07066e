"""python -m generator."""

import json
from pathlib import Path

import openpyxl
import pymupdf
import pytest

from generator.__main__ import main

EXAMPLES = Path(__file__).parents[2] / "examples"


def content(path):
    """Compressed bytes differ between builds of zlib, so compare what they hold."""
    if path.suffix == ".pdf":
        with pymupdf.open(path) as document:
            return [page.read_contents() for page in document]
    if path.suffix == ".xlsx":
        return list(openpyxl.load_workbook(path).active.values)
    return path.read_text(encoding="utf-8")


def test_the_examples_are_current(tmp_path):
    main(["examples", str(tmp_path)])
    fresh = {path.name: content(path) for path in tmp_path.iterdir()}
    assert "statement.pdf" in fresh
    assert fresh == {name: content(EXAMPLES / name) for name in fresh}


@pytest.mark.parametrize(("options", "reconciles"), [([], True), (["--damaged"], False)])
def test_a_corpus_has_a_labelled_case_for_each_document(tmp_path, options, reconciles):
    main(["rent-roll", str(tmp_path), "-n", "3", "--form", "xlsx", *options])
    cases = list((tmp_path / "rent-roll").iterdir())
    assert len(cases) == 3
    for case in cases:
        source = json.loads((case / "source.json").read_text(encoding="utf-8"))
        assert (source["kind"], source["reconciles"]) == ("sheet", reconciles)
        assert (case / source["document"]).read_bytes().startswith(b"PK")
        assert len((case / "expected.jsonl").read_text(encoding="utf-8").splitlines()) == source["rows"] > 0
