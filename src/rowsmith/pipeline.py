"""One document through the passes: pages, verbatim tables, a plan, a script in the sandbox, checks."""

import hashlib
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from rowsmith.checks.coverage import left_out_lines, page_numbers, printed_values
from rowsmith.checks.schema import SchemaCheck
from rowsmith.checks.verdict import check_kind, class_checks, settle
from rowsmith.compiler import Compiler
from rowsmith.core.errors import DocumentError, MapperError, StoreError, UsageError
from rowsmith.core.job import FileAnswers, Job
from rowsmith.core.page import Document
from rowsmith.core.reading import Plan
from rowsmith.core.result import Check, Finding, Result
from rowsmith.document import read_document
from rowsmith.mapping.planner import make_plan, plan_reading
from rowsmith.mapping.published import assemble
from rowsmith.mapping.target import bind_target
from rowsmith.sandbox import open_sandbox
from rowsmith.store import Store
from rowsmith.table.grids import survey_document
from rowsmith.table.reader import read_tables
from rowsmith.table.roles import Vocabulary


class Pipeline:
    """Runs one job's documents, one at a time, keeping the sandbox warm between them."""

    def __init__(self, job: Job, *, trying: Mapping[str, str] | None = None) -> None:
        self.job = job
        self._store = Store(Path(job.store))
        self.table_class = self._store.load_class(job.table_class)
        for rule in self.table_class.checks:
            check_kind(rule.kind)
        if job.notes and job.model is None:
            raise UsageError(
                "notes-need-model", "--notes needs a model to write the mapper. Name one with --model."
            )
        self._vocabulary = Vocabulary(self.table_class)
        self._target = bind_target(self.table_class, job)
        self.schema = self._target.schema
        self._schema_check = SchemaCheck(self.schema)
        self._sandbox = open_sandbox(job.sandbox)
        self._compiler = Compiler(job, self._target, self._store, self._sandbox, trying or {})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._sandbox.close()

    def run(self, name: str, data: bytes, password: str | None = None) -> Result:
        """A fault of the document gives a failed result. Faults of the job, store or sandbox are raised."""
        blank = Result(name, self.table_class.name, "failed", hashlib.sha256(data).hexdigest())
        self._sandbox.warm()
        try:
            document = self._laid_out(read_document(name, data, password=password))
            blank = replace(blank, pages=len(document.pages))
            return self._attempt(blank, document, self._answers(blank.sha256))
        except DocumentError as error:
            return replace(blank, error=Finding(error.cause, error.message))

    def _laid_out(self, document: Document) -> Document:
        if not document.name.lower().endswith(".txt") and document.name != "-":
            return document
        from rowsmith.table.flat.pasted import lay_out

        return lay_out(document, [word for field in self.table_class.fields.values() for word in field.words])

    def _answers(self, sha256: str) -> FileAnswers:
        """What the job says, else what a person once answered for this very file."""
        given, stored = self.job.answers, self._store.file_answers(sha256)
        return FileAnswers(
            *(getattr(given, name) or getattr(stored, name) for name in FileAnswers.__struct_fields__)
        )

    def _attempt(self, blank: Result, document: Document, answers: FileAnswers) -> Result:
        survey = survey_document(document, answers.decimal_mark)
        reading = read_tables(survey, self._vocabulary, self._store.decided(self.table_class.name))
        plan = plan_reading(
            reading, self._vocabulary, answers, partial(class_checks, table_class=self.table_class)
        )
        if not plan.reading.tables:
            raise DocumentError(
                "no-table", f"{document.name}: no {self.table_class.name} table was found in it."
            )
        doubts = (
            *plan.reading.doubts,
            *(Finding("unread-content", warning) for warning in document.warnings),
        )
        return self._publish(
            blank, self._targeted(replace(plan, reading=replace(plan.reading, doubts=doubts)))
        )

    def _targeted(self, plan: Plan) -> Plan:
        """The plan with what the user's schema adds: printed columns that it names, and values that were set."""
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

    def _publish(self, blank: Result, plan: Plan) -> Result:
        reading = plan.reading
        result = replace(
            blank, status="review", tables=reading.tables, left_out=reading.left_out, index=reading.index
        )
        try:
            runs = [
                self._compiler.run(table, spec)
                for table, spec in zip(reading.tables, plan.specs, strict=True)
            ]
        except (MapperError, StoreError) as error:
            if isinstance(error, StoreError) and error.cause != "mapper-changed":
                raise
            return replace(
                result,
                checks=(Check("mapper", 1, (Finding(error.cause, error.message),)),),
                sandbox=self._sandbox.name,
            )
        by_table = [[entry for entry in plan.entries if entry.table == at] for at in range(len(runs))]
        assembled = assemble(self._target, reading.tables, plan.specs, by_table, [run.mapped for run in runs])
        gaps = [self._target.unmapped(spec) for spec in plan.specs]
        unmapped = [
            Finding("field-unmapped", text)
            for text in dict.fromkeys(text for required, _ in gaps for text in required)
        ]
        checks = class_checks(replace(plan, entries=assembled.entries), self.table_class)
        checks += [
            printed_values(plan, self.table_class, checks),
            left_out_lines(reading),
            page_numbers(reading),
            Check("reading", len(reading.tables), (*reading.doubts, *unmapped)),
            self._schema_check.check(assembled.records, assembled.provenance),
        ]
        status, checks, warnings = settle(checks)
        if status == "unproven" and self.job.require_verified:
            message = (
                "The document prints too little to prove its rows complete, and --require verified was given."
            )
            status, checks = "review", [*checks, Check("proof", 1, (Finding("unproven", message),))]
        return replace(
            result,
            status=status,
            records=assembled.records,
            provenance=assembled.provenance,
            checks=tuple(checks),
            warnings=tuple(
                dict.fromkeys(
                    [*reading.warnings, *warnings, *(text for _, optional in gaps for text in optional)]
                )
            ),
            left_out=reading.left_out + assembled.dropped,
            mappers=tuple(dict.fromkeys(run.use for run in runs)),
            sandbox=self._sandbox.name,
            compiled=any(run.compiled for run in runs),
        )
