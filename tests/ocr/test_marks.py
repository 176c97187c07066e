import pytest

from rowsmith.core.page import Word
from rowsmith.document.ocr.marks import DISPUTED, Mark, checked


def held(text, *marks):
    words = [Word(part, 100 * index, 0, 100 * index + 90, 10, 10) for index, part in enumerate(text.split())]
    return [(word.text, word.confidence) for word in checked(words, marks)]


@pytest.mark.parametrize(("left", "text"), [(0, "-12.40"), (82, "12.40-")])
def test_dash_that_was_not_spelled_is_added_as_a_doubt(left, text):
    assert held("12.40", Mark("dash", left, left + 8)) == [(text, DISPUTED)]


def test_figure_that_agrees_with_its_ink_stays_sure():
    assert held("-12.40", Mark("dash", 0, 8), Mark("point", 50, 53)) == [("-12.40", 1.0)]


def test_figure_with_a_point_in_its_ink_but_not_in_its_text_is_doubted():
    assert held("1240", Mark("point", 50, 53)) == [("1240", DISPUTED)]


@pytest.mark.parametrize("text", ["3.366.44", "10,000 00"])
def test_figure_that_no_format_prints_is_doubted_and_not_altered(text):
    assert held(text) == [(part, DISPUTED) for part in text.split()]
