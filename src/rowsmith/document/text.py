"""Text files: delimited text and HTML tables become sheets, and the rest monospaced pages."""

import csv
import re
from collections import Counter
from pathlib import PurePath

from rowsmith.core.errors import DocumentError
from rowsmith.core.page import Document, Line, Page, Word
from rowsmith.document.formats import corrupt, empty
from rowsmith.document.limits import check_cells, check_pages
from rowsmith.document.sheet.delimited import DELIMITERS, delimiter_of, split_delimited
from rowsmith.document.sheet.grid import sheet_page
from rowsmith.document.sheet.markup import HtmlTables

CHARACTER_WIDTH = 6.0
_SIZE = 10.0
LINE_HEIGHT = 12.0
# How many characters are looked at to tell what kind of text a file holds.
_SAMPLE = 20_000
# A text file is delimited when this share of its lines have the same number of cells.
_EVEN_SHARE = 0.7
# A few accented names leave the Latin encodings level, and the Western one is much the commonest.
_ODDS: dict[str | None, float] = {"Windows-1252": 1.5}

_WORD = re.compile(r"\S+")
_BINARY = re.compile(r"[\x00-\x08]")
_MARKUP = re.compile(r"\s*(<[!?a-z]|MIME-Version:)", re.IGNORECASE)
_HTML_CELL = re.compile(r"<t[dh][\s>]", re.IGNORECASE)


def read_text(name: str, data: bytes) -> Document:
    text = checked_text(name, data)
    unreadable = f"{name} has characters that could not be decoded. Save it as UTF-8 to keep them."
    return Document(name, _pages(name, text), (unreadable,) if "\ufffd" in text else ())


def checked_text(name: str, data: bytes) -> str:
    """The file's text, refused if there is none or it is binary."""
    text = decode_text(data).rstrip("\x00\x1a")
    if not text or text.isspace():
        raise empty(name)
    if _BINARY.search(text):
        raise corrupt(name, "holds bytes that are not text")
    return text


def is_markup(text: str) -> bool:
    return _MARKUP.match(text) is not None


def _pages(name: str, text: str) -> tuple[Page, ...]:
    if is_markup(text):
        return (_html_page(name, text),)
    plain = PurePath(name).suffix.lower() == ".txt"
    delimiter = _even_delimiter(text[:_SAMPLE]) if plain else delimiter_of(text)
    if plain and not delimiter:
        return text_pages(name, text)
    return (_delimited_page(name, text, delimiter or DELIMITERS[0]),)


def decode_text(data: bytes) -> str:
    """The text in whichever encoding it was saved, without a byte order mark."""
    import chardet

    guesses = chardet.detect_all(
        data, ignore_threshold=True, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(data) or 1
    )
    best = max(guesses, key=lambda guess: guess["confidence"] * _ODDS.get(guess["encoding"], 1))
    return data.decode(best["encoding"] or "utf-8", errors="replace").removeprefix("\ufeff")


def text_pages(name: str, text: str) -> tuple[Page, ...]:
    """Words boxed by their place in the line. A form feed starts a new page."""
    check_pages(name, text.count("\f") + 1)
    check_cells(name, sum(1 for _ in _WORD.finditer(text)))
    return tuple(_text_page(part, number) for number, part in enumerate(text.rstrip().split("\f"), 1))


def _text_page(text: str, number: int) -> Page:
    lines: list[Line] = []
    rows = text.expandtabs().splitlines()
    for index, row in enumerate(rows):
        y0 = index * LINE_HEIGHT
        words = [
            Word(
                found[0],
                found.start() * CHARACTER_WIDTH,
                y0,
                found.end() * CHARACTER_WIDTH,
                y0 + _SIZE,
                _SIZE,
            )
            for found in _WORD.finditer(row)
        ]
        if words:
            lines.append(Line(number, len(lines) + 1, tuple(words), y0, y0 + _SIZE))
    width = max([line.words[-1].x1 for line in lines], default=CHARACTER_WIDTH)
    return Page(number, width, max(len(rows), 1) * LINE_HEIGHT, tuple(lines))


def _even_delimiter(sample: str) -> str | None:
    """The delimiter of a .txt file, unless it is only the punctuation of aligned text or prose."""
    delimiter = delimiter_of(sample)
    if not delimiter:
        return None
    rows = [row for row in split_delimited(sample, delimiter) if row]
    counts = Counter(len(row) for row in rows)
    width, alike = counts.most_common(1)[0] if counts else (0, 0)
    if delimiter == "\t":
        return delimiter if width > 1 else None
    # A table's heading has its delimiters too. A heading above figures such as 1,200.50 has none.
    headed = any(len(row) == width and not any(map(str.isdigit, "".join(row))) for row in rows)
    spaced = any(" " in cell.strip() for row in rows for cell in (row[0], row[-1]))
    even = width > 1 and alike >= _EVEN_SHARE * len(rows)
    return delimiter if even and (delimiter != "," or headed or not spaced) else None


def _delimited_page(name: str, text: str, delimiter: str) -> Page:
    check_cells(name, text.count(delimiter) + max(text.count("\n"), text.count("\r")))
    last = text[max(text.rfind("\n"), text.rfind("\r")) + 1 :]
    if last.count('"') % 2 and text.count('"') % 2 and last[: last.rfind('"')][-1:] in ("", delimiter):
        raise corrupt(name, "is cut short inside a quoted cell")
    try:
        return sheet_page(split_delimited(text, delimiter), 1, None)
    except csv.Error as error:
        raise corrupt(name, f"cannot be split into cells ({error})") from error


def _html_page(name: str, text: str) -> Page:
    if text.lstrip().startswith("MIME") or not _HTML_CELL.search(text):
        raise DocumentError(
            "unsupported",
            f"{name} is a web or XML page with no plain table. Open it in a spreadsheet and save it as XLSX.",
        )
    tables = HtmlTables(name)
    try:
        tables.feed(text)
    except AssertionError as error:  # The parser's way to refuse a malformed declaration.
        raise corrupt(name, "is damaged") from error
    if tables.open_tables > 0:
        raise corrupt(name, "is cut short")
    return sheet_page(tables.rows, 1, None, tables.merged)
