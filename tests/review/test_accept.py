import datetime
from contextlib import contextmanager
from pathlib import Path

import openpyxl
import pymupdf
import pytest

NAME = "misprinted.pdf"
SCHEMAS = Path(__file__).parents[2] / "examples" / "schemas"


@contextmanager
def correcting(desk, name=NAME):
    path = desk.root / "corrected.xlsx"
    assert desk.run("review", name, "--workbook", path).exit_code == 0
    book = openpyxl.load_workbook(path)
    yield book
    book.save(path)


def cell(sheet, row, header):
    """`row` counts from the first under the headers."""
    return sheet.cell(row + 1, [found.value for found in sheet[1]].index(header) + 1)


def accept_corrected(desk, name=NAME):
    return desk.run(
        "accept", name, "--from", desk.root / "corrected.xlsx", "--reason", "Checked", "--by", "Kim"
    )


def test_accepted_as_it_is_keeps_its_findings_and_says_who_and_why(misprinted):
    held = misprinted.lines("review", NAME)
    assert misprinted.run("accept", NAME, "--reason", "Confirmed", "--by", "Kim").exit_code == 0
    report = misprinted.report(NAME)
    assert misprinted.lines("records", NAME) == held and not list(misprinted.out.glob("review/*"))
    assert (report["status"], len(report["findings"])) == ("accepted", 3)
    assert (report["acceptance"]["by"], report["acceptance"]["reason"]) == ("Kim", "Confirmed")
    assert "it is accepted" in misprinted.run("accept", NAME, "--reason", "Again").stderr


def test_right_correction_clears_the_arithmetic_and_no_run_overwrites_it(misprinted):
    held = misprinted.lines("review", NAME)
    with correcting(misprinted) as book:
        cell(book["Records"], 5, "amount").value = 1163.18
    assert accept_corrected(misprinted).exit_code == 0
    assert misprinted.extract("--force").exit_code == 0
    report = misprinted.report(NAME)
    assert (
        report["findings"] == []
        and "amount" in report["proven"]
        and len(report["acceptance"]["held_for"]) == 3
    )
    change = {"record": 5, "field": "amount", "before": 1193.18, "after": 1163.18}
    assert report["acceptance"]["changes"] == [change]
    assert misprinted.lines("records", NAME) == [*held[:4], held[4] | {"amount": 1163.18}, *held[5:]]
    assert misprinted.lines("accepted", NAME) == held


def test_wrong_correction_is_recorded_with_what_still_fails(misprinted):
    with correcting(misprinted) as book:
        cell(book["Records"], 5, "amount").value = 1164.18
    told = accept_corrected(misprinted).stderr
    closing = misprinted.report(NAME)["findings"][0]
    assert (closing["cause"], closing["found"]) == ("closing-balance", 8550.37) and "8,550.37" in told


def test_added_and_removed_rows_keep_provenance_in_step(misprinted):
    places = misprinted.lines("provenance", NAME)
    with correcting(misprinted) as book:
        sheet = book["Records"]
        sheet.insert_rows(7)
        added = {"date": datetime.date(2025, 5, 5), "description": "=Adjustment", "amount": -30}
        for header, value in added.items():
            cell(sheet, 6, header).value = value
        cell(sheet, 6, "description").data_type = "s"
        sheet.delete_rows(2)
    accept_corrected(misprinted)
    records, report = misprinted.lines("records", NAME), misprinted.report(NAME)
    assert (records[4]["date"], records[4]["description"], len(records)) == ("2025-05-05", "=Adjustment", 24)
    assert misprinted.lines("provenance", NAME) == [
        *places[1:5],
        {"pages": [], "rows": [], "fields": {}},
        *places[5:],
    ]
    assert [change["record"] for change in report["acceptance"]["changes"]] == [None, 1]
    assert report["findings"][0]["found"] == 8554.71


def test_sorting_the_sheet_changes_nothing(misprinted):
    held = misprinted.lines("review", NAME)
    with correcting(misprinted) as book:
        rows = list(book["Records"].values)
        book["Records"].delete_rows(2, len(rows))
        for row in reversed(rows[1:]):
            book["Records"].append(row)
    accept_corrected(misprinted)
    assert (
        misprinted.lines("records", NAME) == held and misprinted.report(NAME)["acceptance"]["changes"] == []
    )


@pytest.mark.parametrize(
    ("row", "header", "value", "told"),
    [
        (5, "amount", "lots", "row 6: amount is 'lots'"),
        (5, "amount", None, "breaks the schema"),
        (5, "amount", "=1+1", "corrected.xlsx"),
        (5, "date", "5/6/25", "a date cell"),
        (5, "Record #", 4, "used twice"),
        (0, "balance", "Saldo", "'Saldo' is not in the schema"),
        (0, "Record #", "No.", "'Record #'"),
    ],
)
def test_bad_workbook_is_refused_and_the_document_stays_held(misprinted, row, header, value, told):
    with correcting(misprinted) as book:
        cell(book["Records"], row, header).value = value
    refused = accept_corrected(misprinted)
    assert refused.exit_code == 2 and told in refused.stderr
    assert misprinted.report(NAME)["status"] == "review" and not (misprinted.out / "records").exists()


def test_another_documents_workbook_is_refused(misprinted):
    misprinted.put("statement.pdf")
    misprinted.extract("--format", "xlsx")
    other = misprinted.out / "records/statement.pdf.xlsx"
    assert "not the export of" in misprinted.run("accept", NAME, "--from", other, "--reason", "x").stderr


def test_without_its_file_a_correction_claims_no_proof(misprinted):
    with correcting(misprinted) as book:
        cell(book["Records"], 5, "amount").value = 1163.18
    (misprinted.inbox / NAME).unlink()
    assert "not done again" in accept_corrected(misprinted).stderr
    report = misprinted.report(NAME)
    assert [check["name"] for check in report["checks"] if check["passed"]] == ["schema"] and report[
        "findings"
    ]


def test_rows_nested_in_one_record_are_corrected_on_their_sheet(desk):
    desk.put(NAME)
    desk.extract("--schema", SCHEMAS / "statement.json")
    with correcting(desk) as book:
        cell(book["transactions"], 5, "amount").value = 1163.18
    accept_corrected(desk)
    report = desk.report(NAME)
    assert report["findings"] == [] and report["acceptance"]["changes"][0]["field"] == "transactions.4.amount"
    assert desk.lines("records", NAME)[0]["transactions"][4]["amount"] == 1163.18


def test_item_added_on_a_subtables_sheet_joins_its_unit_and_is_summed(desk):
    desk.put_charges("roll.xlsx", "rent", total=1037.5)
    assert desk.extract(table_class="rent-roll").exit_code == 3
    with correcting(desk, "roll.xlsx") as book:
        book["charge_codes"].append([None, "102", "pet", 10])
    accept_corrected(desk, "roll.xlsx")
    assert desk.lines("records", "roll.xlsx")[1]["charge_codes"][2] == {"code": "pet", "amount": 10}
    assert desk.report("roll.xlsx")["findings"] == []


def test_correction_in_an_added_up_column_is_refused(desk):
    desk.put_charges("roll.xlsx", "rent", total=1037.5)
    desk.extract(table_class="rent-roll")
    with correcting(desk, "roll.xlsx") as book:
        cell(book["Records"], 2, "other_income").value = 35
    assert "added up from another sheet" in accept_corrected(desk, "roll.xlsx").stderr


def test_summary_and_exports_follow_an_acceptance(desk):
    desk.put(NAME)
    desk.extract("--format", "xlsx", "--combine", desk.root / "all.csv")
    desk.run("accept", NAME, "--from", desk.out / f"review/{NAME}.xlsx", "--reason", "Confirmed")
    summary = desk.json("summary.json")
    assert (summary["counts"]["accepted"], summary["counts"]["review"], summary["records"]) == (1, 0, 24)
    assert (desk.root / "all.csv").read_text(encoding="utf-8").count(NAME) == 24
    checks = list(openpyxl.load_workbook(desk.out / f"records/{NAME}.xlsx")["Checks"].values)
    assert checks[1][1] == "accepted" and checks[2][-1].endswith("Confirmed")


def test_combined_export_that_was_edited_is_left_alone(desk):
    desk.put(NAME)
    desk.extract("--combine", desk.root / "all.csv")
    (desk.root / "all.csv").write_bytes(b"my notes")
    assert "not updated" in desk.run("accept", NAME, "--reason", "Confirmed").stderr
    assert (desk.root / "all.csv").read_bytes() == b"my notes"


def test_locked_file_needs_its_password_to_be_checked_again(desk):
    with pymupdf.open(SCHEMAS.parent / NAME) as pdf:
        desk.put(NAME, pdf.tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="open"))
    desk.extract("--password", "open")
    assert "--password" in desk.run("review", "--no-open").stderr
    desk.run("review", "--no-open", "--password", "open")
    assert list(desk.out.rglob("*.jpg"))
    with correcting(desk) as book:
        cell(book["Records"], 5, "amount").value = 1163.18
    assert "--password" in accept_corrected(desk).stderr and desk.report(NAME)["status"] == "review"
