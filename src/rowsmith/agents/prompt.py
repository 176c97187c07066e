"""What one agent asks: instructions from a text file, material to work on, and the form of the answer."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec
from msgspec import Struct

from rowsmith.core.errors import ModelError
from rowsmith.core.table import Json

Answer = TypeVar("Answer")
Choices = Mapping[str, Sequence[str | int]]

_PROMPTS = Path(__file__).parent / "prompts"


class Prompt(Struct, Generic[Answer], frozen=True):
    agent: str
    """The name of its file of instructions."""
    material: str
    answer: type[Answer]
    most_tokens: int
    """The longest answer that could be right. A model that rambles is cut off there."""
    choices: Choices = {}
    """The values allowed for the answer's properties of these names. Never a document's text."""
    picture: bytes | None = None

    @property
    def instructions(self) -> str:
        return f"{_instructions(self.agent)}\n{_instructions('common')}"

    @property
    def schema(self) -> Json:
        """Within what strict structured outputs allow, and with no `$ref`, which some servers get wrong."""
        whole = msgspec.json.schema(self.answer)
        return _strict(whole, whole.get("$defs", {}), self.choices, None)

    def read(self, text: str) -> Answer:
        """The answer in a reply. A server that does not enforce the form may put words around it."""
        from jsonschema import Draft202012Validator, ValidationError

        try:
            found = json.loads(text[text.find("{") : text.rfind("}") + 1])
            Draft202012Validator(self.schema).validate(found)
            return msgspec.convert(found, self.answer)
        except (ValueError, ValidationError, RecursionError) as error:
            raise ModelError("bad-answer", "its answer is not in the form asked for") from error


@cache
def _instructions(name: str) -> str:
    return (_PROMPTS / f"{name}.txt").read_text(encoding="utf-8")


def _strict(node: Json, definitions: Json, choices: Choices, name: str | None) -> Json:
    if "$ref" in node:
        node = definitions[node["$ref"].rpartition("/")[2]]
    if node.get("type") == "object" and "properties" not in node:
        # A dict is asked for as one property for each entry of `choices`.
        node = {"properties": dict.fromkeys(choices, node["additionalProperties"])}
    if "properties" in node:
        properties = {
            key: _strict(child, definitions, choices, key) for key, child in node["properties"].items()
        }
        return {
            "type": "object",
            "properties": properties,
            "required": list(properties),
            "additionalProperties": False,
        }
    if "items" in node:
        return {"type": "array", "items": _strict(node["items"], definitions, choices, name)}
    allowed = choices.get(name or "") or node.get("enum")
    return {"type": node.get("type", "string")} | ({"enum": list(allowed)} if allowed else {})


def quote(text: str) -> str:
    """A document's text between tags that it does not hold itself, so that it cannot pose as orders."""
    tag = "document"
    while f"</{tag}" in text.casefold():
        tag += "-text"
    return f"<{tag}>\n{text}\n</{tag}>"


def compact(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)


def sections(**parts: str) -> str:
    """The material under a heading for each part that is not empty."""
    return "\n\n".join(
        f"# {name.replace('_', ' ').capitalize()}\n{text}" for name, text in parts.items() if text
    )
