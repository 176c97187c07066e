import subprocess
import sys

import pymupdf
import pytest
from msgspec.structs import replace

from rowsmith.core.page import Word
from rowsmith.document.lines import group_lines
from rowsmith.document.ocr import needs_ocr
from rowsmith.document.pdf.page import read_page

PROSE = "\n".join(["Rent for the month was paid in full on 3 May"] * 8)


def made(text="", picture=None, hidden=False, shade=240):
    page = pymupdf.open().new_page(width=400, height=400)
    if picture:
        page.insert_image(
            picture, pixmap=pymupdf.Pixmap(pymupdf.csGRAY, 600, 600, bytes([shade]) * 600 * 600, False)
        )
    page.insert_text((20, 20), text, render_mode=3 if hidden else 0)
    return page


def judged(pdf_page, spelling=str):
    words = [Word(spelling(word[4]), *word[:4], 11) for word in pdf_page.get_text("words")]
    return needs_ocr(pdf_page, replace(read_page(pdf_page, 1, rules=False), lines=group_lines(words, 1)))


WHOLE = (0, 0, 400, 400)


@pytest.mark.parametrize(
    "traits",
    [
        {"picture": WHOLE},
        {"picture": WHOLE, "text": "Received 3 May 2025 page 1"},
        {"picture": WHOLE, "text": PROSE, "hidden": True},
    ],
    ids=["bare scan", "stamped scan", "scanner's own OCR"],
)
def test_scan_needs_ocr(traits):
    assert judged(made(**traits))


@pytest.mark.parametrize(
    "traits",
    [{}, {"text": PROSE}, {"text": PROSE, "picture": WHOLE}, {"text": "Notes", "picture": (0, 0, 60, 60)}],
    ids=["blank", "text", "brochure", "logo"],
)
def test_page_with_nothing_hidden_in_pictures_is_kept(traits):
    assert not judged(made(**traits))


def test_chart_with_its_caption_is_kept():
    assert not judged(made(picture=WHOLE, text="Figure 3: Rents by month"))


def test_photograph_with_a_caption_is_kept():
    assert not judged(made("The pool at dusk", picture=(50, 50, 350, 350), shade=70))


def test_text_drawn_as_outlines_needs_ocr():
    drawing = pymupdf.open(stream=made(PROSE).get_svg_image(text_as_path=True).encode(), filetype="svg")
    assert judged(pymupdf.open(stream=drawing.convert_to_pdf())[0])


@pytest.mark.parametrize(
    "spelling",
    [lambda text: "\ufffd" * len(text), lambda text: "".join(chr(ord(c) % 12 + 33) for c in text)],
    ids=["unmapped", "shifted to symbols"],
)
def test_broken_font_map_needs_ocr(spelling):
    assert judged(made(PROSE), spelling)


def test_second_language_in_a_legacy_font_is_kept():
    assert not judged(made(PROSE), lambda text: "¸ÀA¸ÀÌöÈw" if len(text) > 3 else text)


def test_deciding_loads_no_engine():
    code = "import sys, rowsmith.document.ocr; print({'cv2', 'numpy', 'onnxruntime'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
