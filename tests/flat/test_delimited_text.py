import pytest

from rowsmith.core.errors import DocumentError
from rowsmith.table.grounding import grid_of
from rowsmith.tabulate import read_tables, tabulate

CASES = {
    "semicolons beside decimal commas": (
        "a;b\n1,5;2,25\n3,5;4,75",
        [["a", "b"], ["1,5", "2,25"], ["3,5", "4,75"]],
    ),
    "doubled quotes": ('a,b\n"say ""hi"", then go",2', [["a", "b"], ['say "hi", then go', "2"]]),
    "backslash escapes": ('"a","b"\r"say \\"hi\\", go","2"', [["a", "b"], ['say "hi", go', "2"]]),
    "single quotes": ("'a','b'\n'x, y','2'\n'z','3'", [["a", "b"], ["x, y", "2"], ["z", "3"]]),
    "apostrophes are not quotes": ("a,b\n'tis,2\nit's,3", [["a", "b"], ["'tis", "2"], ["it's", "3"]]),
    "rare delimiter": (
        "a#b#c#d\n1#x, y#3#4\n5#z, w#7#8",
        [list("abcd"), ["1", "x, y", "3", "4"], ["5", "z, w", "7", "8"]],
    ),
    "space after each comma": ("name, town\nAnn Lee, Leeds", [["name", "town"], ["Ann Lee", "Leeds"]]),
    "quote after a space": ('a, b\n1, "x, y"\n2, z', [["a", "b"], ["1", "x, y"], ["2", "z"]]),
    "ragged rows": ("note\na,b,c\n1,2", [["note", "", ""], ["a", "b", "c"], ["1", "2", ""]]),
    "spaces and quotes": ('"a b" c\n"d e f" 2', [["a b", "c"], ["d e f", "2"]]),
    "quotes inside values": ('a;b\n"Big" Al;2\nBo;3', [["a", "b"], ['"Big" Al', "2"], ["Bo", "3"]]),
    "addresses": ("http://a.example/x\nhttp://b.example/y", [["http://a.example/x"], ["http://b.example/y"]]),
    "one column of names": (
        "Leeds\nNew York\nOslo\nCape Town",
        [["Leeds"], ["New York"], ["Oslo"], ["Cape Town"]],
    ),
    "spaced semicolons inside values": (
        "id,label\nA1,Rent; March; due\nA2,Rent; April; due\nA3,Fees; May; paid",
        [["id", "label"], ["A1", "Rent; March; due"], ["A2", "Rent; April; due"], ["A3", "Fees; May; paid"]],
    ),
    "paragraphs inside quotes": (
        'id,note\n1,"' + "a line, and\n" * 9 + 'more"',
        [["id", "note"], ["1", "a line, and " * 9 + "more"]],
    ),
    "one column in single quotes": (
        "a,b\nx,'31/32'\ny,'32/33'",
        [["a", "b"], ["x", "31/32"], ["y", "32/33"]],
    ),
    "backslash that ends a path": (
        "a,b\nC:\\in\\old\\,1\nD:\\out,2",
        [["a", "b"], ["C:\\in\\old\\", "1"], ["D:\\out", "2"]],
    ),
    "commas between figures": (
        "lot 1,2,7 kg\nlot 3,4,9 kg",
        [["lot 1", "2", "7 kg"], ["lot 3", "4", "9 kg"]],
    ),
    "times after a comma and a space": (
        "1, 2031-03-04 09:30\n2, 2031-03-05 10:00",
        [["1", "2031-03-04 09:30"], ["2", "2031-03-05 10:00"]],
    ),
    "code fence": ("```csv\na,b\n1,2\n```\n", [["a", "b"], ["1", "2"]]),
    "terminal colours": ("a,b\n\x1b[32m1,2\x1b[0m", [["a", "b"], ["1", "2"]]),
    "tabs": ("a b\tc\n1,200\t3", [["a b", "c"], ["1,200", "3"]]),
    "markdown": ("| a | b |\n|---|--:|\n| x y | 2 |", [["a", "b"], ["x y", "2"]]),
    "thousands are not delimiters": (
        "Item Cost\nBig barn 1,200\nShed 3,400",
        [["Item", "Cost"], ["Big barn", "1,200"], ["Shed", "3,400"]],
    ),
}


@pytest.mark.parametrize(("text", "grid"), CASES.values(), ids=CASES)
def test_dialect_is_found_and_every_cell_is_in_the_input(text, grid):
    found = tabulate("a.txt", text.encode())
    (table,) = found.tables
    assert grid_of(table) == grid
    assert (found.fidelity(table).coverage, found.fidelity(table).hallucination_rate) == (1, 0)


def test_cell_over_two_lines_has_a_piece_on_each():
    (table,) = read_tables("a.csv", b'a,b\n"one\ntwo",3\n4,5\n')
    assert [[(part.text, part.line) for part in cell] for cell in table.rows[1]] == [
        [("one", 2), ("two", 3)],
        [("3", 3)],
    ]
    assert table.rows[2][0][0].line == 4


def test_wide_rows_of_figures_that_end_in_a_word_are_delimited():
    row = [str(1000 + n) for n in range(200)] + ["the end"]
    assert grid_of(read_tables("a.txt", (",".join(row) + "\n").encode() * 3)[0]) == [row] * 3


def test_first_row_with_a_figure_is_not_a_header():
    assert [read_tables("a.csv", text)[0].header_rows for text in (b"a,b\n1,2", b"a,0\n1,2")] == [1, 0]


def test_title_above_the_header_is_a_header_row():
    assert read_tables("a.csv", b"Spring report\na,b\n1,2\n3,4")[0].header_rows == 2


def test_line_that_names_the_delimiter_is_obeyed_and_left_out():
    assert grid_of(read_tables("a.csv", b"sep=,\na;b,c\n1;2,3")[0]) == [["a;b", "c"], ["1;2", "3"]]


def test_quote_that_swallows_the_file_is_refused_by_name():
    with pytest.raises(DocumentError, match=r"big\.csv cannot be split"):
        read_tables("big.csv", b"a,b\n" * 400 + b'1,"2\n' + b"3,4\n" * 40_000)
