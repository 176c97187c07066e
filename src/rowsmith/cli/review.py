"""`rowsmith review`, `answer` and `accept`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from rowsmith.cli import options
from rowsmith.cli.terminal import EXIT_FAILED, EXIT_REVIEW, command_line, shell_word, stdout, tell
from rowsmith.core.errors import UsageError

if TYPE_CHECKING:
    from rowsmith.output.folder import OutputFolder
    from rowsmith.review.offline import OfflinePage

Directory = Annotated[Path, Argument(metavar="DIR", help="A folder that `extract -o` wrote.")]
Name = Annotated[str, Argument(metavar="NAME", help="The document, as the summary names it.")]
SourceOption = Annotated[
    Path | None, Option("--source", metavar="FILE", help="The document's file, if it has moved.")
]
# A folder of files that have all moved needs saying only a few times.
_TROUBLES_LISTED = 5


def review(
    directory: Directory,
    names: Annotated[list[str] | None, Argument(metavar="NAME", help="Prepare only these documents.")] = None,
    open_browser: Annotated[bool, Option("--open/--no-open", help="Open the page in a browser.")] = True,
    everything: Annotated[
        bool, Option("--all", help="Prepare every document, not only the top of a long list.")
    ] = False,
    workbook: Annotated[
        Path | None, Option(metavar="FILE", help="Only write NAME's records to this workbook, to correct.")
    ] = None,
    source: SourceOption = None,
    password: options.PasswordOption = None,
) -> None:
    """See each page beside its records, flagged documents first. The page needs no network.

    \b
      rowsmith review out/
      rowsmith review out/ march.pdf --workbook corrected.xlsx

    Prints the page's path.
    """
    from rowsmith.review.documents import Original, output_folder
    from rowsmith.review.offline import OfflinePage

    folder, names = output_folder(directory), names or []
    if (workbook or source) and (len(names) != 1 or everything):
        raise UsageError("bad-option", "--workbook and --source are for one document: give its NAME.")
    if workbook:
        _write_workbook(folder, names[0], workbook)
    else:
        page = OfflinePage(folder, Original(source, password=password), shell_word, names, everything)
        _show(page, open_browser)


def _show(page: "OfflinePage", open_browser: bool) -> None:
    import webbrowser

    work = page.write()
    next(work, None)
    with stdout() as stream:
        stream.write(bytes(page.index) + b"\n")
    if open_browser and not webbrowser.open(page.index.absolute().as_uri()):
        tell("No browser could be started. Open that file in one.")
    for _ in work:
        pass
    for trouble in page.troubles[:_TROUBLES_LISTED]:
        tell(f"Warning: {trouble}", "yellow")
    if more := len(page.troubles[_TROUBLES_LISTED:]):
        tell(f"  and {more:,} more like these; the page says which.")
    held = sum(document.status == "review" for document in page.documents)
    tell(f"{held:,} of {len(page.documents):,} held back.")
    if len(page.chosen) < len(page.documents):
        tell(f"{len(page.chosen):,} prepared to look at. For others, add their names or --all.")


def _write_workbook(folder: "OutputFolder", name: str, path: Path) -> None:
    from rowsmith.core.files import write_atomic
    from rowsmith.output.folder import writing
    from rowsmith.review.accept import workbook_of
    from rowsmith.review.documents import held_report

    if path.suffix.lower() != ".xlsx" or path.exists():
        raise UsageError("bad-option", f"--workbook {path}: name a new file that ends in .xlsx.")
    with writing(path):
        write_atomic(path, workbook_of(folder, held_report(folder, name)))
    tell(f"Correct it, then: {command_line('accept', folder.root, name, '--from', path, '--reason', 'WHY')}")


def answer(
    directory: Directory,
    name: Name,
    choices: Annotated[
        list[str] | None,
        Argument(metavar="CHOICE", help="A question's choice, `none`, or KEY=OPTION."),
    ] = None,
    source: SourceOption = None,
    password: options.PasswordOption = None,
) -> None:
    """Answer a held-back document's questions, and read it again. With no CHOICE, list them.

    \b
      rowsmith answer out/ march.pdf dmy
      rowsmith answer out/ roll.xlsx rent_market=Schedule deposit=none

    A column or a code is remembered for the layout, and anything else for this file.
    Exits 0 if the document is then published, 3 if it is still held back.
    """
    from rowsmith.cli.summary import print_outcome, say_waiting
    from rowsmith.review import answer as answering
    from rowsmith.review.documents import Original, held_report, output_folder

    folder = output_folder(directory)
    if not choices:
        for ask in answering.asks_of(held_report(folder, name)):
            tell(f"{ask.prompt}  {' | '.join(map(shell_word, ask.words))}")
        raise Exit(EXIT_REVIEW)
    with folder.locked(say_waiting):
        outcome = answering.answer(folder, name, choices, Original(source, password=password))
    print_outcome(outcome, directory)
    raise Exit({"failed": EXIT_FAILED, "review": EXIT_REVIEW}.get(outcome.status, 0))


def accept(
    directory: Directory,
    name: Name,
    reason: Annotated[str, Option(metavar="TEXT", help="Why it may be published. The report keeps this.")],
    corrected: Annotated[
        Path | None, Option("--from", metavar="FILE", help="Its XLSX export, with your corrections.")
    ] = None,
    by: Annotated[str | None, Option(metavar="NAME", help="Who accepts it. By default, your login.")] = None,
    source: SourceOption = None,
    password: options.PasswordOption = None,
) -> None:
    """Publish a held-back document as `accepted`. No later run overwrites it.

    \b
      rowsmith accept out/ march.pdf --reason "The bank confirmed the misprint"
      rowsmith accept out/ march.pdf --from corrected.xlsx --reason "One deposit was misprinted"
    """
    from rowsmith.batch.inputs import Input
    from rowsmith.cli.summary import print_outcome, say_waiting
    from rowsmith.review import accept as accepting
    from rowsmith.review.documents import Original, find_report, output_folder

    folder, original = output_folder(directory), Original(source, password=password)
    workbook = Input(corrected.name, corrected) if corrected else None
    with folder.locked(say_waiting):
        outcome = accepting.accept(
            folder, name, by=by or _login(), reason=reason, workbook=workbook, original=original
        )
    print_outcome(outcome, directory)
    if corrected and (acceptance := find_report(folder, name).acceptance):
        tell(f"{len(acceptance.changes):,} change(s), listed in {folder.report_path(name)}")
    tell(f"Records: {folder.records_path(name, published=True)}")


def _login() -> str:
    import getpass

    try:
        return getpass.getuser()
    except (KeyError, OSError) as error:
        raise UsageError("bad-option", "This user has no login name. Give yours with --by.") from error
