"""A statement's period column, as the checks on its record see it."""

from collections.abc import Iterable, Iterator
from decimal import Decimal

from msgspec import Struct

from rowsmith.core.reading import Plan
from rowsmith.core.result import Finding, Question
from rowsmith.core.spec import Entry
from rowsmith.core.table import Table
from rowsmith.mapping.periods.figures import label_of


class PeriodColumn(Struct, frozen=True):
    table: Table
    entry: Entry
    header: str

    @property
    def name(self) -> str:
        """Such as `standalone cash flow, 6 months to 2024-09-30`."""
        period = next(p for p in self.table.context["periods"] if p["header"] == self.header)
        statement = f"{period['basis'] or ''} {self.table.context['statement']}".replace("_", " ").strip()
        months = f"{period['period_months']} months to" if period["period_months"] else "at"
        return f"{statement}, {months} {period['period_end'] or period['printed']}"

    def rows_of(self, field: str) -> list[int]:
        return [row for row, _ in self.table.context["items"].get(field, ())]

    def mismatch(self, cause: str, row: int, printed: Decimal, computed: Decimal, source: str) -> Finding:
        label = label_of(self.table, self.table.rows[row]) or "An unlabelled total"
        message = f"In the {self.name}: {label!r} is {printed:,}, but {source} {computed:,}."
        return Finding(cause, message, *self.table.rows[row].place, printed, computed)

    def question(self, rows: Iterable[int], meaning: str) -> Question | None:
        """Asks which of these lines, among those with an unknown label, has a meaning."""
        senses = self.table.context["senses"]
        labels = [label_of(self.table, self.table.rows[row]) for row in rows if "meaning" not in senses[row]]
        subject = f"{self.table.context['statement']}.{meaning}"
        return Question("meaning", subject, tuple(labels), self.table.blueprint.id) if labels else None


def period_columns_of(plan: Plan) -> Iterator[PeriodColumn]:
    for entry in plan.entries:
        headers = [header for cells in (entry.sources or {}).values() for _, header in cells]
        if headers:
            yield PeriodColumn(plan.reading.tables[entry.table], entry, headers[0])
