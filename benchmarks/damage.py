"""Damage generated statements and rent rolls under their printed totals, and count those still published.

python -m benchmarks.damage [--documents 500]
"""

import argparse
import sys
from collections import Counter
from contextlib import ExitStack
from tempfile import TemporaryDirectory

from generator import damaged
from generator.assorted import MAKERS
from rowsmith.core.job import Job
from rowsmith.pipeline import Pipeline


def count_published(documents: int) -> int:
    outcomes: Counter[tuple[str, str, str]] = Counter()
    published = 0
    with ExitStack() as stack:
        store = stack.enter_context(TemporaryDirectory(prefix="rowsmith-damage-"))
        pipelines = {
            name: stack.enter_context(Pipeline(Job(name, store, sandbox="embedded"))) for name in MAKERS
        }
        for seed in range(documents):
            sample = damaged(seed)
            result = pipelines[sample.table_class].run(sample.name, sample.data)
            outcomes[sample.table_class, str(sample.damage), result.status] += 1
            if result.published:
                published += 1
                print(f"published: seed {seed}, {sample.name}, {sample.damage}", flush=True)
    for (table_class, damage, status), count in sorted(outcomes.items()):
        print(f"{table_class:16}{damage:16}{status:10}{count:5}")
    print(f"{published} of {documents} damaged documents were published")
    return published


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.damage", description=__doc__)
    parser.add_argument("--documents", type=int, default=500, help="default 500")
    sys.exit(1 if count_published(parser.parse_args().documents) else 0)


if __name__ == "__main__":
    main()
