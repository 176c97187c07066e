"""What a person is told during a run and after it, on stderr."""

import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from rowsmith.batch.outcome import Outcome, Summary
from rowsmith.cli.terminal import command_line, tell
from rowsmith.core.job import FileAnswers
from rowsmith.core.result import Finding, Question, Status

# More than a screenful helps nobody; summary.json has them all.
_MOST_LISTED = 20
_FINDINGS_LISTED_IN_A_BATCH = 2
_COLOURS: dict[Status, str] = {"verified": "green", "accepted": "green", "review": "yellow", "failed": "red"}


@contextmanager
def progress(total: int, shown: bool) -> Iterator[Callable[[Outcome], None]]:
    """A bar with the rate and the counts by status, where a terminal is watching more than one document."""
    if total < 2 or not shown or not sys.stderr.isatty():
        yield lambda outcome: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = (BarColumn(), MofNCompleteColumn(), TimeRemainingColumn(), "{task.description}")
    counts: Counter[Status] = Counter()
    pages, started = 0, time.monotonic()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=total)

        def advance(outcome: Outcome) -> None:
            nonlocal pages
            counts[outcome.status] += 1
            pages += 0 if outcome.unchanged else outcome.pages
            rate = pages / max(time.monotonic() - started, 1e-3)
            bar.update(task, advance=1, description=f"{rate:,.1f} pages/s  {_counted(counts)}")

        yield advance


def say_waiting() -> None:
    tell("Another run is writing to this output folder. Waiting for it to end.")


def print_summary(summary: Summary, output: Path | None, combined: Path | None) -> None:
    documents = summary.documents
    alone = len(documents) == 1
    noted = documents if alone else [outcome for outcome in documents if not outcome.published]
    limit = _MOST_LISTED if output else len(documents) + len(summary.skipped)
    _print_warnings(documents, limit)
    copies = [
        f"{o.source} is identical to {o.identical_to}; both were read." for o in documents if o.identical_to
    ]
    _print_lines(copies, limit)
    _print_lines([f"Skipped {skipped.source}: {skipped.reason}." for skipped in summary.skipped], limit)
    for outcome in noted[:limit]:
        _print_document(outcome, output, None if alone else _FINDINGS_LISTED_IN_A_BATCH)
    if len(noted) > limit:
        tell(f"{len(noted) - limit:,} more need a person; summary.json lists them.")
    if not alone:
        _print_totals(summary)
    if summary.model_calls:
        tell(f"The model cost {_number(summary.model_calls, 'call')} and {_number(summary.tokens, 'token')}.")
    _print_next_steps(summary, output, combined)


def print_outcome(outcome: Outcome, output: Path) -> None:
    """What became of one document that a person has acted on."""
    _print_warnings([outcome], _MOST_LISTED)
    _print_document(outcome, output, None)


def _print_warnings(documents: list[Outcome], limit: int) -> None:
    """A warning that many documents share is given once."""
    sources: dict[str, list[str]] = {}
    for outcome in documents:
        for warning in outcome.warnings:
            sources.setdefault(warning, []).append(outcome.source)
    lines = [
        f"Warning: {names[0]}{f' and {len(names) - 1:,} more' if names[1:] else ''}: {warning}"
        for warning, names in sources.items()
    ]
    _print_lines(lines, limit)


def _print_lines(lines: list[str], limit: int) -> None:
    for line in lines[:limit]:
        tell(line)
    if len(lines) > limit:
        tell(f"  and {len(lines) - limit:,} more like these; summary.json lists them.")


def _print_document(outcome: Outcome, output: Path | None, most_findings: int | None) -> None:
    colour = _COLOURS.get(outcome.status)
    if outcome.status == "failed":
        tell(f"{outcome.source}: failed: {_cause_of_failure(outcome)}", colour)
        return
    held = "" if outcome.published else " held back"
    size = f"{_number(outcome.records, 'record')}{held} from {_number(outcome.pages, 'page')}"
    remark = ", unchanged" if outcome.unchanged else ", new layout compiled" if outcome.compiled else ""
    tell(f"{outcome.source}: {outcome.status}, {size}{remark}", colour)
    if outcome.status == "verified" and outcome.proofs:
        tell(f"  Proven by {', '.join(f'{name} ({n:,} of {n:,})' for name, n in outcome.proofs.items())}.")
    if outcome.status == "unproven":
        tell("  No check failed, but it prints too little to prove that no row is missing.")
    if outcome.status == "accepted" and outcome.findings:
        tell("  It was accepted with these findings:")
    shown = outcome.findings[:most_findings]
    for finding in shown:
        tell(f"  {_located(finding)} [{finding.cause}]")
        if finding.question and not outcome.published:
            _print_question(finding.question, outcome.name, output)
    if outcome.finding_count > len(shown):
        report = "its report" if output else "the report that -o DIR writes"
        tell(f"  and {outcome.finding_count - len(shown):,} more, in {report}.")


def _cause_of_failure(outcome: Outcome) -> str:
    """Without the file's name in front, since the line has begun with it."""
    cause = " ".join(map(_located, outcome.findings))
    for name in (outcome.source, outcome.name):
        cause = cause.removeprefix(f"{name}: ")
        if cause.startswith(f"{name} "):
            return f"it{cause.removeprefix(name)}"
    return cause


def _print_question(question: Question, name: str, output: Path | None) -> None:
    others = {"column": ("none",), "meaning": tuple(f"{code}=MEANING" for code in question.choices[:1])}
    tell(f"    Choices: {' | '.join(question.choices + others.get(question.kind, ()))}")
    if output:
        tell(f"    Answer with: {command_line('answer', output, name, 'CHOICE')}")
    elif question.kind in FileAnswers.__struct_fields__:
        tell(f"    Answer with: --{question.kind.replace('_', '-')} CHOICE")
    else:
        tell(f"    Run this again with -o DIR, then: {command_line('answer', 'DIR', name, 'CHOICE')}")


def _print_totals(summary: Summary) -> None:
    worst = "red" if summary.counts["failed"] else "yellow" if summary.counts["review"] else "green"
    tell(f"{_number(len(summary.documents), 'document')}: {_counted(summary.counts)}", worst)
    parts = [f"{_number(summary.records, 'record')} published"]
    parts.append(f"{_number(summary.pages, 'page')} in {summary.seconds:,.1f} s")
    if summary.unchanged:
        parts.append(f"{_number(summary.unchanged, 'document')} unchanged")
    if summary.compiled:
        parts.append(f"{summary.compiled:,} with a new layout")
    if not summary.model_calls:
        parts.append("no model call")
    tell(f"{', '.join(parts)}.")


def _print_next_steps(summary: Summary, output: Path | None, combined: Path | None) -> None:
    if output and any(outcome.published for outcome in summary.documents):
        tell(f"Records: {output / 'records'}")
    if combined:
        tell(f"Combined: {combined}")
    if summary.counts["review"] and output:
        tell(f"Held back: {output / 'review'}. See why with: {command_line('review', output)}")
    elif summary.counts["review"]:
        tell("To get held-back rows anyway, run this again with -o DIR: they go to DIR/review/.")


def _located(finding: Finding) -> str:
    where = [
        f"{unit} {number}" for unit, number in (("page", finding.page), ("line", finding.line)) if number
    ]
    return f"{', '.join(where)}: {finding.message}" if where else finding.message


def _counted(counts: dict[Status, int]) -> str:
    return ", ".join(f"{count:,} {status}" for status, count in counts.items() if count)


def _number(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
