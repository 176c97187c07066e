"""Multiple choice: the form in which even a small model can answer, and in which answers can be compared."""

import zlib
from collections.abc import Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from rowsmith.agents.client import Client
from rowsmith.agents.prompt import Prompt, quote, sections
from rowsmith.core.errors import ModelError

NONE = "none"
# A model that changes more of its answers than this, when asked again in another order, is guessing.
CHANGED_SHARE = 0.25
_TOKENS_PER_ANSWER = 20

Picks = dict[tuple[str, str], str]
"""The choice made for each quiz, by its name, and item."""


class Quiz(Struct, frozen=True):
    """One question, put about each of several things that a document prints."""

    name: str
    question: str
    choices: Mapping[str, str]
    """Each with its explanation, which may be empty."""
    items: Mapping[str, str]
    """Each as it is shown."""


def listed(choices: Mapping[str, str]) -> str:
    return "\n".join(f"- {name}: {text}" if text else f"- {name}" for name, text in choices.items())


def choose(
    client: Client, agent: str, brief: str, quizzes: Sequence[Quiz], model: str | None = None
) -> Picks:
    quizzes = [quiz for quiz in quizzes if quiz.items]
    asked = dict(enumerate(((quiz, item) for quiz in quizzes for item in quiz.items), 1))
    if not asked:
        return {}
    parts = {"the_kind_of_table": brief}
    for place, quiz in enumerate(quizzes, 1):
        items = "\n".join(f"Item {n}: {quiz.items[item]}" for n, (of, item) in asked.items() if of is quiz)
        parts[f"question_{place}"] = f"{quiz.question}\nChoices:\n{listed(quiz.choices)}\n{quote(items)}"

    def accept(answer: dict[str, str]) -> Picks:
        return {(quiz.name, item): answer[str(number)] for number, (quiz, item) in asked.items()}

    # With a property for each item, a server that enforces the form cannot let a small model ramble or skip.
    allowed = {str(number): list(quiz.choices) for number, (quiz, _) in asked.items()}
    prompt = Prompt(agent, sections(**parts), dict[str, str], 100 + _TOKENS_PER_ANSWER * len(asked), allowed)
    return client.ask(prompt, accept, model)


def confirm(client: Client, brief: str, quizzes: Sequence[Quiz], first: Picks, known: Picks) -> Picks:
    """The picks of `first` that the model repeats when items and choices come in another order.

    `known` holds items whose answers the class's words already give. They show whether it can do the task.
    """
    second = choose(client, "opinion", brief, [_reordered(quiz) for quiz in quizzes])
    for picks, fault in ((known, "it got known answers wrong"), (first, "it did not repeat its own answers")):
        if sum(second[key] != choice for key, choice in picks.items()) > CHANGED_SHARE * len(picks):
            raise ModelError("unreliable", f"{fault} when asked again")
    return {key: choice for key, choice in first.items() if second[key] == choice}


def _reordered(quiz: Quiz) -> Quiz:
    items = sorted(quiz.items.items(), key=lambda item: zlib.crc32(item[0].encode()))
    return replace(quiz, choices=dict(reversed(list(quiz.choices.items()))), items=dict(items))
