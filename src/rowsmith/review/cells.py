"""A corrected workbook's cells, and the values that they stand for."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from decimal import Decimal, InvalidOperation
from typing import Any

from msgspec import Struct

from rowsmith.core.errors import UsageError
from rowsmith.core.page import SHEET_COLUMN_WIDTH, Page
from rowsmith.document.sheet.cells import cell_text
from rowsmith.mapping.target.slots import Slot
from rowsmith.output.export import RECORD_HEADER
from rowsmith.output.jsonl import RECORDS
from rowsmith.output.sheets import LIST_SEPARATOR

_TRUTHS = {"true": True, "false": False}


class SheetLine(Struct, frozen=True):
    where: str
    """The file, sheet and row, for messages."""
    record: int | None
    texts: dict[str, str]
    """For every header but the record's number. An empty cell is empty text."""

    def refused(self, cause: str) -> UsageError:
        return refused(self.where, cause)


def refused(where: str, cause: str) -> UsageError:
    return UsageError("bad-workbook", f"{where}: {cause}.")


def sheet_lines(file: str, page: Page, known: list[str]) -> Iterator[SheetLine]:
    """The rows under a sheet's headers, which may be fewer than the export's or in another order."""
    rows = [{int(word.x0 // SHEET_COLUMN_WIDTH): word.text for word in line.words} for line in page.lines]
    headers, sheet = rows[0] if rows else {}, f"{file}, sheet {page.name}"
    names = {plain(name): name for name in known}
    if RECORD_HEADER not in headers.values():
        raise refused(sheet, f"its first row must be the export's headers, with {RECORD_HEADER!r}")
    for header in headers.values():
        if header != RECORD_HEADER and header not in names:
            raise refused(sheet, f"the column {header!r} is not in the schema. Remove it")
    if len(set(headers.values())) < len(headers):
        raise refused(sheet, "two columns have the same header. Keep one")
    for line, cells in zip(page.lines[1:], rows[1:], strict=True):
        where = f"{sheet}, row {line.number}"
        if cells.keys() - headers.keys():
            raise refused(where, "a value stands under no header. Move it or remove it")
        texts = {names.get(header, header): cells.get(column, "") for column, header in headers.items()}
        number = texts.pop(RECORD_HEADER)
        if number and not number.isdecimal():
            raise refused(where, f"{RECORD_HEADER} is {number!r}. Leave it empty for a new record")
        if any(texts.values()):
            yield SheetLine(where, int(number) if number else None, texts)


def plain(text: str) -> str:
    return " ".join(text.split())


def comparable(value: Any) -> object:
    """Equal for an exported value and for the text that its untouched cell gives."""
    text = "" if value is None else plain(str(value))
    if text.lower() in _TRUTHS:
        return text.lower()
    return text if (figure := _figure(text)) is None else cell_text(float(figure))


def is_untouched(text: str, exported: Any) -> bool:
    return text == plain(exported) if isinstance(exported, str) else comparable(text) == comparable(exported)


def value_of(text: str, slot: Slot | None, was: Any) -> Any:
    """A cell's value in its field's type. Raises `ValueError` with what was wanted."""
    if slot and slot.is_list:
        return _list_of(text, was)
    if not text:
        return None
    types = (
        slot.types if slot and slot.types else ("string",) if isinstance(was, str) else ("number", "string")
    )
    if slot and slot.format == "date":
        with suppress(ValueError):
            return date.fromisoformat(text).isoformat()
        raise ValueError("a date cell, or text such as 2025-03-31")
    if "boolean" in types and text.lower() in _TRUTHS:
        return _TRUTHS[text.lower()]
    if (figure := _figure(text)) is not None:
        if "integer" in types and figure == int(figure):
            return int(figure)
        if "number" in types:
            return figure
    if "string" in types:
        return text
    raise ValueError(f"a cell of type {' or '.join(types)}")


def _list_of(text: str, was: Any) -> Any:
    if text.startswith("["):
        with suppress(ValueError):
            return RECORDS.decode(f'{{"list": {text}}}')["list"]
        raise ValueError("a JSON list")
    items = [item.strip() for item in text.split(LIST_SEPARATOR.strip()) if item.strip()]
    return [value_of(item, None, was[0] if was else "") for item in items]


def _figure(text: str) -> Decimal | None:
    with suppress(InvalidOperation):
        figure = Decimal(text)
        # A double holds no more, and a longer one would take without end to write out.
        return figure if figure.is_finite() and abs(figure.adjusted()) < 308 else None
    return None
