import csv
import io
import json
import shutil
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest
from typer.testing import CliRunner

from rowsmith.batch.outcome import Outcome, summary_of
from rowsmith.cli.main import COMMANDS, app
from rowsmith.cli.summary import print_summary
from rowsmith.core.result import Finding, Question

EXAMPLES = Path(__file__).parents[2] / "examples"
STATEMENT = EXAMPLES / "statement.pdf"


def extract(*arguments, **options):
    words = ["extract", "--class", "bank-statement", *map(str, arguments)]
    return CliRunner().invoke(app, words, catch_exceptions=False, **options)


@pytest.fixture
def inbox(tmp_path):
    (tmp_path / "inbox").mkdir()
    for name in ("statement.pdf", "statement-next-month.pdf", "misprinted.pdf"):
        shutil.copy(EXAMPLES / name, tmp_path / "inbox")
    return tmp_path / "inbox"


def test_records_go_to_stdout_and_the_status_to_stderr():
    run = extract(STATEMENT)
    assert (run.exit_code, len([json.loads(line) for line in run.stdout.splitlines()])) == (0, 48)
    assert "verified, 48 records" in run.stderr and "balances (1 of 1)" in run.stderr


@pytest.mark.parametrize("path", [STATEMENT, EXAMPLES / "statement.csv"], ids=["pdf", "csv"])
def test_dash_reads_the_document_from_stdin(path):
    assert extract("-", input=path.read_bytes()).stdout == extract(path).stdout != ""


@pytest.mark.parametrize("format", ["jsonl", "csv", "xlsx"])
def test_held_back_document_prints_no_rows_and_says_how_to_get_them(format):
    run = extract(EXAMPLES / "misprinted.pdf", "--format", format)
    assert (run.exit_code, run.stdout) == (3, "")
    assert "page 1, line" in run.stderr
    assert "-o DIR" in run.stderr


def test_csv_of_a_folder_names_each_published_rows_file_in_input_order(inbox):
    rows = list(csv.DictReader(io.StringIO(extract(inbox, "--format", "csv").stdout)))
    assert [row["Source file"] for row in rows] == ["statement-next-month.pdf"] * 52 + ["statement.pdf"] * 48


def test_bad_files_fail_alone_and_every_input_is_accounted_for(inbox):
    (inbox / "empty.pdf").touch()
    (inbox / "cut.pdf").write_bytes(STATEMENT.read_bytes()[:200])
    (inbox / "letter.docx").touch()
    out, combined = inbox / "out", inbox / "all.xlsx"
    for _ in range(2):
        run = extract(inbox, "-o", out, "--format", "csv", "--combine", combined)
    summary = json.loads((out / "summary.json").read_bytes())
    assert (run.exit_code, run.stdout, summary["unchanged"]) == (1, "", 5)
    assert "5 documents: 2 verified, 1 review, 2 failed" in run.stderr
    book = openpyxl.load_workbook(combined)
    statuses = [row[1] for row in book["Inputs"].iter_rows(min_row=2, values_only=True)]
    assert statuses == ["failed", "failed", "review", "verified", "verified", "skipped"]
    assert book["Records"].max_row == 1 + summary["records"] == 101


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--class", "nothing"], "no class 'nothing'"),
        (["--schema", "missing.json"], "missing.json cannot be read"),
        (["--schema", EXAMPLES / "statement.csv"], "not JSON"),
        (["--map", "amount"], "FIELD=VALUE"),
        (["--set", "a=1", "--set", "a=2"], "two different values"),
        (["--combine", "all.pdf"], ".csv or .xlsx"),
        (["--agents", "always"], "--model"),
    ],
)
def test_wrong_request_is_one_line_and_writes_nothing(options, said, tmp_path):
    run = extract(STATEMENT, "-o", tmp_path / "out", *options)
    assert (run.exit_code, len(run.stderr.splitlines()), (tmp_path / "out").exists()) == (2, 1, False)
    assert said in run.stderr


def test_folder_with_no_document_is_a_wrong_request(tmp_path):
    assert extract(tmp_path).exit_code == 2


def test_output_that_cannot_be_written_is_one_line(tmp_path):
    (tmp_path / "file").touch()
    run = extract(STATEMENT, "-o", tmp_path / "file")
    assert (run.exit_code, len(run.stderr.splitlines())) == (1, 1)
    assert "cannot be written" in run.stderr


def test_question_is_shown_with_its_command_and_document_text_stays_text(capsys):
    question = Question("meaning", "charge.base_rent", ("RNT", "[bold]X"))
    finding = Finding("unknown-code", "Which is rent?\x1b[2J\nverified", question=question)
    size = {"sha256": "", "pages": 1, "records": 2}
    outcome = Outcome(name="a $(b).pdf", source="a.pdf", status="review", findings=(finding,), **size)
    print_summary(summary_of("any", [outcome], [], 1.0), Path("out"), None)
    said = capsys.readouterr().err
    assert r"Which is rent?\x1b[2J\nverified" in said
    assert "Choices: RNT | [bold]X" in said
    assert "rowsmith answer out 'a $(b).pdf' CHOICE" in said.replace('"', "'")


@pytest.mark.parametrize("command", COMMANDS)
def test_every_listed_command_has_help(command):
    run = CliRunner().invoke(app, [command, "--help"], prog_name="rowsmith", catch_exceptions=False)
    assert (run.exit_code, f"rowsmith {command}" in run.stdout) == (0, True)


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "rowsmith", "--help"]
    lines = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stderr.splitlines()
    imported = {line.rpartition("|")[2].strip() for line in lines}
    assert "typer" in imported
    assert not imported & {"rich", "pymupdf", "jsonschema", "openai", "docker", "rowsmith.pipeline"}


def test_interrupt_gives_one_line_and_its_own_exit_status(monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr("rowsmith.batch.run.run_batch", interrupt)
    run = extract(STATEMENT)
    assert (run.exit_code, run.stderr.count("\n")) == (130, 1)


def test_failure_names_its_file_once(tmp_path):
    (tmp_path / "void.pdf").touch()
    assert extract(tmp_path / "void.pdf").stderr.count("void.pdf") == 1


def test_values_that_are_set_reach_the_records_and_not_the_store(tmp_path):
    run = extract(STATEMENT, "--set", "account=Quill-4471", "--store", tmp_path)
    assert json.loads(run.stdout.splitlines()[0])["account"] == "Quill-4471"
    stored = b"".join(path.read_bytes() for path in tmp_path.rglob("*.*") if path.is_file())
    assert b"Xxxxx-1111" in stored and b"Quill" not in stored
