"""What a word of flattened text looks like, apart from what it says."""

import re
import unicodedata
from functools import lru_cache

from msgspec import Struct

# Words that tie their neighbours together. Each is its own shape.
_JOINERS = re.compile("an?|and|a[st]|by|d[aeiu]|de[lr]|for|from|in|l[ae]|o[fnr]|per|the|to|van|von|vs|with")
_WORD_KINDS = {
    word: kind
    for kind, words in {
        "month": "january february march april may june july august september october november december "
        "jan feb mar apr jun jul aug sep sept oct nov dec",
        "unit": "am pm bps cm cr dr ft g ha km kg lb lbs m mg mi min ml mm mph s sec sq yr yrs days weeks "
        "months years thousand million billion thousands millions billions",
        "none": "n/a na n.a nd ns nm nil none tba tbd unknown yes",
    }.items()
    for word in words.split()
}
# What a word tends to do in a header: qualify the next word, or name a column of dates, figures or text.
_HEADER_ROLES = {
    word: role
    for role, words in {
        "qualifier": "accumulated actual annual available avg average beginning closing current daily due "
        "end ending former full gross high initial last low market max maximum mean median min "
        "minimum monthly net new next opening original other overall posted posting previous prior running "
        "start total transaction weighted",
        "when": "date dates day month period quarter season time week year years",
        "figure": "# % age amount area balance capacity change charge charges cost count credit credits "
        "debit debits deposit deposits fee fees height id income length no number payment payments percent "
        "percentage points position price qty quantity rank rate ratio rent score share shares size tax "
        "value volume weight withdrawal withdrawals",
        "remark": "comment comments note notes remark remarks",
        "text": "address author category city class code company country description details group item "
        "location method model name owner particulars place reference region result source state status "
        "title type unit",
    }.items()
    for word in words.split()
}
# What a word tends to do in the name of a person, a place or a firm.
_NAME_ROLES = {
    word: role
    for role, words in {
        "opens": "al central de der dr east eastern el fort great la lake las le los mount mr mrs ms "
        "national new north northern old port royal saint san santa sir south southern st the van von west "
        "western",
        "closes": "academy association ave avenue bank bay beach center centre church city club co college "
        "company corp corporation county district group hall hill hills ii iii inc institute island "
        "islands jr league limited llc ltd park party plc province rd republic river road school sr state "
        "states station street university valley",
        "country": "argentina australia austria belgium brazil bulgaria canada chile china colombia "
        "croatia cuba denmark egypt england ethiopia finland france germany greece hungary india indonesia "
        "iran ireland israel italy japan kenya korea malaysia mexico morocco netherlands nigeria norway "
        "pakistan peru philippines poland portugal romania russia scotland serbia singapore spain sweden "
        "switzerland thailand turkey ukraine usa venezuela vietnam wales",
    }.items()
    for word in words.split()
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
    role = _HEADER_ROLES.get(word.removesuffix("(s"), "other")
    return Token(text, word, kind, look, shape, role, _NAME_ROLES.get(word, "other"))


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
    if word in _WORD_KINDS and (len(word) > 1 or core.islower()):
        return _WORD_KINDS[word]
    letter = next(char for char in core if char.isalpha())
    if letter > _LAST_LATIN_OR_GREEK:
        return "script"
    if core.isupper():
        return "letter" if len(core) == 1 else "upper"
    return "capital" if letter.isupper() else "lower"
