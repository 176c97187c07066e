"""What a word of flattened text looks like, apart from what it says."""

import re
import unicodedata
from functools import lru_cache

from msgspec import Struct

# Words that tie their neighbours together. Each is its own shape.
_JOINERS = frozenset(
    ["a", "an", "and", "as", "at", "by", "da", "de", "del", "der", "di", "du", "for", "from", "in", "la", "le", "of", "on", "or", "per", "the", "to", "van", "von", "vs", "with"]
)
_WORD_KINDS = {
    word: kind
    for kind, words in {
        "month": "january february march april may june july august september october november december "
        "jan feb mar apr jun jul aug sep sept oct nov dec",
        "unit": "am pm bps cm cr dr ft g ha km kg lb lbs m mg mi min ml mm mph s sec sq yr yrs "
        "days weeks months years thousand million billion thousands millions billions",
        "none": "n/a na n.a nd ns nm nil none tba tbd unknown yes",
    }.items()
    for word in words.split()
}
# What a word tends to do in a header: qualify the next word, or name a column of dates, figures or text.
_HEADER_ROLES = {
    word: role
    for role, words in {
        "qualifier": "accumulated actual annual avg average beginning closing current due end ending first "
        "former full gross high initial last low market max maximum mean median min minimum monthly net new "
        "next opening original other overall previous prior second start third total weighted",
        "when": "date dates day month period quarter season time week year years",
        "figure": "# % age amount area balance capacity change charge charges cost count credit credits debit "
        "debits deposit deposits fee fees height id income length no number payment payments percent "
        "percentage points position price qty quantity rank rate ratio rent score share shares size tax "
        "value volume weight withdrawal withdrawals",
        "text": "address author category city class code comment comments company country description "
        "details group item location method model name note notes owner particulars place reference region "
        "remarks result source state status title type unit",
    }.items()
    for word in words.split()
}

_EDGES = re.compile(r"""([("'\[]*)(.*?)([)"'\],.:;*]*)""", re.DOTALL)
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
    role = _HEADER_ROLES.get(word.removesuffix("(s"), "other")
    return Token(text, word, kind, look, shape, role)


def _plain(char: str) -> str:
    category = unicodedata.category(char)
    return "-" if category == "Pd" or char == "−" else "$" if category == "Sc" else char


def _mask(char: str) -> str:
    if char.isalpha():
        return "A" if char.isupper() else "a" if char.islower() else "x"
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
    if core in _JOINERS:
        return "joiner"
    if word in _WORD_KINDS and (len(word) > 1 or core.islower()):
        return _WORD_KINDS[word]
    if core.isupper():
        return "letter" if len(core) == 1 else "upper"
    letter = next(char for char in core if char.isalpha())
    return "capital" if letter.isupper() else "lower" if letter.islower() else "script"
