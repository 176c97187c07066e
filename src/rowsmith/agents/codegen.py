"""Agent 4, phase 2: the script. The one that the rules emit is its draft and its oracle."""

from collections import Counter
from collections.abc import Callable, Iterator

from msgspec import Struct

from rowsmith.agents.client import Client
from rowsmith.agents.mapping import Mapping
from rowsmith.agents.patching import helper_lines, own_functions, patched
from rowsmith.agents.prompt import Prompt, compact, quote, sections
from rowsmith.checks.schema import SchemaCheck
from rowsmith.core.errors import MapperError, ModelError
from rowsmith.core.spec import Spec
from rowsmith.core.table import Json, Table
from rowsmith.mapping.published import Mapped
from rowsmith.mapping.published.fields import row_items, value_at
from rowsmith.mapping.script.lint import lint_script
from rowsmith.mapping.script.terms import disagreement
from rowsmith.mapping.target import Target

ATTEMPTS = 3
# A text that this many rows print is a code, which a script may name. Any other may be a person's name.
CODE_ROWS = 3
_SHOWN_FAULTS = 8


class Code(Struct, frozen=True):
    code: str


class Task(Struct, frozen=True):
    mapping: Mapping
    notes: str
    target: Target
    table: Table
    spec: Spec
    draft: str
    """The emitted script."""
    run: Callable[[str], Mapped]
    """Runs a script on the table, in the sandbox."""


class _Faulty(ModelError):
    def __init__(self, code: str, faults: list[str]) -> None:
        super().__init__("bad-script", f"its script does not hold: {faults[0]}")
        self.code, self.faults = code, faults


def write_script(client: Client, task: Task) -> str:
    """Each attempt is shown the faults of the one before."""
    if not task.mapping.rules and not client.settings.always:
        return patched(task.draft, "", task.mapping.terms)
    oracle = task.run(task.draft)

    def accept(answer: Code) -> str:
        try:
            script = patched(task.draft, answer.code, task.mapping.terms)
            faults = _lint(script) or [
                *_kept_values(answer.code, task),
                *_trial(task.run(script), oracle, task),
            ]
        except MapperError as error:
            faults = [str(error)]
        if faults:
            raise _Faulty(answer.code, faults[:_SHOWN_FAULTS])
        return script

    def attempt(earlier: _Faulty | None) -> str:
        feedback = (
            sections(earlier_attempt=earlier.code, faults=quote("\n".join(earlier.faults))) if earlier else ""
        )
        return client.ask(Prompt("codegen", f"{_material(task)}\n\n{feedback}".strip(), Code, 3000), accept)

    earlier = None
    for _ in range(ATTEMPTS - 1):
        try:
            return attempt(earlier)
        except _Faulty as faulty:
            earlier = faulty
    return attempt(earlier)


def _material(task: Task) -> str:
    draft = "\n\n".join(own_functions(task.draft).values())
    unread = {name: step for name, step in task.spec.steps.items() if f'fields["{name}"] =' not in draft}
    rules = task.mapping.rules
    slots = [slot for slot in task.target.root.walk() if slot.dotted in rules]
    return sections(
        notes=task.notes,
        rules="\n".join(f"- {name}: {rule}" for name, rule in rules.items())
        or "None: the draft is complete.",
        allowed_values="\n".join(
            f"- {slot.dotted}: {compact(slot.enum or slot.types)}{' or null' if slot.nullable else ''}"
            for slot in slots
        ),
        headers=quote(compact(task.table.blueprint.headers)),
        draft=draft,
        other_fields_that_can_be_read="\n".join(f"{name} = {step}" for name, step in unread.items()),
        helpers=helper_lines(task.draft),
    )


def _lint(script: str) -> list[str]:
    """With the line's own text, since the model has not seen the whole script."""
    lines = script.split("\n")
    numbered = ((problem.split(":")[0].split()[1], problem) for problem in lint_script(script))
    return [
        f"{problem}, in: {lines[min(int(number), len(lines)) - 1].strip()[:120]}"
        for number, problem in numbered
    ]


def _kept_values(code: str, task: Task) -> Iterator[str]:
    """The store holds no document's names, dates or amounts."""
    counts = Counter(text for row in task.table.rows for text in row.values.values())
    given = f"{task.notes} {task.draft} {compact(task.target.schema)}".casefold()
    for text, count in counts.items():
        telling = " " in text.strip() or sum(map(str.isdigit, text)) > 3
        if (
            telling
            and count < CODE_ROWS
            and text.casefold() in code.casefold()
            and text.casefold() not in given
        ):
            yield f"{text!r} is this document's own; write a general rule"


def _trial(mapped: Mapped, oracle: Mapped, task: Task) -> Iterator[str]:
    if difference := disagreement(mapped, oracle, task.mapping.terms):
        yield f"it must agree with the draft, but {difference}"
        return
    values = _row_values(mapped, task.target)
    for rows, expected in task.mapping.samples.items():
        for name, wanted in expected.items() if rows in values else ():
            found = value_at(values[rows], tuple(name.split("."))[len(task.target.rows_path) :])
            if found != wanted and str(found) != str(wanted):
                printed = compact(task.table.rows[rows[0]].values)
                yield f"for the row {printed}, {name} is {found!r}, but by its rule it is {wanted!r}"
    findings = (
        SchemaCheck(task.target.schema).check([record.record for record in mapped.records], ()).findings
    )
    names = [name.rpartition(".")[2] for name in task.mapping.terms.computed]
    yield from (f.message for f in findings if any(f"{name}'" in f.message for name in names))


def _row_values(mapped: Mapped, target: Target) -> dict[tuple[int, ...], Json]:
    if not target.rows_path:
        return {record.rows: record.record for record in mapped.records}
    return {
        (row,): item
        for record in mapped.records
        for row, item in zip(record.rows, row_items(target, record.record), strict=False)
    }
