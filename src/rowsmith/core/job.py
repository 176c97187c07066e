"""What the user asked for. A job is plain data, so it can be sent to a worker."""

from typing import Any, Literal

from msgspec import Struct

DateOrder = Literal["dmy", "mdy", "ymd"]
SandboxChoice = Literal["auto", "docker", "embedded"]


class FileAnswers(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A person's word on what one document leaves open."""

    date_order: DateOrder | None = None
    decimal_mark: Literal[".", ","] | None = None
    direction: Literal["in", "out"] | None = None
    """Which way an amount with no sign or mark goes."""

    def over(self, other: "FileAnswers") -> "FileAnswers":
        """These answers, and the other's where these have none."""
        return FileAnswers(*(getattr(self, name) or getattr(other, name) for name in self.__struct_fields__))


class ModelSettings(Struct, frozen=True):
    model: str
    base_url: str | None = None
    detector_model: str | None = None
    always: bool = False
    """Whether every agent does its step even where the rules' draft is proven."""
    max_calls: int = 50
    """For one document, as is `max_tokens`."""
    max_tokens: int = 400_000
    timeout: float = 120.0
    calls_per_minute: int | None = None
    critique: bool = True
    """Whether a table that breaks the sanity rules goes to a critic and is tried again."""


class Job(Struct, frozen=True):
    table_class: str
    store: str
    """The store's folder."""
    schema: dict[str, Any] | None = None
    """The user's own JSON Schema, in place of the class's."""
    notes: str = ""
    maps: dict[str, str] = {}
    sets: dict[str, str] = {}
    answers: FileAnswers = FileAnswers()
    sandbox: SandboxChoice = "auto"
    require_verified: bool = False
    frozen: bool = False
    model: ModelSettings | None = None
