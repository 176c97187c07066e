"""What is done to a page, and changes nothing in its rows."""

import pymupdf

from tests.ledger.pages import HEADER, ROWS, SIZE, assert_read, column, ordinary, summary, write


def turned(degrees):
    made = pymupdf.open()
    page = made.new_page(width=842, height=595)
    page.show_pdf_page(page.rect, ordinary(), rotate=degrees)
    return made


def test_text_that_runs_up_the_page_is_read(read):
    assert_read(read(turned(90)))


def test_rotated_page_is_read(read):
    made = turned(90)
    made[0].set_rotation(90)
    assert_read(read(made))


def test_cropped_and_rotated_page_is_read(read):
    made = turned(90)
    made[0].set_cropbox(made[0].rect + (20, 20, -20, -20))  # noqa: RUF005 (a rectangle, not a tuple)
    made[0].set_rotation(90)
    assert_read(read(made))


def test_slanted_watermark_is_no_part_of_a_row(read):
    made, start = ordinary(), pymupdf.Point(330, 220)
    made[0].insert_text(start, "COPY 2024", fontsize=30, morph=(start, pymupdf.Matrix(35)))
    assert_read(read(made))


def test_form_number_up_the_margin_is_no_part_of_a_row(read):
    made = ordinary()
    made[0].insert_text((565, 190), "FORM 4471.20", fontsize=SIZE, rotate=90)
    assert_read(read(made))


def test_text_drawn_twice_for_bold_is_read_once(read):
    made = ordinary()
    write(made[0], [*summary(), HEADER, *ROWS], shift=0.3)
    result = read(made)
    assert_read(result)
    assert column(result, "description")[0] == "Corner shop"


def test_white_figure_under_an_amount_is_ignored(read):
    made = ordinary()
    box = made[0].search_for("87.25")[0]
    made[0].insert_text((box.x0, box.y1 - 2.7), "99.99", fontsize=SIZE, color=(1, 1, 1), overlay=False)
    assert_read(read(made))


def test_encryption_with_an_empty_password_needs_none(read):
    data = ordinary().tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_256, owner_pw="owner", user_pw="")
    assert_read(read(("statement.pdf", data)))
