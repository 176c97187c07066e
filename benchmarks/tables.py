"""CPU seconds and accuracy of `rowsmith table` on PDFs, beside PyMuPDF and, if it is installed, Camelot.

    python -m benchmarks.tables TASKS.jsonl

A task is one line: {"document": a path beside the file, "tables": its tables as grids of text}.
Accuracy is the mean F1 over pairs of neighbouring cells, as in the ICDAR 2013 competition.
Each reader starts from the file, after one untimed run that loads its code.
"""

import argparse
import importlib.util
import json
import statistics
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tasks", type=Path)
    listing = parser.parse_args().tasks
    tasks = [json.loads(line) for line in listing.read_text(encoding="utf-8").split("\n") if line]
    paths = [listing.parent / task["document"] for task in tasks]
    readers: dict[str, Callable[[Path], list[Grid]]] = {"Rowsmith": by_rowsmith, "PyMuPDF": by_pymupdf}
    if importlib.util.find_spec("camelot"):
        readers["Camelot"] = by_camelot
    seconds = {}
    for name, read in readers.items():
        read(paths[0])
        started = time.process_time()
        found = [read(path) for path in paths]
        seconds[name] = time.process_time() - started
        score = statistics.mean(map(adjacency, [task["tables"] for task in tasks], found))
        ratio = seconds[name] / seconds["Rowsmith"]
        print(f"{name:9} adjacency F1 {score:.3f}  {seconds[name]:6.2f} CPU s  {ratio:5.1f} times as long")


if __name__ == "__main__":
    main()
