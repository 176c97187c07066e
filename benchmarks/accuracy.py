"""Scoring against labels. The peers give grids and not records, so they get a lenient measure."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from benchmarks.documents import Record

# One figure, with whatever currency sign or debit mark stands beside it.
_FIGURE = re.compile(r"[^\d\n]{0,6}(\d[\d,.' \u00a0\u202f]*?)(?:[.,](\d\d))?[^\d\n]{0,6}")


def amounts_found(labels: list[Record], rows: Iterable[Sequence[str | None]]) -> int:
    """How many labelled amounts stand alone in a cell, each in its own row, whatever their signs."""
    wanted = Counter(abs(_cents(label)) for label in labels)
    for row in rows:
        if found := [cents for cents in map(_cell_cents, row) if cents is not None and wanted[cents]]:
            wanted[found[0]] -= 1
    return len(labels) - wanted.total()


def rows_right(labels: list[Record], records: list[Record]) -> int:
    """How many labelled transactions have a record with the same date and signed amount."""
    wanted, got = (Counter((row.get("date"), _cents(row)) for row in rows) for rows in (labels, records))
    return (wanted & got).total()


def _cents(record: Record) -> int:
    return round(float(record.get("amount") or 0) * 100)


def _cell_cents(text: str | None) -> int | None:
    match = _FIGURE.fullmatch((text or "").strip())
    return int(re.sub(r"\D", "", match[1]) + (match[2] or "00")) if match else None
