"""Run a class's checks, and turn their outcome into a status."""

from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from msgspec.structs import replace

from rowsmith.checks import kinds
from rowsmith.core.errors import UsageError
from rowsmith.core.reading import Plan
from rowsmith.core.result import Check, Status
from rowsmith.core.table_class import CheckRule, TableClass

Kind = Callable[[CheckRule, Plan, TableClass], list[Check]]


@cache
def check_kind(name: str) -> Kind:
    known = [module.name for module in iter_modules(kinds.__path__)]
    if name not in known:
        raise UsageError(
            "bad-class", f"There is no kind of check called {name!r}. The kinds are {', '.join(known)}."
        )
    kind: Kind = import_module(f"{kinds.__name__}.{name}").check
    return kind


def class_checks(plan: Plan, table_class: TableClass) -> list[Check]:
    return [check for rule in table_class.checks for check in check_kind(rule.kind)(rule, plan, table_class)]


def is_complete(checks: Sequence[Check]) -> bool:
    return any(check.passed and check.complete for check in checks)


def settle(checks: Sequence[Check]) -> tuple[Status, list[Check], list[str]]:
    """The status, the checks as they stand, and the advisory findings that a proof has made warnings."""
    complete = is_complete(checks)
    standing, warnings = [], []
    for check in checks:
        if complete and check.advisory and check.findings:
            warnings += [
                f"Page {f.page}, line {f.line}: {f.message}" if f.line else f.message for f in check.findings
            ]
            standing.append(
                replace(
                    check, compared=max(0, check.compared - len(check.findings)), findings=(), complete=False
                )
            )
        else:
            standing.append(check)
    if any(check.findings for check in standing):
        return "review", standing, warnings
    return "verified" if complete else "unproven", standing, warnings
