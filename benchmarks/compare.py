"""Rowsmith's whole job beside libraries that only find a grid, on the same statements."""

import json
import shutil
import sys
from pathlib import Path

from benchmarks.accuracy import amounts_found, rows_right
from benchmarks.documents import Statement, file_name, generated, in_folder, records_in, write_repeated
from benchmarks.measure import (
    CLASS,
    Cost,
    environment,
    extract_command,
    has_docker,
    print_table,
    read_summary,
    run,
)
from benchmarks.readers import CAMELOT, FLOOR, READERS, Rows
from rowsmith.batch.pool import usable_cores
from rowsmith.core.result import PUBLISHED

_MANY = "import rowsmith, sys; rowsmith.extract_many(sys.argv[1], sys.argv[3], output=sys.argv[2], jobs=1)"
_EACH = "import os, rowsmith, sys\nfor file in os.scandir(sys.argv[1]): rowsmith.extract(file, sys.argv[3])"
_BASE = "Rowsmith, command, embedded, warm, 1 core"
_DOCKER = "Rowsmith, command, Docker, warm, 1 core"
_TWO_CORES = "Rowsmith, command, embedded, warm, 2 cores"


def compare(scratch: Path, folder: Path | None, pages: int, peer_pages: int) -> None:
    """Accuracy and speed beside Camelot, pdfplumber, find_tables and the floor."""
    statements = in_folder(folder) if folder else generated()
    if not statements:
        sys.exit(f"{folder} holds no PDF with a text layer.")
    sizes = {
        name: write_repeated(statements, scratch / name, count)
        for name, count in {"once": 1, "peers": peer_pages, "inbox": pages}.items()
    }
    print(f"{len(statements)} statements of {sizes['once']} pages, repeated.", flush=True)
    costs = {name: (sizes["inbox"], cost) for name, cost in _rowsmith_costs(scratch).items()}
    grids = {}
    for reader in READERS:
        # find_tables takes half a second a page, and the floor is too quick to time on a few.
        inbox = {CAMELOT: "peers", FLOOR: "inbox"}.get(reader, "once")
        cost, grids[reader] = _peer(scratch, reader, scratch / inbox)
        costs[reader] = (sizes[inbox], cost)
    del grids[FLOOR]
    _print_speed(costs)
    _print_accuracy(scratch / "cold", statements, grids)


def _rowsmith_costs(scratch: Path) -> dict[str, Cost]:
    """Each from the start of its process to its end. Warm means that the store has the layouts."""
    inbox, output = scratch / "inbox", scratch / "out"
    embedded = environment(scratch, "embedded")
    cold = run(extract_command(inbox, scratch / "cold", 1), embedded, cores=1)
    python = [str(inbox), str(output), CLASS]
    warm = {
        _BASE: (extract_command(inbox, output, 1), embedded, 1),
        "Rowsmith, extract_many, embedded, warm, 1 core": (
            [sys.executable, "-c", _MANY, *python],
            embedded,
            1,
        ),
        "Rowsmith, extract with no files written, 1 core": (
            [sys.executable, "-c", _EACH, *python],
            embedded,
            1,
        ),
    }
    if usable_cores() > 1:
        warm[_TWO_CORES] = (extract_command(inbox, output, 2), embedded, 2)
    if has_docker():
        warm[_DOCKER] = (extract_command(inbox, output, 1), environment(scratch, "docker"), 1)
    costs = {_BASE.replace("warm", "cold"): cold}
    for name, (command, env, cores) in warm.items():
        costs[name] = run(command, env, cores)
        if output.exists():
            summary = read_summary(output)
            if summary["unchanged"] or summary["counts"] != read_summary(scratch / "cold")["counts"]:
                sys.exit(f"{name} did not do the same work as the cold run.")
            shutil.rmtree(output)
    return costs


def _peer(scratch: Path, reader: str, inbox: Path) -> tuple[Cost, list[Rows | None]]:
    file = scratch / "peer.json"
    command = [sys.executable, "-m", "benchmarks.readers", reader, str(inbox), str(file)]
    run(command, environment(scratch, "embedded"), cores=1)
    result = json.loads(file.read_bytes())
    return Cost(result["wall"], result["cpu"], result["cpu"]), result["rows"]


def _print_speed(costs: dict[str, tuple[int, Cost]]) -> None:
    # Windows does not report the CPU time of children.
    rate = {name: pages / (cost.cpu or cost.machine_cpu) for name, (pages, cost) in costs.items()}
    print_table(
        (
            "Reader",
            "Pages",
            "Wall s",
            "CPU s",
            "Machine CPU s",
            "Pages/s",
            "Pages/CPU s",
            "x Camelot",
            "Of floor",
        ),
        [
            (name, pages, cost.wall, cost.cpu, cost.machine_cpu, pages / cost.wall, rate[name], *ratios)
            for name, (pages, cost) in costs.items()
            for ratios in [(rate[name] / rate[CAMELOT], f"{rate[name] / rate[FLOOR]:.0%}")]
        ],
    )
    print("\nRowsmith's times include starting Python; the others' do not.")
    base = costs[_BASE][1]
    if _TWO_CORES in costs:
        print(f"Two cores are {base.wall / costs[_TWO_CORES][1].wall:.2f} times as fast as one.")
    if _DOCKER in costs:
        docker = costs[_DOCKER][1]
        print(
            f"Docker takes {docker.wall / base.wall:.2f} times embedded's wall time, with its container not "
            f"pinned, and {docker.machine_cpu / base.machine_cpu:.2f} times its machine CPU."
        )


def _print_accuracy(output: Path, statements: list[Statement], grids: dict[str, list[Rows | None]]) -> None:
    labels = {number: one.labels for number, one in enumerate(statements) if one.labels is not None}
    total = sum(map(len, labels.values()))
    if not total:
        print("\nNo statement has labels, so accuracy is not measured.")
        return
    records = {number: records_in(output, file_name(number)) for number in labels}
    ours = sum(amounts_found(labels[n], ([f"{r['amount'] or 0:.2f}"] for r in records[n])) for n in labels)
    found = {"Rowsmith": ours} | {
        reader: sum(amounts_found(labels[n], rows[n] or []) for n in labels) for reader, rows in grids.items()
    }
    print_table(
        ("Reader", f"Of {total:,} labelled amounts, alone in a cell of their own row"),
        [(reader, f"{count / total:.1%}") for reader, count in found.items()],
    )
    right = {n: rows_right(labels[n], records[n]) for n in labels}
    exact = {n for n in labels if right[n] == len(labels[n]) == len(records[n])}
    status = [document["status"] for document in read_summary(output)["documents"]]
    f1 = 2 * sum(right.values()) / (total + sum(map(len, records.values())))
    print(
        f"\nRowsmith, by date and signed amount: F1 {f1:.3f}; {len(exact)} of {len(labels)} exact, "
        f"{sum(status[n] == 'verified' for n in labels)} verified, "
        f"{sum(status[n] in PUBLISHED for n in labels.keys() - exact)} wrong but published."
    )
