"""Which reader a file needs. Its content decides, because files are often misnamed."""

from pathlib import PurePath
from typing import Literal

from rowsmith.core.errors import DocumentError
from rowsmith.document.limits import check_size

Format = Literal["pdf", "image", "workbook", "text"]

_BY_SUFFIX: dict[str, Format] = {
    ".pdf": "pdf",
    **dict.fromkeys((".png", ".jpg", ".jpeg", ".tif", ".tiff"), "image"),
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".xlsb", ".ods"), "workbook"),
    **dict.fromkeys((".csv", ".tsv", ".txt"), "text"),
}
SUFFIXES = frozenset(_BY_SUFFIX)

ZIP_SIGNATURE = b"PK\x03\x04"
_SIGNATURES: dict[Format, tuple[bytes, ...]] = {
    "image": (b"\x89PNG\r\n", b"\xff\xd8\xff", b"II*\x00", b"MM\x00*", b"II+\x00", b"MM\x00+"),
    "workbook": (ZIP_SIGNATURE, b"\xd0\xcf\x11\xe0"),
}
# Viewers accept a PDF whose header is anywhere in its first kilobyte.
_PDF_HEADER_WINDOW = 1024


def format_of(name: str, data: bytes) -> Format:
    check_size(name, len(data))
    if not data or data.isspace():
        raise empty(name)
    for found, signatures in _SIGNATURES.items():
        if data.startswith(signatures):
            return found
    if b"%PDF-" in data[:_PDF_HEADER_WINDOW]:
        return "pdf"
    suffix = PurePath(name).suffix.lower()
    # Many systems export delimited text or an HTML table under the name .xls.
    if _BY_SUFFIX.get(suffix) == "text" or suffix == ".xls":
        return "text"
    if suffix in SUFFIXES:
        raise DocumentError(
            "unsupported",
            f"{name} is not a {suffix[1:].upper()} file, despite its name. Download or export it again.",
        )
    raise unsupported(name)


def empty(name: str) -> DocumentError:
    return DocumentError("empty", f"{name} is empty. Download or export it again.")


def unsupported(name: str) -> DocumentError:
    return DocumentError(
        "unsupported", f"{name} is not a PDF, image, workbook, CSV or text file. Save it as one of those."
    )


def corrupt(name: str, fault: str) -> DocumentError:
    return DocumentError("corrupt", f"{name} {fault}. Download or export it again.")
