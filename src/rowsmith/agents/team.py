"""The agents' turns on one document. Each gives a proposal or none, and the pipeline tries it."""

from collections.abc import Callable, Collection
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property

from msgspec.structs import replace

from rowsmith.agents import codes, detector
from rowsmith.agents.attempt import Attempt, Proposal
from rowsmith.agents.briefs import brief
from rowsmith.agents.choices import NONE, choose, confirm
from rowsmith.agents.client import Client
from rowsmith.agents.content import Pictures, transcribe
from rowsmith.agents.decisions import Decisions
from rowsmith.agents.repair import MOST_MISMATCHES, repair
from rowsmith.agents.shapes import Shape, shapes_of
from rowsmith.agents.structure import recover
from rowsmith.core.blueprint import PERSON, RULES, Blueprint
from rowsmith.table.roles import Vocabulary

Turn = Callable[[Attempt], Proposal | None]
# Findings that show lines were misread, so that reading them again may help.
_MISREAD = frozenset({"line-left-out", "unreadable-value"})
# With no table found by geometry, the structure agent looks at this many of the first pages.
_FIRST_PAGES = 2
# The other shapes find their tables by rules of their own, so roles and grids mean nothing to them.
_GRID_SHAPES = ("ledger", "list")


def _asks_meaning(attempt: Attempt) -> bool:
    return any(finding.question and finding.question.kind == "meaning" for finding in attempt.findings)


class Team:
    def __init__(
        self,
        client: Client,
        vocabulary: Vocabulary,
        draft: Attempt,
        pictures: Pictures,
        wanted: Collection[str],
    ) -> None:
        """A proven draft is still open if a `wanted` field has no column while some column has no field."""
        self._client, self._vocabulary, self._class = client, vocabulary, vocabulary.table_class
        self._draft, self._pictures = draft, pictures
        self._reads_grids = self._class.shape in _GRID_SHAPES
        self._always = client.settings.always
        self._decisions = Decisions(vocabulary, client.settings.model)
        self._pages: set[int] = set()
        self._coded = draft
        """The attempt whose codes were asked about."""
        tables = draft.plan.reading.tables
        is_new = not tables or any(table.blueprint.author == RULES for table in tables)
        has_gaps = any(self._has_gap(table.blueprint, wanted) for table in tables)
        is_open = self._always or (is_new and (draft.status != "verified" or has_gaps))
        self._is_open = is_open and self._reads_grids

    def alone(self, lock: Callable[[str], AbstractContextManager[None]]) -> AbstractContextManager[None]:
        """The layout's lock, where there is something to learn about it."""
        if self._always or not (self._is_open or _asks_meaning(self._draft)) or not self._shapes:
            return nullcontext()
        return lock(max(self._shapes, key=lambda shape: (shape.accepted, len(shape.columns))).blueprint.id)

    def learnt(self, best: Attempt) -> list[Blueprint]:
        """The decisions that held. An unused shape is not kept, as it may be a letterhead with names."""
        used = {table.blueprint.id for table in best.plan.reading.tables}
        return [
            blueprint
            for name, blueprint in best.proposal.decided.items()
            if (best.published or best.adds_up)
            and blueprint != self._draft.proposal.decided.get(name)
            and (name in used or not blueprint.relevant)
        ]

    @cached_property
    def _shapes(self) -> list[Shape]:
        return shapes_of(self._draft, self._vocabulary)

    def _has_gap(self, blueprint: Blueprint, wanted: Collection[str]) -> bool:
        fields = self._class.fields
        printed = {name for name in wanted if fields[name].words and fields[name].level == "row"}
        return bool(printed - set(blueprint.roles.values()) and set(blueprint.headers) - set(blueprint.roles))

    def turns(self) -> list[tuple[str, Turn]]:
        """In order, each with the words for what it does."""
        words: list[tuple[str, Turn]] = [
            ("explain the codes", self._codes),
            ("confirm its answers", self._confirmation),
        ]
        if not self._reads_grids:
            return words
        return [
            ("recover the table's structure", self._structure),
            *words,
            ("read the cells", self._content),
            ("repair the rows", self._repair),
        ]

    def _structure(self, latest: Attempt) -> Proposal | None:
        if not self._is_open:
            return None
        document, decisions = latest.proposal.survey.document, self._decisions
        shapes = [shape for shape in self._shapes if shape.blueprint.author != PERSON]
        quiz = detector.table_quiz(document, shapes)
        verdicts = {
            item: pick for (_, item), pick in detector.detect(self._client, self._class, quiz).items()
        }
        wanted = [shape for shape in shapes if verdicts[shape.blueprint.id] == detector.HOLDS]
        # Rows that are published already stay so, since the checks found nothing against them.
        kept = [shape for shape in shapes if shape.accepted and latest.published]
        wanted = [shape for shape in shapes if shape in wanted or shape in kept]
        decisions.excluded = [shape for shape in shapes if shape.accepted and shape not in wanted]
        departures = [*decisions.excluded, *(shape for shape in wanted if not shape.accepted)]
        decisions.add(quiz, {(quiz.name, s.blueprint.id): verdicts[s.blueprint.id] for s in departures})
        self._pages = {page for shape in wanted for page in shape.pages}
        if not self._shapes:
            self._pages = {page.number for page in document.pages[:_FIRST_PAGES]}
        if not self._pages:
            return None
        decisions.add_structure(*recover(self._client, self._class, document, wanted, self._pages))
        return self._proposed(confirmed=False)

    def _codes(self, latest: Attempt) -> Proposal | None:
        if not (_asks_meaning(latest) or (self._is_open and (self._always or latest.status != "verified"))):
            return None
        self._coded, quizzes = latest, codes.code_quizzes(latest, self._class)
        picks = choose(self._client, "codes", brief(self._class, "codegen"), quizzes)
        picks = {
            key: pick for key, pick in codes.plausible(picks, latest, self._class).items() if pick != NONE
        }
        for quiz in quizzes:
            self._decisions.add_codes(quiz, picks)
        return self._proposed(confirmed=False) if picks else None

    def _confirmation(self, latest: Attempt) -> Proposal | None:
        """No sum proves which date is which, or what a code means. So the model must say it all again."""
        decisions = self._decisions
        if latest.proposal.confirmed:
            return None
        picks, quizzes = decisions.picks, list(decisions.quizzes.values())
        if picks:
            picks = confirm(self._client, brief(self._class, "detector"), quizzes, picks, decisions.known)
        decisions.keep_confirmed(picks, self._draft)
        return self._proposed(confirmed=True)

    def _proposed(self, *, confirmed: bool) -> Proposal:
        start = self._draft.proposal
        return replace(
            start,
            decided={**start.decided, **self._decisions.blueprints(self._draft, self._coded)},
            confirmed=confirmed,
        )

    def _content(self, latest: Attempt) -> Proposal | None:
        shapes = self._read_shapes(latest)
        misread = [f for f in latest.findings if f.cause in _MISREAD or f.expected is not None]
        recut = any(not shape.grids for shape in shapes)
        everywhere = self._always or latest.status == "failed" or recut
        few = len(misread) <= (MOST_MISMATCHES if latest.mismatches else 0)
        if not latest.proposal.confirmed or not shapes or (few and not everywhere):
            return None
        pages = self._pages | {page for shape in shapes for page in shape.pages}
        if not self._shapes:
            pages = set(latest.proposal.survey.lines)
        if not everywhere:
            pages &= {finding.page for finding in misread}
        # Side by side, two rows share one line, which the agent's answer cannot express.
        pages -= {page for shape in shapes if shape.blueprint.panels > 1 for page in shape.pages}
        if not pages:
            return None
        survey = transcribe(self._client, self._class, latest.proposal.survey, shapes, pages, self._pictures)
        return replace(latest.proposal, survey=survey, transcribed=True)

    def _read_shapes(self, latest: Attempt) -> list[Shape]:
        recovered = [found.shape for found in self._decisions.recovered]
        recut = [shape for shape in recovered if not shape.grids]
        if recut and latest.status != "verified":
            return recut + [found.shape for found in self._decisions.recovered if found.well_cut]
        return [shape for shape in recovered if shape.grids] or [
            shape for shape in shapes_of(latest, self._vocabulary) if shape.accepted
        ]

    def _repair(self, latest: Attempt) -> Proposal | None:
        if not latest.proposal.confirmed or not 0 < len(latest.mismatches) <= MOST_MISMATCHES:
            return None
        survey = repair(self._client, latest)
        return replace(latest.proposal, survey=survey, transcribed=True) if survey else None
