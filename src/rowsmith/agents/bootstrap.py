"""Agent 0: what a model knows of a kind of document, added to the class that the rules draft."""

from collections import Counter

from msgspec import Struct
from msgspec.structs import replace

from rowsmith.agents.briefs import field_choices
from rowsmith.agents.choices import Quiz, confirm
from rowsmith.agents.client import Client
from rowsmith.agents.prompt import Prompt, compact, sections
from rowsmith.core.errors import ModelError
from rowsmith.core.phrases import tokens
from rowsmith.core.table_class import CheckRule, TableClass

MOST_WORDS = 8
LOOK_ALIKES = range(3, 6)
_FIGURES = ("money", "number", "integer")


class Headers(Struct, frozen=True):
    field: str
    headers: list[str]


class Knowledge(Struct, frozen=True):
    detector_brief: str
    look_alikes: list[str]
    structure_brief: str
    content_brief: str
    codegen_brief: str
    vocabulary: list[Headers]
    key: list[str]
    summed: list[str]
    total_labels: list[str]


def bootstrap(client: Client, draft: TableClass) -> TableClass:
    fields = {
        name: field.type for name, field in draft.fields.items() if field.words and field.type != "list"
    }
    material = sections(
        the_kind_of_table=f"{draft.name}: {draft.description}",
        schema=compact(draft.schema),
        fields=compact(fields),
    )
    names = list(fields)
    prompt = Prompt("bootstrap", material, Knowledge, 2500, {"field": names, "key": names, "summed": names})
    known = client.ask(prompt, _complete)
    briefs = {
        "detector": f"{known.detector_brief}\nNot: {'; '.join(known.look_alikes)}.",
        "structure": known.structure_brief,
        "content": known.content_brief,
        "codegen": known.codegen_brief,
    }
    table_class = replace(draft, briefs=briefs | draft.briefs)
    # A class made like another has that one's words and checks, which real documents have tried.
    return table_class if draft.briefs else _with_checks(_with_words(client, table_class, known), known)


def _complete(known: Knowledge) -> Knowledge:
    if len(set(known.look_alikes)) not in LOOK_ALIKES or not known.vocabulary or not known.detector_brief:
        raise ModelError("bad-answer", "it gave no brief, no header words, or not 3 to 5 look-alikes")
    return known


def _with_words(client: Client, draft: TableClass, known: Knowledge) -> TableClass:
    """A new word follows the schema's own. It is kept if the model names its field again from it alone."""
    taken = {tokens(word) for field in draft.fields.values() for word in field.words}
    offers = {
        (header.casefold().strip(), entry.field): tokens(header)
        for entry in known.vocabulary
        for header in entry.headers[:MOST_WORDS]
        if "*" not in header
    }
    claims = Counter(offers.values())
    words = {
        word: field for (word, field), key in offers.items() if key and claims[key] == 1 and key not in taken
    }
    own = {
        field.words[0]: name for name, field in draft.fields.items() if field.words and field.type != "list"
    }
    question = "Which field does a column with this header carry?"
    quiz = Quiz("header", question, field_choices(draft), {word: word for word in words | own})
    first, controls = ({("header", word): name for word, name in part.items()} for part in (words, own))
    agreed = confirm(client, draft.description or draft.name, [quiz], first, controls)
    fields = {
        name: replace(field, words=(*field.words, *(word for (_, word), of in agreed.items() if of == name)))
        for name, field in draft.fields.items()
    }
    return replace(draft, fields=fields)


def _with_checks(draft: TableClass, known: Knowledge) -> TableClass:
    """The model can add to what is checked, and take nothing away."""
    added = [name for name in known.summed if draft.fields[name].type in _FIGURES]
    drafted = [name for rule in draft.checks if rule.kind == "column_total" for name in rule.fields]
    summed = tuple(dict.fromkeys(drafted + added))
    others = [rule for rule in draft.checks if rule.kind != "column_total"]
    # A totals row prints figures too, so a figure is a poor sign that a row starts.
    keys = [name for name in known.key if draft.fields[name].type not in _FIGURES]
    totals = [label.casefold() for label in known.total_labels[:MOST_WORDS] if "*" not in label]
    return replace(
        draft,
        key=tuple(dict.fromkeys([*keys, *draft.key])),
        labels=draft.labels | {"total": tuple(dict.fromkeys([*draft.labels.get("total", ()), *totals]))},
        checks=(CheckRule("column_total", summed), *others) if summed else tuple(others),
    )
