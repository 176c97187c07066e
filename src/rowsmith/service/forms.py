"""What a client may send. Nothing here names a model, a server, a path or an address."""

from typing import Annotated, Literal, TypeVar

import msgspec
from fastapi import UploadFile
from pydantic import BaseModel, ConfigDict, Field

from rowsmith.core.errors import UsageError
from rowsmith.core.job import DateOrder, FileAnswers, Job
from rowsmith.core.table import Json

BATCH_PATTERN = r"^[A-Za-z0-9_.-]{1,64}$"
# A few pages: notes go into a model's prompt.
_Text = Annotated[str, Field(max_length=10_000)]
_Short = Annotated[str, Field(max_length=256)]

T = TypeVar("T")


class Closed(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Upload(Closed):
    # A list, since the framework would otherwise keep the last of several files and say nothing.
    file: list[UploadFile] = Field(min_length=1, max_length=1, description="One document.")
    table_class: _Short = Field(alias="class", description="The class of table.")
    own_schema: str = Field("", alias="schema", description="A JSON Schema, in place of the class's.")
    password: _Short = Field("", description="Of a locked PDF.")
    batch: str | None = Field(None, pattern=BATCH_PATTERN, description="A label to list and export jobs by.")
    notes: _Text = Field("", description="What the operator's model should know about the mapping.")
    maps: _Text = Field("", alias="map", description="A JSON object: the source of each field named.")
    sets: _Text = Field("", alias="set", description="A JSON object: the one value of each field named.")
    date_order: DateOrder | None = None
    decimal_mark: Literal[".", ","] | None = None
    direction: Literal["in", "out"] | None = None
    require: Literal["verified"] | None = Field(None, description="Hold back an unproven document too.")
    frozen: bool = Field(False, description="Compile nothing: hold back a new layout.")

    def job(self) -> Job:
        return Job(
            self.table_class,
            store="",
            schema=parsed("schema", self.own_schema, Json) if self.own_schema else None,
            notes=self.notes,
            maps=parsed("map", self.maps or "{}", dict[str, str]),
            sets=parsed("set", self.sets or "{}", dict[str, str]),
            answers=FileAnswers(self.date_order, self.decimal_mark, self.direction),
            require_verified=self.require is not None,
            frozen=self.frozen,
        )


class Retry(Closed):
    password: _Short = ""


class Answers(Closed):
    answers: list[_Text] = Field(min_length=1, max_length=1000, description="Keys of the questions' options.")


class Acceptance(Closed):
    by: _Short = Field(min_length=1, description="Who accepts it.")
    reason: _Text = Field(min_length=1)
    workbook: UploadFile | None = Field(None, description="The held records as XLSX, with corrections.")


class NewClass(Closed):
    name: _Short
    own_schema: Json = Field(alias="schema", description="The JSON Schema of one record.")
    like: _Short | None = Field(None, description="A class whose header words and checks it takes.")
    description: _Text = ""
    notes: _Text = ""
    replace: bool = Field(False, description="Draft a registered class anew.")


def parsed(field: str, text: str, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(text.removeprefix("\ufeff"), type=kind)
    except (ValueError, RecursionError) as error:
        raise UsageError(
            "bad-request", f"{field} is not the JSON object that it should be: {error}."
        ) from error
