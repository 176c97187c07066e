"""Taking text from a row, and choosing between values."""

from decimal import Decimal
from typing import Any


def data_rows(table: dict[str, Any]) -> list[dict[str, Any]]:
    return [row for row in table["rows"] if row["kind"] == "data"]


def cell(row: dict[str, Any], header: str) -> str | None:
    """The text under a header or beside a key; None where nothing, or only a dash, is printed."""
    text: str = row["values"].get(header) or row["extra_data"].get(header) or ""
    return text if text.strip("-–—") else None


def joined(row: dict[str, Any], *headers: str) -> str | None:
    return " ".join([text for text in [cell(row, header) for header in headers] if text]) or None


def known(context: dict[str, Any], name: str) -> Any:
    """Something that the document says outside its rows."""
    return context.get(name)


def known_figure(context: dict[str, Any], name: str) -> Decimal | None:
    return None if context.get(name) is None else Decimal(context[name])


def position(row: dict[str, Any]) -> int:
    return int(row["position"])


def carry(value: Any, earlier: dict[str, Any], name: str) -> Any:
    """The value, or the row before's where it is printed only once for several rows."""
    return earlier.get(name) if value is None else value


def first_of(*values: Any) -> Any:
    for value in values:
        if value is not None:
            return value
    return None


def when(condition: Any, value: Any) -> Any:
    return value if condition else None


def unless(condition: Any, value: Any) -> Any:
    return None if condition else value


def equals(value: Any, *choices: Any) -> bool:
    return value in choices


def any_of(*conditions: Any) -> bool:
    return any(conditions)


def all_of(*conditions: Any) -> bool:
    return all(conditions)


def meaning(context: dict[str, Any], kind: str, *texts: str | None) -> str | None:
    """What the first of these printed codes that has a meaning stands for."""
    meanings: dict[str | None, str] = context["meanings"].get(kind, {})
    for text in texts:
        if text in meanings:
            return meanings[text]
    return None


def section(row: dict[str, Any], context: dict[str, Any], kind: str) -> str | None:
    """The nearest heading above the row that has a meaning of this kind."""
    for heading in row["sections"][::-1]:
        if meaning(context, kind, heading):
            return str(heading)
    return None


def to_boolean(text: str | None) -> bool | None:
    word = (text or "").lower()
    if word in ("yes", "y", "true", "x", "1"):
        return True
    return False if word in ("no", "n", "false", "0") else None
