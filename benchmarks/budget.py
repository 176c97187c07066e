"""Time budget volumes, and count their checks as a published study of the same volumes does.

    python -m benchmarks.budget [PDF...]      by default a generated volume

The paper is "Information Extraction From Fiscal Documents Using LLMs". Its counts assume five levels of
full code: major, sub-major, minor, sub and detailed head.
They are made again here from the verbatim tables, apart from the product's own checks.
"""

import sys
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory

from generator.budgets import budget
from rowsmith.core.job import Job
from rowsmith.core.result import Result
from rowsmith.core.table import Row
from rowsmith.core.values import to_money
from rowsmith.pipeline import Pipeline
from rowsmith.table.tree.codes import Key, segments
from rowsmith.table.tree.rows import CODE, HEAD

MINOR, DETAILED = 3, 5
GENERATED_HEADS = 150
Sums = dict[Key, dict[str, Decimal]]


def _rows(result: Result) -> Iterator[tuple[Row, Key, dict[str, Decimal]]]:
    """Each row with its head and its figures. A joint total of voted and charged rows is left out."""
    for table in result.tables:
        marked = {row.sections for row in table.rows if row.kind == "total" and "Marker" in row.values}
        for row in table.rows:
            if row.kind != "total" or "Marker" in row.values or row.sections not in marked:
                figures = {h: to_money(row.values.get(h), table.context) for h in table.context["columns"]}
                yield (
                    row,
                    segments(row.extra_data.get(HEAD, "")),
                    {h: f or Decimal(0) for h, f in figures.items()},
                )


def _add(sums: Sums, key: Key, figures: Mapping[str, Decimal]) -> None:
    held = sums.setdefault(key, {})
    for header, figure in figures.items():
        held[header] = held.get(header, Decimal(0)) + figure


def _agreement(one: Mapping[Key, object], other: Mapping[Key, object]) -> str:
    """Over every key of either side, where the paper skipped those missing from one."""
    keys = one.keys() | other.keys()
    return f"{sum(one.get(key) == other.get(key) for key in keys)}/{len(keys)}"


def _trees(minors: Sums) -> dict[Key, set[Key]]:
    trees = defaultdict(set)
    for key in minors:
        trees[key[:1]].add(key)
    return trees


def paper_counts(result: Result) -> dict[str, str]:
    objects: Sums = {}
    detailed: Sums = {}
    summarised: Sums = {}
    minors: Sums = {}
    summary = []
    for row, head, figures in _rows(result):
        if row.kind == "carried":
            summary.append(((*head, row.values.get(CODE, "")), figures))
        elif len(head) == DETAILED:
            _add(objects if row.kind == "data" else detailed, head[:1] + head[2:], figures)
        elif len(head) == MINOR and row.kind == "total":
            _add(minors, head, figures)
    majors = {key[0] for key in objects}
    undivided = {key[0]: key[1] for key in minors if not key[1].strip("0")}
    for key, figures in summary:
        full = (key[0], undivided[key[0]], key[1]) if key[0] in undivided and len(key) == 2 else key
        if len(full) == MINOR and full[0] in majors:
            _add(summarised, full, figures)
    return {
        "object to detailed head": _agreement(objects, detailed),
        "two-source minor head": _agreement(summarised, minors),
        "major heads with the same tree": _agreement(_trees(summarised), _trees(minors)),
    }


def measure(name: str, data: bytes, paper: bool) -> None:
    with TemporaryDirectory(prefix="rowsmith-benchmark-") as store:
        wall, cpu = time.perf_counter(), time.process_time()
        with Pipeline(Job("budget", store, sandbox="embedded")) as pipeline:
            result = pipeline.run(name, data)
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    print(f"{name}: {result.status}, {result.pages} pages, {len(result.records)} records")
    print(f"  {wall:.2f} s with an empty store; {cpu:.2f} s of CPU outside the sandbox")
    for check in result.checks:
        if check.name in ("totals", "summary-amounts", "summary-structure"):
            print(f"  {check.name}: {check.compared - len(check.findings)}/{check.compared}")
    for label, count in paper_counts(result).items() if paper else ():
        print(f"  as the paper counts, {label}: {count}")


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:]):
        measure(str(path), path.read_bytes(), paper=True)
    if not sys.argv[1:]:
        sample = budget(1, heads=GENERATED_HEADS)
        measure(sample.name, sample.data, paper=False)
