"""CPU seconds and accuracy of `rowsmith table` on PDFs, beside PyMuPDF and Camelot (camelot-py).

    python -m benchmarks.tables TASKS.jsonl [--peer PyMuPDF] [--peer Camelot]

A task is one line: {"document": a path beside the file, "tables": its tables as grids of text}.
Accuracy is the mean F1 over pairs of neighbouring cells, as in the ICDAR 2013 competition.
Each reader starts from the file, after one untimed run that loads its code. The peers read no pictures, so
Rowsmith is timed twice: with an empty cache, and again once its OCR of any pictured pages is cached.
"""

import argparse
import importlib
import json
import os
import statistics
import tempfile
import time
import unicodedata
import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise, zip_longest
from pathlib import Path

import pymupdf

from rowsmith.table.grounding import grid_of
from rowsmith.tabulate import read_tables

Grid = list[list[str]]


def by_rowsmith(path: Path) -> list[Grid]:
    return [grid_of(table) for table in read_tables(path.name, path.read_bytes())]


def by_pymupdf(path: Path) -> list[Grid]:
    with pymupdf.open(path) as pdf:
        grids = [table.extract() for page in pdf.pages() for table in page.find_tables().tables]
    return [[[cell or "" for cell in row] for row in grid] for grid in grids]


def by_camelot(path: Path) -> list[Grid]:
    with warnings.catch_warnings(action="ignore"):
        return [table.data for table in importlib.import_module("camelot").read_pdf(str(path), pages="all")]


def neighbours(grids: Sequence[Grid]) -> Counter[tuple[str, str, str]]:
    pairs: Counter[tuple[str, str, str]] = Counter()
    for grid in grids:
        rows = [["".join(unicodedata.normalize("NFKC", cell).split()) for cell in row] for row in grid]
        for axis, lines in (("row", rows), ("column", list(map(list, zip_longest(*rows, fillvalue=""))))):
            pairs.update((axis, *pair) for line in lines for pair in pairwise(filter(None, line)))
    return pairs


def adjacency(wanted: Sequence[Grid], found: Sequence[Grid]) -> float:
    a, b = neighbours(wanted), neighbours(found)
    return 2 * (a & b).total() / (a.total() + b.total()) if a or b else 1.0


PEERS = {"PyMuPDF": by_pymupdf, "Camelot": by_camelot}


def measure(name: str, read: Callable[[Path], list[Grid]], tasks: dict[Path, list[Grid]]) -> None:
    read(next(iter(tasks)))
    started = time.process_time()
    found = [read(path) for path in tasks]
    seconds = time.process_time() - started
    score = statistics.mean(map(adjacency, tasks.values(), found))
    print(f"{name:21} adjacency F1 {score:.3f} {seconds:7.2f} CPU s", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tasks", type=Path)
    parser.add_argument("--peer", action="append", choices=PEERS, help="By default, both.")
    args = parser.parse_args()
    listed = map(json.loads, filter(None, args.tasks.read_text(encoding="utf-8").split("\n")))
    tasks = {args.tasks.parent / task["document"]: task["tables"] for task in listed}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as cache:
        os.environ["ROWSMITH_CACHE"] = cache
        measure("Rowsmith", by_rowsmith, tasks)
        measure("Rowsmith, OCR cached", by_rowsmith, tasks)
    for name in args.peer or PEERS:
        measure(name, PEERS[name], tasks)


if __name__ == "__main__":
    main()
