"""Keep a person's answers, and read the document again with them."""

from collections.abc import Sequence

import msgspec
from msgspec.structs import asdict, replace

from rowsmith.batch.amend import amend_summary
from rowsmith.batch.outcome import Outcome
from rowsmith.batch.pipelines import check_job
from rowsmith.batch.task import Task, process
from rowsmith.core.blueprint import PERSON, Blueprint
from rowsmith.core.errors import UsageError
from rowsmith.core.job import FileAnswers
from rowsmith.document import scan_pages
from rowsmith.output.folder import OutputFolder
from rowsmith.output.report import Report
from rowsmith.review.documents import WHERE_IT_WAS, Original, class_of, exports_of, held_report, store_of
from rowsmith.review.questions import Ask, Decision, decisions_from, open_asks


def asks_of(report: Report) -> list[Ask]:
    asks = open_asks(report, class_of(report))
    if not asks:
        message = f"{report.name} has no open question. To publish it, use `rowsmith accept`."
        raise UsageError("no-question", message)
    return asks


def answer(
    folder: OutputFolder, name: str, words: Sequence[str], original: Original = WHERE_IT_WAS
) -> Outcome:
    """Keep the answers and read the document again, with no model. Call it with the folder locked."""
    report = held_report(folder, name)
    job = replace(report.job, model=None)
    check_job(job)
    # Opening the file shows a missing password now, before a failed run could replace the held records.
    scan_pages(name, original.read(report), original.password)
    _keep_answers(folder, report, words)
    format = exports_of(folder, report)[-1]
    task = Task(
        job, original.input_for(report), folder.root.absolute(), original.password, format, force=True
    )
    return amend_summary(folder, job, process(task))


def _keep_answers(folder: OutputFolder, report: Report, words: Sequence[str]) -> None:
    """Each word is a question's choice, `none`, or `KEY=OPTION`. A refused answer stores nothing."""
    decisions = decisions_from(words, asks_of(report))
    _keep_for_file(report, [(ask, option) for ask, option in decisions if not ask.question.blueprint])
    _keep_for_layouts(folder, report, [(ask, option) for ask, option in decisions if ask.question.blueprint])


def _keep_for_file(report: Report, decisions: Sequence[Decision]) -> None:
    if decisions:
        store = store_of(report)
        answers = asdict(store.file_answers(report.sha256)) | {ask.key: option for ask, option in decisions}
        store.save_file_answers(report.sha256, msgspec.convert(answers, FileAnswers))


def _keep_for_layouts(folder: OutputFolder, report: Report, decisions: Sequence[Decision]) -> None:
    store = store_of(report)
    # What was decided since this document was read, for another of its layout, is kept.
    known = {table.blueprint_id: table.blueprint for table in folder.read_tables(report)}
    known |= store.decided(report.table_class)
    layouts = [ask.question.blueprint or "" for ask, _ in decisions]
    for layout, decision in zip(layouts, decisions, strict=True):
        known[layout] = _decided(known[layout], decision)
    for layout in dict.fromkeys(layouts):
        store.save_blueprint(report.table_class, replace(known[layout], author=PERSON))


def _decided(blueprint: Blueprint, decision: Decision) -> Blueprint:
    ask, option = decision
    if ask.question.kind == "meaning":
        name = ask.question.subject.partition(".")[0]
        meanings = blueprint.meanings.get(name, {}) | {ask.key: option}
        return replace(blueprint, meanings=blueprint.meanings | {name: meanings})
    roles = {header: role for header, role in blueprint.roles.items() if role != ask.key}
    roles |= {option: ask.key} if option in ask.question.choices else {}
    in_order = dict.fromkeys([*blueprint.headers, *roles])
    offered = {*blueprint.unused, *ask.question.choices}
    return replace(
        blueprint,
        roles={header: roles[header] for header in in_order if header in roles},
        unused=tuple(header for header in in_order if header in offered and header not in roles),
    )
