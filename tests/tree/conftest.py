import pytest

from generator.canvas import Canvas, pdf_bytes
from rowsmith.core.job import Job
from rowsmith.pipeline import Pipeline


@pytest.fixture(scope="module")
def pipeline(tmp_path_factory):
    with Pipeline(Job("budget", str(tmp_path_factory.mktemp("store")), sandbox="embedded")) as opened:
        yield opened


@pytest.fixture
def read_lines(pipeline):
    """Reads pages of lines written as `code|second language|name|marker|figure|figure`."""

    def read(*pages, title="", note=""):
        canvases = []
        for text in pages:
            page = Canvas(600, 800, "sans")
            page.text(300, 40, title, 10, "centre")
            page.text(40, 600, note, 8)
            lines = ["||Head of account||Actual 2030|Budget 2031", *text.strip().splitlines()]
            for row, line in enumerate(lines):
                for x, cell in zip((40, 70, 170, 350, 460, 550), line.strip().split("|"), strict=False):
                    page.text(x, 80 + 12 * row, cell, 9, "right" if x > 400 else "left")
            canvases.append(page)
        return pipeline.run("budget.pdf", pdf_bytes(canvases))

    return read
