"""The lines of each kind of statement, and amounts for them that add up before they are rounded."""

import re
import tomllib
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from pathlib import Path
from random import Random

_LINE = re.compile(r"( *)(?:(\w+) (?:= ([^>|]+)|(-?\d+) )(?:> (-?)(\w+) )?)?\| (.+)")


@dataclass(frozen=True)
class FormLine:
    depth: int
    name: str
    """Empty for a heading."""
    formula: str
    size: int
    sign: int
    field: str
    labels: list[str]

    @property
    def per_share(self) -> bool:
        return self.field.startswith("eps")


def _line(text: str) -> FormLine:
    match = _LINE.fullmatch(text)
    if match is None:
        raise ValueError(f"forms.toml: {text!r} is not a line of a form")
    indent, name, formula, size, minus, field, labels = match.groups(default="")
    return FormLine(
        len(indent) // 2, name, formula, int(size or 0), -1 if minus else 1, field, labels.split(" | ")
    )


@cache
def forms() -> dict[str, dict[str, list[FormLine]]]:
    """The statements of each kind of company."""
    texts = tomllib.loads(Path(__file__).with_name("forms.toml").read_text(encoding="utf-8"))
    return {
        company: {name: [_line(line) for line in text.splitlines()] for name, text in statements.items()}
        for company, statements in texts.items()
    }


def amounts(lines: list[FormLine], scale: float, places: int, rng: Random) -> dict[str, Decimal]:
    """One column. Each line is rounded by itself, so a total may be a little off its printed lines."""
    named = {line.name: line for line in lines if line.name}

    @cache
    def exact(name: str) -> float:
        line = named[name]
        if line.formula:
            terms = re.findall(r"([-+]?) ?(\w+)", line.formula)
            return sum(-exact(term) if sign == "-" else exact(term) for sign, term in terms)
        return line.size * rng.uniform(0.8, 1.2) * (1 if line.per_share else scale)

    return {
        name: round(Decimal(exact(name)), 2 if line.per_share else places) for name, line in named.items()
    }
