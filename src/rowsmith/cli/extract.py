"""`rowsmith extract`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Exit, Option

from rowsmith.cli import options
from rowsmith.cli.terminal import EXIT_FAILED, EXIT_REVIEW, stdout, tell
from rowsmith.core.errors import UsageError
from rowsmith.core.job import DateOrder, FileAnswers, Job

if TYPE_CHECKING:
    from rowsmith.batch.inputs import Inputs
    from rowsmith.batch.outcome import Outcome, Summary
    from rowsmith.batch.run import Settings

STDIN = Path("-")
# Longer than this, the system's timers overflow.
_LONGEST_TIMEOUT = 1_000_000


def extract(
    paths: Annotated[list[Path], Argument(metavar="PATH", help="Files, folders, or - for stdin.")],
    table_class: options.ClassOption,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="DIR", help="Write records, provenance and reports to this folder."),
    ] = None,
    format: Annotated[
        Literal["jsonl", "csv", "xlsx"],
        Option(help="What stdout gets or, with -o, an export to write beside each JSONL file."),
    ] = "jsonl",
    combine: Annotated[
        Path | None, Option(metavar="FILE", help="Write all published records to one .csv or .xlsx file.")
    ] = None,
    schema: Annotated[
        Path | None, Option(metavar="FILE", help="Your own JSON Schema, in place of the class's.")
    ] = None,
    maps: Annotated[
        list[str] | None,
        Option("--map", metavar="FIELD=SOURCE", help="Fill a field from a class field or a printed column."),
    ] = None,
    sets: Annotated[
        list[str] | None,
        Option("--set", metavar="FIELD=VALUE", help="Give a field one value in every record."),
    ] = None,
    notes: Annotated[str, Option(metavar="TEXT", help="What a model should know about the mapping.")] = "",
    date_order: Annotated[DateOrder | None, Option(help="How to read a date such as 03/04/25.")] = None,
    decimal_mark: Annotated[
        Literal[".", ","] | None, Option(help="How to read a figure such as 1.250.")
    ] = None,
    direction: Annotated[
        Literal["in", "out"] | None, Option(help="Which way an amount with no sign or mark goes.")
    ] = None,
    require: Annotated[Literal["verified"] | None, Option(help="Hold back unproven documents too.")] = None,
    frozen: Annotated[bool, Option("--frozen", help="Compile nothing: hold back any new layout.")] = False,
    password: options.PasswordOption = None,
    passwords: Annotated[
        Path | None, Option(metavar="FILE", help="CSV lines of NAME,PASSWORD. A name may have * in it.")
    ] = None,
    force: Annotated[bool, Option("--force", help="Read again the documents that have not changed.")] = False,
    jobs: options.JobsOption = None,
    timeout: Annotated[
        float | None,
        Option(min=0.1, max=_LONGEST_TIMEOUT, metavar="SECONDS", help="Fail a document that takes longer."),
    ] = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Read the documents on this Dask scheduler's workers.")
    ] = None,
    sandbox: options.SandboxOption = "auto",
    store: options.StoreOption = None,
    model: options.ModelOption = None,
    base_url: options.BaseUrlOption = None,
    detector_model: options.DetectorModelOption = None,
    agents: options.AgentsOption = "auto",
    max_calls: options.MaxCallsOption = None,
    max_tokens: options.MaxTokensOption = None,
    model_timeout: options.ModelTimeoutOption = None,
    calls_per_minute: options.CallsPerMinuteOption = None,
) -> None:
    """Turn documents into records, and publish those that pass their checks.

    \b
      rowsmith extract statement.pdf --class NAME
      rowsmith extract inbox/ --class NAME -o out/ --combine all.xlsx

    Exits 0 if every document was published, 1 if any failed, else 3 if any is held back for review.
    A wrong option, class or schema is 2.
    """
    from rowsmith.batch.passwords import parse_passwords
    from rowsmith.batch.run import Settings
    from rowsmith.manage.classes import register_if_new
    from rowsmith.manage.inputs import given_schema, given_text
    from rowsmith.store import default_store

    limits = {"max_calls": max_calls, "max_tokens": max_tokens, "calls_per_minute": calls_per_minute}
    job = Job(
        table_class,
        str((store or default_store()).absolute()),
        schema=given_schema(schema) if schema else None,
        notes=notes,
        maps=options.assignments("--map", maps),
        sets=options.assignments("--set", sets),
        answers=FileAnswers(date_order, decimal_mark, direction),
        sandbox=sandbox,
        require_verified=require is not None,
        frozen=frozen,
        model=options.model_settings(
            model, base_url, detector_model, agents, timeout=model_timeout, **limits
        ),
    )
    by_name = parse_passwords(given_text(passwords), passwords) if passwords else {}
    keep = format != "jsonl" or combine is not None
    settings = Settings(output, format, combine, force, jobs, timeout, scheduler, password, by_name, keep)
    inputs = _inputs(paths, job, settings, [path for path in (schema, passwords) if path])
    for notice in register_if_new(job):
        tell(notice, "yellow")
    summary = _run(job, inputs, settings, single=len(paths) == 1 and not paths[0].is_dir())
    raise Exit(EXIT_FAILED if summary.counts["failed"] else EXIT_REVIEW if summary.counts["review"] else 0)


def _inputs(paths: list[Path], job: Job, settings: "Settings", option_files: list[Path]) -> "Inputs":
    from rowsmith.batch.inputs import Inputs, unnamed
    from rowsmith.batch.run import inputs_for
    from rowsmith.document.limits import MAX_BYTES

    if STDIN in paths:
        if len(paths) > 1:
            raise UsageError("bad-option", "- reads one document from stdin, so give no other path with it.")
        return Inputs([unnamed("stdin", sys.stdin.buffer.read(MAX_BYTES + 1))])
    inputs = inputs_for(paths, job, settings, option_files)
    if not inputs.documents:
        skipped = "".join(f" Skipped {first.source}: {first.reason}." for first in inputs.skipped[:1])
        where = ", ".join(map(str, paths))
        raise UsageError("no-documents", f"{where} holds no PDF, image, sheet or text file.{skipped}")
    return inputs


def _run(job: Job, inputs: "Inputs", settings: "Settings", single: bool) -> "Summary":
    from rowsmith.batch.combine import write_combined, write_single
    from rowsmith.batch.run import run_batch
    from rowsmith.cli.summary import print_summary, progress, say_waiting
    from rowsmith.output.jsonl import ENCODER

    printed = None if settings.output or settings.combine else settings.format
    if printed == "xlsx" and sys.stdout.isatty():
        raise UsageError("bad-option", "A workbook cannot be shown here. Add > FILE.xlsx, or use -o DIR.")
    with progress(len(inputs.documents), shown=not (printed and sys.stdout.isatty())) as advance:

        def on_outcome(outcome: "Outcome") -> None:
            if printed == "jsonl" and outcome.published and outcome.result:
                with stdout() as stream:
                    stream.write(ENCODER.encode_lines(outcome.result.records))
            advance(outcome)

        summary = run_batch(job, inputs, settings, on_outcome, say_waiting)
    if printed == "csv" or printed == "xlsx":
        with stdout() as stream:
            (write_single if single else write_combined)(stream, printed, job, summary)
    print_summary(summary, settings.output, settings.combine)
    return summary
