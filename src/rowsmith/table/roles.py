"""Which of a class's fields each column carries, judged by its header and its type."""

import re
from collections.abc import Iterable, Sequence
from copy import copy
from difflib import get_close_matches

from rowsmith.core.blueprint import Blueprint
from rowsmith.core.grid import ValueType
from rowsmith.core.phrases import Phrases, Tokens, tokens
from rowsmith.core.table_class import FieldType, TableClass
from rowsmith.core.values import CURRENCIES

# A header that is exactly one of a field's phrases outranks any that only contains one.
EXACT = 2.0
# Among equals, the phrase listed first wins.
RANK_STEP = 0.001
# How alike a header that OCR damaged must be to a known one.
MISREAD_LIKENESS = 0.84

_CAMEL = re.compile(r"(?<=[a-z]{2})(?=[A-Z])")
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


class Vocabulary:
    """A class's words, ready to be looked up."""

    def __init__(self, table_class: TableClass) -> None:
        self.table_class = table_class
        fields = table_class.fields
        self.headers = Phrases({name: field.words for name, field in fields.items()})
        self.labels = Phrases(table_class.labels)
        self.meanings = {name: Phrases(lists) for name, lists in table_class.meanings.items()}
        self._vetoes = Phrases({name: field.not_words for name, field in fields.items()})
        self._exact: dict[str, dict[str, int]] = {}
        for name, field in fields.items():
            for rank, phrase in enumerate(field.words):
                self._exact.setdefault("".join(tokens(phrase)), {}).setdefault(name, rank)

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
        if misread and squeezed not in self._exact and len(squeezed) > 4:
            squeezed = next(iter(get_close_matches(squeezed, self._exact, 1, MISREAD_LIKENESS)), "")
        for name, rank in self._exact.get(squeezed, {}).items():
            scores[name] = EXACT - rank * RANK_STEP
        return scores

    def assign(
        self, headers: Sequence[str], types: Sequence[ValueType], misread: bool = False
    ) -> dict[str, str]:
        """The best field for each header, in the headers' order. A field takes one column unless it is `many`."""
        fields = self.table_class.fields
        offers = []
        for at, header in enumerate(headers):
            for order, (name, score) in enumerate(self.scores(header, misread).items()):
                wanted = fields[name].type
                if types[at] not in _FITTING[wanted]:
                    # An id is text that looks like a number; a date may be packed in digits or be a placeholder.
                    coded = wanted == "text" and types[at] != "date" and (types[at] == "number" or score > 1)
                    if not coded and not (
                        score > 1
                        and wanted != "text"
                        and types[at] in ("text", "number")
                        and not fields[name].many
                    ):
                        continue
                    score -= 0 if name in self.table_class.key else 0.3
                offers.append((-score, at, order, name))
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
        # One or two letters mean something only as a whole code.
        hits = [
            hit
            for hit in phrases.outer_hits(words)
            if len(words) == 1 or len("".join(words[hit.start : hit.end])) > 2
        ]
        names = {hit.name for hit in hits} | set(phrases.pattern_names(text))
        whole = [hit.name for hit in hits if hit.end - hit.start == len(words)]
        return (
            whole[0]
            if whole
            else next((name for name in reversed(self.table_class.meanings[kind]) if name in names), None)
        )

    def sole_meaning(self, kind: str, text: str) -> str | None:
        """What a heading means, where its words all point one way."""
        names = self.meanings[kind].names(text) if kind in self.meanings else []
        return names[0] if len(names) == 1 else None

    def satisfied_by(self, roles: Iterable[str]) -> bool:
        found = set(roles)
        return bool(found) and all(found.intersection(group) for group in self.table_class.needs)
