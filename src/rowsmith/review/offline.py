"""The review page as files in the output folder, for a browser with no server.

A page opened from disk may not fetch, so each JSON file is written as a script that hands its data over.
"""

import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from rowsmith.core.errors import DocumentError, OutputError
from rowsmith.core.files import write_atomic
from rowsmith.core.table import Json
from rowsmith.output.folder import VIEW_FOLDER, OutputFolder, writing
from rowsmith.output.report import Report
from rowsmith.review.documents import Original, find_report
from rowsmith.review.leaves import leaves_of
from rowsmith.review.site import Listed, list_documents, page_files
from rowsmith.review.view import DocumentView, Quote, encode

PREPARED_PAGES = 300
"""A sitting's worth of documents, drawn in some seconds. The rest wait until they are asked for."""
_ROWS_FOR_A_PAGE = 50
"""What a page of a sheet costs depends on its rows."""
_FIRST_PAGES = 3
"""Of each document, so many flagged pages are drawn before any document's other pages."""
_PAGES_AT_ONCE = 10
_DONE = "done"
_KEY = re.compile(r"[0-9a-f]{20}")


class OfflinePage:
    """`first` names the documents to prepare. By default they are the top of the list."""

    def __init__(
        self,
        folder: OutputFolder,
        original: Original,
        quote: Quote,
        first: Sequence[str] = (),
        everything: bool = False,
    ) -> None:
        self._folder, self._original, self._quote = folder, original, quote
        self._root = folder.root / VIEW_FOLDER
        self.index = self._root / "index.html"
        self.documents = list_documents(folder)
        readable = {document.name: document for document in self.documents if document.key}
        self.chosen = [readable[find_report(folder, name).name] for name in dict.fromkeys(first)]
        if everything or not first:
            rest = [document for document in readable.values() if document not in self.chosen]
            self.chosen += rest if everything else _within_budget(rest)
        self.troubles: list[str] = []

    def write(self) -> Iterator[None]:
        """Yields as soon as the page can be opened, and again after each further piece of work."""
        self._write_list()
        waiting = []
        for document in self.chosen:
            report = find_report(self._folder, document.name)
            if not self._is_done(document, report):
                self._write_document(document, report)
                waiting.append((document, report))
            yield
        for document, report in waiting:
            yield from self._write_other_pages(document, report)

    def _write_list(self) -> None:
        for name, data in page_files().items():
            self._put(self._root / name, data)
        keys = {document.key for document in self.documents}
        for path in self._root.glob("documents/*"):
            if _KEY.fullmatch(path.name) and path.name not in keys:
                shutil.rmtree(path, ignore_errors=True)
        root = self._folder.root.absolute()
        prepared = {document.key for document in self.chosen}
        prepared |= {path.parent.name for path in self._root.glob(f"documents/*/{_DONE}")}
        batch = {
            "title": root.name,
            "documents": self.documents,
            "first": self.chosen[0].name if self.chosen else None,
            "command": f"rowsmith review -- {self._quote(str(root))}",
            "unprepared": {d.key: self._quote(d.name) for d in self.documents if d.key not in prepared},
        }
        self._put_data(self._root / "batch.js", batch)

    def _write_document(self, document: Listed, report: Report) -> None:
        place = self._place(document)
        with writing(place):
            (place / _DONE).unlink(missing_ok=True)
        view = DocumentView(self._folder, report, self._original, self._quote)
        try:
            for number, chunk in enumerate(view.chunks):
                self._put_data(place / f"rows-{number}.js", chunk)
            flagged = dict.fromkeys(finding.page for finding in report.findings if finding.page)
            first = [*flagged, 1][:_FIRST_PAGES] if view.pictured else range(1, report.pages + 1)
            self._write_pages(place, view, first)
            about: Json = view.about()
        except OutputError as error:
            if error.cause != "output-damaged":
                raise
            about = {"damage": error.message}
        self._put_data(place / "about.js", about)
        if trouble := about.get("damage") or view.trouble:
            self.troubles.append(trouble)
        elif not view.pictured:
            self._put(place / _DONE, self._signature(report))

    def _write_other_pages(self, document: Listed, report: Report) -> Iterator[None]:
        place = self._place(document)
        if (place / _DONE).exists():
            return
        view = DocumentView(self._folder, report, self._original, self._quote)
        if view.has_pages and view.pictured:
            for start in range(1, report.pages + 1, _PAGES_AT_ONCE):
                self._write_pages(place, view, range(start, min(start + _PAGES_AT_ONCE, report.pages + 1)))
                yield
            if not view.trouble:
                self._put(place / _DONE, self._signature(report))

    def _write_pages(self, place: Path, view: DocumentView, numbers: Sequence[int]) -> None:
        missing = [number for number in numbers if not (place / f"page-{number}-0.js").exists()]
        if not missing or not view.has_pages:
            return
        try:
            pages = view.pages(missing)
            for page, picture in zip(pages, view.pictures(pages) if view.pictured else (), strict=False):
                self._put(place / f"page-{page.number}.jpg", picture)
        except DocumentError as error:
            view.trouble = error.message
            return
        for page in pages:
            # The first leaf is written last, as it stands for all of a page's files.
            for part, leaf in reversed(list(enumerate(leaves_of(page, view.pictured)))):
                self._put_data(place / f"page-{page.number}-{part}.js", leaf)

    def _is_done(self, document: Listed, report: Report) -> bool:
        with suppress(OSError):
            return (self._place(document) / _DONE).read_bytes() == self._signature(report)
        return False

    def _signature(self, report: Report) -> bytes:
        """Changes when the document's file does."""
        with suppress(OSError):
            status = (self._original.path or Path(report.source or "")).stat()
            return encode((status.st_size, status.st_mtime_ns))
        return b""

    def _place(self, document: Listed) -> Path:
        return self._root / "documents" / document.key

    def _put_data(self, path: Path, value: object) -> None:
        # As a JSON string, so that no key or character of a document means anything to JavaScript.
        self._put(path, b"rowsmithData(" + encode(encode(value).decode()) + b");\n")

    def _put(self, path: Path, data: bytes) -> None:
        with writing(path):
            write_atomic(path, data)


def _within_budget(documents: Sequence[Listed]) -> list[Listed]:
    """The first always, and each later one that still fits."""
    chosen: list[Listed] = []
    spent = 0
    for document in documents:
        cost = max(document.pages, document.records // _ROWS_FOR_A_PAGE, 1)
        if not chosen or spent + cost <= PREPARED_PAGES:
            chosen.append(document)
            spent += cost
    return chosen
