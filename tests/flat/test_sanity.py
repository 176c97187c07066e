import pytest
from msgspec.structs import replace

from rowsmith.core.errors import ModelError
from rowsmith.table.grounding import fidelity, grid_of, locate
from rowsmith.table.sanity import check

GRID = [
    ["Item", "Bought", "Cost"],
    ["Rake (steel)", "2031-01-04", "12,345"],
    ["Hoe", "2031-02-11", "-8.50"],
    ["Twine", "2031-02-12", "3"],
    ["Seed tray", "2031-03-01", "20"],
]
TEXT = "\n".join(" ".join(row) for row in GRID)


def with_row(index, row):
    return [*GRID[:index], row, *GRID[index + 1 :]]


def broken(grid):
    return {(v.rule, v.row, v.column) for v in check(grid, TEXT).violations}


def test_sound_table_breaks_no_rule():
    report = check(GRID, TEXT)
    assert report.violations == ()
    assert (report.fidelity.coverage, report.fidelity.hallucination_rate) == (1, 0)
    assert (report.goodness, report.badness) == (1, 0)


@pytest.mark.parametrize(
    ("index", "row", "violation"),
    [
        (4, ["Seed", "tray 2031-03-01", "20"], ("entity", 4, 1)),
        (3, ["3", "2031-02-12", "Twine"], ("signature", 3, 0)),
        (3, ["Twine", "", "2031-02-12 3"], ("merged", 3, 2)),
        (1, ["Rake (steel)", "2031-01-04", "12", "345"], ("split-number", 1, 2)),
        (1, ["Rake (steel", "2031-01-04", "12,345"], ("brackets", 1, 0)),
        (2, ["", " ", ""], ("empty-row", 2, None)),
        (3, ["Twine", "2031-02-12", "4"], ("not-in-input", 3, 2)),
    ],
)
def test_each_rule_names_the_cell_that_breaks_it(index, row, violation):
    assert violation in broken(with_row(index, row))


def test_message_counts_from_one_and_quotes_the_cell():
    report = check(with_row(3, ["Twine", "", "2031-02-12 3"]), TEXT)
    assert report.violations[0].message.startswith("Row 4, column 3: '2031-02-12 3'")
    assert report.badness == 1 / 5
    assert report.goodness < 1


def test_dropped_row_lowers_coverage_and_invented_cell_raises_hallucination():
    assert check(GRID[:-1], TEXT).fidelity.coverage == pytest.approx(1 - 18 / 82)
    invented = check(with_row(2, ["Spade", "2031-02-11", "-8.50"]), TEXT)
    assert invented.fidelity.hallucination_rate == pytest.approx(1 / 3 / 5)


@pytest.mark.parametrize("cost", ["8.50", "-8", "50", "-8.5", "-8.60"])
def test_figure_with_a_sign_or_digit_changed_is_refused(cost):
    with pytest.raises(ModelError, match="row 3, column 3"):
        locate(with_row(2, ["Hoe", "2031-02-11", cost]), TEXT)


def test_row_given_twice_is_refused():
    with pytest.raises(ModelError, match="row 6"):
        locate([*GRID, GRID[2]], TEXT)


def test_wrapped_header_is_located_on_both_its_lines():
    table = locate([["Unit price", "Total cost"], ["4", "4"]], "Unit Total\r\nprice cost\r\n4 4")
    assert grid_of(table) == [["Unit price", "Total cost"], ["4", "4"]]
    assert [part.line for part in table.rows[0][1]] == [1, 2]
    assert [cell[0].x0 for cell in table.rows[1]] == [0, 12]


def test_piece_that_is_not_on_its_line_counts_as_made_up():
    table = locate([["a", "b"]], "a b")
    moved = replace(table, rows=((table.rows[0][0], (replace(table.rows[0][1][0], line=2),)),))
    found = fidelity(moved, {(1, 1): "a b"})
    assert (found.coverage, found.hallucination_rate) == (0.5, 0.5)
