"""Lay a generated expression out within the line length."""

import ast
import re

from rowsmith.mapping.expression import parse

LINE_LENGTH = 110
INDENT = "    "
_STRING = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*["]""")


def statement(start: str, expression: str | ast.expr, depth: int, end: str = "") -> str:
    """`start`, the expression and `end`, on one line where they fit."""
    node = parse(expression) if isinstance(expression, str) else expression
    margin = INDENT * depth
    line = f"{margin}{start}{_flat(node)}{end}"
    # A record reads best with one field to a line.
    if len(line) <= LINE_LENGTH and not (isinstance(node, ast.Dict) and start == "return "):
        return line
    opening, inner, closing = _broken(node, depth + 1)
    return "\n".join([f"{margin}{start}{opening}", *inner, f"{margin}{closing}{end}"]) if inner else line


def literal(text: str) -> str:
    shown = repr(text)
    return f'"{shown[1:-1]}"' if '"' not in text and "'" not in text else shown


def _flat(node: ast.expr) -> str:
    return _STRING.sub(lambda match: literal(ast.literal_eval(match[0])), ast.unparse(node))


def _broken(node: ast.expr, depth: int) -> tuple[str, list[str], str]:
    """The opening bracket, the lines inside, and the closing bracket."""
    match node:
        case ast.Call(func, args, keywords):
            lines = [statement("", arg, depth, ",") for arg in args]
            lines += [statement(f"{keyword.arg}=", keyword.value, depth, ",") for keyword in keywords]
            return f"{_flat(func)}(", lines, ")"
        case ast.List(items):
            return "[", [statement("", item, depth, ",") for item in items], "]"
        case ast.Tuple(items):
            return "(", [statement("", item, depth, ",") for item in items], ")"
        case ast.Dict(keys, values):
            pairs = [(key, value) for key, value in zip(keys, values, strict=True) if key]
            return "{", [line for key, value in pairs for line in _pair(key, value, depth)], "}"
        case ast.ListComp(item, [loop]):
            source = statement(f"for {_flat(loop.target)} in ", loop.iter, depth)
            return "[", [statement("", item, depth), source], "]"
        case ast.Subscript(value, key):
            return f"{_flat(value)}[", [statement("", key, depth)], "]"
        case ast.Constant(str(text)):
            return "(", [INDENT * depth + literal(piece) for piece in _pieces(text, depth)], ")"
    return "(", [INDENT * depth + _flat(node)], ")"


def _pair(key: ast.expr, value: ast.expr, depth: int) -> list[str]:
    start = f"{_flat(key)}: "
    if len(INDENT * depth + start) <= LINE_LENGTH * 2 // 3:
        return [statement(start, value, depth, ",")]
    return [statement("", key, depth, ": ("), statement("", value, depth + 1), f"{INDENT * depth}),"]


def _pieces(text: str, depth: int) -> list[str]:
    room = LINE_LENGTH - len(INDENT) * depth
    pieces = [""]
    for character in text:
        if len(repr(pieces[-1] + character)) > room:
            pieces.append("")
        pieces[-1] += character
    return pieces
