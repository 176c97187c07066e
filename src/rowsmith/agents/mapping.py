"""Agent 4, phase 1: the mapping spec for what the rules cannot bind, and for the user's notes."""

import json
from collections import Counter
from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from rowsmith.agents.briefs import brief
from rowsmith.agents.choices import NONE, Quiz, confirm
from rowsmith.agents.client import Client
from rowsmith.agents.prompt import Prompt, compact, quote, sections
from rowsmith.core.errors import ModelError
from rowsmith.core.spec import Entry, Spec
from rowsmith.core.table import Table
from rowsmith.core.table_class import TableClass
from rowsmith.mapping.expression import evaluate
from rowsmith.mapping.script.terms import Terms
from rowsmith.mapping.target import Target
from rowsmith.mapping.target.slots import Slot

COMPUTED = "computed"
SAMPLE_ROWS = 4
# A column with no more distinct values than this is shown whole, so that no rare code is missed.
DISTINCT_VALUES = 24
_OTHER_VALUES = 4
_CONTROLS = 4


class Property(Struct, frozen=True):
    name: str
    source: str
    rule: str
    because: str
    samples: list[str]


class Answer(Struct, frozen=True):
    properties: list[Property]
    leave_out: str
    impossible: str


class Mapping(Struct, frozen=True):
    terms: Terms
    rules: dict[str, str]
    samples: dict[tuple[int, ...], dict[str, Any]]
    """The computed values that the script must give for some rows, which were worked out without it."""


def open_slots(target: Target, spec: Spec) -> list[Slot]:
    """The properties whose meaning the rules do not know."""
    known = {*target.filled(spec), *(binding.path for binding in target.bindings if binding.kind == "field")}
    return [slot for slot in _slots(target) if slot.path not in known]


def plan_mapping(
    client: Client, table_class: TableClass, target: Target, notes: str, table: Table, spec: Spec
) -> Mapping:
    entries = evaluate(spec, table.mapper_input(), 0)
    samples = entries[:: max(1, len(entries) // SAMPLE_ROWS)][:SAMPLE_ROWS]
    unfilled = {slot.dotted: slot for slot in open_slots(target, spec)}
    offered = [name for name in target.offered if name in spec.steps]
    material = sections(
        the_kind_of_table=brief(table_class, "codegen"),
        schema=compact(target.schema),
        notes=notes,
        not_filled_yet=", ".join(unfilled),
        fields=", ".join(offered),
        distinct_values=quote(_distinct_values(table)),
        sample_rows=quote("\n".join(_sample(entry, offered) for entry in samples)),
    )

    def accept(answer: Answer) -> Answer:
        if _quotes(answer.impossible, notes):
            raise ModelError("notes-impossible", f"the schema has no place for {answer.impossible!r}")
        for found in answer.properties:
            if found.name not in unfilled and not _quotes(found.because, notes):
                raise ModelError(
                    "bad-answer", f"it would change {found.name}, which the notes do not ask for"
                )
        if notes and not any(
            _quotes(text, notes) for text in (answer.leave_out, *(p.because for p in answer.properties))
        ):
            raise ModelError("bad-answer", "it made nothing of the notes")
        _expected(answer, samples, target)
        return answer

    choices = {"name": [slot.dotted for slot in _slots(target)], "source": [*offered, COMPUTED, NONE]}
    answer = client.ask(Prompt("mapping", material, Answer, 2000, choices), accept)
    sources = {found.name: found.source for found in answer.properties if found.source != NONE}
    guessed = {
        p.name: p.source for p in answer.properties if p.name in sources and not _quotes(p.because, notes)
    }
    if guessed:
        agreed = _confirmed(client, table_class, table, offered, unfilled, guessed)
        sources = {name: source for name, source in sources.items() if name in agreed or name not in guessed}
    rules = {found.name: found.rule for found in answer.properties if sources.get(found.name) == COMPUTED}
    maps = {name: source for name, source in sources.items() if source != COMPUTED}
    terms = Terms(maps, tuple(rules), _quotes(answer.leave_out, notes))
    expected = _expected(answer, samples, target)
    expected = {
        rows: {name: values[name] for name in rules if name in values} for rows, values in expected.items()
    }
    return Mapping(
        terms, rules | ({"Rows to leave out": answer.leave_out} if terms.drops_rows else {}), expected
    )


def _slots(target: Target) -> list[Slot]:
    outer = [slot for slot in target.root.leaves() if slot.path != target.rows_path]
    return outer + (target.rows.leaves() if target.rows_path else [])


def _quotes(text: str, notes: str) -> bool:
    return bool(text.strip()) and " ".join(text.casefold().split()).strip(".") in " ".join(
        notes.casefold().split()
    )


def _sample(entry: Entry, offered: Sequence[str]) -> str:
    return compact({name: entry.fields[name] for name in offered if entry.fields[name] is not None})


def _distinct_values(table: Table) -> str:
    counts: dict[str, Counter[str]] = {}
    for row in table.rows:
        subrows = (sub.values for subs in row.subtables.values() for sub in subs)
        for values in (row.values, row.extra_data, *subrows) if row.kind == "data" else ():
            for header, text in values.items():
                counts.setdefault(header, Counter())[text[:60]] += 1
    lines = []
    for header, texts in counts.items():
        whole = len(texts) <= DISTINCT_VALUES and any(map(str.isalpha, "".join(texts)))
        common = [text for text, _ in texts.most_common(DISTINCT_VALUES if whole else _OTHER_VALUES)]
        lines.append(f"{header}: {compact(common)}{'' if len(common) == len(texts) else ' and others'}")
    return "\n".join(lines)


def _expected(
    answer: Answer, samples: Sequence[Entry], target: Target
) -> dict[tuple[int, ...], dict[str, Any]]:
    in_rows = {slot.dotted for slot in target.rows.leaves()}
    computed = [found for found in answer.properties if found.source == COMPUTED and found.name in in_rows]
    if any(len(found.samples) != len(samples) for found in computed):
        raise ModelError("bad-answer", "it did not work out each sample row")
    return {
        entry.rows: {found.name: _value(found.samples[at]) for found in computed}
        for at, entry in enumerate(samples)
    }


def _value(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return text


def _confirmed(
    client: Client,
    table_class: TableClass,
    table: Table,
    offered: Sequence[str],
    slots: dict[str, Slot],
    guessed: dict[str, str],
) -> set[str]:
    """The properties whose source the model names again. No sum shows that a name was understood."""
    choices = dict.fromkeys(offered, "") | {
        COMPUTED: f"worked out from those, or taken from a column of {compact(table.blueprint.headers)}",
        NONE: "such a document cannot give it",
    }
    items = {
        name: f"{name} ({'/'.join(slots[name].types)}) {slots[name].description}".strip() for name in guessed
    }
    controls = {f"{name}*": name for name in offered[:_CONTROLS]}
    quiz = Quiz("source", "Which field is this property of a record?", choices, items | controls)
    first, known = ({("source", item): pick for item, pick in part.items()} for part in (guessed, controls))
    return {name for _, name in confirm(client, brief(table_class, "codegen"), [quiz], first, known)}
