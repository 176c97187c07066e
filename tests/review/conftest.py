import json
import shutil
from pathlib import Path

import openpyxl
import pytest
from typer.testing import CliRunner

from rowsmith.cli.main import app

EXAMPLES = Path(__file__).parents[2] / "examples"


class Desk:
    """An inbox, an output folder, and the commands that a person runs on them."""

    def __init__(self, root):
        self.root, self.inbox, self.out = root, root / "inbox", root / "out"
        self.inbox.mkdir()

    def run(self, command, *words):
        return CliRunner().invoke(app, [command, str(self.out), *map(str, words)], catch_exceptions=False)

    def put(self, name, data=None):
        if data is None:
            shutil.copy(EXAMPLES / name, self.inbox)
        else:
            (self.inbox / name).write_bytes(data.encode() if isinstance(data, str) else data)

    def put_sheet(self, name, rows):
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(self.inbox / name)

    def put_roll(self, name, headers, shift=0):
        """A rent roll with a tenant and figures under the given headers, each column a little lower."""
        units = [
            [f"10{unit}", tenant, *(1500.5 + shift + 10 * unit - 90 * at for at in range(len(headers)))]
            for unit, tenant in enumerate(["Ana Ost", "Bo Lind", "Cy Marr", "Di Venn"], 1)
        ]
        self.put_sheet(name, [["Rent Roll"], [], ["Unit", "Tenant", *headers], *units])

    def put_charges(self, name, code, total=None):
        """A rent roll whose units list their rent under `code`, and a fee."""
        rows = [["Rent Roll"], [], ["Unit", "Tenant", "Market Rent", "Charge Code", "Amount"]]
        for unit, tenant in enumerate(["Ana Ost", "Bo Lind", "Cy Marr"], 1):
            rent = 1000.5 + unit
            printed = total if total and unit == 2 else rent + 25
            rows += [[f"10{unit}", tenant, 1200.5, code, rent], [None] * 3 + ["parking", 25]]
            rows += [[None] * 3 + ["Total", printed]]
        self.put_sheet(name, rows)

    def extract(self, *options, table_class="bank-statement"):
        words = ["extract", self.inbox, "--class", table_class, "-o", self.out, "--jobs", 1, *options]
        return CliRunner().invoke(app, [*map(str, words)], catch_exceptions=False)

    def json(self, path):
        return json.loads((self.out / path).read_bytes())

    def report(self, name):
        return self.json(f"reports/{name}.json")

    def lines(self, folder, name):
        return [*map(json.loads, (self.out / folder / f"{name}.jsonl").read_bytes().splitlines())]


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path)


@pytest.fixture
def misprinted(desk):
    desk.put("misprinted.pdf")
    assert desk.extract().exit_code == 3
    return desk
