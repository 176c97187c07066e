"""Agent 4 as the compiler sees it: whether a table needs a script from a model, and that script."""

from collections.abc import Callable

from msgspec import Struct

from rowsmith.agents.client import Client
from rowsmith.agents.codegen import Task, write_script
from rowsmith.agents.mapping import Mapping, open_slots, plan_mapping
from rowsmith.core.errors import ModelError, UsageError
from rowsmith.core.spec import Spec
from rowsmith.core.table import Table
from rowsmith.core.table_class import TableClass
from rowsmith.mapping.published import Mapped
from rowsmith.mapping.script.emit import emit_script
from rowsmith.mapping.script.terms import Terms
from rowsmith.mapping.target import Target


class Author(Struct):
    client: Client
    table_class: TableClass
    notes: str
    target_for: Callable[[Terms], Target]
    written: dict[str, str | None] = {}
    """By shape, so that a document with many tables of one shape asks once."""

    def is_needed(self, spec: Spec) -> bool:
        return bool(self.notes or self.client.settings.always or self._has_open_slots(spec))

    def script(self, table: Table, spec: Spec, run: Callable[[str], Mapped]) -> str | None:
        """None, with a warning, where the model gives no script that holds."""
        name = f"{table.blueprint.id} {spec}"
        if name not in self.written:
            self.written[name] = None
            with self.client.optional("write the mapper"):
                self.written[name] = self._write(table, spec, run)
        return self.written[name]

    def _has_open_slots(self, spec: Spec) -> bool:
        return bool(open_slots(self.target_for(Terms()), spec))

    def _write(self, table: Table, spec: Spec, run: Callable[[str], Mapped]) -> str:
        mapping = Mapping(Terms(), {}, {})
        if self.notes or self._has_open_slots(spec):
            mapping = plan_mapping(
                self.client, self.table_class, self.target_for(Terms()), self.notes, table, spec
            )
        try:
            target = self.target_for(mapping.terms)
        except UsageError as error:
            raise ModelError("bad-answer", f"it chose a field that does not fit: {error}") from error
        draft = emit_script(spec, target, table.blueprint.headers)
        return write_script(self.client, Task(mapping, self.notes, target, table, spec, draft, run))
