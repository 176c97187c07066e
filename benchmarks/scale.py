"""Very many documents, very long ones, and very short runs."""

import statistics
from collections import Counter
from dataclasses import replace
from pathlib import Path

from benchmarks.documents import file_name, page_count, records_in
from benchmarks.measure import ROWSMITH, Cost, environment, extract_command, print_table, read_summary, run
from generator import Sample, StatementLayout, statement, statement_layout

_EXAMPLE = Path(__file__).parent.parent / "examples" / "statement.pdf"
_TRIAL_ROWS = 1000
_QUARTERS = 4


def write_statements(folder: Path, documents: int, layouts: int) -> list[Sample]:
    """The samples come back without their bytes."""
    folder.mkdir()
    samples = []
    for number in range(documents):
        sample = statement(number, statement_layout(number % layouts))
        (folder / file_name(number)).write_bytes(sample.data)
        samples.append(replace(sample, data=b""))
    return samples


def many(scratch: Path, documents: int, layouts: int, sandbox: str) -> None:
    """Generated statements in many layouts, from an empty store: exactness and memory."""
    samples = write_statements(scratch / "inbox", documents, layouts)
    output = scratch / "out"
    command, env = extract_command(scratch / "inbox", output), environment(scratch, sandbox)
    cost = run(command, env, memory=True)
    summary = read_summary(output)
    wrong = Counter(
        (statement_layout(number % layouts).name, outcome["status"])
        for number, (sample, outcome) in enumerate(zip(samples, summary["documents"], strict=True))
        if sample.differences(records_in(output, outcome["name"]))
    )
    print(f"{documents - wrong.total():,} of {documents:,} in {layouts} layouts exact: {summary['counts']}")
    for (layout, status), count in wrong.most_common():
        print(f"  not exact: {count} of {layout}, {status}")
    print(f"{summary['pages']:,} pages, {cost.wall:,.1f} s, {cost.cpu:,.1f} CPU s, {summary['compiled']} new")
    print(f"Run again with nothing changed: {run(command, env).wall:,.1f} s.")
    size = -(-len(cost.memory) // _QUARTERS)
    quarters = [cost.memory[start : start + size] for start in range(0, len(cost.memory), size)]
    print_table(
        ("Quarter of the run", "Parent, peak MB", "Largest worker with its sandbox, peak MB"),
        [(number, *map(max, zip(*part, strict=True))) for number, part in enumerate(quarters, 1)],
    )


def long_statement(scratch: Path, pages: int, times: int, sandbox: str) -> None:
    """One long statement, and one that is many times as long: time and memory."""
    rows_a_page = _TRIAL_ROWS / page_count(statement(0, rows=_TRIAL_ROWS).data)
    _warm_up(scratch, statement(0), sandbox)
    samples = [statement(1, rows=round(count * rows_a_page)) for count in (pages, pages * times)]
    short, long = _print_large(scratch, samples, sandbox)
    print(f"\n{times} times the rows take {long.wall / short.wall:.1f} times as long.")


def big_csv(scratch: Path, rows: int, sandbox: str) -> None:
    """One large CSV statement: time and memory."""
    layout = StatementLayout(signs="minus", grouped=False)
    _warm_up(scratch, statement(0, layout, form="csv"), sandbox)
    _print_large(scratch, [statement(1, layout, rows=rows, form="csv")], sandbox)


def startup(scratch: Path, runs: int, sandbox: str) -> None:
    """`rowsmith --help`, and one statement from the command line."""
    one = extract_command(_EXAMPLE, None)
    env = environment(scratch, sandbox)
    run(one, env)
    costs = {
        "rowsmith --help": [run([*ROWSMITH, "--help"], env) for _ in range(runs)],
        "One statement, known layout": [run(one, env) for _ in range(runs)],
        "One statement, new layout": [
            run(one, environment(scratch, sandbox, f"store{n}")) for n in range(runs)
        ],
    }
    print_table(
        ("Command", "Median wall s", "Median CPU s"),
        [
            (
                name,
                statistics.median(cost.wall for cost in each),
                statistics.median(cost.cpu for cost in each),
            )
            for name, each in costs.items()
        ],
    )


def _warm_up(scratch: Path, sample: Sample, sandbox: str) -> None:
    run(extract_command(sample.write(scratch / "warm-up"), None), environment(scratch, sandbox))


def _print_large(scratch: Path, samples: list[Sample], sandbox: str) -> list[Cost]:
    costs, lines = [], []
    for number, sample in enumerate(samples):
        output = scratch / f"out{number}"
        command = extract_command(sample.write(scratch / f"in{number}"), output)
        cost = run(command, environment(scratch, sandbox), memory=True)
        (outcome,) = read_summary(output)["documents"]
        exact = "no" if sample.differences(records_in(output, outcome["name"])) else "yes"
        peak = max(map(sum, cost.memory))
        lines.append(
            (len(sample.records), outcome["pages"], outcome["status"], exact, cost.wall, cost.cpu, peak)
        )
        costs.append(cost)
    print_table(("Rows", "Pages", "Status", "Exact", "Wall s", "CPU s", "Peak MB"), lines)
    return costs
