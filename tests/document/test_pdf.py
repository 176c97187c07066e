import io

import pymupdf
import pytest
from PIL import Image

from rowsmith.document import read_document, scan_pages
from rowsmith.document.pdf.page import read_page
from rowsmith.document.render import render_page

WHITE, NAVY = (1, 1, 1), (0, 0, 0.4)
BAND = (50, 148, 350, 166)


def picture(shade, side=8):
    pixels = pymupdf.Pixmap(pymupdf.csGRAY, (0, 0, side, side))
    pixels.clear_with(shade)
    return pixels


def test_words_carry_their_box_size_and_weight(pdf):
    pdf.write("Total", fontname="hebo", fontsize=12)
    (word,) = pdf.read().lines[-1].words
    assert (word.x0, word.size, word.bold) == (60, 12, True)
    assert word.y0 < 160 < word.y1
    assert not pdf.read().lines[0].words[0].bold


@pytest.mark.parametrize("flag", [0, 90, 180, 270])
@pytest.mark.parametrize("drawn", [0, 90, 180, 270])
def test_turned_and_cropped_page_stands_upright_in_words_and_picture(pdf, drawn, flag):
    turned = pymupdf.open()
    width, height = (300, 400) if drawn % 180 else (400, 300)
    page = turned.new_page(width=width, height=height)
    page.show_pdf_page(page.rect, pdf.file, rotate=drawn)
    page.set_cropbox((20, 20, width - 20, height - 20))
    page.set_rotation(flag)
    data = turned.tobytes()

    (read,) = read_document("a.pdf", data).pages

    assert tuple(line.text for line in read.lines) == pdf.LINES
    assert (read.width, read.height, read.turn) == (360, 260, (drawn - flag) % 360)
    word = read.lines[0].words[0]
    assert word.x0 == pytest.approx(40)
    image = Image.open(io.BytesIO(render_page("a.pdf", data, read, dpi=144))).convert("L")
    assert image.size == (720, 520)
    assert image.crop([2 * edge for edge in (word.x0, word.y0, word.x1, word.y1)]).getextrema()[0] < 100


def test_text_outside_the_crop_box_is_dropped(pdf):
    pdf.write("999.00", y=290)
    pdf.page.set_cropbox((0, 0, 400, 250))
    assert pdf.added() == []


@pytest.mark.parametrize("offset", [0, 0.3, 0.9])
def test_words_drawn_twice_are_read_once(pdf, offset):
    pdf.write("Bill 1,100.00")
    pdf.write("Bill 1,100.00", x=60 + offset)
    assert pdf.added() == ["Bill 1,100.00"]


@pytest.mark.parametrize("offset", [0.1, 0.4, 0.9])
def test_glyphs_drawn_twice_are_read_once(pdf, offset):
    x = 60
    for glyph in "Fill $3,366.00":
        pdf.write(glyph, x=x)
        pdf.write(glyph, x=x + offset)
        x += pymupdf.get_text_length(glyph, fontsize=9)
    assert pdf.added() == ["Fill $3,366.00"]


def test_real_pairs_of_digits_are_kept(pdf):
    pdf.write("1100 3366 llama")
    assert pdf.added() == ["1100 3366 llama"]


def test_slanted_watermark_is_dropped(pdf):
    pdf.write("DUPLICATE", fontsize=30, morph=(pymupdf.Point(60, 160), pymupdf.Matrix(30)))
    assert pdf.added() == []


def test_huge_text_is_a_watermark_only_across_other_text(pdf):
    pdf.write("SAMPLE", y=125, fontsize=60, color=(0.8, 0.8, 0.8))
    pdf.write("Statement", y=50, fontsize=36)
    assert pdf.added() == ["Statement"]


def test_vertical_margin_text_is_dropped(pdf):
    pdf.write("F 9402", x=20, y=120, rotate=90)
    assert pdf.added() == []


def test_headers_standing_over_columns_are_kept(pdf):
    pdf.write("Day", x=70, y=85, rotate=90)
    pdf.write("Net sum", x=270, y=85, rotate=90)
    assert pdf.added() == ["Day Net sum"]


@pytest.mark.parametrize("style", [{"color": WHITE}, {"fill_opacity": 0}, {"render_mode": 3}])
def test_unseen_figure_under_a_real_one_is_dropped(pdf, style):
    pdf.write("7,943.14", x=260, y=114, **style)
    assert pdf.added() == []


def test_unseen_digit_joined_to_a_figure_is_dropped(pdf):
    pdf.write("9", x=55, color=WHITE)
    pdf.write("12.00")
    assert pdf.added() == ["12.00"]


@pytest.mark.parametrize(("colour", "expected"), [(WHITE, ["Balance"]), (NAVY, [])])
def test_text_on_a_band_is_kept_if_it_stands_out(pdf, colour, expected):
    pdf.page.draw_rect(BAND, fill=NAVY, color=None)
    pdf.write("Balance", color=colour)
    assert pdf.added() == expected


def test_white_text_on_a_dark_picture_is_kept(pdf):
    pdf.page.insert_image(BAND, pixmap=picture(30), keep_proportion=False)
    pdf.write("Balance", color=WHITE)
    assert pdf.added() == ["Balance"]


@pytest.mark.parametrize("correction", [[], ["250.00"]])
def test_covered_text_gives_way_to_what_is_written_on_the_cover(pdf, correction):
    pdf.write("100.00")
    pdf.page.draw_rect(BAND, fill=WHITE, color=None)
    for text in correction:
        pdf.write(text)
    assert pdf.added() == correction


def test_highlighted_text_is_kept(pdf):
    pdf.write("100.00")
    pdf.page.add_highlight_annot(pymupdf.Rect(BAND))
    assert pdf.added() == ["100.00"]


def test_clipped_text_is_dropped(pdf):
    pdf.write("100.00")
    stream = pdf.page.get_contents()[-1]
    pdf.file.update_stream(stream, b"q 0 0 10 10 re W n " + pdf.file.xref_stream(stream) + b" Q")
    assert pdf.added() == []


def test_invisible_text_over_a_picture_is_an_ocr_layer(pdf):
    pdf.page.insert_image(BAND, pixmap=picture(240), keep_proportion=False)
    pdf.write("100.00", render_mode=3)
    assert read_page(pdf.page, 1, False).lines[-1].text == "100.00"


def test_underlined_figure_keeps_its_bracket(pdf):
    pdf.write("(12.00")
    end = 60 + pymupdf.get_text_length("(12.00", fontsize=9)
    pdf.page.draw_line((60, 162), (end, 162))
    pdf.write(")", x=end)
    assert pdf.added() == ["(12.00)"]


def test_form_field_value_is_read(pdf):
    field = pymupdf.Widget()
    field.field_type, field.field_name, field.field_value = pymupdf.PDF_WIDGET_TYPE_TEXT, "sum", "77.10"
    field.rect, field.text_fontsize = pymupdf.Rect(BAND), 9
    pdf.page.add_widget(field)
    assert pdf.added() == ["77.10"]


def test_ligatures_and_odd_spaces_become_plain(pdf):
    writer = pymupdf.TextWriter(pdf.page.rect)
    writer.append((60, 160), "O\ufb03ce\u00a0\ufb01ling", fontsize=9)
    writer.write_text(pdf.page)
    assert [word.text for word in pdf.read().lines[-1].words] == ["Office", "filing"]


def test_rules_come_from_strokes_thin_bars_and_cell_edges(pdf):
    pdf.page.draw_line((50, 200), (350, 200))
    pdf.page.draw_rect((100, 210, 101, 250), fill=NAVY, color=None)
    pdf.page.draw_rect(BAND, fill=NAVY, color=None)
    rules = pdf.read(rules=True).rules
    for expected in [
        (50, 200, 350, 200),
        (100.5, 210, 100.5, 250),
        (50, 148, 350, 148),
        (350, 148, 350, 166),
    ]:
        assert any(rule == pytest.approx(expected, abs=1) for rule in rules)
    assert pdf.read().rules == ()


def test_grid_drawn_as_one_path_gives_each_of_its_lines(pdf):
    shape = pdf.page.new_shape()
    for step in range(3):
        shape.draw_line((50, 200 + 20 * step), (250, 200 + 20 * step))
        shape.draw_line((50 + 100 * step, 200), (50 + 100 * step, 240))
    shape.finish(closePath=False)
    shape.commit()
    assert len(pdf.read(rules=True).rules) == 6


def test_chosen_pages_keep_their_numbers(pdf):
    pdf.add_page()
    (page,) = read_document("a.pdf", pdf.file.tobytes(), pages=[2]).pages
    assert (page.number, page.lines[0].page) == (2, 2)


def test_only_pages_without_text_need_ocr(pdf):
    scan = pdf.file.new_page()
    scan.insert_image(scan.rect, pixmap=picture(200, side=900))
    assert scan_pages("a.pdf", pdf.file.tobytes()) == [2]


def test_password_is_asked_for_and_checked(pdf, refusal):
    data = pdf.file.tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="open", owner_pw="own")
    assert refusal("a.pdf", data) == "password-needed"
    assert refusal("a.pdf", data, password="shut") == "password-wrong"
    assert read_document("a.pdf", data, password="open").pages[0].lines[0].text == pdf.LINES[0]


def test_empty_user_password_needs_none(pdf):
    data = pdf.file.tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_256, owner_pw="own")
    assert read_document("a.pdf", data).pages[0].lines[0].text == pdf.LINES[0]


@pytest.mark.parametrize("name", ["a.png", "a.pdf"])
def test_skewed_scan_is_read_and_drawn_under_its_boxes(pdf, name):
    for row in range(4):
        pdf.write(f"03/0{row + 2} Payment received with thanks 120.00", y=130 + 14 * row)
    drawn = Image.open(io.BytesIO(pdf.page.get_pixmap(dpi=200).tobytes()))
    saved = io.BytesIO()
    drawn.rotate(93, Image.Resampling.BICUBIC, expand=True, fillcolor="white").save(saved, "PNG")
    data = saved.getvalue() if name == "a.png" else pymupdf.open(stream=saved.getvalue()).convert_to_pdf()

    (page,) = read_document(name, data).pages

    (word,) = [word for line in page.lines for word in line.words if word.text == "4.50"]
    image = Image.open(io.BytesIO(render_page(name, data, page, dpi=72))).convert("L")
    assert page.source == "ocr"
    assert image.crop((word.x0, word.y0, word.x1, word.y1)).getextrema()[0] < 150
