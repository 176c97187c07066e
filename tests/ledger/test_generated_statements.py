import pytest

from generator import STATEMENT_LAYOUTS, damaged, statement
from rowsmith.core.job import Job
from rowsmith.pipeline import Pipeline

CASES = [(layout, "pdf") for layout in STATEMENT_LAYOUTS]
CASES += [(layout, "xlsx") for layout in STATEMENT_LAYOUTS[::6]]
CASES += [(layout, "csv") for layout in STATEMENT_LAYOUTS[3::6]]


@pytest.mark.parametrize(("layout", "form"), CASES, ids=[f"{layout.name}-{form}" for layout, form in CASES])
def test_generated_statement_is_read_exactly(read, layout, form):
    sample = statement(1, layout, form=form)
    result = read((sample.name, sample.data))
    assert sample.differences(result.records) == []
    assert result.status == "verified" if sample.provable else result.published


@pytest.mark.parametrize("layout", STATEMENT_LAYOUTS[::9], ids=lambda layout: layout.name)
def test_second_month_compiles_nothing(tmp_path, layout):
    compiled = []
    for month in (1, 2):
        sample = statement(month, layout)
        with Pipeline(Job("bank-statement", str(tmp_path), sandbox="embedded")) as pipeline:
            compiled.append(pipeline.run(sample.name, sample.data).compiled)
    assert compiled == [True, False]


@pytest.mark.parametrize("seed", range(15))
def test_damaged_statement_is_held_back(read, seed):
    sample = damaged(seed, "bank-statement")
    assert read((sample.name, sample.data)).status == "review"
