import io

import cv2
import numpy as np
import pymupdf
import pytest
from msgspec.structs import replace
from PIL import Image

from benchmarks.rasterise import scan_page, scan_pdf
from rowsmith.core.errors import DocumentError
from rowsmith.document.ocr import engine, read_image, read_pdf_page, reread

ROWS = [
    ("03/01/2025", "Harbour Bakery", "-12.40"),
    ("07/01/2025", "Monthly salary", "3,000.00"),
    ("19/01/2025", "Water board", "-118.75"),
    ("28/01/2025", "Garden centre", "7"),
]
LINES = [" ".join(row) for row in ROWS]
SIZE, LEFT, RIGHT = 9, 20, 280


def statement(font="helv", pale=0.0):
    """A small table, with the first character of each amount in the grey `pale`."""
    pdf = pymupdf.open()
    page = pdf.new_page(width=300, height=130)
    for index, (date, text, amount) in enumerate(ROWS):
        y = 40 + 16 * index
        page.insert_text((LEFT, y), date, fontname=font, fontsize=SIZE)
        page.insert_text((100, y), text, fontname=font, fontsize=SIZE)
        for part, grey in ((amount, pale), (amount[1:], 0)):
            x = RIGHT - pymupdf.get_text_length(part, font, SIZE)
            page.insert_text(
                (x, y), part[0] if part == amount else part, fontname=font, fontsize=SIZE, color=grey
            )
    return pdf


def saved(image, kind="PNG", **options):
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()


def texts(page):
    return [line.text for line in page.lines]


def read(image, kind="PNG", **options):
    (page,) = read_image("scan", saved(image, kind, **options))
    return page


def test_noisy_skewed_scan_gives_the_words_with_true_boxes_and_sizes():
    page = read_pdf_page(pymupdf.open(stream=scan_pdf(statement()))[0], 1, "digest")
    assert texts(page) == LINES
    assert (page.source, page.turn) == ("ocr", pytest.approx(2, abs=0.2))
    for line in page.lines:
        assert line.words[-1].x1 - line.words[0].x0 == pytest.approx(RIGHT - LEFT, abs=2)
        assert line.words[0].size == pytest.approx(SIZE, rel=0.15)


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_turned_page_is_stood_upright(degrees):
    page = read(scan_page(statement()[0], skew=0).rotate(degrees, expand=True))
    assert texts(page) == LINES
    assert (page.turn - degrees + 180) % 360 == pytest.approx(180, abs=0.3)
    assert page.width > page.height


def test_photo_is_turned_as_its_camera_says():
    exif = Image.Exif()
    exif[0x0112] = 6
    page = read(scan_page(statement()[0], skew=0).rotate(90, expand=True), "JPEG", exif=exif)
    assert (texts(page), page.turn) == (LINES, pytest.approx(0, abs=0.3))


def test_photo_with_perspective_and_shadow_keeps_its_rows():
    pixels = np.asarray(scan_page(statement()[0], dpi=250, skew=0, noise=3))
    height, width = pixels.shape
    corners = np.float32([[0, 0], [width, 0], [width, height], [0, height]])
    moved = corners + np.float32([[0, 0], [0, 30], [0, -30], [0, 0]])
    photo = cv2.warpPerspective(
        pixels, cv2.getPerspectiveTransform(corners, moved), (width, height), borderValue=240
    )
    page = read(Image.fromarray((photo * np.linspace(1, 0.5, width)).astype(np.uint8)))
    assert texts(page) == LINES
    for line in page.lines:
        assert line.words[0].y1 == pytest.approx(line.words[-1].y1, abs=line.words[0].size / 4)


def test_fax_pages_are_read_in_order_at_their_true_shape():
    image = scan_page(statement()[0], dpi=204, skew=0, noise=0)
    fax = image.resize((image.width, image.height * 98 // 204)).point(lambda grey: 255 * (grey > 170), "1")
    blank = Image.new("1", fax.size, 1)
    data = saved(blank, "TIFF", save_all=True, append_images=[fax], dpi=(204, 98), compression="group4")
    first, second = read_image("fax.tif", data)
    assert (first.lines, second.number) == ((), 2)
    assert [line.words[-1].text for line in second.lines] == [amount for *_, amount in ROWS]
    assert second.width / second.height == pytest.approx(300 / 130, rel=0.02)


def test_transparent_background_is_paper():
    assert texts(read(statement()[0].get_pixmap(dpi=150, alpha=True).pil_image())) == LINES


def test_white_text_on_a_dark_ground_is_read():
    assert texts(read(scan_page(statement()[0], skew=0).point(lambda grey: 255 - grey))) == LINES


@pytest.mark.parametrize("font", ["helv", "cour"])
def test_pale_minus_and_digit_are_read(font):
    assert texts(read(scan_page(statement(font, pale=0.72)[0], dpi=200, noise=4))) == LINES


def test_typewritten_space_is_narrower_than_a_column_gap():
    for line in read(scan_page(statement("cour")[0])).lines:
        _, first, second, _ = line.words
        assert second.x0 - first.x1 < 0.7 * first.size


def test_rules_and_specks_are_not_words():
    pdf = statement()
    for index in range(5):
        pdf[0].draw_line((17, 28 + 16 * index), (282, 28 + 16 * index), width=0.7)
        pdf[0].draw_circle((200 + 7 * index, 20 + 17 * index), 0.3, fill=0)
    for x in (17, 98, 282):
        pdf[0].draw_line((x, 28), (x, 92), width=0.7)
    page = read(scan_page(pdf[0]))
    assert texts(page) == LINES
    assert len(page.rules) >= 8


def test_second_look_corrects_only_the_words_in_its_boxes():
    data = saved(scan_page(statement()[0]).rotate(180))
    (page,) = read_image("scan.png", data)
    misread = [
        replace(line, words=(*line.words[:-1], replace(line.words[-1], text="999", confidence=0.4)))
        for line in page.lines
    ]
    word = misread[2].words[-1]
    again = reread(
        "scan.png", data, None, replace(page, lines=tuple(misread)), [(word.x0, word.y0, word.x1, word.y1)]
    )
    assert [line.words[-1].text for line in again.lines] == ["999", "999", "-118.75", "999"]
    assert again.lines[2].words[-1].confidence > 0.9


def test_page_that_was_read_before_comes_from_the_cache(monkeypatch):
    image = scan_page(statement()[0])
    first = read(image)
    monkeypatch.delattr(engine, "read_picture")
    assert read(image) == first


def test_image_past_the_limit_is_refused():
    with pytest.raises(DocumentError, match=r"wall\.tif has more than 200 megapixels"):
        read_image("wall.tif", saved(Image.new("1", (15_000, 14_000)), "TIFF", compression="packbits"))


def test_cut_off_image_is_refused():
    with pytest.raises(DocumentError, match=r"half\.png is a damaged"):
        read_image("half.png", saved(scan_page(statement()[0]))[:2000])


@pytest.mark.parametrize("size", [(1, 1), (3000, 2), (40, 40)])
def test_image_without_text_is_an_empty_page(size):
    assert read(Image.new("L", size, 200)).lines == ()


def test_close_column_of_lone_digits_keeps_every_digit():
    page = pymupdf.open().new_page(width=200, height=110)
    for index, digit in enumerate("232101"):
        page.insert_text((20, 20 + 11 * index), "Garden flat", fontsize=10)
        page.insert_text((150, 20 + 11 * index), digit, fontsize=10)
    assert texts(read(scan_page(page))) == [f"Garden flat {digit}" for digit in "232101"]
