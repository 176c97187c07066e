"""What must be known of a zipped workbook before calamine opens it, or that calamine does not tell."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import PurePosixPath

from rowsmith.document.formats import corrupt, unsupported
from rowsmith.document.limits import MAX_UNPACKED_BYTES, check_cells, too_large

_OPEN_DOCUMENT = "content.xml"
_MAIN_PARTS = ("workbook.xml", "workbook.bin", _OPEN_DOCUMENT)
_CHUNK = 1 << 22
# How many cells a warning names.
_NAMED = 3
_FAILURES = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError)

_FILLED = re.compile(rb""" r=["']([A-Za-z]{1,7})(\d{1,10})["'][^>]*+(?<!/)>""")
_FORMULA_END = re.compile(rb"</(?:\w+:)?f>|<(?:\w+:)?f [^>]*/>")
_FORMULA = re.compile(
    rb"""<(?:\w+:)?c r="(\w+)"([^>]*)><(?:\w+:)?f\b[^>]*+(?:(?<=/)>|>[^<]*<[^>]*>)(?:<(?:\w+:)?v>([^<]*))?"""
)
_TABLE_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)((?: [^>]*)?)/?>")
_REPEATED = re.compile(rb"""-repeated=["'](\d{1,12})""")


def inspect_archive(name: str, data: bytes) -> tuple[str, ...]:
    """Refuse a damaged or oversized archive. Give the warnings about any other."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = archive.infolist()
            if not any(PurePosixPath(part.filename).name.lower() in _MAIN_PARTS for part in parts):
                raise unsupported(name)
            if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
                raise too_large(name, f"unpacks to more than {MAX_UNPACKED_BYTES // 1_000_000:,} MB")
            sheets = [part for part in parts if re.search(r"worksheets/[^/]+\.xml$", part.filename)]
            unsaved = [cell for part in sheets for cell in _scan_sheet(name, _chunks(archive, part))]
            if _OPEN_DOCUMENT in archive.namelist():
                _scan_open_document(name, _chunks(archive, archive.getinfo(_OPEN_DOCUMENT)))
            if archive.testzip():
                raise corrupt(name, "is damaged")
    except _FAILURES as error:
        raise corrupt(name, "is cut short or damaged") from error
    return (_unsaved_warning(name, unsaved),) if unsaved else ()


def _chunks(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> Iterator[bytes]:
    """A part in pieces that end between cells."""
    rest = b""
    with archive.open(part) as stream:
        while chunk := stream.read(_CHUNK):
            whole, end, rest = (rest[-_CHUNK:] + chunk).rpartition(b"row>")
            yield whole + end
    yield rest


def _scan_sheet(name: str, chunks: Iterator[bytes]) -> list[str]:
    """Refuse a sheet whose farthest cells span too much, and list its formulas that have no value.

    Calamine would make room for the whole rectangle, which can take gigabytes.
    """
    height = width = 0
    unsaved: list[bytes] = []
    zeros: list[bytes] = []
    calculated = False
    for chunk in chunks:
        if filled := _FILLED.findall(chunk):
            height = max(height, *map(int, {row for _, row in filled}))
            width = max(width, *map(_column_number, {column for column, _ in filled}))
            check_cells(name, height * width)
        for cell, attributes, value in _FORMULA.findall(chunk) if _FORMULA_END.search(chunk) else ():
            if value == b"0":
                zeros.append(cell)
            elif value or b't="str"' in attributes:
                calculated = True
            else:
                unsaved.append(cell)
    # Some writers save 0 for every formula and leave the sums to the spreadsheet.
    return [cell.decode() for cell in (unsaved if calculated else unsaved + zeros)]


def _scan_open_document(name: str, chunks: Iterator[bytes]) -> None:
    """The same refusal for ODS, where one tag can stand for a million rows."""
    row = column = width = 0
    for chunk in chunks:
        for tag, attributes in _TABLE_TAG.findall(chunk):
            repeated = _REPEATED.search(attributes)
            count = int(repeated[1]) if repeated else 1
            if tag == b"table":
                row = width = 0
            elif tag == b"table-row":
                row, column = row + count, 0
            else:
                column += count
                if b"value-type" in attributes:
                    width = max(width, column)
                    check_cells(name, row * width)


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters.upper():
        number = number * 26 + letter - ord("A") + 1
    return number


def _unsaved_warning(name: str, cells: list[str]) -> str:
    named = ", ".join(cells[:_NAMED]) + (f" and {len(cells) - _NAMED:,} more" if cells[_NAMED:] else "")
    return (
        f"{name} has formulas with no saved value ({named}), which read as blank or 0. "
        "Open it in a spreadsheet and save it again."
    )
