"""The values of `--set`."""

import json
import math
import re
from typing import Any

from rowsmith.core.errors import UsageError
from rowsmith.mapping.target.slots import Slot


def setting(slot: Slot, text: str) -> Any:
    """The value of a `--set`, in the type that the schema gives its field."""
    for value in slot.enum:
        if str(value).casefold() == text.casefold():
            return value
    if text == "null" and slot.nullable:
        return None
    try:
        value = json.loads(text.lower() if text in ("True", "False") else text)
    except ValueError:
        value = text
    kinds = {
        bool: ("boolean",),
        int: ("integer", "number"),
        float: ("number",),
        list: ("array",),
        dict: ("object",),
    }
    finite = not isinstance(value, float) or math.isfinite(value)
    if not slot.enum and finite and set(kinds.get(type(value), ())) & set(slot.types):
        return value
    if not slot.enum and slot.takes("string"):
        return text
    wanted = " or ".join(map(str, slot.enum or slot.types))
    raise UsageError("set", f"--set {slot.dotted}={text}: the schema wants {wanted} there.")


def stand_in(slot: Slot, value: Any) -> str:
    """The text of a `--set` with the value's form and nothing of its content. 1111-11-11 is still a date."""
    if slot.enum and value is not None:
        return str(value)
    if isinstance(value, list | dict):
        return json.dumps(type(value)())
    if not isinstance(value, str):
        return re.sub(r"\d", "1", json.dumps(value))
    return re.sub(r"\d", "1", re.sub(r"[^\W\d_]", lambda letter: "X" if letter[0].isupper() else "x", value))
