"""The review page's files by path, each made when it is asked for.

    index.html, *.css, *.js          the page
    batch.json                       the list of documents
    documents/KEY/about.json         findings, questions, columns
    documents/KEY/rows-N.json        a chunk of records with their places
    documents/KEY/page-N-PART.json   a page's size and lines
    documents/KEY/page-N.jpg

KEY changes with the document's report, so whatever is below it may be kept.
"""

import hashlib
import re
from contextlib import suppress
from importlib.resources import files

from msgspec import Struct

from rowsmith.core.errors import OutputError
from rowsmith.core.result import Status
from rowsmith.core.version import VERSION
from rowsmith.output.folder import OutputFolder
from rowsmith.review.documents import WHERE_IT_WAS, Originals, find_report
from rowsmith.review.leaves import leaves_of
from rowsmith.review.view import DocumentView, encode

_URGENCY: tuple[Status, ...] = ("review", "failed", "unproven", "accepted", "verified")
_MEDIA_TYPES = {
    "html": "text/html; charset=utf-8",
    "css": "text/css; charset=utf-8",
    "js": "text/javascript; charset=utf-8",
    "json": "application/json",
    "jpg": "image/jpeg",
}
_DOCUMENT_PATH = re.compile(
    r"documents/([0-9a-f]+)/(about|rows|page)(?:-(\d{1,9}))?(?:-(\d{1,9}))?\.(json|jpg)"
)


class Listed(Struct, frozen=True):
    """One line of the list of documents."""

    key: str
    name: str
    status: Status
    pages: int
    records: int
    findings: int
    note: str


def page_files() -> dict[str, bytes]:
    return {file.name: file.read_bytes() for file in files("rowsmith.review").joinpath("page").iterdir()}


def media_type(path: str) -> str:
    return _MEDIA_TYPES[path.rpartition(".")[2]]


def list_documents(folder: OutputFolder) -> list[Listed]:
    """Flagged documents first."""
    listed = filter(None, (_listed(folder, name) for name in folder.names()))
    return sorted(listed, key=lambda document: _URGENCY.index(document.status))


def _listed(folder: OutputFolder, name: str) -> Listed | None:
    try:
        report = folder.read_report(name)
    except OutputError as error:
        return Listed("", name, "failed", 0, 0, 1, error.message)
    if report is None:
        return None
    key = hashlib.sha256(encode((VERSION, str(folder.root.absolute()), report))).hexdigest()[:20]
    note = report.acceptance.reason if report.acceptance else next((f.message for f in report.findings), "")
    return Listed(key, name, report.status, report.pages, report.records, len(report.findings), note)


class Site:
    """For a server. It draws with PyMuPDF, so a process must call `get` from one thread at a time."""

    def __init__(
        self,
        folder: OutputFolder,
        originals: Originals = lambda report: WHERE_IT_WAS,
        title: str = "",
    ) -> None:
        self._folder, self._originals, self._title = folder, originals, title
        self._names: dict[str, str] = {}
        self._last: tuple[str, DocumentView] | None = None

    def get(self, path: str) -> bytes | None:
        """None where there is no such file. `media_type` gives its type."""
        if path == "batch.json":
            return encode({"title": self._title, "documents": self._list()})
        match = _DOCUMENT_PATH.fullmatch(path)
        if match is None:
            return page_files().get(path)
        key, kind, number, part, suffix = match.groups()
        view = self._view(key)
        if view is not None:
            with suppress(IndexError):
                return _document_file(view, (kind, suffix), int(number or 0), int(part or 0))
        return None

    def _list(self) -> list[Listed]:
        documents = list_documents(self._folder)
        self._names = {document.key: document.name for document in documents}
        return documents

    def _view(self, key: str) -> DocumentView | None:
        if key not in self._names:
            self._list()
        if key in self._names and (self._last is None or self._last[0] != key):
            report = find_report(self._folder, self._names[key])
            self._last = (key, DocumentView(self._folder, report, self._originals(report), None))
        return self._last[1] if self._last and self._last[0] == key else None


def _document_file(view: DocumentView, kind: tuple[str, str], number: int, part: int) -> bytes | None:
    if kind == ("about", "json"):
        return encode(view.about())
    if kind == ("rows", "json"):
        return encode(view.chunks[number])
    if kind == ("page", "json") and view.has_pages:
        return encode(leaves_of(view.pages([number])[0], view.pictured)[part])
    if kind == ("page", "jpg") and view.has_pages and view.pictured:
        return b"".join(view.pictures(view.pages([number]))) or None
    return None
