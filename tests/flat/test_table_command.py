import json

import pymupdf
from typer.testing import CliRunner

from rowsmith.cli.main import app
from rowsmith.cli.table import _draw
from rowsmith.tabulate import read_tables

PASTED = "Item 2031 2030\nCash at bank 1,200 900\nLoans (30) 45\n"
HOSTILE = "name,note\n=1+2,<script>x</script>\n-4.50,[red]\x1b[2J\n"


def run(*arguments, stdin=None):
    return CliRunner().invoke(app, ["table", *map(str, arguments)], input=stdin)


def test_piped_text_comes_out_as_csv():
    result = run(stdin=PASTED)
    assert (result.exit_code, result.stdout) == (
        0,
        'Item,2031,2030\nCash at bank,"1,200",900\nLoans,(30),45\n',
    )


def test_json_has_the_grid_its_places_and_its_fidelity():
    (table,) = json.loads(run("-", "--format", "json", stdin=PASTED).stdout)["tables"]
    assert table["grid"][1] == ["Cash at bank", "1,200", "900"]
    (place,) = table["rows"][1][1]
    assert (place["page"], place["line"], place["box"], place["text"]) == (1, 2, [78, 12, 108, 24], "1,200")
    assert (table["header_rows"], table["coverage"], table["hallucination_rate"]) == (1, 1, 0)


def test_bad_file_does_not_stop_the_others(tmp_path):
    inbox = tmp_path / "in"
    (inbox / "sub").mkdir(parents=True)
    (inbox / "a.pdf").write_text("not a PDF", encoding="utf-8")
    (inbox / "sub" / "b.txt").write_text(PASTED, encoding="utf-8")
    result = run(inbox, tmp_path / "missing.txt", "-o", tmp_path / "out")
    assert result.exit_code == 1
    assert "a.pdf is not a PDF" in result.stderr
    assert "missing.txt" in result.stderr
    assert (tmp_path / "out" / "sub" / "b.txt.csv").read_text(encoding="utf-8").startswith("Item,2031")


def test_pdf_table_is_read_and_the_text_around_it_lowers_coverage(tmp_path):
    rows = [
        ["Crop", "Area", "Yield"],
        ["Barley", "12", "40.50"],
        ["Oats", "7", "19.25"],
        ["Rye", "3", "8.00"],
    ]
    with pymupdf.open() as pdf:
        page = pdf.new_page()
        for r, row in enumerate(rows):
            for c, text in enumerate(row):
                page.insert_text((72 + 120 * c, 100 + 16 * r), text)
        page.insert_text((72, 500), "The harvest was late this year.")
        pdf.save(tmp_path / "farm.pdf")
    (table,) = json.loads(run(tmp_path / "farm.pdf", "--format", "json").stdout)["tables"]
    assert table["grid"] == rows
    assert table["hallucination_rate"] == 0
    assert 0.5 < table["coverage"] < 0.7


def test_formula_stays_text_in_csv_and_a_negative_figure_stays_a_figure():
    assert [line.split(",")[0] for line in run(stdin=HOSTILE).stdout.splitlines()] == [
        "name",
        "'=1+2",
        "-4.50",
    ]


def test_markup_stays_text_in_html():
    page = run("--format", "html", stdin=HOSTILE).stdout
    assert "<th>name</th>" in page
    assert "<td>&lt;script&gt;x&lt;/script&gt;</td>" in page


def test_escapes_and_style_tags_stay_text_on_a_terminal(capsys):
    _draw("", read_tables("a.csv", HOSTILE.encode()))
    assert "[red]\\x1b[2J" in capsys.readouterr().out


def test_empty_input_and_empty_folder_say_what_is_wrong(tmp_path):
    assert "is empty" in run(stdin="").stderr
    result = run(tmp_path)
    assert (result.exit_code, "no file to read" in result.stderr) == (2, True)
