"""Labels of a header that are off their columns' middle, or nearly touch."""

from rowsmith.core.page import Word
from rowsmith.table.periods.blocks import Span
from rowsmith.table.periods.header import _apart_at_columns, _lengths
from rowsmith.table.periods.spread import Label, spread

SPANS = [Span(left + 30, left + 55, left, left + 60, False) for left in range(300, 540, 60)]


def test_labels_that_are_all_flush_left_start_their_columns():
    labels = [Label("june", 300, 355), Label("march", 420, 455), Label("year", 480, 515)]
    assert spread(labels, SPANS, lambda *_: True).meanings == ["june", "june", "march", "year"]


def test_length_that_is_off_centre_does_not_take_one_column_of_another_basis():
    labels = [Label("12", 310, 350), Label("3", 400, 500)]
    bases = ["standalone", "standalone", "consolidated", "consolidated"]
    assert _lengths(labels, SPANS, [None] * 4, bases, 0).meanings == ["12", "12", "3", "3"]


def test_labels_that_nearly_touch_are_cut_at_the_columns_edge():
    boxes = [("for", 318, 334), ("nine", 336, 356), ("for", 360, 376), ("the", 378, 394)]
    pieces = _apart_at_columns([Word(text, x0, 0, x1, 7, 7) for text, x0, x1 in boxes], SPANS)
    assert [[word.text for word in piece] for piece in pieces] == [["for", "nine"], ["for", "the"]]
