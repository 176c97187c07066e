import io
import zipfile
from datetime import date, datetime

import pytest
import xlsxwriter

from rowsmith.document import read_document

ROWS = [
    ["Date", "Text", "Amount"],
    ["01.02.2024", "Café Müller, Straße", "-1.200,50"],
    ["02.02.2024", "Pay", "3,00"],
]


def cells(name, data):
    return {
        word.address: word.text for line in read_document(name, data).pages[0].lines for word in line.words
    }


def rows(name, data):
    return [[word.text for word in line.words] for line in read_document(name, data).pages[0].lines]


def joined(delimiter, end="\r\n"):
    return end.join(delimiter.join(f'"{c}"' if delimiter in c else c for c in row) for row in ROWS) + end


def ods(empty_rows, empty_columns):
    cell = '<table:table-cell office:value-type="float" office:value="7"/>'
    gap = f'<table:table-cell table:number-columns-repeated="{empty_columns}"/>'
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:spreadsheet><table:table table:name="S"><table:table-row>{cell}</table:table-row>'
            f'<table:table-row table:number-rows-repeated="{empty_rows}">{gap}</table:table-row>'
            f"<table:table-row>{gap}{cell}</table:table-row></table:table></office:spreadsheet>",
        )
    return saved.getvalue()


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (1200.0, "1200"),
        (0.1 + 0.2, "0.3"),
        (3776.5600000000122, "3776.56"),
        (-2.3e-13, "0"),
        (1.234, "1.2340"),
        (0.00001, "0.00001"),
        (1e20, "100000000000000000000"),
        ("1.234", "1.234"),
        (date(2024, 2, 29), "2024-02-29"),
        (datetime(2024, 2, 29, 9, 30), "2024-02-29 09:30:00"),
        (" Lease\n  start ", "Lease start"),
        ("#REF!", "#REF!"),
        (True, "TRUE"),
    ],
)
def test_cell_values_become_plain_text(xlsx, value, text):
    assert cells("a.xlsx", xlsx([[value]])) == {"A1": text}


def test_blank_rows_and_columns_keep_addresses_and_boxes(xlsx):
    (line,) = read_document("a.xlsx", xlsx([[], [], [None] * 27 + ["x"]])).pages[0].lines
    (word,) = line.words
    assert (line.number, word.address, word.x0, word.y0) == (3, "AB3", 2700, 24)


def test_merged_cell_spans_its_columns(xlsx):
    data = xlsx([["Lease", None, "Rent"]], lambda book: book.active.merge_cells("A1:B1"))
    lease, rent = read_document("a.xlsx", data).pages[0].lines[0].words
    assert 150 < lease.x1 < rent.x0


def test_hidden_sheets_are_left_out(xlsx):
    def add_sheets(book):
        book.create_sheet("Hidden").sheet_state = "hidden"
        book.create_sheet("Shown").append(["y"])

    pages = read_document("a.xlsx", xlsx([["x"]], add_sheets)).pages
    assert [(page.number, page.name, page.source) for page in pages] == [
        (1, "Sheet", "sheet"),
        (2, "Shown", "sheet"),
    ]


def test_formula_without_a_saved_value_is_named(xlsx):
    (warning,) = read_document("a.xlsx", xlsx([[1, "=A1*2"]])).warnings
    assert "B1" in warning


@pytest.mark.parametrize(("saved_value", "warnings"), [(2, 0), (0, 1)])
def test_formulas_that_were_all_saved_as_zero_are_doubted(saved_value, warnings):
    saved = io.BytesIO()
    with xlsxwriter.Workbook(saved) as book:
        book.add_worksheet().write_formula("A1", "=1+1", None, saved_value)
    assert cells("a.xlsx", saved.getvalue()) == {"A1": str(saved_value)}
    assert len(read_document("a.xlsx", saved.getvalue()).warnings) == warnings


def test_open_document_sheet_is_read():
    assert cells("a.ods", ods(2, 2)) == {"A1": "7", "C4": "7"}


def test_far_away_cell_is_refused(xlsx, refusal):
    assert refusal("a.xlsx", xlsx([[1]], lambda book: book.active.cell(1_000_000, 80, 1))) == "too-large"
    assert refusal("a.ods", ods(1_000_000, 80)) == "too-large"


def test_far_away_formatting_is_no_cell(xlsx):
    def style(book):
        book.active.cell(1_000_000, 80).number_format = "0.00"

    assert cells("a.xlsx", xlsx([[1]], style)) == {"A1": "1"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("delimiter", ",;\t|")
def test_any_encoding_and_delimiter_gives_the_same_cells(encoding, delimiter):
    assert rows("a.csv", joined(delimiter).encode(encoding)) == ROWS


@pytest.mark.parametrize("name", ["a.txt", "a.xls", "a.tsv"])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_delimited_text_is_read_under_other_names(name, delimiter):
    assert rows(name, joined(delimiter, "\r").encode()) == ROWS


@pytest.mark.parametrize(
    ("text", "encoding"), [("José Peña O’Neil", "cp1252"), ("Opłata za przelew Łódź", "cp1250")]
)
def test_few_accents_are_enough(text, encoding):
    assert cells("a.csv", f"Unit,Name\n1,{text}\n".encode(encoding))["B2"] == text


def test_declared_delimiter_is_obeyed_and_is_no_row():
    assert cells("a.csv", b"sep=;\na,b;c\n") == {"A1": "a,b", "B1": "c"}


def test_title_rows_do_not_hide_the_delimiter():
    assert rows("a.csv", ("Statement, March\n\n" + joined(";")).encode()) == [["Statement, March"], *ROWS]


def test_quoted_cell_may_hold_a_line_break():
    assert rows("a.csv", b'a,b\n"one\ntwo",3\n') == [["a", "b"], ["one two", "3"]]


def test_stray_quote_does_not_swallow_later_rows():
    assert rows("a.csv", b'a,b\n1,"two\n3,4\n5,6\n')[2:] == [["3", "4"], ["5", "6"]]


def test_html_table_saved_as_xls_is_read():
    page = b"""<html><style>td {}</style><h1>Roll</h1><table>
        <tr><th rowspan=2>Unit</th><th colspan="2">Lease</th><th>Rent</th></tr>
        <tr><td>From</td><td>To</td></tr><tr><td>A&amp;B<br>1</td><td></td><td>x</td></tr></table>"""
    expected = {"A1": "Roll", "A2": "Unit", "B2": "Lease", "D2": "Rent", "B3": "From", "C3": "To"}
    assert cells("a.xls", page) == {**expected, "A4": "A&B 1", "C4": "x"}


def test_aligned_text_keeps_its_columns_despite_commas():
    text = "Item      Sum\n" + "Rent due  1,200.00\n" * 9 + "\fEnd"
    first, second = read_document("a.txt", text.encode()).pages
    assert [(word.text, word.x0) for word in first.lines[1].words] == [
        ("Rent", 0),
        ("due", 30),
        ("1,200.00", 60),
    ]
    assert (first.source, second.lines[0].text) == ("text", "End")
