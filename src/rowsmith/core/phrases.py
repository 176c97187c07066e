"""Finding a class's words in a document's text, whatever the case, accents and punctuation."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from functools import lru_cache

from msgspec import Struct

Tokens = tuple[str, ...]
_TOKEN = re.compile(r"[a-z]+|[0-9]+|[^\W\da-z_]+")
_ACCENTS = re.compile("[\u0300-\u036f]")


@lru_cache(maxsize=1 << 14)
def tokens(text: str) -> Tokens:
    """The text's words. A text with none, such as a lone sign, is its own word."""
    plain = text.casefold()
    if not plain.isascii():
        plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", plain))
    return tuple(_TOKEN.findall(plain)) or tuple(plain.split())


class Hit(Struct, frozen=True, gc=False):
    name: str
    """The list that the phrase is in."""
    rank: int
    """The phrase's place in that list."""
    start: int
    end: int


class Phrases:
    """Named lists of phrases. A phrase with `*` is a pattern for one word, tried when no other matches."""

    def __init__(self, lists: Mapping[str, Iterable[str]]) -> None:
        self._by_first: dict[str, list[tuple[Tokens, str, int]]] = {}
        self._patterns: list[tuple[str, str]] = []
        for name, phrases in lists.items():
            for rank, phrase in enumerate(phrases):
                if "*" in phrase:
                    self._patterns.append((phrase.casefold(), name))
                elif words := tokens(phrase):
                    self._by_first.setdefault(words[0], []).append((words, name, rank))

    def hits(self, words: Tokens) -> list[Hit]:
        by_first = self._by_first
        if by_first.keys().isdisjoint(words):
            return []
        return [
            Hit(name, rank, start, start + len(phrase))
            for start, word in enumerate(words)
            if word in by_first
            for phrase, name, rank in by_first[word]
            if words[start : start + len(phrase)] == phrase
        ]

    def outer_hits(self, words: Tokens) -> list[Hit]:
        """The hits that are not part of a longer one."""
        hits = self.hits(words)
        if len(hits) < 2:
            return hits
        return [
            hit
            for hit in hits
            if not any(
                o.start <= hit.start and hit.end <= o.end and o.end - o.start > hit.end - hit.start
                for o in hits
            )
        ]

    def names(self, text: str) -> list[str]:
        """The lists that the text has a phrase of, in the text's order."""
        return list(dict.fromkeys(hit.name for hit in self.outer_hits(tokens(text))))

    def pattern_names(self, text: str) -> list[str]:
        words = tokens(text)
        return list(
            dict.fromkeys(
                name for pattern, name in self._patterns if any(fnmatchcase(word, pattern) for word in words)
            )
        )
