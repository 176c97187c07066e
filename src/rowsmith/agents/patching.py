"""Put a model's functions into the emitted script, with the helpers that they call."""

import ast

import msgspec

from rowsmith.core.errors import MapperError
from rowsmith.mapping.script.layout import statement
from rowsmith.mapping.script.library import borrow, global_names, public_functions
from rowsmith.mapping.script.terms import TERMS, Terms

_COMMENT = (
    "# What this script decides beyond the rules. In all else it must agree with the script that they write."
)


def own_functions(script: str) -> dict[str, str]:
    """The emitted script's functions that are not helpers, by name."""
    functions = [node for node in ast.parse(script).body if isinstance(node, ast.FunctionDef)]
    last = [node.name for node in functions].index("map_table")
    return {node.name: _source(script, node) for node in functions[: last + 1]}


def helper_lines(script: str) -> str:
    """The signatures of the helpers that read printed text, and of those that the script calls."""
    called = {*global_names("\n".join(own_functions(script).values())), "cell", "to_money", "to_date"}
    lines = []
    for name, definition in public_functions().items():
        if name in called and isinstance(node := definition.node, ast.FunctionDef):
            arguments = ", ".join(argument.arg for argument in node.args.args)
            summary = (ast.get_docstring(node) or "").partition("\n")[0]
            lines.append(f"{name}({arguments}{', ...' if node.args.vararg else ''}) {summary}".strip())
    return "\n".join(lines)


def patched(script: str, code: str, terms: Terms) -> str:
    """Raises `MapperError` for code that is not a set of definitions."""
    try:
        nodes = ast.parse(code).body
    except (SyntaxError, ValueError, RecursionError) as error:
        raise MapperError("mapper-lint", f"E999 {error}") from error
    functions, constants, asked = own_functions(script), [], []
    for node in nodes:
        if isinstance(node, ast.FunctionDef):
            functions[node.name] = _source(code, node)
        elif isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) not in (TERMS, "HEADERS"):
            constants.append(_source(code, node))
        elif isinstance(node, ast.Import | ast.ImportFrom):
            asked.append(node)
        else:
            raise MapperError("mapper-lint", f"line {node.lineno} is not a function, a constant or an import")
    body = "\n".join([*constants, *functions.values()])
    defined = {*functions, *(constant.partition(" ")[0] for constant in constants)}
    imports, helpers = borrow(name for name in global_names(body) if name not in defined)
    emitted = ast.parse(script).body
    headers = next(node for node in emitted if isinstance(node, ast.Assign))
    declared = f"{_COMMENT}\n{statement(f'{TERMS} = ', repr(_plain(terms)), 0)}"
    top = [
        _source(script, emitted[0]),
        "\n".join(imports + _missing(asked, imports)),
        _source(script, headers),
    ]
    start = "\n\n".join(filter(None, [*top, declared, *constants]))
    return "\n\n\n".join([start, *functions.values(), *helpers, _source(script, emitted[-1])]) + "\n"


def _plain(terms: Terms) -> object:
    return msgspec.json.decode(msgspec.json.encode(terms))


def _missing(asked: list[ast.Import | ast.ImportFrom], imports: list[str]) -> list[str]:
    """The model's imports, but for the names that the helpers bring already."""
    nodes = [
        node for node in ast.parse("\n".join(imports)).body if isinstance(node, ast.Import | ast.ImportFrom)
    ]
    bound = {alias.asname or alias.name for node in nodes for alias in node.names}
    for node in asked:
        node.names = [alias for alias in node.names if (alias.asname or alias.name) not in bound]
    return [ast.unparse(node) for node in asked if node.names]


def _source(text: str, node: ast.stmt) -> str:
    start = min([node.lineno, *(decorator.lineno for decorator in getattr(node, "decorator_list", ()))])
    return "\n".join(line.rstrip() for line in text.split("\n")[start - 1 : node.end_lineno])
