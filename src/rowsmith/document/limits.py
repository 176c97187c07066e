"""How large an input may be. Past a limit it is refused before the costly work starts."""

from rowsmith.core.errors import DocumentError

MAX_BYTES = 500_000_000
# XML takes about 60 bytes for a cell, so this holds the most cells that are allowed.
MAX_UNPACKED_BYTES = 1_000_000_000
MAX_PAGES = 10_000
MAX_CELLS = 10_000_000


def check_size(name: str, size: int) -> None:
    """Refuse a file by its size in bytes, so that a caller need not read it first."""
    if size > MAX_BYTES:
        raise too_large(name, f"is larger than {MAX_BYTES // 1_000_000} MB")


def check_pages(name: str, count: int) -> None:
    if count > MAX_PAGES:
        raise too_large(name, f"has {count:,} pages, and the limit is {MAX_PAGES:,}")


def check_cells(name: str, count: int) -> None:
    if count > MAX_CELLS:
        raise too_many_cells(name)


def too_many_cells(name: str) -> DocumentError:
    return too_large(name, f"spans more than {MAX_CELLS:,} cells, counted from A1 to its farthest one")


def too_large(name: str, reason: str) -> DocumentError:
    return DocumentError("too-large", f"{name} {reason}. Split it into smaller files.")
