"""The ways a schema can hold a signed amount: debit and credit apart, or a size beside a direction."""

import re
from typing import Any, Literal

from rowsmith.core.table_class import Field
from rowsmith.mapping.target.names import words_of
from rowsmith.mapping.target.slots import Slot

Form = Literal["same", "debit", "credit", "unsigned", "negated", "direction"]

_OUT = ("debit", "withdrawal", "money out", "paid out", "outflow", "outgoing", "expense", "spent", "out")
_IN = ("credit", "deposit", "money in", "paid in", "inflow", "incoming", "income", "received", "in")
_OUT_NAMES = {words_of(name) for name in (*_OUT, "dr", "d", "dbit", "outbound", "-")} - {()}
_IN_NAMES = {words_of(name) for name in (*_IN, "cr", "c", "crdt", "inbound", "+")} - {()}
_NEITHER = {("unknown",), ("other",)}
_DIRECTION_WORDS = frozenset(
    words_of("type kind direction side flow sign indicator transaction entry amount is flag or dc drcr crdr")
).union(*_OUT_NAMES, *_IN_NAMES)
_SAYS_OUT = re.compile(r"debit|withdraw|purchase|spen[dt]|expense|outflow|outgoing|leav|\bout\b")
_SAYS_IN = re.compile(r"credit|deposit|income|inflow|incoming|receiv|refund|(?:money|paid|comes|moves) in\b")

SIDES: dict[Form, Field] = {
    "debit": Field(type="money", names=_OUT, words=("dr",)),
    "credit": Field(type="money", names=_IN, words=("cr",)),
}
SIGNED_FORMS: tuple[Form, ...] = ("debit", "credit", "unsigned", "negated", "direction")
"""What `--map` accepts as a source besides the signed amount itself."""


def names_a_direction(slot: Slot) -> bool:
    return _DIRECTION_WORDS.issuperset(words_of(slot.name)) and directions(slot) is not None


def directions(slot: Slot) -> tuple[Any, Any] | None:
    """The slot's values for money out and money in, where it can say both and nothing finer."""
    if slot.types == ("boolean",):
        name = tuple(word for word in words_of(slot.name) if word not in ("is", "flag", "transaction"))
        return (name in _OUT_NAMES, name in _IN_NAMES) if name in _OUT_NAMES | _IN_NAMES else None
    if set(map(str, slot.enum)) == {"-", "+"}:
        return ("-", "+")
    values = [value for value in slot.enum if words_of(str(value)) not in _NEITHER]
    going_out = [value for value in values if words_of(str(value)) in _OUT_NAMES]
    coming_in = [value for value in values if words_of(str(value)) in _IN_NAMES]
    return (going_out[0], coming_in[0]) if len(values) == 2 and going_out and coming_in else None


def sign_form(slot: Slot, beside_direction: bool) -> Form | None:
    """How the slot wants a signed amount; None where its description contradicts itself."""
    text = f"{' '.join(words_of(slot.name))}. {slot.description}".casefold()
    forms: set[Form] = set()
    for clause in re.split(r"[.;,()]| and | while | but ", text):
        negative, going_out = "negative" in clause, bool(_SAYS_OUT.search(clause))
        if negative != ("positive" in clause) and going_out != bool(_SAYS_IN.search(clause)):
            forms.add("same" if negative == going_out else "negated")
    if forms:
        return forms.pop() if len(forms) == 1 else None
    if re.search(r"\bsigned\b", text):
        return "same"
    return "unsigned" if beside_direction else "same"
