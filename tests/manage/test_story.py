"""The work of an operations team, from the command line, as docs/mappers.md tells it."""

import csv
import json
import re
from datetime import datetime

UPPER = 'record["memo"] = record["memo"].upper()'


def printed_entries(path):
    """The example's rows, read without Rowsmith."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.reader(file) if row and re.fullmatch(r"\d\d/\d\d/\d{4}", row[0])]
    return [
        {
            "booked_on": datetime.strptime(date, "%m/%d/%Y").date().isoformat(),
            "memo": memo,
            "debit": -float(amount) if float(amount) < 0 else None,
            "credit": float(amount) if float(amount) > 0 else None,
            "running_balance": float(balance),
        }
        for date, memo, amount, balance in rows
    ]


def test_register_extract_edit_pin_export_import_and_run_frozen(
    run, records, write, changed, examples, tmp_path
):
    document = examples / "statement.csv"
    printed = printed_entries(document)
    shouted = [entry | {"memo": entry["memo"].upper()} for entry in printed]
    assert len(printed) > 5
    job = (document, "--class", "cash-book")

    run(
        "class",
        "add",
        "cash-book",
        "--schema",
        examples / "schemas/ledger-entry.json",
        "--like",
        "bank-statement",
    )
    assert records(*job) == printed

    [mapper] = json.loads(run("mapper", "list", "--json").stdout)
    name = mapper["id"]
    assert (mapper["class"], mapper["version"], mapper["author"]) == ("cash-book", 1, "rules")
    script = run("mapper", "show", name[:6], "--script").stdout
    assert script == (tmp_path / mapper["path"]).read_text(encoding="utf-8")
    shown = run("mapper", "show", name).stdout
    assert all(
        part in shown for part in ("rules (compiled)", "lint       passed", "amount = ", "def map_table")
    )

    edit = write("mapper.py", changed(script, UPPER))
    tried = json.loads(run("mapper", "test", name, document, "--from", edit, "--json").stdout)
    assert [(change["before"], change["after"]) for change in tried["changes"]] == list(
        zip(printed, shouted, strict=True)
    )
    assert records(*job) == printed

    run("mapper", "edit", name, "--from", edit, "--test", document)
    assert records(*job) == shouted
    assert f"+        {UPPER}" in run("mapper", "diff", name).stdout.splitlines()
    log = json.loads(run("mapper", "log", name, "--json").stdout)
    assert [(entry["author"], entry["current"]) for entry in log] == [("rules", False), ("person", True)]
    assert f'-> "{printed[0]["memo"]}"' in run("mapper", "test", name, document, "--version", 1).stdout

    run("mapper", "pin", name, 1)
    assert records(*job) == printed

    export, production = tmp_path / "layouts.json", ("--store", tmp_path / "production")
    run("mapper", "export", "-o", export)
    run("mapper", "import", export, *production)
    assert records(*job, "--frozen", *production) == printed
    run("mapper", "unpin", name, *production)
    assert records(*job, "--frozen", *production) == shouted
    assert records(*job) == printed

    run("extract", *job, "--frozen", *production, "-o", tmp_path / "out")
    report = json.loads((tmp_path / "out/reports/statement.csv.json").read_text(encoding="utf-8"))
    assert (report["status"], report["compiled"]) == ("verified", False)
    assert [(use["id"], use["version"]) for use in report["mappers"]] == [(name, 2)]

    new_layout = run(
        "extract", examples / "card.pdf", "--class", "cash-book", "--frozen", *production, status=3
    )
    assert new_layout.stdout == ""
    assert "frozen" in new_layout.stderr
    assert len(json.loads(run("mapper", "list", "--json", *production).stdout)) == 1


STATEMENT = """\
Zarquonville Mutual Bank
Account holder: Ottoline Vexbridge
Account number: 7719340265
Statement period: March 1, 2031 to March 31, 2031
Opening balance,86421.97

Transactions for Ottoline Vexbridge
Date,Description,Amount,Balance
03/14/2031,Grumblethorpe Bakery,-7351.62,79070.35
03/19/2031,Payroll Snickerfield,9283.14,88353.49
03/27/2031,Grumblethorpe Dairy,-4617.58,83735.91

Closing balance,83735.91
"""
RENT_ROLL = """\
Wobblecombe Gardens
Rent roll as of 03/31/2031

Unit,Tenant,Lease Start,Lease End,Rent 03/31/2031
Q417,Ottoline Vexbridge,03/14/2031,03/13/2032,7351.62
Q418,Barnaby Snickerfield,03/19/2031,03/18/2032,9283.14
Q419,Ida Grumblethorpe,03/27/2031,03/26/2032,4617.58
Total,,,,21252.34
"""
PLANTED = (
    "zarquon ottoline vexbridge grumblethorpe snickerfield wobblecombe 7719340265 q417 2031- /2031 "
    "2032- /2032 86421.97 7351.62 9283.14 83735.91 21252.34"
)


def test_no_name_date_or_amount_reaches_the_store_or_an_export(run, records, write, changed, store):
    statement = write("vexbridge.csv", STATEMENT)
    assert len(records(statement, "--class", "bank-statement")) == 3
    assert len(records(write("wobblecombe.csv", RENT_ROLL), "--class", "rent-roll")) == 3
    version = store.current(store.mappers()[0])
    edit = write(
        "mapper.py", changed(version.script, 'record["description"] = record["description"].upper()')
    )
    run("mapper", "edit", version.id, "--from", edit, "--test", statement)

    files = [path for path in store.folder.rglob("*") if path.is_file()]
    assert sum(path.name == "mapper.py" for path in files) == 3
    kept = [
        run("mapper", "export").stdout,
        *(f"{path}\n{path.read_text(encoding='utf-8')}" for path in files),
    ]
    text = "\n".join(kept).casefold()
    assert [word for word in PLANTED.split() if word in text] == []
