"""What a script from a person or another store must pass before it is kept."""

import msgspec

from rowsmith.core.errors import MapperError
from rowsmith.mapping.script.lint import lint_script
from rowsmith.sandbox import Sandbox
from rowsmith.store import Trial
from rowsmith.store.versions import VersionFile

# Enough to start correcting with, and still one line.
_PROBLEMS_SHOWN = 5


class _Answer(msgspec.Struct):
    records: list[object]
    dropped: list[object]


def require_lint(script: str, name: str) -> None:
    if problems := lint_script(script):
        more = f"; and {len(problems) - _PROBLEMS_SHOWN} more" if len(problems) > _PROBLEMS_SHOWN else ""
        raise MapperError("mapper-lint", f"{name} is refused: {'; '.join(problems[:_PROBLEMS_SHOWN])}{more}.")


def try_on_empty_table(script: str, name: str, version: VersionFile, sandbox: Sandbox) -> Trial:
    """The trial that needs no document. The store keeps none, so it has no rows to offer."""
    context = {"set": version.target.get("sets", {})}
    table = msgspec.json.encode({"headers": version.headers, "context": context, "rows": []})
    try:
        answer = msgspec.json.decode(sandbox.run(script, table), type=_Answer)
    except MapperError as error:
        raise MapperError(error.cause, f"{name} is refused: on a table with no rows, {error}") from error
    except msgspec.DecodeError as error:
        cause = f'map_table must return {{"records": [...], "dropped": [...]}} ({error})'
        raise MapperError("mapper-contract", f"{name} is refused: {cause}.") from error
    return Trial(rows=0, records=len(answer.records), sandbox=sandbox.name)
