"""From a class field to a record's value. Scripts carry copies, so these keep to what both sandboxes have."""

from decimal import Decimal
from typing import Any


def as_number(value: Decimal | int | None) -> float | None:
    # Adding zero turns -0.0 into 0.0.
    return None if value is None else float(value) + 0.0


def as_integer(value: Decimal | int | None) -> int | float | None:
    """A fraction stays one, for the schema check to refuse."""
    if value is None:
        return None
    return int(value) if value == int(value) else float(value)


def as_text(value: Decimal | int | None) -> str | None:
    if value is None:
        return None
    return format(Decimal(value) if value else abs(Decimal(value)), "f")


def as_date_time(day: str | None) -> str | None:
    return None if day is None else day + "T00:00:00Z"


def as_json(value: Any) -> Any:
    """The same lists and objects, with figures as JSON numbers."""
    if isinstance(value, list):
        return [as_json(item) for item in value]
    if isinstance(value, dict):
        return {key: as_json(item) for key, item in value.items()}
    return as_number(value) if isinstance(value, Decimal) else value


def in_cents(value: Decimal | None) -> Decimal | None:
    return None if value is None else value * 100


def debit_of(amount: Decimal | None) -> Decimal | None:
    """The size of an amount that goes out."""
    return -amount if amount is not None and amount < 0 else None


def credit_of(amount: Decimal | None) -> Decimal | None:
    """An amount that comes in."""
    return amount if amount is not None and amount >= 0 else None


def size_of(amount: Decimal | None) -> Decimal | None:
    return None if amount is None else abs(amount)


def opposite_of(amount: Decimal | None) -> Decimal | None:
    return None if amount is None else -amount


def direction_of(amount: Decimal | None, going_out: Any, coming_in: Any) -> Any:
    if amount is None:
        return None
    return going_out if amount < 0 else coming_in


def respell(text: str | None, spellings: dict[str, Any]) -> Any:
    """The schema's own word. A text that has none stays, for the schema check to refuse."""
    return None if text is None else spellings.get(text.lower(), text)


def or_default(value: Any, default: Any) -> Any:
    return default if value is None else value


def omit_missing(record: dict[str, Any], optional: list[str]) -> dict[str, Any]:
    """Leave out the optional fields that have no value and may not be null."""
    return {key: value for key, value in record.items() if value is not None or key not in optional}


def unless_empty(group: dict[str, Any]) -> dict[str, Any] | None:
    """None for a group of fields of which none is printed."""
    return group if any(value is not None and value != [] for value in group.values()) else None


def agreed(rows: list[dict[str, Any]], name: str) -> Any:
    """The one value that the rows give a field; None where they differ."""
    values = [fields[name] for fields in rows if fields[name] is not None]
    return values[0] if values and values.count(values[0]) == len(values) else None


def left_over(
    table: dict[str, Any], records: list[dict[str, Any]], dropped: list[dict[str, Any]], reason: str
) -> list[dict[str, Any]]:
    """The data rows that are neither used nor dropped yet."""
    seen = {index for record in records for index in record["rows"]}
    seen.update([item["row"] for item in dropped])
    rows = enumerate(table["rows"])
    return [{"row": i, "reason": reason} for i, row in rows if row["kind"] == "data" and i not in seen]
