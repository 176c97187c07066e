"""A long scan is read by several workers: each puts some of its pages into the OCR cache."""

from rowsmith.batch.pipelines import run_pipeline
from rowsmith.batch.task import Task
from rowsmith.core.errors import RowsmithError
from rowsmith.core.job import Job
from rowsmith.core.result import Result
from rowsmith.document import read_document, scan_pages

# A page takes seconds, so small shares cost little and keep the workers level at the end.
PAGES_A_SHARE = 2
# With fewer pages, loading the OCR models in a second worker takes the time that it saves.
_FEWEST_PAGES = 4
# Even in black and white, a legible page takes a quarter of this.
_SMALLEST_BYTES = 100_000


class LongScan(RowsmithError):
    """Hands a document back unread, so that its pages can be shared out."""

    def __init__(self, pages: list[int]) -> None:
        super().__init__("long-scan", f"{len(pages)} pages need OCR.")
        self.pages = pages
        self.args = (pages,)


def run_unless_long_scan(job: Job, name: str, data: bytes, password: str | None) -> Result:
    if len(data) >= _SMALLEST_BYTES and len(pages := scan_pages(name, data, password)) >= _FEWEST_PAGES:
        raise LongScan(pages)
    return run_pipeline(job, name, data, password)


def read_pages(task: Task, pages: list[int]) -> None:
    read_document(task.document.name, task.document.read(), password=task.password, pages=pages)
