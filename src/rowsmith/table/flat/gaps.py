"""The odds that a space parts two cells, from the words beside it and from the table's other lines."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from statistics import median_low, mode

from rowsmith.table.flat.lines import values
from rowsmith.table.flat.tokens import FIGURES, Token, Words

_WORDY = frozenset({"capital", "lower", "upper", "letter", "joiner", "script"})
_ENDINGS = {
    "surname": (
        "ov",
        "ova",
        "ev",
        "eva",
        "son",
        "sen",
        "ski",
        "sky",
        "ska",
        "ez",
        "ić",
        "ini",
        "nko",
        "mann",
    ),
    "place": ("ia", "land", "ton", "burg", "ville", "ford", "shire", "field", "ham", "wood", "port"),
    "adjective": ("al", "an", "ary", "ic", "ive", "ous", "ish", "est"),
    "abstract": ("ion", "ity", "ment", "nce", "ncy", "ness", "age", "ure"),
    "agent": ("er", "or", "ist", "ent", "ant"),
    "participle": ("ed",),
    "gerund": ("ing",),
    "plural": ("s", "(s"),
}
_EDGE = Token("", "", "edge", "edge", "edge", "edge", "edge")


class Gaps:
    """The traits of each space in a table's lines."""

    def __init__(self, body: Sequence[Words], of_figures: bool) -> None:
        self._table = "figures" if of_figures else "text"
        self._rows = len(body)
        self._words = Counter(token.text for line in body for token in line)
        self._pairs = Counter((a.text, b.text) for line in body for a, b in pairwise(line))
        self._followers = Counter(a for a, _ in self._pairs)
        self._leaders = Counter(b for _, b in self._pairs)
        self._firsts = Counter(line[0].text for line in body)
        self._lasts = Counter(line[-1].text for line in body)
        self._places = Counter(
            place for line in body for i in range(1, len(line)) for place in _places(line, i)
        )
        self._tail = mode([_tail(line) for line in body] or [0])
        self._length = median_low([len(line) for line in body] or [0])

    def of_row(self, line: Words) -> Iterator[list[str]]:
        tail = _tail(line)
        figures = list(accumulate(reversed(values(line))))[::-1]
        runs = _runs(line)
        for index, traits in enumerate(_local_traits(line), 1):
            a, b = line[index - 1], line[index]
            kinds = f"{family(a)} {family(b)}"
            ahead, behind = (_level(self._places[place] / self._rows) for place in _places(line, index))
            both = self._pairs[a.text, b.text]
            left, right = _loyalty(both, self._words[a.text]), _loyalty(both, self._words[b.text])
            in_tail = figures[index] <= tail and figures[index] - self._tail
            yield [
                *traits,
                f"{self._table} {a.kind} {b.kind}",
                f"{self._table} after {a.shape}",
                f"{self._table} before {b.shape}",
                f"{self._table} marks {_mark(a.shape[-1])} {_mark(b.shape[0])} {family(a)}",
                f"endings {ending(a)} {kinds}",
                f"next endings {ending(b)} {kinds}",
                f"{self._table} index {min(index, 4)} {kinds}",
                f"{self._table} left {min(len(line) - index, 3)} {kinds}",
                f"{self._table} tail {_clamp(in_tail, 2)} {figures[index] <= tail} {kinds}",
                f"longer {_clamp(len(line) - self._length, 2)} {kinds}",
                f"place {ahead} {behind} {kinds}",
                f"pair {left} {right} {kinds}",
                f"pair {left} {right}",
                f"followers {_many(self._followers[a.text])} {_many(self._leaders[b.text])} {kinds}",
                f"ends {self._lasts[a.text] > 0} {self._firsts[b.text] > 0} {kinds}",
                f"parts {a.part} {b.part} {kinds}",
                f"part after {a.part}",
                f"part before {b.part}",
                f"part next {line[index + 1].part if index + 1 < len(line) else ''} {kinds}",
                f"part second {line[index - 2].part if index > 1 else ''} {b.part == 'other'} {kinds}",
                f"lengths {min(len(a.word), 9) // 2} {kinds}",
                f"next lengths {min(len(b.word), 9) // 2} {kinds}",
                f"{self._table} run {runs[index]}",
                f"run {runs[index]} {left} {right}",
            ]

    def of_heading(self, line: Words, inside: bool = False) -> Iterator[list[str]]:
        """`inside` says that the line is below the first row, where most are titles of sections."""
        table = "inside" if inside else self._table
        words = Counter(token.text for token in line)
        pairs = Counter((a.text, b.text) for a, b in pairwise(line))
        padded = (_EDGE, *line, _EDGE)
        # A word that comes back with different words after it, as a spanning header does, opens cells.
        firsts = {word for word, count in Counter(a for a, _ in pairs).items() if count > 1}
        # Where some words are in lower case, a capital opens a cell.
        cased = any(token.kind == "lower" for token in line)
        for index, traits in enumerate(_local_traits(line), 1):
            a, b = line[index - 1], line[index]
            before, _, _, after = padded[index - 1 : index + 3]
            looks = f"{b.look == line[0].look} {a.look == line[-1].look} {a.look == b.look}"
            roles = f"{broad_role(a)} {broad_role(b)}"
            again = f"{words[a.text] > 1} {words[b.text] > 1} {pairs[a.text, b.text] > 1}"
            yield [
                *traits,
                f"head {table}",
                f"head {table} {a.look} {b.look}",
                f"head {table} {family(a)} {family(b)}",
                f"head after {a.look}",
                f"head before {b.look}",
                f"head second {before.kind} {family(b)}",
                f"head roles {a.role} {b.role}",
                f"head four roles {before.role == 'qualifier'} {roles} {broad_role(after)}",
                f"head length {_clamp(len(line) - self._length, 2)} {roles}",
                f"head first again {b.text in firsts} {a.text in firsts} {pairs[b.text, after.text] > 1}",
                f"head pair again {pairs[before.text, a.text] > 1} {pairs[a.text, b.text] > 1}",
                f"head case {cased} {a.kind} {b.kind}",
                f"head {table} known {roles} {family(b)}",
                f"head {table} words {min(len(line), 6)} {family(b)}",
                f"head {table} cells {_clamp(len(line) - self._tail, 3)}",
                f"head role after {a.role} {b.kind}",
                f"head role before {a.kind} {b.role}",
                f"head {table} again {again}",
                f"head restarts {b.text == line[0].text} {a.text == line[-1].text}",
                f"head {table} same look {looks}",
                f"head {table} index {min(index, 3)} {min(len(line) - index, 3)}",
                f"head {table} colon {line[-1].text.endswith(':')}",
                f"head ending {ending(a)} {family(b)}",
                f"head next ending {family(a)} {ending(b)}",
                f"head ending role {ending(a)} {b.role}",
                f"head short {len(a.text) < 4} {len(b.text) < 4}",
            ]


def inseparable(a: Token, b: Token) -> bool:
    """Whether two words of a row are one value, as a currency sign and its amount are."""
    if {a.shape, b.shape} & {"=", "×", "&"}:
        return True
    if a.shape in ("$", "($", "$(", "±"):
        return b.kind in FIGURES or b.kind in ("year", "measure")
    return a.kind in FIGURES and b.shape in ("%", "%)", "±", ")")


def _local_traits(line: Words) -> Iterator[list[str]]:
    padded = (_EDGE, *line, _EDGE)
    enclosed = _enclosed(line)
    for index in range(1, len(line)):
        before, a, b, after = padded[index - 1 : index + 3]
        yield [
            "any",
            f"after {a.shape}",
            f"before {b.shape}",
            f"after look {a.look}",
            f"before look {b.look}",
            f"shapes {a.shape} {b.shape}",
            f"looks {a.look} {b.look}",
            f"families {family(a)} {family(b)} {a.shape == b.shape}",
            f"three before {before.look} {a.kind} {family(b)}",
            f"three after {family(a)} {b.kind} {after.look}",
            f"four {family(before)} {family(a)} {family(b)} {family(after)}",
            f"marks {_mark(a.shape[-1])} {_mark(b.shape[0])}",
            f"enclosed {enclosed[index - 1]}",
            f"twice {a.text == b.text}",
            f"marks and families {_mark(a.shape[-1])} {_mark(b.shape[0])} {family(a)} {family(b)}",
        ]


def _enclosed(line: Words) -> list[bool]:
    """For the space after each word, whether it is inside brackets or quotes that the line closes."""
    depths = list(accumulate(sum(map(t.text.count, "([“")) - sum(map(t.text.count, ")]”")) for t in line))
    quotes = list(accumulate(token.text.count('"') for token in line))
    return [
        (depth > 0 and depths[-1] == 0) or (count % 2 == 1 and quotes[-1] % 2 == 0)
        for depth, count in zip(depths, quotes, strict=True)
    ]


def _runs(line: Words) -> list[str]:
    """For each word inside a run of words, how far it is from either end of the run."""
    places = []
    for wordy, group in groupby(token.kind in _WORDY for token in line):
        size = len(list(group))
        places += [f"{min(i, 4)} {min(size - i, 4)}" if wordy and i else "none" for i in range(size)]
    return places


def _tail(line: Words) -> int:
    """How many figures follow the line's last word."""
    start = max((index for index, token in enumerate(line) if token.kind in _WORDY), default=0)
    return sum(values(line)[start:])


def _places(line: Words, index: int) -> list[tuple[int, str, str]]:
    return [(place, line[index - 1].kind, line[index].kind) for place in (index, index - len(line))]


def family(token: Token) -> str:
    if token.kind in ("capital", "upper", "letter"):
        return "name"
    if token.kind in ("small", "whole", "amount", "percent", "pair", "time", "date", "years", "measure"):
        return "figure"
    return "lower" if token.kind == "joiner" else token.kind


def ending(token: Token) -> str:
    """A hint at the part of speech: plurals and agents end a phrase more often than adjectives do."""
    return next((kind for kind, endings in _ENDINGS.items() if token.word[2:].endswith(endings)), "other")


def broad_role(token: Token) -> str:
    return token.role if token.role in ("other", "qualifier", "edge") else "noun"


def _mark(char: str) -> str:
    return "" if char.isalnum() else char


def _loyalty(together: int, alone: int) -> str:
    """How steadily a word keeps the same neighbour."""
    if alone < 2:
        return "once"
    return f"{'always' if together == alone else 'often' if together > 1 else 'never'} {alone > 3}"


def _level(share: float) -> int:
    return (share > 0.3) + (share > 0.8)


def _many(count: int) -> int:
    return (count > 1) + (count > 3)


def _clamp(value: int, limit: int) -> int:
    return max(-limit, min(limit, value))
