"""What a spec's expressions refer to."""

import ast
from functools import lru_cache
from typing import NamedTuple

from rowsmith.mapping.expression import parse


class Mentions(NamedTuple):
    names: tuple[str, ...]
    """Variables: `row`, `context`, `earlier` and other fields."""
    calls: tuple[str, ...]
    texts: tuple[str, ...]
    """Text literals: headers, keys of the context, names of fields."""


@lru_cache(maxsize=4096)
def mentions(expression: str) -> Mentions:
    nodes = list(ast.walk(parse(expression)))
    called = [node.func for node in nodes if isinstance(node, ast.Call)]
    return Mentions(
        names=tuple(node.id for node in nodes if isinstance(node, ast.Name) and node not in called),
        calls=tuple(node.id for node in called if isinstance(node, ast.Name)),
        texts=tuple(n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)),
    )
