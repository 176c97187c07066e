from rowsmith.core.page import Page, Word
from rowsmith.document.layout import layout_text
from rowsmith.document.lines import group_lines


def word(text, x, baseline, size=9):
    return Word(text, x, baseline - 0.8 * size, x + len(text) * size / 2, baseline + 0.2 * size, size)


def texts(*words):
    return [line.text for line in group_lines(words, 1)]


def test_wandering_baselines_share_a_line():
    assert texts(word("c", 90, 100), word("a", 10, 102.5), word("b", 50, 101)) == ["a b c"]


def test_centred_cell_half_a_line_off_stays_apart():
    assert texts(word("top", 10, 100), word("mid", 90, 105), word("low", 10, 110)) == ["top", "mid", "low"]


def test_big_heading_does_not_chain_two_lines():
    assert len(texts(word("BIG", 10, 103, 30), word("one", 90, 100), word("two", 90, 110))) == 2


def test_superscript_joins_its_line():
    assert texts(word("Rate", 10, 100), word("1", 28, 96, 6)) == ["Rate 1"]


def test_layout_shortens_gaps_and_keeps_columns_aligned():
    words = [
        *(word("Item", 10, 100), word("Out", 300, 100), word("In", 500, 100)),
        *(word("Bus", 10, 112), word("fare", 26, 112), word("2.00", 300, 112)),
        *(word("Pay", 10, 124), word("9.00", 500, 124)),
    ]
    page = Page(1, 600, 200, group_lines(words, 1))
    assert layout_text(page).splitlines() == [
        "1| Item      Out  In",
        "2| Bus fare  2.00",
        "3| Pay            9.00",
    ]
    assert layout_text(page, page.lines[2:]) == "3| Pay  9.00"
