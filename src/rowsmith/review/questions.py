"""A document's open questions, and what the words of an answer mean."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from rowsmith.core.errors import UsageError
from rowsmith.core.result import Question
from rowsmith.core.table_class import TableClass
from rowsmith.output.report import Report

NONE = "none"
# What a code means when it is none of the things asked about, in the lists that have such a meaning.
_OTHER = "other"
_FILE_PROMPTS = {
    "date_order": "Which comes first in a date?",
    "decimal_mark": "Which mark comes before the decimals?",
    "direction": "Which way does an amount with no sign go?",
}
_FILE_LABELS = {"dmy": "day first", "mdy": "month first", "in": "money in", "out": "money out"}


class Ask(Struct, frozen=True):
    """One thing to decide. It is answered with `KEY=OPTION`."""

    key: str
    """A field, a printed code, or the name of a file's setting."""
    prompt: str
    options: dict[str, str]
    """The label of each option."""
    question: Question

    @property
    def words(self) -> list[str]:
        return [f"{self.key}={option}" for option in self.options]


Decision = tuple[Ask, str]


def open_asks(report: Report, table_class: TableClass | None) -> list[Ask]:
    """Without the class, a code is offered only the meaning that its finding suggests."""
    questions = [finding.question for finding in report.findings if finding.question]
    asks: dict[tuple[object, ...], Ask] = {}
    for question in questions if report.status == "review" else ():
        for ask in _asks_of(question, table_class):
            asks.setdefault((ask.key, question.subject, question.blueprint), ask)
    return list(asks.values())


def _asks_of(question: Question, table_class: TableClass | None) -> Iterator[Ask]:
    if question.kind == "column":
        options = {header: header for header in question.choices} | {NONE: "none of these"}
        yield Ask(question.subject, f"Which column holds {question.subject}?", options, question)
    elif question.kind == "meaning":
        name, _, likely = question.subject.partition(".")
        meanings = [likely, *(table_class.meanings.get(name, ()) if table_class else ())]
        options = {meaning: meaning.replace("_", " ") for meaning in meanings if meaning}
        for code in question.choices:
            yield Ask(code, f"What is {code!r}?", options, question)
    else:
        options = {choice: _FILE_LABELS.get(choice, choice) for choice in question.choices}
        yield Ask(question.subject, _FILE_PROMPTS[question.kind], options, question)


def decisions_from(words: Sequence[str], asks: Sequence[Ask]) -> list[Decision]:
    """Raises `UsageError` for a word that fits no question or several, and for answers that clash."""
    decisions = [decision for word in words for decision in _read(word, asks)]
    chosen: dict[str, str] = {}
    taken: dict[tuple[str | None, str], str] = {}
    for ask, option in decisions:
        if chosen.setdefault(ask.key, option) != option:
            raise UsageError("bad-answer", f"{ask.key!r} is given two different answers. Keep one.")
        is_column = ask.question.kind == "column" and option in ask.question.choices
        if is_column and taken.setdefault((ask.question.blueprint, option), ask.key) != ask.key:
            raise UsageError("bad-answer", f"The column {option!r} is given to two fields. Keep one.")
    # A column that is offered and not chosen is never asked about again.
    layouts = {ask.question.blueprint for ask, _ in decisions}
    waiting = [
        ask
        for ask in asks
        if ask.question.kind == "column"
        and ask.question.blueprint in layouts
        and ask.key not in chosen
        and not all((ask.question.blueprint, header) in taken for header in ask.question.choices)
    ]
    if waiting:
        message = f"A layout's columns are settled together. Add an answer for each of: {listed(waiting)}."
        raise UsageError("incomplete-answer", message)
    return decisions


def listed(asks: Sequence[Ask]) -> str:
    return "; ".join(dict.fromkeys(f"{ask.key}={' | '.join(ask.options)}" for ask in asks))


def _read(word: str, asks: Sequence[Ask]) -> list[Decision]:
    if keyed := [(ask, o) for ask in asks for o in ask.options if word == f"{ask.key}={o}"]:
        return keyed
    bare = [(ask, option) for ask in asks if (option := _bare(word, ask))]
    if not bare:
        raise UsageError("bad-answer", f"{word!r} answers no open question. They take: {listed(asks)}.")
    if len({ask.question.subject for ask, _ in bare}) > 1:
        ways = ", ".join(dict.fromkeys(f"{ask.key}={option}" for ask, option in bare))
        raise UsageError("ambiguous-answer", f"{word!r} fits several questions. Say which: {ways}.")
    return bare


def _bare(word: str, ask: Ask) -> str | None:
    """The option that one of the question's own choices, or `none`, stands for."""
    if ask.question.kind != "meaning":
        return word if word in ask.options else None
    if word == ask.key:
        return ask.question.subject.partition(".")[2]
    return _OTHER if word == NONE and _OTHER in ask.options else None
