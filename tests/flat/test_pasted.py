from rowsmith.core.page import SHEET_COLUMN_WIDTH
from rowsmith.document import read_document
from rowsmith.table.flat.pasted import lay_out

STATEMENT = """\
Harbour Example Bank
Opening balance 1,000.00
Date Description Debit Credit Balance
01/01/2031 Brought forward 1,000.00
01/02/2031 POS PURCHASE 4412 CORNER COFFEE 4.50 995.50
01/13/2031 PAYROLL ACME INC 2,000.00 2,995.50
REF 99812 JANUARY
Page 1 of 2
Harbour Example Bank
Date Description Debit Credit Balance
01/15/2031 CHECK 1043 150.00
01/15/2031 Transfer to savings 25.00 2,820.50
01/28/2031 FEE ON 12.00 2.24 2,818.26
Closing balance 2,818.26
"""
LIST = """\
Maple Court
Unit Unit Type Sq Ft Resident Market Rent Actual Rent Move In Balance
101 1BR 750 John Smith 1,200.00 1,150.00 01/01/2030 0.00
102 2BR 1,020 Maria de la Cruz 1,600.00 1,575.00 06/15/2029 25.00
103 1BR 750 VACANT 1,200.00
104 2BR 1,020 Wei Chen 1,600.00 1,600.00 02/01/2031 0.00
201 Studio 480 Okafor, Ada 950.00 900.00 09/01/2028 -50.00
Total 6,550.00 5,225.00 -25.00
"""
EXPECTED = ["unit", "unit type", "sq ft", "resident", "market rent", "actual rent", "move in", "balance"]


def laid_out(text, expected=()):
    (page,) = lay_out(read_document("pasted.txt", text.encode()), expected).pages
    return {line.number: {int(w.x0 // SHEET_COLUMN_WIDTH): w.text for w in line.words} for line in page.lines}


def test_free_text_stays_one_cell_whatever_figures_it_holds():
    lines = laid_out(STATEMENT)
    assert lines[5] == {0: "01/02/2031", 1: "POS PURCHASE 4412 CORNER COFFEE", 2: "4.50", 3: "995.50"}
    assert lines[13] == {0: "01/28/2031", 1: "FEE ON 12.00", 2: "2.24", 3: "2,818.26"}


def test_columns_that_the_text_cannot_tell_apart_share_one_header():
    lines = laid_out(STATEMENT)
    assert lines[3] == lines[10] == {0: "Date", 1: "Description", 2: "Debit Credit", 3: "Balance"}


def test_lone_figure_is_the_running_one_only_where_its_neighbours_say_so():
    lines = laid_out(STATEMENT)
    assert (lines[4][3], lines[11][2], lines[14][3]) == ("1,000.00", "150.00", "2,818.26")


def test_wrapped_text_stays_in_its_column_and_the_page_s_own_lines_do_not():
    lines = laid_out(STATEMENT)
    assert [lines[7], lines[8], lines[9]] == [
        {1: "REF 99812 JANUARY"},
        {0: "Page 1 of 2"},
        {0: "Harbour Example Bank"},
    ]


def test_summary_line_keeps_its_label_and_figure_apart():
    assert laid_out(STATEMENT)[2] == {0: "Opening balance", 1: "1,000.00"}


def test_expected_phrases_cut_the_header():
    assert [text.lower() for text in laid_out(LIST, EXPECTED)[2].values()] == EXPECTED


def test_short_rows_and_totals_find_their_columns():
    lines = laid_out(LIST, EXPECTED)
    assert lines[4][3] == "Maria de la Cruz"
    assert lines[5] == {0: "103", 1: "1BR", 2: "750", 3: "VACANT", 4: "1,200.00"}
    assert lines[8] == {0: "Total", 4: "6,550.00", 5: "5,225.00", 7: "-25.00"}


def test_inferred_columns_come_with_a_warning():
    assert "inferred" in lay_out(read_document("pasted.txt", LIST.encode())).warnings[0]


def test_aligned_and_delimited_text_are_left_alone():
    for name, text in (
        ("a.txt", b"Date    Amount\n1/2/31    4.50\n"),
        ("a.csv", b"Date,Amount\n1/2/31,4.50\n"),
    ):
        document = read_document(name, text)
        assert lay_out(document) is document
