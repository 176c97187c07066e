import pytest

from generator import ResultsLayout
from generator.canvas import pdf_bytes
from generator.financials.draw import PrintedLine, Sheet
from rowsmith.core.job import FileAnswers, Job
from rowsmith.pipeline import Pipeline

TITLES = ("Statement of Standalone Financial Results", "(Rs. in Lakhs)")
HEADER = ([("Quarter ended", 2)], [("30.06.2024", 1), ("30.06.2023", 1)])


@pytest.fixture(scope="session")
def shared_store(tmp_path_factory):
    return tmp_path_factory.mktemp("periods") / "store"


@pytest.fixture
def own_store(tmp_path):
    return tmp_path / "store"


@pytest.fixture
def store(request):
    """Compiling is the slow step, so tests share their mappers unless they ask for `own_store`."""
    return request.getfixturevalue("own_store" if "own_store" in request.fixturenames else "shared_store")


@pytest.fixture
def extract(store):
    def run(data, table_class="financial-results", name="results.pdf", **answers):
        job = Job(table_class, str(store), sandbox="embedded", answers=FileAnswers(**answers))
        with Pipeline(job) as pipeline:
            return pipeline.run(name, data)

    return run


@pytest.fixture
def page():
    """Sets lines of `label | figure | figure` as one table."""

    def draw(text, titles=TITLES, header=HEADER):
        lines = []
        for line in text.strip("\n").splitlines():
            label, *figures = line.split("|")
            depth = (len(label) - len(label.lstrip())) // 2
            lines.append(PrintedLine(label.strip(), depth, figures=tuple(map(str.strip, figures))))
        return Sheet(ResultsLayout(serials=False), list(titles), list(header), percents=False).draw(lines)

    return draw


@pytest.fixture
def read(page, extract):
    return lambda text, **heading: extract(pdf_bytes(page(text, **heading)))
