"""python -m generator: write a labelled corpus, or the examples."""

import argparse
from pathlib import Path
from typing import get_args

from generator import RENT_ROLL_LAYOUTS, STATEMENT_LAYOUTS, Form, damaged
from generator.assorted import MAKERS
from generator.corpus import write_case
from generator.examples import examples

LAYOUT_COUNTS = {"bank-statement": len(STATEMENT_LAYOUTS), "rent-roll": len(RENT_ROLL_LAYOUTS)}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m generator", description="Write sample documents.")
    commands = parser.add_subparsers(dest="command", required=True)
    shown = commands.add_parser("examples", help="write the documents in examples/")
    shown.add_argument("folder", type=Path, nargs="?", default=Path(__file__).parents[1] / "examples")
    for table_class, layouts in LAYOUT_COUNTS.items():
        corpus = commands.add_parser(table_class, help=f"write labelled cases to FOLDER/{table_class}/")
        corpus.add_argument("folder", type=Path)
        corpus.add_argument(
            "-n", "--count", type=int, default=layouts, help="documents (default: %(default)s)"
        )
        corpus.add_argument(
            "--layouts", type=int, default=layouts, help="layouts to take in turn (default: %(default)s)"
        )
        corpus.add_argument("--seed", type=int, default=0, help="the first document's seed")
        corpus.add_argument("--form", choices=get_args(Form), default="pdf")
        size = corpus.add_mutually_exclusive_group()
        size.add_argument("--rows", type=int, help="transactions or units in each document")
        size.add_argument("--damaged", action="store_true", help="spoil a figure that a total covers")
    return parser


def main(arguments: list[str] | None = None) -> None:
    args = _parser().parse_args(arguments)
    if args.command == "examples":
        for sample in examples():
            print(sample.write(args.folder))
        return
    for n in range(args.count):
        if args.damaged:
            sample = damaged(args.seed + n, args.command, form=args.form)
        else:
            sample = MAKERS[args.command](args.seed + n, n % args.layouts, args.rows, args.form, None)
        write_case(sample, args.folder)
    print(f"Wrote {args.count} documents to {args.folder / args.command}")


if __name__ == "__main__":
    main()
