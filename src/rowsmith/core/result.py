"""What became of one document."""

from decimal import Decimal
from typing import Literal

from msgspec import Struct

from rowsmith.core.grid import Cell
from rowsmith.core.table import Json, LeftOut, Table

Status = Literal["verified", "unproven", "review", "failed", "accepted"]
PUBLISHED: frozenset[Status] = frozenset({"verified", "unproven", "accepted"})


class Question(Struct, frozen=True):
    """A doubt that a person can settle by choosing."""

    kind: Literal["column", "meaning", "date_order", "decimal_mark", "direction"]
    """`column` and `meaning` are answered in the layout's blueprint; the others for one file."""
    subject: str
    """`column`: the field that lacks one, and the choices are headers. `meaning`: `LIST.MEANING`, and the
    choices are printed codes. Otherwise the name of a `FileAnswers` field, and the choices its values."""
    choices: tuple[str, ...]
    blueprint: str | None = None


class Finding(Struct, frozen=True, omit_defaults=True):
    cause: str
    """A stable code, such as `closing-balance`."""
    message: str
    page: int | None = None
    line: int | None = None
    expected: Decimal | None = None
    found: Decimal | None = None
    question: Question | None = None


class Check(Struct, frozen=True):
    """One kind of comparison, made `compared` times. With nothing to compare it did not pass."""

    name: str
    compared: int
    findings: tuple[Finding, ...] = ()
    fields: tuple[str, ...] = ()
    """The class fields that it proves when it passes."""
    complete: bool = False
    """Whether passing shows that no row is missing from the document."""
    advisory: bool = False
    """Whether its findings are only warnings once another check has proven the rows complete."""

    @property
    def passed(self) -> bool:
        return self.compared > 0 and not self.findings


class Provenance(Struct, frozen=True, gc=False):
    """Where one record is printed."""

    rows: tuple[tuple[int, int], ...]
    """The table and row of each verbatim row that it came from."""
    fields: dict[str, tuple[Cell, ...]]
    """The cells of each output field, by its path (`a.b`, `items.0.amount`)."""


class MapperUse(Struct, frozen=True):
    id: str
    version: int
    author: str
    blueprint: str


class Usage(Struct, frozen=True):
    model_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0


class Result(Struct, frozen=True):
    name: str
    table_class: str
    status: Status
    sha256: str = ""
    pages: int = 0
    records: tuple[Json, ...] = ()
    """In the schema asked for. They are published only where the status says so."""
    provenance: tuple[Provenance, ...] = ()
    tables: tuple[Table, ...] = ()
    checks: tuple[Check, ...] = ()
    error: Finding | None = None
    """Why the status is `failed`."""
    warnings: tuple[str, ...] = ()
    left_out: tuple[LeftOut, ...] = ()
    """Lines that no record uses, dropped rows among them, each with its reason."""
    index: tuple[Json, ...] = ()
    """One entry for each table found: its page and whatever else its shape tells apart."""
    mappers: tuple[MapperUse, ...] = ()
    sandbox: str | None = None
    compiled: bool = False
    usage: Usage = Usage()

    @property
    def published(self) -> bool:
        return self.status in PUBLISHED

    @property
    def findings(self) -> list[Finding]:
        found = [finding for check in self.checks for finding in check.findings]
        return [self.error, *found] if self.error else found
