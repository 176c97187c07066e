"""What a mapper script must satisfy before it is run or stored.

The sandbox is what makes a script safe. These rules make it portable between the sandboxes and repeatable.
"""

import ast
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

from rowsmith.mapping.script.layout import LINE_LENGTH

ALLOWED_IMPORTS = frozenset(
    {"collections", "dataclasses", "datetime", "decimal", "functools", "itertools", "json", "math", "re"}
    | {"typing", "unicodedata"}
)
"""The modules that both sandboxes have."""
_DYNAMIC = "reaches outside the table or builds code at run time"
_CLOCK = "depends on when or where the script runs"
_BANNED_NAMES = (
    dict.fromkeys(
        ("exec", "eval", "compile", "open", "input", "breakpoint", "globals", "locals", "vars"), _DYNAMIC
    )
    | dict.fromkeys(("getattr", "setattr", "delattr"), _DYNAMIC)
    | dict.fromkeys(("hash", "id"), _CLOCK)
)
_BANNED_ATTRIBUTES = dict.fromkeys(("now", "today", "utcnow", "astimezone", "fromtimestamp"), _CLOCK)
_MAIN_GUARD = "__name__ == '__main__'"
# Formatters write a space before the colon of a slice.
_STYLE_EXCEPTIONS = "E203"

Problem = tuple[int, str]


def lint_script(script: str) -> list[str]:
    """One line for each problem, such as `line 3: F821 undefined name 'x'`."""
    try:
        tree = ast.parse(script)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        cause = getattr(error, "msg", None) or "the script cannot be parsed"
        return [f"line {getattr(error, 'lineno', None) or 1}: E999 {cause}"]
    problems = _contract(tree) + _flake8(script)
    own = {
        node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    }
    own |= {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
    for top in tree.body:
        # No sandbox runs the main guard, so it may read standard input.
        guard = isinstance(top, ast.If) and ast.unparse(top.test) == _MAIN_GUARD
        for node in ast.walk(top):
            causes = _imports(node, guard) + _names(node, own & {"id", "hash", "input"})
            problems += [(getattr(node, "lineno", 1), cause) for cause in causes]
    return [f"line {line}: {cause}" for line, cause in sorted(set(problems))]


def _contract(tree: ast.Module) -> list[Problem]:
    for node in tree.body:
        if isinstance(node, ast.FunctionDef) and node.name == "map_table":
            positional = len(node.args.posonlyargs) + len(node.args.args)
            fits = positional - len(node.args.defaults) <= 1 <= positional
            return [] if fits else [(node.lineno, "map_table must take one argument, the table")]
    return [(1, "the script must define map_table(table)")]


def _imports(node: ast.AST, in_guard: bool) -> list[str]:
    if isinstance(node, ast.Import):
        modules = [alias.name for alias in node.names]
    elif isinstance(node, ast.ImportFrom):
        modules = ["." * node.level + (node.module or "")]
    else:
        return []
    allowed = ", ".join(sorted(ALLOWED_IMPORTS))
    return [
        f"{module} may not be imported; a script may use {allowed}"
        for module in modules
        if module not in ALLOWED_IMPORTS and not (in_guard and module == "sys")
    ]


def _names(node: ast.AST, variables: set[str]) -> list[str]:
    match node:
        case ast.Name(name) | ast.Attribute(attr=name) | ast.alias(name) if name.startswith("__"):
            return [] if name == "__name__" else [f"{name} {_DYNAMIC}"]
        case ast.Name(name) if name in _BANNED_NAMES and name not in variables:
            return [f"{name} {_BANNED_NAMES[name]}"]
        case ast.Attribute(attr=name) if name in _BANNED_ATTRIBUTES:
            return [f"{name} {_BANNED_ATTRIBUTES[name]}"]
        case ast.Yield() | ast.YieldFrom():
            return ["yield does not run in the embedded sandbox; return a list"]
    return []


@cache
def _flake8_setup() -> tuple[Any, Any]:
    from flake8.options.parse_args import parse_args

    return parse_args(  # type: ignore[no-any-return]
        ["--isolated", f"--max-line-length={LINE_LENGTH}", f"--extend-ignore={_STYLE_EXCEPTIONS}"]
    )


def _flake8(script: str) -> list[Problem]:
    """Run flake8's checkers directly: its reporter prints, and honours `noqa` comments."""
    from flake8.checker import FileChecker
    from flake8.style_guide import Decision, DecisionEngine

    plugins, options = _flake8_setup()
    options.disable_noqa = True
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "mapper.py"
        path.write_text(script, encoding="utf-8", newline="")
        _, results, _ = FileChecker(
            filename=str(path), plugins=plugins.checkers, options=options
        ).run_checks()
    decide = DecisionEngine(options).decision_for
    return [
        (line, f"{code} {text}") for code, line, _, text, _ in results if decide(code) is Decision.Selected
    ]
