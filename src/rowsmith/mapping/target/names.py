"""Which class field a property's name means. A name that could mean two things means neither."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import product

from rowsmith.core.table_class import Field
from rowsmith.mapping.target.slots import Slot

Words = tuple[str, ...]
Rank = tuple[int, int, int]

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
# Under an object, these only say "its value", and the object's name says what that is.
_VALUE_WORDS = {"text": {"name", "text", "label"}, "date": {"date"}}
_FIGURE_WORDS = {"value", "amount"}
# These mean nothing without the name of the object that holds them.
_VAGUE = frozenset(
    {"name", "number", "id", "code", "value", "amount", "date", "text", "label", "type", "status", "start"}
    | {"end", "description", "balance", "total", "data", "operation", "activity", "use"}
)
# An object with one of these names only groups its fields.
_GROUPS = frozenset({"data", "detail", "info", "field", "meta", "metadata", "summary", "header", "financial"})
# An object with one of these in its name holds other values than the row's own.
_QUALIFIERS = frozenset({"previous", "prior", "next", "new", "future", "last", "original", "foreign"})


@lru_cache(maxsize=8192)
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


class Meaning:
    """Ranks how well a slot's name says one field. Lower is better."""

    def __init__(self, name: str, field: Field, subject: str, known: frozenset[str]) -> None:
        """`subject` is what the field belongs to, which adds nothing to a name. `known` is every word."""
        self._type = field.type
        self._subject = frozenset(words_of(subject))
        # A printed header is read beside its values, so it can be vaguer than a schema's name may be.
        headers = [
            words
            for words in map(words_of, field.words)
            if not (_VAGUE | self._subject).issuperset(words) and words[-1] not in ("type", "id")
        ]
        self._tiers = [[words_of(name)], [words_of(text) for text in field.names], headers]
        self._own = self._subject.union(*(words for tier in self._tiers for words in tier))
        self._known = known | self._subject
        self._excluded = [set(words) for words in map(words_of, field.not_words) if words]
        self._noise = _TYPE_WORDS.get(field.type, frozenset())
        self._keys = {ignored: self._tier_keys(ignored) for ignored in (frozenset(), self._noise)}

    def rank(self, slot: Slot, parents: Words) -> Rank | None:
        outer = tuple(word for parent in parents for word in words_of(parent) if word not in _GROUPS)
        own = without_cents(words_of(slot.name)) if self._type == "money" else words_of(slot.name)
        readings = self._readings(own, outer)
        if rank := self._first(readings, frozenset(), frozenset()):
            return (0, *rank)
        if any(words <= {*outer, *own} for words in self._excluded):
            return None
        # A title or description counts only where it is nothing but a name of the field.
        texts = [words_of(slot.title), words_of(slot.description)]
        told = [words for text in texts if text for words in self._readings(text, outer)]
        if self._type == "text" and own[-1:] == ("name",):
            readings += self._readings(own[:-1], outer) if len(own) > 1 else []
        none = frozenset[str]()
        tries = [(none, self._subject), (self._noise, none), (self._noise, self._subject)]
        for step, (candidates, (noise, subject)) in enumerate(product((readings, told), tries), start=1):
            if rank := self._first(candidates, noise, subject):
                return (step, *rank)
        return None

    def _readings(self, own: Words, outer: Words) -> list[Words]:
        """The ways to read a name that stands under objects, the fullest first."""
        if not outer:
            return [own]
        readings = [outer + tuple(word for word in own if word not in outer)]
        if _VALUE_WORDS.get(self._type, _FIGURE_WORDS).issuperset(own):
            readings.append(outer)
        if (self._own if _VAGUE.issuperset(own) else self._known).issuperset(outer):
            readings.append(own)
        return readings

    def _first(
        self, readings: list[Words], noise: frozenset[str], subject: frozenset[str]
    ) -> tuple[int, int] | None:
        for reading, words in enumerate(readings):
            keys = _keys(word for word in words if word not in noise and word not in subject)
            for tier, known in enumerate(self._keys[noise]):
                if keys & known:
                    return (reading, tier)
        return None

    def _tier_keys(self, noise: frozenset[str]) -> list[set[str]]:
        return [
            {key for words in tier for key in _keys(word for word in words if word not in noise)}
            for tier in self._tiers
        ]


def meanings_of(fields: Mapping[str, Field], document: str, record: str) -> dict[str, Meaning]:
    """`document` and `record` are what the class calls those."""
    known = frozenset(
        word
        for name, field in fields.items()
        for text in (name, *field.names, *field.words)
        for word in words_of(text)
    ).difference(_QUALIFIERS)
    return {
        name: Meaning(name, field, document if field.level == "document" else record, known)
        for name, field in fields.items()
    }
