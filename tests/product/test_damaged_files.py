"""The examples, cut short or corrupted, end in a status and never in a fault of Rowsmith's own."""

import random
from pathlib import Path

import pytest

import rowsmith

EXAMPLES = Path(__file__).parents[2] / "examples"
CLASSES = {
    "statement.pdf": "bank-statement",
    "statement.csv": "bank-statement",
    "rent-roll.xlsx": "rent-roll",
    "results.pdf": "financial-results",
    "budget.pdf": "budget",
}
COPIES = 6


def damaged_copies(data):
    chance = random.Random(len(data))
    for _ in range(COPIES):
        at = chance.randrange(len(data))
        yield data[:at]
        yield data[:at] + chance.randbytes(8) + data[at + 8 :]


@pytest.mark.parametrize("name", CLASSES)
def test_damaged_file_is_refused_held_back_or_read_with_the_same_figures(name):
    def figures(result):
        return [[value for value in record.values() if isinstance(value, float)] for record in result.records]

    data = (EXAMPLES / name).read_bytes()
    whole = rowsmith.extract(data, CLASSES[name], name=name)
    for copy in damaged_copies(data):
        result = rowsmith.extract(copy, CLASSES[name], name=name)
        assert "internal-error" not in [finding.cause for finding in result.findings], result.findings
        assert result.status != "verified" or figures(result) == figures(whole)
