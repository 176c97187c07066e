"""Time one library on a folder of PDFs, in a process of its own.

    python -m benchmarks.readers READER FOLDER RESULT.json

Imports and a first document come before the clock starts. A reader gives each table row's cell texts.
"""

import json
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

Rows = list[Sequence[str | None]]
CAMELOT = "Camelot, stream"
FLOOR = 'Floor: get_text("words")'


def camelot_stream(path: Path) -> Rows:
    from camelot.io import read_pdf

    tables = read_pdf(str(path), pages="all", flavor="stream", suppress_stdout=True)
    return [row for table in tables for row in table.data]


def pdfplumber_tables(path: Path) -> Rows:
    import pdfplumber

    # Most statements draw no lines, which the default strategy needs.
    by_text = {"vertical_strategy": "text", "horizontal_strategy": "text"}
    with pdfplumber.open(path) as pdf:
        return [row for page in pdf.pages for table in page.extract_tables(by_text) for row in table]


def find_tables(path: Path) -> Rows:
    import pymupdf

    with pymupdf.open(path) as pdf:
        return [row for page in pdf.pages() for table in page.find_tables().tables for row in table.extract()]


def words(path: Path) -> Rows:
    import pymupdf

    with pymupdf.open(path) as pdf:
        for page in pdf.pages():
            page.get_text("words")
    return []


READERS: dict[str, Callable[[Path], Rows]] = {
    CAMELOT: camelot_stream,
    "pdfplumber, text strategy": pdfplumber_tables,
    "PyMuPDF find_tables": find_tables,
    FLOOR: words,
}


def main(reader: str, folder: Path, result: Path) -> None:
    read, paths = READERS[reader], sorted(folder.iterdir())
    try:
        read(paths[0])
    except ImportError as error:
        sys.exit(f"Error: {error}. Install the peers with: pip install -e '.[bench]'")
    rows: list[Rows | None] = []
    wall, cpu = time.perf_counter(), time.process_time()
    for path in paths:
        try:
            rows.append(read(path))
        except Exception:
            rows.append(None)
    times = {"wall": time.perf_counter() - wall, "cpu": time.process_time() - cpu}
    result.write_text(json.dumps(times | {"rows": rows}), encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
