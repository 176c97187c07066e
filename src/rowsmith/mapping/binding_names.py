"""Which class field a property's name means. A name that could mean two things means neither."""

import re
from collections.abc import Iterable, Mapping

from rowsmith.core.table_class import Field
from rowsmith.mapping.target_schema import Slot

Words = tuple[str, ...]

_WORD = re.compile(r"[A-Z]+(?![^\W\d_A-Z])|[A-Z]?[^\W\d_A-Z]+|\d+|#")
_SHORT = {
    "#": "number",
    "acct": "account",
    "amt": "amount",
    "bal": "balance",
    "ccy": "currency",
    "desc": "description",
    "dt": "date",
    "nbr": "number",
    "no": "number",
    "num": "number",
    "ref": "reference",
    "trans": "transaction",
    "tx": "transaction",
    "txn": "transaction",
}
_FILLERS = frozenset({"a", "an", "the", "of", "s"})
CENTS = frozenset({"cent", "pence", "minor"})
# Words that only repeat the type of a value, as in `move_in_date` and `deposit_amount`.
_TYPE_WORDS = {
    "date": frozenset({"date", "on", "at", "iso", "datetime", "timestamp"}),
    "money": frozenset({"amount", "value"}),
    "boolean": frozenset({"is", "flag"}),
    "text": frozenset({"text"}),
    "list": frozenset({"list", "item"}),
}
# Under an object, these say which part of it they hold, and the object's name says what it is.
_PARTS = frozenset({"name", "number", "id", "code", "value", "amount", "date", "text", "label"})
# These mean nothing without the name of the object that holds them.
_VAGUE = _PARTS | {"type", "status", "start", "end", "description", "balance", "total"}
# An object with one of these names only groups its fields.
_GROUPS = frozenset({"data", "detail", "info", "field", "meta", "metadata", "summary", "header", "financial"})


def words_of(name: str) -> Words:
    """The words of a name in any case style, singular and with common short forms spelled out."""
    words = [_SHORT.get(word.casefold(), word.casefold()) for word in _WORD.findall(name)]
    return tuple(_singular(word) for word in words if word not in _FILLERS)


def same_name(first: str, second: str) -> bool:
    joined = "".join(words_of(first))
    return joined == "".join(words_of(second)) if joined else first == second


def without_cents(words: Words) -> Words:
    if not CENTS.intersection(words):
        return words
    kept = tuple(word for word in words if word not in CENTS and word != "unit")
    return kept[:-1] if kept[-1:] == ("in",) else kept


def _singular(word: str) -> str:
    return (
        word[:-1] if len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is")) else word
    )


def _keys(words: Iterable[str]) -> set[str]:
    """`sq ft` is `sqft`, and `market rent` is `rent_market`."""
    listed = list(words)
    return {"".join(listed), " ".join(sorted(listed))} if listed else set()


class Vocabulary:
    """Ranks how well a slot's name says a field: 0 is the field's own name, and higher is weaker."""

    def __init__(self, fields: Mapping[str, Field], subject: Iterable[str]) -> None:
        """`subject` holds what a record or document is called, which adds nothing to a name."""
        self._fields = fields
        self._subject = frozenset(word for text in subject for word in words_of(text))
        self._names = {
            name: [[words_of(text) for text in tier] for tier in ((name,), field.names, field.words)]
            for name, field in fields.items()
        }
        self._words = {
            name: {word for tier in tiers for words in tier for word in words}
            for name, tiers in self._names.items()
        }
        self._known = _GROUPS.union(self._subject, *self._words.values())

    def rank(self, slot: Slot, parents: Words, name: str) -> tuple[int, int] | None:
        field = self._fields[name]
        outer = tuple(word for parent in parents for word in words_of(parent))
        own = without_cents(words_of(slot.name)) if field.type == "money" else words_of(slot.name)
        readings = self._readings(own, outer, name)
        for reading, words in enumerate(readings):
            if (tier := self._tier(words, name, frozenset())) is not None:
                return (reading, tier)
        if any(set(words_of(text)) <= {*outer, *own} for text in field.not_words if words_of(text)):
            return None
        # A title or description counts only where it is nothing but a name of the field.
        texts = [words_of(slot.title), words_of(slot.description)]
        readings += [words for text in texts if text for words in self._readings(text, outer, name)]
        noise = _TYPE_WORDS.get(field.type, frozenset())
        for reading, words in enumerate(readings, start=len(readings)):
            for ignored in (noise, self._subject, noise | self._subject):
                if (tier := self._tier(words, name, ignored)) is not None:
                    return (reading + 1, tier)
        return None

    def _readings(self, own: Words, outer: Words, name: str) -> list[Words]:
        """The ways to read a name that stands under objects, the fullest first."""
        telling = tuple(word for word in outer if word not in _GROUPS)
        if not telling:
            return [own]
        readings = [telling + tuple(word for word in own if word not in telling)]
        if _PARTS.issuperset(own):
            readings.append(telling)
        about = self._words[name] | self._subject if _VAGUE.issuperset(own) else self._known
        if about.issuperset(telling):
            readings.append(own)
        return readings

    def _tier(self, words: Words, name: str, ignored: frozenset[str]) -> int | None:
        keys = _keys(word for word in words if word not in ignored)
        for tier, names in enumerate(self._names[name]):
            kept = (
                [word for word in known if word not in ignored or word in self._subject] for known in names
            )
            if any(keys & _keys(known) for known in kept):
                return tier
        return None
