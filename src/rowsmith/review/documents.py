"""Finding a document in an output folder, and the file that it was read from."""

import hashlib
from collections.abc import Callable
from difflib import get_close_matches
from pathlib import Path

from msgspec import Struct

from rowsmith.batch.inputs import Input
from rowsmith.core.errors import DocumentError, UsageError
from rowsmith.core.table_class import TableClass
from rowsmith.output.folder import FORMATS, Format, OutputFolder
from rowsmith.output.report import Report
from rowsmith.store import Store


class Original(Struct, frozen=True):
    """How to get at a document's file. By default it is where the report says, with no password."""

    path: Path | None = None
    data: bytes | None = None
    password: str | None = None

    def input_for(self, report: Report) -> Input:
        if self.data is not None:
            return Input(report.name, data=self.data)
        if self.path is None and report.source is None:
            message = f"{report.name} was not read from a file. Name a copy of it with --source FILE."
            raise DocumentError("source-missing", message)
        return Input(report.name, self.path or Path(report.source or ""))

    def read(self, report: Report) -> bytes:
        """The very bytes that the report is about, or `DocumentError`."""
        document = self.input_for(report)
        if document.path and not document.path.is_file():
            message = f"{document} is no longer there. If it has moved, name it with --source FILE."
            raise DocumentError("source-missing", message)
        data = document.read()
        if hashlib.sha256(data).hexdigest() != report.sha256:
            message = f"{document} has changed since these records were read. Extract it again."
            raise DocumentError("source-changed", message)
        return data


Originals = Callable[[Report], Original]
WHERE_IT_WAS = Original()


def output_folder(root: Path) -> OutputFolder:
    if not (root / "reports").is_dir():
        raise UsageError("no-output", f"{root} holds no reports. Give the folder that `extract -o` wrote.")
    return OutputFolder(root)


def find_report(folder: OutputFolder, name: str) -> Report:
    if report := folder.read_report(name):
        return report
    names = folder.names()
    close = [other for other in names if Path(other).name == Path(name).name] or get_close_matches(
        name, names
    )
    hint = f" Did you mean {close[0]!r}?" if close else ""
    raise UsageError("unknown-document", f"{folder.root} has no document {name!r}.{hint}")


def held_report(folder: OutputFolder, name: str) -> Report:
    report = find_report(folder, name)
    if report.status == "review":
        return report
    cause = "it failed, and has no records" if report.status == "failed" else f"it is {report.status}"
    if report.acceptance:
        cause += f". To start again, delete {folder.report_path(name)} and extract it again"
    raise UsageError("not-held-back", f"{name} is not held back: {cause}.")


def store_of(report: Report) -> Store:
    return Store(Path(report.job.store))


def class_of(report: Report) -> TableClass:
    return store_of(report).load_class(report.table_class)


def exports_of(folder: OutputFolder, report: Report) -> list[Format]:
    """JSONL, and then the other formats in which the folder has the document's records."""
    paths = {format: folder.records_path(report.name, report.published, format) for format in FORMATS}
    return [format for format, path in paths.items() if format == "jsonl" or path.exists()]
