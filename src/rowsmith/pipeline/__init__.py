"""One document through the passes: pages, verbatim tables, a plan, a script in the sandbox, checks."""

import hashlib
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from msgspec.structs import replace

from rowsmith.agents.attempt import Attempt, improves
from rowsmith.checks.verdict import check_kind
from rowsmith.core.errors import DocumentError
from rowsmith.core.job import Job
from rowsmith.core.page import Document
from rowsmith.core.reading import Plan
from rowsmith.core.result import Finding, Result
from rowsmith.document import read_document
from rowsmith.pipeline.compiler import Compiler
from rowsmith.pipeline.drafter import Drafter
from rowsmith.pipeline.publisher import Publisher
from rowsmith.pipeline.source import Source
from rowsmith.sandbox import open_sandbox
from rowsmith.store import MapperKey, Store
from rowsmith.table.roles import Vocabulary

if TYPE_CHECKING:
    from rowsmith.agents.author import Author
    from rowsmith.agents.client import Client
    from rowsmith.agents.endpoint import Endpoint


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
        answers = self.job.answers.over(self._store.file_answers(result.sha256))
        drafter = Drafter(self._vocabulary, self._target, answers)
        self._sandbox.warm()
        try:
            document = read_document(name, data, password=password)
            result = replace(result, pages=len(document.pages))
            plan = self._best_plan(drafter, document, Source(name, data, password), client)
            if not plan.reading.tables:
                why = "".join(f" {doubt.message}" for doubt in plan.reading.doubts[:1])
                message = f"{name}: no {self.table_class.name} table was found in it.{why}"
                raise DocumentError("no-table", message)
            tables = zip(plan.reading.tables, plan.specs, strict=True)
            runs = [self._compiler.run(table, spec, author) for table, spec in tables]
            result = replace(result, sandbox=self._sandbox.name)
            result = self._publisher.publish(result, plan, runs, drafter.form_checks(plan))
        except DocumentError as error:
            result = replace(result, error=Finding(error.cause, error.message))
        if client is None:
            return result
        return replace(result, usage=client.usage, warnings=(*client.warnings, *result.warnings))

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

    def _best_plan(
        self, drafter: Drafter, document: Document, source: Source, client: "Client | None"
    ) -> Plan:
        """The one bounded retry: the rules' draft, then a closer look by OCR, then the agents' turns."""
        proposal = drafter.propose(document, self._store.decided(self.table_class.name))
        scanned = any(page.source == "ocr" for page in document.pages)
        if client is None and not scanned:
            return drafter.plan(proposal)[1]
        best = drafter.attempt(proposal)
        if scanned and best.status == "review" and (closer := source.looked_at_again(best)) != document:
            again = drafter.attempt(drafter.propose(closer, proposal.decided))
            best = again if improves(again, best) else best
        return (self._consult(client, drafter, source, best) if client else best).plan

    def _consult(self, client: "Client", drafter: Drafter, source: Source, best: Attempt) -> Attempt:
        """The best of the draft and the agents' proposals. What held is stored for the layout."""
        from rowsmith.agents.team import Team

        name = self.table_class.name
        # A built-in class's words, under its own schema, are trusted to have found all that is printed.
        wanted = self._target.bindings if self._store.is_registered(name) or not self._target.own else ()
        fields = {binding.field for binding in wanted if binding.kind == "field"}
        team = Team(client, self._vocabulary, best, source.picture, fields)
        # Other workers with the same new layout wait here, and then replay what this one has learnt.
        with team.alone(lambda layout: self._store.compiling(MapperKey(name, "", layout))):
            if (decided := self._store.decided(name)) != best.proposal.decided:
                best = drafter.attempt(replace(best.proposal, decided=decided))
                team = Team(client, self._vocabulary, best, source.picture, fields)
            latest = best
            for task, turn in team.turns():
                with client.optional(task):
                    if proposal := turn(latest):
                        latest = drafter.attempt(proposal)
                        best = latest if improves(latest, best) else best
            for blueprint in team.learnt(best) if self._store.writable else ():
                self._store.save_blueprint(name, blueprint)
        return best
