import pytest

from rowsmith.core.job import FileAnswers, Job
from rowsmith.pipeline import Pipeline

pytest.register_assert_rewrite("tests.ledger.pages")


def _run(pipeline, source):
    if isinstance(source, list):
        return pipeline.run("export.csv", "\n".join(source).encode())
    if isinstance(source, tuple):
        return pipeline.run(*source)
    return pipeline.run("statement.pdf", source.tobytes())


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    """Reads an open PDF, the lines of a CSV file, or a name and bytes. Keywords are a person's answers."""
    store = str(tmp_path_factory.mktemp("store"))
    with Pipeline(Job("bank-statement", store, sandbox="embedded")) as shared:

        def run(source, **answers):
            if not answers:
                return _run(shared, source)
            job = Job("bank-statement", store, answers=FileAnswers(**answers), sandbox="embedded")
            with Pipeline(job) as answered:
                return _run(answered, source)

        yield run
