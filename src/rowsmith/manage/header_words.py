"""The headers under which a schema's property is likely to be printed."""

import re
from itertools import islice, product

from rowsmith.mapping.target.names import CENTS
from rowsmith.mapping.target.slots import Slot

Words = tuple[str, ...]

_WORD = re.compile(r"[A-Z]+(?![^\W\d_A-Z])|[A-Z]?[^\W\d_A-Z]+|\d+")
_QUOTED = re.compile(r'["“`]([^"”`]+)["”`]')
_SPELLINGS = (
    ("number", "no", "num"),
    ("quantity", "qty"),
    ("amount", "amt"),
    ("description", "desc"),
    ("reference", "ref"),
    ("account", "acct"),
    ("balance", "bal"),
    ("department", "dept"),
    ("invoice", "inv"),
    ("hours", "hrs"),
    ("percent", "pct"),
)
# A header often leaves out a last word that only says what kind of value it is: `Vendor` for `vendor_name`.
_KINDS = (("name",), ("number", "no", "num", "id", "code"), ("date",), ("amount", "amt"))
# A description longer than this is a sentence about the value, and its words could be other columns' headers.
_LONGEST_HEADER = 4
_MOST_SPELLINGS = 6


def split_words(text: str) -> Words:
    """`dueDate`, `due_date` and `Due Date` are all `due`, `date`."""
    return tuple(word.casefold() for word in _WORD.findall(text))


def name_words(slot: Slot, depth: int) -> Words:
    """The words of the slot's path below `depth`, without a unit such as cents."""
    words = split_words(" ".join(slot.path[depth:]))
    kept = tuple(word for word in words if word not in CENTS and word != "cents")
    return kept or words


def header_words(slot: Slot, depth: int) -> tuple[list[str], list[str]]:
    """The likely headers, the best first, and the words that show a header to be something else."""
    name = name_words(slot, depth)
    full = [split_words(slot.title), name, *_described(slot.description)]
    rivals = [word for kind in _KINDS if name[-1:] and name[-1] not in kind for word in kind]
    shortened = len(name) > 1 and any(name[-1] in kind for kind in _KINDS)
    phrases = [*full, name[:-1]] if shortened else full
    used = {word for phrase in full for word in phrase}
    headers = [" ".join(spelling) for phrase in phrases if phrase for spelling in _spellings(phrase)]
    return list(dict.fromkeys(headers)), [word for word in rivals if shortened and word not in used]


def _described(description: str) -> list[Words]:
    """What a description quotes, and its first clause where that is as short as a header."""
    clause = re.split(r'[.,;:("“`]', description)[0]
    quoted = _QUOTED.findall(description)
    phrases = [split_words(text) for text in quoted or [clause]]
    bare = [phrase[1:] if phrase[:1] in (("the",), ("a",), ("an",)) else phrase for phrase in phrases]
    return [phrase for phrase in bare if len(phrase) <= _LONGEST_HEADER]


def _spellings(phrase: Words) -> list[Words]:
    choices = [
        dict.fromkeys([word, *(other for group in _SPELLINGS if word in group for other in group)])
        for word in phrase
    ]
    return list(islice(product(*choices), _MOST_SPELLINGS))
