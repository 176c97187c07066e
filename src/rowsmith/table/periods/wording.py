"""Match labels and titles against a class's patterns.

A pattern is words in order. `a|b` is either word, `...` is any words or none, `#` is a figure, and `^` and
`$` tie it to the label's ends. Plurals match too. In a list of meanings the first that matches holds.
"""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache

from rowsmith.core.blueprint import Blueprint
from rowsmith.core.phrases import tokens
from rowsmith.core.table_class import TableClass
from rowsmith.table.periods.spelling import Speller

_SIGNS = re.compile("([$£€¥₹%])")
_STRAY_END = re.compile(r"(?: \S\S)+$")
_NUMBERING = re.compile(r"\d+|[a-z]|[ivxl]+|[$£€¥₹]")


def words_of(text: str) -> list[str]:
    """The text's words, with currency and percent signs as words of their own."""
    pieces = _SIGNS.split(unicodedata.normalize("NFKC", text))
    return [word for piece in pieces for word in tokens(piece) if word.isalnum() or _SIGNS.match(word)]


@lru_cache(maxsize=1 << 12)
def label_key(text: str) -> str:
    """A label without its serial number, note marks and formula."""
    return " ".join([word for word in words_of(text) if not _NUMBERING.fullmatch(word)])


def _expression(pattern: str) -> str:
    """OCR loses spaces, and leaves a letter or two of a serial number at the start."""
    body = pattern.casefold().removeprefix("^")
    tied = body.endswith("$") and body[-2:-1] not in ("", " ", "|")
    pieces = []
    for word in (body[:-1] if tied else body).split():
        choices = "|".join(map(re.escape, word.split("|")))
        pieces.append({"...": r"(?:.* )?", "#": r"\d+"}.get(word, f"(?:{choices})(?:e?s)?"))
    start = r"^(?:\S\S )?" if pattern.startswith("^") else r"(?<!\S)"
    return start + " ?".join(pieces) + ("$" if tied else r"(?!\S)")


@lru_cache(maxsize=512)
def _compiled(patterns: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(map(_expression, patterns)) or "(?!)")


class Wording:
    """A class's patterns, and the labels whose meaning a person or a model has decided."""

    def __init__(self, table_class: TableClass, decided: Iterable[Blueprint], misread: bool) -> None:
        self._lists = table_class.meanings
        self._labels = table_class.labels
        self._decided = {
            (name, label_key(label)): meaning
            for blueprint in decided
            for name, meanings in blueprint.meanings.items()
            for label, meaning in meanings.items()
        }
        lists: list[Mapping[str, tuple[str, ...]]] = [self._labels, *self._lists.values()]
        patterns = [pattern for named in lists for patterns in named.values() for pattern in patterns]
        self._speller = Speller(tokens(" ".join(patterns))) if misread else None

    def mended(self, text: str) -> str:
        """The text, with the class's words put right where OCR damaged them."""
        return self._speller.mended(text) if self._speller else text

    def choices(self, name: str) -> list[str]:
        return list(self._lists.get(name, {}))

    def meaning(self, name: str, label: str) -> str | None:
        """What a line item's label means in one of the class's lists."""
        key = label_key(label)
        if (name, key) in self._decided:
            return self._decided[name, key]
        plain = label_key(self.mended(label))
        lists = self._lists.get(name, {})
        # OCR turns the numerals of a formula, such as (I+II), into stray letters.
        for text in dict.fromkeys((plain, _STRAY_END.sub("", plain))):
            for meaning, patterns in lists.items():
                if _compiled(patterns).search(text):
                    return meaning
        return None

    def mentions(self, name: str, text: str) -> list[str]:
        """Every meaning of a list that a title mentions outside its asides, in the list's order."""
        plain = _compiled(self._labels.get("aside", ())).sub(" ", " ".join(words_of(self.mended(text))))
        lists = self._lists.get(name, {})
        return [meaning for meaning, words in lists.items() if _compiled(words).search(plain)]

    def marks(self, name: str, text: str) -> bool:
        """Whether the text has one of the class's `labels` of that name."""
        return bool(_compiled(self._labels.get(name, ())).search(label_key(self.mended(text))))
