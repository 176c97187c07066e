"""Codes of any numbering: `090`, `1.2.3`, `A01-2`, `(04)`."""

import re
from functools import lru_cache

from rowsmith.core.phrases import tokens

Key = tuple[str, ...]
"""A place in a tree that is the same in every table: a code, or else a name, for each level."""

_CODE = re.compile(r"\(?([A-Z]{0,3}\d+[A-Z]?(?:[-./:][A-Z]{0,3}\d+[A-Z]?)*)\)?[.:-]?|([A-Z]|[IVX]{2,4})[.)]")
_SEPARATOR = re.compile(r"[-./:]")
_DASHES = str.maketrans("‐‑–−", "----")


def plain_dashes(text: str) -> str:
    return text.translate(_DASHES)


@lru_cache(maxsize=1 << 14)
def as_code(word: str) -> str | None:
    """The code that a word prints, without the brackets or the stop around it."""
    match = _CODE.fullmatch(plain_dashes(word))
    return match and (match[1] or match[2])


def segments(code: str) -> Key:
    return tuple(_SEPARATOR.split(code))


def separator(code: str) -> str:
    match = _SEPARATOR.search(code)
    return match[0] if match else ""


def pattern(code: str) -> str:
    """What the codes of one level share."""
    return re.sub(r"[A-Z]+", "A", re.sub(r"\d", "9", code))


def extends(code: str, shorter: str) -> bool:
    """Whether a code is a shorter one with more added: `2.1` and `2`, or `211` and `21`."""
    if not shorter or len(code) <= len(shorter) or not code.startswith(shorter):
        return False
    return not separator(code) or not code[len(shorter)].isalnum()


@lru_cache(maxsize=1 << 14)
def _level(heading: str) -> str:
    first, _, name = heading.partition(" ")
    code = as_code(first)
    if code is None:
        return " ".join(tokens(heading))
    own = segments(code)[-1]
    return own if name or own.strip("0") else ""


def key_of(headings: tuple[str, ...]) -> Key:
    """A level that is all zeros and has no name only pads a full code, so it is no part of the key."""
    return tuple(filter(None, map(_level, headings)))
