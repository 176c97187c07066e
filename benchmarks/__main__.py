"""Measure accuracy, speed and memory. Run it on an idle machine, from the repository's root.

python -m benchmarks [FOLDER]     Rowsmith beside its peers; the same as `compare`
python -m benchmarks COMMAND      one of the other measurements
"""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.compare import compare
from benchmarks.interrupt import interrupt
from benchmarks.measure import machine
from benchmarks.scale import big_csv, long_statement, many, startup
from benchmarks.service import service

# Each command's function, and its whole-number options with their defaults.
COMMANDS: dict[str, tuple[Callable[..., None], dict[str, int]]] = {
    "compare": (compare, {"pages": 1000, "peer_pages": 200}),
    "many": (many, {"documents": 10_000, "layouts": 50}),
    "long": (long_statement, {"pages": 200, "times": 10}),
    "csv": (big_csv, {"rows": 100_000}),
    "startup": (startup, {"runs": 11}),
    "interrupt": (interrupt, {"kills": 20, "documents": 600}),
    "service": (service, {"documents": 1000, "clients": 20, "runs": 51}),
}


def main(words: list[str]) -> None:
    parser = argparse.ArgumentParser(
        "python -m benchmarks", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    commands = parser.add_subparsers(dest="command")
    for name, (function, sizes) in COMMANDS.items():
        command = commands.add_parser(name, help=function.__doc__)
        for size, default in sizes.items():
            command.add_argument(
                f"--{size.replace('_', '-')}", type=int, default=default, help=f"default {default}"
            )
        if function is compare:
            command.add_argument("folder", nargs="?", type=Path, help="statements; by default generated ones")
        else:
            command.add_argument("--sandbox", choices=("embedded", "docker"), default="embedded")
    named = bool(words) and words[0] in (*COMMANDS, "-h", "--help")
    options = vars(parser.parse_args(words if named else ["compare", *words]))
    print(machine(), flush=True)
    with TemporaryDirectory(prefix="rowsmith-benchmark-") as scratch:
        COMMANDS[options.pop("command")][0](Path(scratch), **options)


main(sys.argv[1:])
