"""The class's arithmetic, done again on records that a person has corrected."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from rowsmith.checks.verdict import class_checks, settle
from rowsmith.core.reading import Plan
from rowsmith.core.result import Check
from rowsmith.core.spec import Entry
from rowsmith.core.table import Json
from rowsmith.core.table_class import TableClass
from rowsmith.document import read_document
from rowsmith.mapping.published.fields import FieldReader, row_items
from rowsmith.mapping.target import Target
from rowsmith.output.folder import OutputFolder
from rowsmith.output.report import Report
from rowsmith.pipeline.drafter import Drafter
from rowsmith.review.corrections import Corrected
from rowsmith.review.documents import Original, store_of
from rowsmith.table.roles import Vocabulary


def read_again(report: Report, table_class: TableClass, target: Target, original: Original) -> Plan:
    """The checks compare with printed totals and balances, which only the document itself holds."""
    store = store_of(report)
    answers = report.job.answers.over(store.file_answers(report.sha256))
    drafter = Drafter(Vocabulary(table_class), target, answers)
    document = read_document(report.name, original.read(report), password=original.password)
    return drafter.plan(drafter.propose(document, store.decided(report.table_class)))[1]


def entries_behind(folder: OutputFolder, report: Report, plan: Plan, target: Target) -> list[list[Entry]]:
    """For each held record, the plan's entry for it, or for each item of its list of rows."""
    waiting: dict[tuple[int, int], deque[Entry]] = defaultdict(deque)
    for entry in plan.entries:
        if not _is_dropped(entry, target):
            waiting[plan.row_of(entry).place].append(entry)
    tables, found = folder.read_tables(report), []
    for places in folder.read_provenance(report):
        spans = dict.fromkeys((span.table, span.row) for span in places.rows)
        rows = [tables[table].rows[row] for table, row in spans]
        queues = [waiting[row.page, row.line_start] for row in rows[: None if target.rows_path else 1]]
        found.append([queue.popleft() for queue in queues if queue])
    return found


def recheck(
    plan: Plan,
    table_class: TableClass,
    target: Target,
    hosts: Sequence[Sequence[Entry]],
    records: Sequence[Corrected],
) -> list[Check]:
    """A new row stands, for the findings' sake, at the line of the row before it."""
    lasting = [name for name, field in table_class.fields.items() if field.level == "document"]
    outer, inner = FieldReader(target, target.root), FieldReader(target, target.rows)
    near = plan.entries[0]
    entries = []
    for record in records:
        for value, host in _rows_of(record, target, hosts):
            near = host or near
            blank = dict.fromkeys(near.fields) | {n: near.fields[n] for n in lasting if n in near.fields}
            fields = host.fields if host else blank
            shared = outer.changes(record.value, fields) if target.rows_path else {}
            entries.append(replace(near, fields=fields | shared | inner.changes(value, fields)))
    entries += [entry for entry in plan.entries if _is_dropped(entry, target)]
    entries.sort(key=lambda entry: plan.row_of(entry).position)
    return settle(class_checks(replace(plan, entries=tuple(entries)), table_class))[1]


def _is_dropped(entry: Entry, target: Target) -> bool:
    """Whether the schema has no place for it. It still counts in the document's totals."""
    return any(map(entry.fields.get, target.drops))


def _rows_of(
    record: Corrected, target: Target, hosts: Sequence[Sequence[Entry]]
) -> Iterator[tuple[Json, Entry | None]]:
    own = dict(enumerate(() if record.origin is None else hosts[record.origin]))
    if not target.rows_path:
        yield record.value, own.get(0)
        return
    items = row_items(target, record.value)
    for item, origin in zip(items, record.items.get(".".join(target.rows_path), ()), strict=False):
        yield item, None if origin is None else own.get(origin)
