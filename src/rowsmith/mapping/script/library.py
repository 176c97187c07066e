"""The reader functions as source text, so that a script can carry the ones that it calls."""

import ast
import symtable
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from rowsmith.core.errors import MapperError

_MAPPING = Path(__file__).resolve().parents[1]
_PACKAGE = _MAPPING.parent


class Definition(NamedTuple):
    """A top-level function, class or constant, or one name imported from the standard library."""

    module: str
    name: str
    node: ast.stmt


class _Module(NamedTuple):
    lines: list[bytes]
    own: dict[str, Definition]
    borrowed: dict[str, tuple[str, str]]


def borrow(names: Iterable[str]) -> tuple[list[str], list[str]]:
    """The import lines and the source blocks that the names need. Unknown names are left for the lint."""
    needed = _closure(names)
    imports: dict[str, set[str]] = {}
    blocks: list[str] = []
    constant_before = False
    for definition in needed:
        node = definition.node
        if isinstance(node, ast.Import | ast.ImportFrom):
            alias = next(ast.unparse(a) for a in node.names if (a.asname or a.name) == definition.name)
            start = f"from {node.module} import" if isinstance(node, ast.ImportFrom) else f"import {alias}"
            imports.setdefault(start, set()).update([alias] if isinstance(node, ast.ImportFrom) else [])
            continue
        constant = not isinstance(node, ast.FunctionDef | ast.ClassDef)
        if constant and constant_before:
            blocks[-1] += "\n" + _source(definition)
        else:
            blocks.append(_source(definition))
        constant_before = constant
    ordered = sorted(imports, key=lambda start: (start.startswith("from"), start))
    return [f"{start} {', '.join(sorted(imports[start]))}".strip() for start in ordered], blocks


def texts_in(names: Iterable[str]) -> set[str]:
    """Every text literal in these functions and those that they call."""
    nodes = (node for definition in _closure(names) for node in ast.walk(definition.node))
    return {node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}


def global_names(source: str) -> list[str]:
    """The names that the source reads from its module."""
    tables = [symtable.symtable(source, "<mapper>", "exec")]
    for table in tables:
        tables += table.get_children()
    symbols = (symbol for table in tables for symbol in table.get_symbols())
    return list(dict.fromkeys(s.get_name() for s in symbols if s.is_global() and s.is_referenced()))


def public_functions() -> dict[str, Definition]:
    return {
        name: definition
        for module in _modules().values()
        for name, definition in module.own.items()
        if isinstance(definition.node, ast.FunctionDef) and not name.startswith("_")
    }


def _closure(names: Iterable[str]) -> list[Definition]:
    """The definitions behind the names, each after those that it uses."""
    ordered: list[Definition] = []
    seen: dict[str, Definition] = {}

    def visit(definition: Definition) -> None:
        if first := seen.get(definition.name):
            if first is not definition and _identity(first) != _identity(definition):
                where = f"{first.module} and {definition.module}"
                raise MapperError("lint", f"{where} both define {first.name}, so no script can use both.")
            return
        seen[definition.name] = definition
        for used in _uses(definition):
            visit(used)
        ordered.append(definition)

    public = public_functions()
    for name in names:
        if name in public:
            visit(public[name])
    return ordered


def _identity(definition: Definition) -> str:
    node = definition.node
    return f"from {node.module}" if isinstance(node, ast.ImportFrom) else ast.dump(node)


@cache
def _uses(definition: Definition) -> list[Definition]:
    if isinstance(definition.node, ast.Import | ast.ImportFrom):
        return []
    found = (_find(definition.module, name) for name in global_names(_source(definition)))
    return [used for used in found if used]


def _find(module: str, name: str) -> Definition | None:
    if (found := _modules().get(module)) is None:
        return None
    return _find(*found.borrowed[name]) if name in found.borrowed else found.own.get(name)


@cache
def _modules() -> dict[str, _Module]:
    paths = [
        _PACKAGE / "core" / "values.py",
        *sorted(_MAPPING.glob("readers/*.py")),
        _MAPPING / "target" / "conversions.py",
    ]
    names = [".".join(path.relative_to(_PACKAGE.parent).with_suffix("").parts) for path in paths]
    return {
        name: _read(name, path.read_text(encoding="utf-8")) for name, path in zip(names, paths, strict=True)
    }


def _read(name: str, source: str) -> _Module:
    module = _Module(source.encode().splitlines(keepends=True), {}, {})
    for node in ast.parse(source).body:
        match node:
            case ast.ImportFrom(str(origin), aliases) if origin.startswith("rowsmith"):
                module.borrowed.update({alias.name: (origin, alias.name) for alias in aliases})
            case ast.Import(aliases) | ast.ImportFrom(names=aliases):
                for bound in (alias.asname or alias.name for alias in aliases):
                    module.own[bound] = Definition(name, bound, node)
            case (
                ast.FunctionDef(name=bound)
                | ast.ClassDef(name=bound)
                | ast.Assign([ast.Name(bound)])
                | ast.AnnAssign(ast.Name(bound))
            ):
                module.own[bound] = Definition(name, bound, node)
    return module


@cache
def _source(definition: Definition) -> str:
    """The definition as it is written, with the comments above it and without type annotations."""
    node, lines = definition.node, _modules()[definition.module].lines
    first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ()))) - 1
    while first and lines[first - 1].startswith(b"#"):
        first -= 1
    kept = list(lines[: node.end_lineno])
    fields = {child for part in ast.walk(node) if isinstance(part, ast.ClassDef) for child in part.body}
    for part in ast.walk(node):
        if isinstance(part, ast.FunctionDef):
            _plain_signature(part, kept)
        elif isinstance(part, ast.AnnAssign) and part not in fields:
            _plain_assignment(part, kept)
    return b"".join(kept[first:]).decode().rstrip()


def _plain_signature(function: ast.FunctionDef, lines: list[bytes]) -> None:
    arguments = function.args
    for argument in ast.walk(arguments):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    last = function.body[0].lineno - 1
    while lines[last - 1].lstrip().startswith(b"#"):
        last -= 1
    signature = f"{' ' * function.col_offset}def {function.name}({ast.unparse(arguments)}):\n"
    lines[function.lineno - 1 : last] = [signature.encode()] + [b""] * (last - function.lineno)


def _plain_assignment(assignment: ast.AnnAssign, lines: list[bytes]) -> None:
    first, last = assignment.lineno - 1, (assignment.annotation.end_lineno or assignment.lineno) - 1
    joined = (
        lines[first][: assignment.target.end_col_offset] + lines[last][assignment.annotation.end_col_offset :]
    )
    lines[first : last + 1] = [joined if assignment.value else b""] + [b""] * (last - first)
