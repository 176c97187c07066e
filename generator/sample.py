"""A generated document with its right answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from generator.damage import Damage

Record = dict[str, Any]

# Read from around the table, or inferred, so that a reader may fairly leave them open.
STRICT_FIELDS = frozenset({"property", "as_of", "building", "currency", "account", "occupancy"})


@dataclass(frozen=True)
class Sample:
    name: str
    """A file name, with the extension of its form."""
    data: bytes = field(repr=False)
    table_class: str
    records: list[Record] = field(repr=False)
    """Every field of the built-in schema, in printed order. After damage, what is left on the page."""
    provable: bool
    """Printed figures cover every row, and they add up."""
    damage: Damage | None = None
    also_right: dict[tuple[int, str], list[Any]] = field(default_factory=dict, repr=False)
    """Other values that a careful reader might give for a record's field."""
    any_order: range = range(0)
    """Records in side-by-side panels, which may be read across or down."""

    def write(self, folder: Path) -> Path:
        folder.mkdir(parents=True, exist_ok=True)
        path = folder / self.name
        path.write_bytes(self.data)
        return path

    def differences(self, records: Sequence[Mapping[str, Any]], *, strict: bool = False) -> list[str]:
        """One line for each way in which the records are not the right ones."""
        found = []
        if len(records) != len(self.records):
            found.append(f"expected {len(self.records)} records, got {len(records)}")
        pairs = zip(self._in_order(self.records), self._in_order(records), strict=False)
        for index, (want, got) in enumerate(pairs):
            for name in want if strict else (name for name in want if name not in STRICT_FIELDS):
                right = [want[name], *self.also_right.get((index, name), [])]
                if name not in got:
                    found.append(f"record {index}: {name} is missing")
                elif _comparable(name, got[name]) not in [_comparable(name, value) for value in right]:
                    found.append(f"record {index}: {name} should be {want[name]!r}, got {got[name]!r}")
        return found

    def _in_order(self, records: Sequence[Mapping[str, Any]]) -> list[Mapping[str, Any]]:
        ordered, panels = list(records), slice(self.any_order.start, self.any_order.stop)
        ordered[panels] = sorted(ordered[panels], key=lambda record: str(record.get("description")))
        return ordered


def _comparable(name: str, value: Any) -> object:
    if isinstance(value, list):
        items = [item for item in value if name != "charge_codes" or item.get("amount")]
        return [{key: _comparable(key, part) for key, part in item.items()} for item in items]
    if isinstance(value, str):
        return " ".join(value.split())
    return value if value is None or isinstance(value, bool) else round(float(value), 4)
