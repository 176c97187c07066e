"""One PDF page as lines of words, and the lines drawn between them."""

import pymupdf

from rowsmith.core.page import Page, Source
from rowsmith.document.pdf.layer import upright_layer
from rowsmith.document.pdf.rules import drawn_rules
from rowsmith.document.pdf.visibility import hide_unseen, is_scanners_text
from rowsmith.document.pdf.words import read_lines


def read_page(pdf_page: pymupdf.Page, number: int, rules: bool) -> Page:
    layer = upright_layer(pdf_page)
    hide_unseen(layer)
    lines = read_lines(layer, number)
    drawn = drawn_rules(layer.shapes) if rules else ()
    source: Source = "ocr" if is_scanners_text(layer) else "text"
    return Page(number, layer.width, layer.height, lines, source, rules=drawn, turn=float(layer.turn))
