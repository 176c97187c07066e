"""What the agents have said about one document's layout, and the blueprints that follow from it."""

from collections.abc import Mapping

from msgspec.structs import replace

from rowsmith.agents import codes, detector
from rowsmith.agents.attempt import Attempt
from rowsmith.agents.briefs import field_choices, label_choices
from rowsmith.agents.choices import NONE, Picks, Quiz
from rowsmith.agents.prompt import compact
from rowsmith.agents.shapes import Shape
from rowsmith.agents.structure import Recovered, described_column
from rowsmith.core.blueprint import RULES, Blueprint
from rowsmith.core.grid import ValueType
from rowsmith.table.roles import Vocabulary

ROLE, LABEL = "role", "label"
# So many of the class's own words are mixed in with the document's to test the model.
CONTROLS = 6
_TABLE_CHARACTERS = 160
_FIGURES = ("money", "number", "integer")


class Decisions:
    def __init__(self, vocabulary: Vocabulary, author: str) -> None:
        self._vocabulary, self._class, self._author = vocabulary, vocabulary.table_class, author
        self.picks: Picks = {}
        """What the class's words do not settle. Each has to be confirmed."""
        self.known: Picks = {}
        self.quizzes: dict[str, Quiz] = {}
        self.recovered: list[Recovered] = []
        self.excluded: list[Shape] = []
        self._controls()

    def add(self, quiz: Quiz, picks: Picks) -> None:
        """Keep the picks, and the part of the quiz that they answer."""
        items = {item: text for item, text in quiz.items.items() if (quiz.name, item) in picks}
        earlier = self.quizzes.get(quiz.name)
        self.quizzes[quiz.name] = replace(quiz, items={**(earlier.items if earlier else {}), **items})
        self.picks |= {(quiz.name, item): picks[quiz.name, item] for item in items}

    def add_codes(self, quiz: Quiz, picks: Picks) -> None:
        self.add(quiz, picks)
        if asked := self.quizzes[quiz.name].items:
            lists = self._class.meanings[quiz.name.removeprefix(codes.QUIZ)]
            plain = {
                name: [w for w in words if w.replace(" ", "").isalpha()] for name, words in lists.items()
            }
            named = [(words[0], name) for name, words in plain.items() if words and name != NONE]
            controls = {word: name for word, name in named[:CONTROLS] if word not in asked}
            self.quizzes[quiz.name] = replace(quiz, items={**asked, **{w: compact(w) for w in controls}})
            self.known |= {(quiz.name, word): name for word, name in controls.items()}

    def add_structure(self, recovered: list[Recovered], labels: dict[str, str]) -> None:
        self.recovered = recovered
        for found in recovered:
            shape, blueprint = found.shape, found.shape.blueprint
            shown = {header: described_column(shape, at) for at, header in enumerate(blueprint.headers)}
            types = dict(zip(blueprint.headers, blueprint.types, strict=True))
            table = f"in a table headed {' | '.join(blueprint.headers)}"[:_TABLE_CHARACTERS]
            for header, field in found.roles.items():
                is_certain = self._is_certain(header, blueprint.roles.get(header, NONE))
                if not is_certain and self._fits(field, types.get(header)):
                    item = f"{blueprint.id}:{header}"
                    text = f"{shown.get(header, compact(header))} {table}".strip()
                    self.add(replace(self.quizzes[ROLE], items={item: text}), {(ROLE, item): field})
        known = self._vocabulary.labels.names
        new = {text: name for text, name in labels.items() if name not in known(text)}
        question = "What do these words mark, where they stand beside a figure, a date or a name?"
        quiz = Quiz(LABEL, question, label_choices(self._class), {text: compact(text) for text in new})
        self.add(quiz, {(LABEL, text): name for text, name in new.items()})

    def keep_confirmed(self, picks: Picks, draft: Attempt) -> None:
        """A shape goes with its picks, if it is new and unconfirmed or a column in doubt is still so."""
        self.picks = picks
        asked = {text for f in draft.findings if f.question for text in f.question.choices}

        def is_settled(shape: Shape, header: str) -> bool:
            role = shape.blueprint.roles.get(header)
            guessed = role is not None and role not in self._vocabulary.scores(header)
            return (ROLE, f"{shape.blueprint.id}:{header}") in picks or not (guessed or header in asked)

        self.recovered = [
            found
            for found in self.recovered
            if (shape := found.shape).accepted
            or not shape.grids
            or (detector.QUIZ, shape.blueprint.id) in picks
            if all(is_settled(shape, header) for header in shape.blueprint.headers)
        ]

    def blueprints(self, draft: Attempt, attempt: Attempt) -> dict[str, Blueprint]:
        """The draft's blueprints with the picks applied. `attempt` shows which codes each shape prints."""
        # A stored blueprint silences the rules' doubts about its columns, which codes alone must not do.
        doubted = any(f.question and f.question.kind in ("column", "direction") for f in draft.findings)
        blueprints = (table.blueprint for table in draft.plan.reading.tables)
        drafted = {b.id: b for b in blueprints if b.author != RULES or not doubted}
        made = {found.shape.blueprint.id: self._with_roles(found) for found in self.recovered}
        for table in attempt.plan.reading.tables:
            if (blueprint := (drafted | made).get(table.blueprint.id)) is None:
                continue
            for kind in self._class.meanings:
                printed = codes.printed_codes(attempt, table, self._class, kind)
                if meant := {
                    text: name for text, name in self._of(codes.QUIZ + kind).items() if text in printed
                }:
                    made[blueprint.id] = blueprint = self._with_meanings(blueprint, kind, meant)
        for shape in self.excluded:
            if self.picks.get((detector.QUIZ, shape.blueprint.id)) == NONE:
                made[shape.blueprint.id] = replace(shape.blueprint, relevant=False, author=self._author)
        return made

    def _controls(self) -> None:
        choices = field_choices(self._class)
        needed = [name for group in self._class.needs for name in group if name in choices]
        words = {self._class.fields[name].words[0]: name for name in needed[:CONTROLS]}
        question = (
            "Which field does this column carry? None, if another column of its table carries it better."
        )
        self.quizzes[ROLE] = Quiz(ROLE, question, choices, {word: compact(word.title()) for word in words})
        self.known = {(ROLE, word): name for word, name in words.items()}

    def _is_certain(self, header: str, field: str) -> bool:
        """A header that is exactly one of a field's words keeps that field, whatever a model says."""
        return self._vocabulary.scores(header).get(field, 0) > 1

    def _fits(self, field: str, printed: ValueType | None) -> bool:
        wanted = "text" if field == NONE else self._class.fields[field].type
        return not (wanted in _FIGURES and printed == "date") and not (
            wanted == "date" and printed == "money"
        )

    def _of(self, quiz: str) -> dict[str, str]:
        return {
            item: choice for (name, item), choice in self.picks.items() if name == quiz and choice != NONE
        }

    def _with_roles(self, found: Recovered) -> Blueprint:
        draft = found.shape.blueprint
        drafted = draft.roles
        picked = {
            header: pick for header in found.roles if (pick := self.picks.get((ROLE, f"{draft.id}:{header}")))
        }
        certain = {header: field for header, field in drafted.items() if self._is_certain(header, field)}
        roles: dict[str, str] = {}
        for header, field in [*certain.items(), *picked.items(), *drafted.items()]:
            if header not in roles and (
                field == NONE or self._class.fields[field].many or field not in roles.values()
            ):
                roles[header] = field
        ordered = {
            header: roles[header] for header in (*draft.headers, *roles) if roles.get(header, NONE) != NONE
        }
        blueprint = replace(
            draft,
            roles=ordered,
            extra_keys=tuple(
                dict.fromkeys([*draft.extra_keys, *(h for h in ordered if h not in draft.headers)])
            ),
            author=self._author,
        )
        return self._with_meanings(blueprint, LABEL, self._of(LABEL))

    def _with_meanings(self, blueprint: Blueprint, kind: str, meant: Mapping[str, str]) -> Blueprint:
        meanings = blueprint.meanings | (
            {kind: {**blueprint.meanings.get(kind, {}), **meant}} if meant else {}
        )
        return replace(blueprint, meanings=meanings, author=self._author)
