"""One document through the passes: pages, verbatim tables, a plan, a script in the sandbox, checks."""

import hashlib
from collections.abc import Mapping
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Self

from msgspec.structs import replace

from rowsmith.agents.attempt import Attempt, Proposal, improves
from rowsmith.checks.verdict import check_kind, class_checks, settle
from rowsmith.compiler import Compiler
from rowsmith.core.errors import DocumentError
from rowsmith.core.job import FileAnswers, Job
from rowsmith.core.page import Document, Page
from rowsmith.core.reading import Plan, Reading
from rowsmith.core.result import Finding, Result
from rowsmith.document import read_document
from rowsmith.mapping.planner import make_plan, plan_reading
from rowsmith.publisher import Publisher, document_checks
from rowsmith.sandbox import open_sandbox
from rowsmith.store import MapperKey, Store
from rowsmith.table.flat.forms import is_single_spaced
from rowsmith.table.grids import survey_document
from rowsmith.table.reader import read_tables
from rowsmith.table.roles import Vocabulary

if TYPE_CHECKING:
    from rowsmith.agents.author import Author
    from rowsmith.agents.client import Client
    from rowsmith.agents.content import Pictures
    from rowsmith.agents.endpoint import Endpoint

# A model needs a page's picture only for where things lie, which it can see at this resolution.
PICTURE_DPI = 100


class Pipeline:
    """Runs one job's documents, one at a time, keeping the sandbox warm between them."""

    def __init__(self, job: Job, *, trying: Mapping[str, str] | None = None) -> None:
        self.job = job
        self._store = Store(Path(job.store))
        self.table_class = self._store.load_class(job.table_class)
        for rule in self.table_class.checks:
            check_kind(rule.kind)
        self._vocabulary = Vocabulary(self.table_class)
        self._sandbox = open_sandbox(job.sandbox)
        self._compiler = Compiler(job, self.table_class, self._store, self._sandbox, trying or {})
        self._publisher = Publisher(self.table_class, self._compiler, job.require_verified)
        self._target = self._compiler.target
        self.schema = self._target.schema
        self._settings = None if job.frozen or trying else job.model

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._sandbox.close()
        if "_endpoint" in vars(self):
            self._endpoint.close()

    def run(self, name: str, data: bytes, password: str | None = None) -> Result:
        """A fault of the document gives a failed result. Faults of the job, store or sandbox are raised."""
        result = Result(name, self.table_class.name, "failed", hashlib.sha256(data).hexdigest())
        client, author = self._agents() if self._settings else (None, None)
        self._sandbox.warm()
        try:
            document = self._laid_out(read_document(name, data, password=password))
            result = replace(result, pages=len(document.pages))
            answers = self._answers(result.sha256)
            survey = survey_document(document, answers.decimal_mark)
            proposal = Proposal(survey, self._store.decided(self.table_class.name))
            if client is None:
                _, plan = self._plan(proposal, answers)
            else:
                plan = self._consult(client, proposal, answers, partial(_picture, name, data, password)).plan
            if not plan.reading.tables:
                raise DocumentError("no-table", f"{name}: no {self.table_class.name} table was found in it.")
            tables = zip(plan.reading.tables, plan.specs, strict=True)
            runs = [self._compiler.run(table, spec, author) for table, spec in tables]
            result = self._publisher.publish(replace(result, sandbox=self._sandbox.name), plan, runs)
        except DocumentError as error:
            result = replace(result, error=Finding(error.cause, error.message))
        if client is None:
            return result
        return replace(result, usage=client.usage, warnings=(*client.warnings, *result.warnings))

    def _laid_out(self, document: Document) -> Document:
        if not document.name.lower().endswith(".txt") or not is_single_spaced(document):
            return document
        from rowsmith.table.flat.pasted import lay_out

        return lay_out(document, [word for field in self.table_class.fields.values() for word in field.words])

    def _answers(self, sha256: str) -> FileAnswers:
        """What the job says, else what a person once answered for this very file."""
        given, stored = self.job.answers, self._store.file_answers(sha256)
        return FileAnswers(
            *(getattr(given, name) or getattr(stored, name) for name in FileAnswers.__struct_fields__)
        )

    def _plan(self, proposal: Proposal, answers: FileAnswers) -> tuple[Reading, Plan]:
        reading = read_tables(proposal.survey, self._vocabulary, proposal.decided)
        judge = partial(class_checks, table_class=self.table_class)
        plan = plan_reading(reading, self._vocabulary, answers, judge)
        unread = (Finding("unread-content", warning) for warning in proposal.survey.document.warnings)
        doubted = replace(plan.reading, doubts=(*plan.reading.doubts, *unread))
        return reading, self._targeted(replace(plan, reading=doubted))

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

    @cached_property
    def _endpoint(self) -> "Endpoint":
        from rowsmith.agents.endpoint import Endpoint

        assert self._settings is not None
        return Endpoint(self._settings)

    def _agents(self) -> "tuple[Client, Author]":
        from rowsmith.agents.author import Author
        from rowsmith.agents.client import Client

        client = Client(self._endpoint)
        return client, Author(client, self.table_class, self._compiler.notes, self._compiler.target_for)

    def _attempt(self, proposal: Proposal, answers: FileAnswers) -> Attempt:
        reading, plan = self._plan(proposal, answers)
        if not plan.reading.tables:
            return Attempt(proposal, reading, plan, (), "failed")
        status, checks, _ = settle(document_checks(plan, self.table_class, plan.entries))
        return Attempt(proposal, reading, plan, tuple(checks), status)

    def _consult(
        self, client: "Client", start: Proposal, answers: FileAnswers, pictures: "Pictures"
    ) -> Attempt:
        """The best of the rules' draft and the agents' proposals. What held is stored for the layout."""
        from rowsmith.agents.team import Team

        name = self.table_class.name
        # A built-in class's words, under its own schema, are trusted to have found all that is printed.
        wanted = self._target.bindings if self._store.is_registered(name) or not self._target.own else ()
        fields = {binding.field for binding in wanted if binding.kind == "field"}
        best = latest = self._attempt(start, answers)
        team = Team(client, self._vocabulary, best, pictures, fields)
        # Other workers with the same new layout wait here, and then replay what this one has learnt.
        with team.alone(lambda layout: self._store.compiling(MapperKey(name, "", layout))):
            if (decided := self._store.decided(name)) != start.decided:
                best = latest = self._attempt(replace(start, decided=decided), answers)
                team = Team(client, self._vocabulary, best, pictures, fields)
            for task, turn in team.turns():
                with client.optional(task):
                    if proposal := turn(latest):
                        latest = self._attempt(proposal, answers)
                        best = latest if improves(latest, best) else best
            for blueprint in team.learnt(best) if self._store.writable else ():
                self._store.save_blueprint(name, blueprint)
        return best


def _picture(name: str, data: bytes, password: str | None, page: Page) -> bytes | None:
    from rowsmith.document.render import render_page

    try:
        return render_page(name, data, page, dpi=PICTURE_DPI, password=password)
    except DocumentError:
        return None
