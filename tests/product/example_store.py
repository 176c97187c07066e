"""Compile the examples into a store. `make cache` writes the one in cache/."""

import shutil
import sys
from pathlib import Path

import rowsmith

ROOT = Path(__file__).parents[2]
EXAMPLES = {
    "statement.pdf": "bank-statement",
    "card.pdf": "bank-statement",
    "statement.csv": "bank-statement",
    "rent-roll.pdf": "rent-roll",
    "rent-roll.xlsx": "rent-roll",
    "results.pdf": "financial-results",
    "budget.pdf": "budget",
}


def compile_examples(store):
    return {
        name: rowsmith.extract(ROOT / "examples" / name, table_class, store=store, sandbox="embedded")
        for name, table_class in EXAMPLES.items()
    }


if __name__ == "__main__":
    shutil.rmtree(sys.argv[1], ignore_errors=True)
    compile_examples(sys.argv[1])
