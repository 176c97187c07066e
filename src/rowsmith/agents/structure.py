"""Agent 2: the blueprint of each shape, from lines of all its pages, and the words of its labels."""

from collections.abc import Sequence

from msgspec import Struct

from rowsmith.agents.briefs import brief, field_choices, label_choices
from rowsmith.agents.choices import NONE, listed
from rowsmith.agents.client import Client
from rowsmith.agents.excerpts import excerpt, shown
from rowsmith.agents.prompt import Prompt, compact, quote, sections
from rowsmith.agents.shapes import Shape
from rowsmith.core.blueprint import Blueprint
from rowsmith.core.errors import ModelError
from rowsmith.core.grid import Column, ValueType
from rowsmith.core.page import Document, Line
from rowsmith.core.phrases import Phrases, tokens
from rowsmith.core.table_class import FieldType, TableClass
from rowsmith.table.fitting import name_columns

EXCERPT_CHARACTERS = 9000
# A label is a few general words. Anything longer is likely to hold a name.
LABEL_WORDS = 6
_VALUE_TYPES: dict[FieldType, ValueType] = {
    "date": "date",
    "money": "money",
    "number": "number",
    "integer": "number",
}


class Role(Struct, frozen=True):
    column: int
    field: str


class Named(Struct, frozen=True):
    header: str
    field: str


class TableStructure(Struct, frozen=True):
    table: int
    columns: list[Role]
    extra_keys: list[Named]
    recut: list[Named]


class Label(Struct, frozen=True):
    words: str
    kind: str


class Structure(Struct, frozen=True):
    tables: list[TableStructure]
    labels: list[Label]


class Recovered(Struct, frozen=True):
    """A shape, which may be of the model's own cutting, and the model's view of it."""

    shape: Shape
    roles: dict[str, str]
    """For each header and extra-data key, a field or `none`."""
    well_cut: bool = False
    """Whether geometry found the shape, and the model agrees with its columns."""


def recover(
    client: Client, table_class: TableClass, document: Document, shapes: Sequence[Shape], pages: set[int]
) -> tuple[list[Recovered], dict[str, str]]:
    """Also gives the name of the label list for each printed label."""
    lines = [line for page in document.pages if page.number in pages for line in page.lines]
    lines = excerpt(lines, EXCERPT_CHARACTERS)
    fields, labels = field_choices(table_class), label_choices(table_class)
    material = sections(
        the_kind_of_table=brief(table_class, "structure"),
        fields=listed(fields),
        kinds_of_label=listed(labels),
        lines=shown(document, lines),
        tables=quote("\n".join(_described(number, shape) for number, shape in enumerate(shapes, 1))),
    )

    def accept(answer: Structure) -> tuple[list[Recovered], dict[str, str]]:
        found = {table.table: table for table in answer.tables}
        if not found.keys() >= set(range(1, len(shapes) + 1)):
            raise ModelError("bad-answer", "it left out a table")
        recovered = [_roles(found[number], shape, lines) for number, shape in enumerate(shapes, 1)]
        recovered += [_recut(table, table_class, lines) for table in found.values() if table.recut]
        return recovered, {
            label.words.strip(" :"): label.kind
            for label in answer.labels
            if label.kind != NONE and _is_label(label.words, lines)
        }

    most = 800 + sum(40 * len(shape.columns) for shape in shapes)
    choices = {"field": list(fields), "kind": list(labels)}
    return client.ask(Prompt("structure", material, Structure, most, choices), accept)


def described_column(shape: Shape, at: int) -> str:
    column = shape.columns[at]
    header = f"{column.group} {column.header}".strip()
    values = compact(shape.values(at)) if shape.grids else ""
    return f"{compact(header) if header else 'no header'} {values}".strip()


def _described(number: int, shape: Shape) -> str:
    columns = (f"  column {at + 1}: {described_column(shape, at)}" for at in range(len(shape.columns)))
    return "\n".join([f"Table {number}, from page {shape.grids[0].page}", *columns])


def _is_label(words: str, lines: Sequence[Line]) -> bool:
    if len(tokens(words)) > LABEL_WORDS or "*" in words or any(map(str.isdigit, words)):
        return False
    phrases = Phrases({"label": [words]})
    return any(phrases.names(line.text) for line in lines)


def _roles(table: TableStructure, shape: Shape, lines: Sequence[Line]) -> Recovered:
    headers = dict(enumerate(shape.blueprint.headers, 1))
    if sorted(role.column for role in table.columns) != list(headers):
        raise ModelError("bad-answer", "it did not give each column once")
    roles = {headers[role.column]: role.field for role in table.columns}
    extras = {key.header.strip(" :"): key.field for key in table.extra_keys if _is_label(key.header, lines)}
    return Recovered(shape, roles | (extras | roles), well_cut=not table.recut)


def _recut(table: TableStructure, table_class: TableClass, lines: Sequence[Line]) -> Recovered:
    printed = {word for line in lines for word in tokens(line.text)}
    if len(table.recut) < 2 or not all(printed.issuperset(tokens(named.header)) for named in table.recut):
        raise ModelError("not-in-input", "it gave a header that is not printed")
    fields = table_class.fields
    types = [
        _VALUE_TYPES.get(fields[named.field].type, "text") if named.field != NONE else "text"
        for named in table.recut
    ]
    columns = tuple(Column(named.header, kind, 0, 0) for named, kind in zip(table.recut, types, strict=True))
    headers = name_columns(columns)
    roles = {header: named.field for header, named in zip(headers, table.recut, strict=True)}
    return Recovered(Shape(Blueprint(headers, tuple(types), {}), columns, (), accepted=False), roles)
