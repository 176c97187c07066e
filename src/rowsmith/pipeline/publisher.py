"""From a plan and its scripts' replies to a result: the checks run on what would be published."""

from collections.abc import Sequence

from msgspec.structs import replace

from rowsmith.checks.coverage import left_out_lines, page_numbers, printed_values
from rowsmith.checks.schema import SchemaCheck
from rowsmith.checks.verdict import class_checks, settle
from rowsmith.core.reading import Plan
from rowsmith.core.result import Check, Finding, Result
from rowsmith.core.spec import Entry
from rowsmith.core.table_class import TableClass
from rowsmith.mapping.published import Assembled, Mapped, assemble
from rowsmith.mapping.script.terms import Terms
from rowsmith.mapping.target import Target
from rowsmith.pipeline.compiler import Compiler, MapperRun

_UNPROVEN = Finding(
    "unproven", "The document prints too little to prove its rows complete, and --require verified was given."
)
_UNSTORED = "The store is read-only, so the mapper that was compiled for this layout is not kept."


def document_checks(
    plan: Plan, table_class: TableClass, entries: tuple[Entry, ...], doubts: Sequence[Finding] = ()
) -> list[Check]:
    """All but the schema's. `entries` are the plan's own, or carry the published values."""
    reading = plan.reading
    checks = class_checks(replace(plan, entries=entries), table_class)
    return [
        *checks,
        printed_values(plan, table_class, checks),
        left_out_lines(reading),
        page_numbers(reading),
        Check("reading", len(reading.tables), (*reading.doubts, *doubts)),
    ]


class Publisher:
    def __init__(self, table_class: TableClass, compiler: Compiler, require_verified: bool) -> None:
        self._class, self._compiler, self._require_verified = table_class, compiler, require_verified
        self._schema_check = SchemaCheck(compiler.target.schema)

    def publish(self, blank: Result, plan: Plan, runs: Sequence[MapperRun], more: list[Check]) -> Result:
        reading = plan.reading
        faults = tuple(dict.fromkeys(run.fault for run in runs if run.fault))
        mapper_checks = [Check("mapper", len(runs), faults)] if faults else []
        result = replace(
            blank,
            status="review",
            tables=reading.tables,
            left_out=reading.left_out,
            index=reading.index,
            checks=tuple(mapper_checks),
            mappers=tuple(dict.fromkeys(run.use for run in runs)),
            compiled=any(run.compiled for run in runs),
        )
        replies = [run.mapped for run in runs if run.mapped]
        if len(replies) < len(runs):
            return result
        target = self._compiler.target_for(Terms({k: v for run in runs for k, v in run.terms.maps.items()}))
        assembled = judged = _assemble(target, plan, replies)
        if any(run.oracle for run in runs):
            # Sums are done before the notes change values or leave rows out. All else has agreed.
            judged = _assemble(
                target, plan, [run.oracle or own for run, own in zip(runs, replies, strict=True)]
            )
        gaps = [target.unmapped(spec, run.terms.computed) for spec, run in zip(plan.specs, runs, strict=True)]
        required = dict.fromkeys(text for texts, _ in gaps for text in texts)
        unmapped = [Finding("field-unmapped", text) for text in required]
        checks = document_checks(plan, self._class, judged.entries, unmapped)
        checks += [*more, *mapper_checks, self._schema_check.check(assembled.records, assembled.provenance)]
        status, checks, warnings = settle(checks)
        if status == "unproven" and self._require_verified:
            status, checks = "review", [*checks, Check("proof", 1, (_UNPROVEN,))]
        warnings += [text for _, optional in gaps for text in optional]
        warnings += [_UNSTORED for run in runs if run.compiled and not run.use.version and not run.fault]
        if computed := list(dict.fromkeys(name for run in runs for name in run.terms.computed)):
            warnings.append(f"A model's code sets {', '.join(computed)}, which no arithmetic proves.")
            checks = _without_fields(checks, target, computed)
        return replace(
            result,
            status=status,
            records=assembled.records,
            provenance=assembled.provenance,
            checks=tuple(checks),
            warnings=tuple(dict.fromkeys([*reading.warnings, *warnings])),
            left_out=reading.left_out + assembled.dropped,
        )


def _assemble(target: Target, plan: Plan, replies: Sequence[Mapped]) -> Assembled:
    by_table = [[entry for entry in plan.entries if entry.table == at] for at in range(len(replies))]
    return assemble(target, plan.reading.tables, plan.specs, by_table, replies)


def _without_fields(checks: list[Check], target: Target, computed: list[str]) -> list[Check]:
    changed = {binding.field for binding in target.bindings if ".".join(binding.path) in computed}
    return [replace(check, fields=tuple(f for f in check.fields if f not in changed)) for check in checks]
