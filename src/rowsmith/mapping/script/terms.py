"""A script's terms: where it may depart from the one that the rules emit, and where it does."""

import ast
from functools import lru_cache
from typing import Any

import msgspec
from msgspec import Struct

from rowsmith.core.errors import MapperError
from rowsmith.mapping.published import Mapped

TERMS = "TERMS"


class Terms(Struct, frozen=True, forbid_unknown_fields=True):
    maps: dict[str, str] = {}
    """The class field for each property that the rules could not bind, as `--map` would give it."""
    computed: tuple[str, ...] = ()
    """The properties, by dotted path, that the script works out by rules of its own."""
    drops_rows: bool = False


@lru_cache(maxsize=256)
def terms_of(script: str) -> Terms | None:
    """None for a script that declares none."""
    if f"\n{TERMS} = " not in script:
        return None
    try:
        assigned = (node for node in ast.parse(script).body if isinstance(node, ast.Assign))
        value = next(node.value for node in assigned if ast.unparse(node.targets[0]) == TERMS)
        return msgspec.convert(ast.literal_eval(value), Terms)
    except (SyntaxError, ValueError, StopIteration) as error:
        raise MapperError("mapper-terms", f"its {TERMS} cannot be read ({error}); correct them") from error


def disagreement(mapped: Mapped, oracle: Mapped, terms: Terms) -> str | None:
    """The first place where a script's records differ from the emitted script's, outside its terms."""
    expected = oracle.records
    if terms.drops_rows:
        kept = {record.rows for record in mapped.records}
        expected = [record for record in expected if record.rows in kept]
    if [record.rows for record in mapped.records] != [record.rows for record in expected]:
        return (
            f"it gives {len(mapped.records)} records, which are not the rows' {len(expected)} in their order"
        )
    for number, (found, wanted) in enumerate(zip(mapped.records, expected, strict=True), 1):
        if difference := _difference(found.record, wanted.record, "", terms.computed):
            return f"in record {number}, {difference}"
    return None


def _difference(found: Any, wanted: Any, path: str, computed: tuple[str, ...]) -> str | None:
    if path in computed:
        return None
    if isinstance(found, dict) and isinstance(wanted or {}, dict):
        pairs = [
            (found.get(key), (wanted or {}).get(key), f"{path}.{key}".lstrip("."))
            for key in found | (wanted or {})
        ]
    elif isinstance(found, list) and isinstance(wanted, list) and len(found) == len(wanted):
        pairs = [(a, b, path) for a, b in zip(found, wanted, strict=True)]
    else:
        same = found == wanted and isinstance(found, bool) == isinstance(wanted, bool)
        return None if same else f"{path} is {found!r:.60} and should be {wanted!r:.60}"
    return next(filter(None, (_difference(*pair, computed) for pair in pairs)), None)
