"""What the agents are told about a class."""

from collections.abc import Iterable

from rowsmith.agents.choices import NONE
from rowsmith.core.table_class import TableClass

_EXAMPLES = 4


def brief(table_class: TableClass, agent: str) -> str:
    about = table_class.description or table_class.name.replace("-", " ")
    return f"{about}\n{table_class.briefs.get(agent, '')}".strip()


def such_as(words: Iterable[str]) -> str:
    plain = [word for word in words if "*" not in word][:_EXAMPLES]
    return f"such as {', '.join(plain)}" if plain else ""


def field_choices(table_class: TableClass) -> dict[str, str]:
    """The fields that a column can carry."""
    choices = {
        name: f"{field.type}{', may have several columns' if field.many else ''}; {such_as(field.words)}"
        for name, field in table_class.fields.items()
        if field.words and field.type != "list"
    }
    return choices | {NONE: "none of these, or it is not clear"}


def label_choices(table_class: TableClass) -> dict[str, str]:
    """Look-alikes are left out: they are the detector's to judge."""
    labels = table_class.labels
    choices = {name: such_as(words) for name, words in labels.items() if not name.startswith("look_alike")}
    return choices | {NONE: "none of these"}


def meaning_choices(table_class: TableClass, kind: str) -> dict[str, str]:
    choices = {name: such_as(words) for name, words in table_class.meanings[kind].items()}
    return choices | {NONE: "none of these, or it is not clear"}
