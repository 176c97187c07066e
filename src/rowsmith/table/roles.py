"""Which of a class's fields each column carries, judged by its header and its type."""

import re
from collections.abc import Iterable, Sequence
from copy import copy
from difflib import get_close_matches
from functools import cached_property

from rowsmith.core.blueprint import Blueprint
from rowsmith.core.grid import ValueType
from rowsmith.core.phrases import Phrases, Tokens, tokens
from rowsmith.core.table_class import Field, FieldType, TableClass
from rowsmith.core.values import CURRENCIES

# A header that is exactly one of a field's phrases outranks any that only contains one.
EXACT = 2.0
# A phrase that begins with `=` is too vague to outrank any other.
LAST_RESORT = 0.1
# Among equals, the phrase listed first wins.
RANK_STEP = 0.001
# How alike a header that OCR damaged must be to a known one.
MISREAD_LIKENESS = 0.84
SHORTEST_MISREAD = 5
# What a header loses when its column's values are not of the field's type.
MISFIT_PENALTY = 0.3
# A header printed as one word is parted only into known words of this length, as shorter ones fit by chance.
PIECE_LETTERS = range(3, 13)
LONGEST_GLUED = 32

_CAMEL = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[a-z])(?=[A-Z][a-z])")
_DATE_SUFFIX = re.compile(r"(?:date|dt)$")
_FITTING: dict[FieldType, tuple[ValueType, ...]] = {
    "date": ("date", "blank"),
    "money": ("money", "number", "blank"),
    "number": ("money", "number", "blank"),
    "integer": ("money", "number", "blank"),
    "text": ("text", "blank"),
    "boolean": ("text", "number", "blank"),
    "list": (),
}


def _header_tokens(header: str) -> Tokens:
    """A header's words without its unit: `Amount (EUR)` is `amount`."""
    words = tokens(_CAMEL.sub(" ", header))
    return tuple(word for word in words if len(word) != 3 or f" {word.upper()} " not in CURRENCIES) or words


def _partial_words(field: Field) -> list[str]:
    """The phrases that count as part of a header. One that begins with `=` must be the whole of it."""
    return ["" if phrase.startswith("=") else phrase for phrase in field.words]


def _may_hold(kind: ValueType, field: Field, is_exact: bool, is_key: bool) -> bool:
    """Whether a column of another type may carry a field: an id looks like a number, a date may be packed."""
    if field.type == "text":
        return kind == "number" or (is_exact and (is_key or kind != "date"))
    return is_exact and kind in ("text", "number") and not field.many


class Vocabulary:
    """A class's words, ready to be looked up."""

    def __init__(self, table_class: TableClass) -> None:
        self.table_class = table_class
        fields = table_class.fields
        self.headers = Phrases({name: _partial_words(field) for name, field in fields.items()})
        self.labels = Phrases(table_class.labels)
        self.meanings = {name: Phrases(lists) for name, lists in table_class.meanings.items()}
        self._vetoes = Phrases({name: field.not_words for name, field in fields.items()})
        self._exact: dict[str, dict[str, float]] = {}
        for name, field in fields.items():
            for rank, phrase in enumerate(field.words):
                score = LAST_RESORT if phrase.startswith("=") else EXACT - rank * RANK_STEP
                self._exact.setdefault("".join(tokens(phrase)), {}).setdefault(name, score)

    def taught(self, decided: Iterable[Blueprint]) -> "Vocabulary":
        """This vocabulary with the labels that people and models have explained in their blueprints."""
        learnt = [pair for blueprint in decided for pair in blueprint.meanings.get("label", {}).items()]
        if not learnt:
            return self
        labels = dict(self.table_class.labels)
        for text, name in learnt:
            labels[name] = (*labels.get(name, ()), text.replace("*", " "))
        taught = copy(self)
        taught.labels = Phrases(labels)
        return taught

    def scores(self, header: str, misread: bool = False) -> dict[str, float]:
        """How well a header names each field that it might."""
        words = _header_tokens(header)
        squeezed = "".join(words)
        vetoed = {hit.name for hit in self._vetoes.hits(words)}
        scores: dict[str, float] = {}
        for hit in self.headers.outer_hits(words):
            if hit.name not in vetoed:
                share = (hit.end - hit.start) / len(words) - hit.rank * RANK_STEP
                scores[hit.name] = max(scores.get(hit.name, 0), share)
        if misread and squeezed not in self._exact and len(squeezed) >= SHORTEST_MISREAD:
            squeezed = next(iter(get_close_matches(squeezed, self._exact, 1, MISREAD_LIKENESS)), "")
        exact = self._exact.get(squeezed) or {
            name: score
            for name, score in self._exact.get(_DATE_SUFFIX.sub("", squeezed), {}).items()
            if self.table_class.fields[name].type == "date" and name not in vetoed
        }
        if not scores and not exact and len(words) == 1 and len(pieces := self._parted(words[0])) > 1:
            return self.scores(" ".join(pieces))
        return scores | exact

    @cached_property
    def _header_words(self) -> set[str]:
        phrases = (phrase for f in self.table_class.fields.values() for phrase in (*f.words, *f.not_words))
        return {word for phrase in phrases for word in tokens(phrase)}

    def _parted(self, glued: str) -> Tokens:
        """The known words that make up a list's header such as `currentbalance`; none if letters are left."""
        if self.table_class.shape != "list" or len(glued) > LONGEST_GLUED:
            return ()
        parted: dict[int, Tokens] = {0: ()}
        for end in range(1, len(glued) + 1):
            for start in (end - size for size in PIECE_LETTERS):
                if start in parted and glued[start:end] in self._header_words:
                    parted[end] = (*parted[start], glued[start:end])
        return parted.get(len(glued), ())

    def assign(
        self, headers: Sequence[str], types: Sequence[ValueType], misread: bool = False
    ) -> dict[str, str]:
        """The best field for each header, in order. A field takes one column unless it is `many`."""
        fields = self.table_class.fields
        offers = []
        for at, header in enumerate(headers):
            for order, (name, score) in enumerate(self.scores(header, misread).items()):
                if types[at] in _FITTING[fields[name].type]:
                    offers.append((-score, at, order, name))
                elif _may_hold(types[at], fields[name], score > 1, name in self.table_class.key):
                    penalty = 0 if name in self.table_class.key else MISFIT_PENALTY
                    offers.append((penalty - score, at, order, name))
        chosen: dict[int, str] = {}
        for _, at, _, name in sorted(offers):
            if at not in chosen and (fields[name].many or name not in chosen.values()):
                chosen[at] = name
        return {headers[at]: name for at, name in sorted(chosen.items())}

    def meaning(self, kind: str, text: str) -> str | None:
        """What a printed code means. Where a list's words give two meanings, the later in the list holds."""
        phrases = self.meanings.get(kind)
        if phrases is None:
            return None
        words = tokens(text)
        listed = self.table_class.meanings[kind]
        # One or two letters mean something only as a whole code, as does a phrase that begins with `=`.
        hits = [
            hit
            for hit in phrases.outer_hits(words)
            if (len(words) == 1 or len("".join(words[hit.start : hit.end])) > 2)
            and not listed[hit.name][hit.rank].startswith("=")
        ]
        for hit in hits:
            if hit.end - hit.start == len(words):
                return hit.name
        if whole := next((name for name in listed if f"={' '.join(words)}" in listed[name]), None):
            return whole
        names = {hit.name for hit in hits} | set(phrases.pattern_names(text))
        return next((name for name in reversed(listed) if name in names), None)

    def is_listed(self, kind: str, text: str) -> bool:
        """Whether a code is one of a list's phrases, and does not merely contain one."""
        words = tokens(text)
        return any(hit.end - hit.start == len(words) for hit in self.meanings[kind].hits(words))

    def meanings_in(self, kind: str, text: str) -> list[str]:
        return self.meanings[kind].names(text) if kind in self.meanings else []

    def sole_meaning(self, kind: str, text: str) -> str | None:
        """What a heading means, where its words all point one way."""
        names = self.meanings_in(kind, text)
        return names[0] if len(names) == 1 else None

    def states_in(self, heading: str, spare_words: int = 1) -> list[str]:
        """The states that a heading gives its rows. A name that only holds such a word gives none."""
        if "section" not in self.meanings:
            return []
        words = tokens(heading)
        hits = self.meanings["section"].outer_hits(words)
        fillers = [hit for hit in self.labels.hits(words) if hit.name == "heading_filler"]
        used = {at for hit in hits + fillers for at in range(hit.start, hit.end)}
        spare = sum(word.isalpha() for at, word in enumerate(words) if at not in used)
        return list(dict.fromkeys(hit.name for hit in hits)) if spare <= spare_words else []

    def sole_state(self, heading: str) -> str | None:
        states = self.states_in(heading)
        return states[0] if len(states) == 1 else None

    def satisfied_by(self, roles: Iterable[str]) -> bool:
        found = set(roles)
        return bool(found) and all(found.intersection(group) for group in self.table_class.needs)
