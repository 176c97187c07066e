"""What a word of flattened text looks like, apart from what it says."""

import re
import tomllib
import unicodedata
from functools import lru_cache
from pathlib import Path

from msgspec import Struct

# Words that tie their neighbours together. Each is its own shape.
_JOINERS = re.compile("an?|and|a[st]|by|d[aeiu]|de[lr]|for|from|in|l[ae]|o[fnr]|per|the|to|van|von|vs|with")
_WORDS: dict[str, dict[str, str]] = {
    aspect: {word: name for name, words in lists.items() for word in words.split()}
    for aspect, lists in tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8")).items()
}

_EDGES = re.compile(r"""([("'\[]*)(.*[^)"'\],.:;*]|)([)"'\],.:;*]*)""", re.DOTALL)
_YEAR = re.compile(r"(1[6-9]|20)\d\d")
_FIGURE_KINDS = (
    ("year", _YEAR),
    ("small", re.compile(r"\d\d?")),
    ("whole", re.compile(r"\d+")),
    ("date", re.compile(r"\d{1,4}([-/.])\w{1,3}\1\d{2,4}")),
    ("years", re.compile(r"(1[6-9]|20)\d\d[-/]\d*")),
    ("percent", re.compile(r"[-+<>]?[\d.,]+\)?%")),
    ("amount", re.compile(r"[-+<>]?([A-Z]{0,3}\$)?[-(]?[\d.,]*\d-?|\$-+")),
    ("time", re.compile(r"\+?\d+:\d[\d:.]*")),
    ("pair", re.compile(r"[\d.,]+([-/±][\d.,]+)+%?")),
)
_RUNS = re.compile(r"(A)A+(?=A)|([ax])\2+|(9999)9+")
_THOUSANDS = re.compile(r"9{1,3}(,999)+")
_LOOK_ALIKES = str.maketrans("“”„‘’", '"""\'\'')
# Enough of a shape to tell kinds of value apart; the rest would only make each one unique.
_SHAPE_LENGTH = 12
_LAST_LATIN_OR_GREEK = "\u03ff"

FIGURES = frozenset({"small", "whole", "percent", "amount", "time", "pair", "dash"})


class Token(Struct, frozen=True, gc=False):
    text: str
    word: str
    """In lower case, without the punctuation around it."""
    kind: str
    """A broad class, such as `capital`, `year` or `amount`."""
    look: str
    """The kind with the punctuation around it."""
    shape: str
    """Letters and digits masked, as in `Aa` or `(9.99)`."""
    role: str
    """What it tends to do in a header."""
    part: str
    """What it tends to do in a name."""


Words = tuple[Token, ...]


def tokenize(line: str) -> Words:
    return tuple([_token(text) for text in line.split()])


@lru_cache(maxsize=1 << 14)
def _token(text: str) -> Token:
    plain = "".join([_plain(char) for char in text.translate(_LOOK_ALIKES)])
    edges = _EDGES.fullmatch(plain)
    lead, core, tail = edges.groups() if edges and edges[2] else ("", plain, "")
    word = core.casefold()
    kind = _kind(core, word)
    look = f"{lead[:1]}{kind}{tail[-1:]}"
    if kind == "joiner":
        shape = word
    elif kind in ("month", "unit", "none", "year"):
        shape = look
    else:
        masked = _RUNS.sub(r"\1\2\3", "".join([_mask(char) for char in plain]))
        shape = _THOUSANDS.sub("9,999", masked)[:_SHAPE_LENGTH]
    role = _WORDS["role"].get(word) or _WORDS["role"].get(word.removesuffix("s").removesuffix("("), "other")
    return Token(text, word, kind, look, shape, role, _WORDS["part"].get(word, "other"))


def _plain(char: str) -> str:
    category = unicodedata.category(char)
    return "-" if category == "Pd" or char == "−" else "$" if category == "Sc" else char


def _mask(char: str) -> str:
    if char.isalpha():
        return "x" if char > _LAST_LATIN_OR_GREEK else "A" if char.isupper() else "a"
    return "9" if char.isdigit() else char


def _kind(core: str, word: str) -> str:
    if any(map(str.isdigit, core)):
        kind = next((kind for kind, pattern in _FIGURE_KINDS if pattern.fullmatch(core)), None)
        if kind == "amount" and word.endswith("$000"):
            return "currency"
        return kind or ("code" if core[0].isalpha() else "measure")
    if "$" in core:
        return "dash" if core.endswith("-") else "currency"
    if not any(map(str.isalpha, core)):
        return "dash" if not core.strip("-") else "mark"
    if _JOINERS.fullmatch(core):
        return "joiner"
    if word in _WORDS["kind"] and (len(word) > 1 or core.islower()):
        return _WORDS["kind"][word]
    letter = next(char for char in core if char.isalpha())
    if letter > _LAST_LATIN_OR_GREEK:
        return "script"
    if core.isupper():
        return "letter" if len(core) == 1 else "upper"
    return "capital" if letter.isupper() else "lower"
