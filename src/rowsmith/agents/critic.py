"""The critic: turns the sanity rules' objections to a table into advice, or overrules them."""

from collections.abc import Sequence

from msgspec import Struct

from rowsmith.agents.client import Client
from rowsmith.agents.prompt import Prompt, quote, sections


class Critique(Struct, frozen=True):
    sound: bool
    advice: list[str]


def advise(client: Client, text: str, table: str, faults: Sequence[str]) -> list[str]:
    material = sections(text=quote(text), table=table, what_the_rules_found=quote("\n".join(faults)))
    prompt = Prompt("critic", material, Critique, 600)
    return client.ask(prompt, lambda answer: [] if answer.sound else answer.advice)
