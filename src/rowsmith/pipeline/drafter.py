"""The passes that run on the host, for one document: from its pages to a plan, and that plan's checks."""

from collections.abc import Mapping
from functools import partial
from itertools import islice

from msgspec.structs import replace

from rowsmith.agents.attempt import Attempt, Proposal
from rowsmith.checks.decimal_mark import open_decimal_mark
from rowsmith.checks.verdict import class_checks, settle
from rowsmith.core.blueprint import Blueprint
from rowsmith.core.job import FileAnswers
from rowsmith.core.page import Document
from rowsmith.core.reading import Plan, Reading
from rowsmith.core.result import Check, Finding
from rowsmith.mapping.planner import make_plan, plan_reading
from rowsmith.mapping.script.record import fallback
from rowsmith.mapping.target import Target
from rowsmith.pipeline.publisher import document_checks
from rowsmith.table.cells import find_decimal_mark
from rowsmith.table.flat.forms import is_single_spaced
from rowsmith.table.grids import survey_document
from rowsmith.table.reader import header_guide, read_tables
from rowsmith.table.roles import Vocabulary

_INFERRED = "This row has an empty cell, and pasted text does not show which column that is."


class Drafter:
    def __init__(self, vocabulary: Vocabulary, target: Target, answers: FileAnswers) -> None:
        self._vocabulary, self._class = vocabulary, vocabulary.table_class
        self._target, self._answers = target, answers
        self._pasted: tuple[str, ...] = ()
        self._decimal_mark: str | None = None

    def propose(self, document: Document, decided: Mapping[str, Blueprint]) -> Proposal:
        if is_single_spaced(document):
            from rowsmith.table.flat.pasted import lay_out

            laid = lay_out(document, [word for field in self._class.fields.values() for word in field.words])
            self._pasted = laid.warnings[len(document.warnings) :]
            document = replace(laid, warnings=document.warnings)
        self._decimal_mark = self._answers.decimal_mark or find_decimal_mark(document)
        survey = survey_document(document, self._decimal_mark or ".", header_guide(self._vocabulary))
        return Proposal(survey, decided)

    def plan(self, proposal: Proposal) -> tuple[Reading, Plan]:
        reading = read_tables(proposal.survey, self._vocabulary, proposal.decided)
        judge = partial(class_checks, table_class=self._class)
        plan = plan_reading(reading, self._vocabulary, self._answers, judge)
        unread = (Finding("unread-content", warning) for warning in proposal.survey.document.warnings)
        unmarked = [] if self._decimal_mark else open_decimal_mark(plan.reading, self._class)
        doubts, warnings = (*plan.reading.doubts, *unread, *unmarked), plan.reading.warnings + self._pasted
        return reading, self._targeted(
            replace(plan, reading=replace(plan.reading, doubts=doubts, warnings=warnings))
        )

    def attempt(self, proposal: Proposal) -> Attempt:
        reading, plan = self.plan(proposal)
        if not plan.reading.tables:
            return Attempt(proposal, reading, plan, (), "failed")
        checks = document_checks(plan, self._class, plan.entries, self._required(plan))
        status, checks, _ = settle(checks + self.form_checks(plan))
        return Attempt(proposal, reading, plan, tuple(checks), status)

    def form_checks(self, plan: Plan) -> list[Check]:
        """In pasted text the place of an empty cell is a guess, which only a proof can excuse."""
        if not self._pasted:
            return []
        for table in plan.reading.tables:
            rows = [row for row in table.rows if row.kind == "data"]
            filled = {header for row in rows for header in row.values}
            if gapped := next((row for row in rows if len(row.values) < len(filled)), None):
                finding = Finding("inferred-columns", _INFERRED, *gapped.place)
                return [Check("pasted-text", len(rows), (finding,), advisory=True)]
        return []

    def _required(self, plan: Plan) -> list[Finding]:
        """What the schema's check is sure to find once a script has run: a required field with no value."""
        slots = {slot.path: slot for slot in self._target.rows.children}
        fields = [
            binding.field
            for binding in self._target.bindings
            if binding.kind == "field" and binding.type != "list" and (slot := slots.get(binding.path))
            if slot.required and not slot.nullable and fallback(slot, binding) is None
        ]
        return [
            Finding("schema", f"The schema requires {field}, which is empty.", *plan.row_of(entry).place)
            for field in fields
            for entry in islice((e for e in plan.entries if e.fields.get(field) is None), 1)
        ]

    def _targeted(self, plan: Plan) -> Plan:
        """The plan with what the user's schema adds: the columns that it names, and the values set."""
        reading = plan.reading
        if self._target.settings:
            tables = tuple(
                replace(table, context=table.context | {"set": self._target.settings})
                for table in reading.tables
            )
            reading = replace(reading, tables=tables)
        added = [
            self._target.column_steps(table.blueprint.headers + table.blueprint.extra_keys)
            for table in reading.tables
        ]
        if not any(added):
            return replace(plan, reading=reading)
        return make_plan(
            reading,
            [replace(spec, steps=spec.steps | steps) for spec, steps in zip(plan.specs, added, strict=True)],
        )
