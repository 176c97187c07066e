import pytest

from generator import statement
from generator.budgets import LAYOUTS, budget

each_layout = pytest.mark.parametrize("layout", LAYOUTS, ids=lambda layout: layout.name)
SUMMARISED = [layout for layout in LAYOUTS if layout.summary != "none"]


def causes(result):
    return {finding.cause for finding in result.findings}


@each_layout
@pytest.mark.parametrize("seed", [1, 10])
def test_any_numbering_is_read_exactly_and_verified(pipeline, layout, seed):
    sample = budget(seed, layout)
    result = pipeline.run(sample.name, sample.data)
    assert (result.status, list(result.records)) == ("verified", sample.records)
    assert list(result.records[0]["amounts"]) == list(sample.records[0]["amounts"])


@each_layout
@pytest.mark.parametrize("fault", ["digit", "row", "page"])
def test_a_damaged_volume_is_never_verified(pipeline, layout, fault):
    sample = budget(3, layout, heads=6 if layout.total else 14, fault=fault)
    result = pipeline.run(sample.name, sample.data)
    assert result.status == "review"


@pytest.mark.parametrize("layout", SUMMARISED, ids=lambda layout: layout.name)
def test_a_summary_that_adds_up_but_differs_from_the_detail_is_flagged(pipeline, layout):
    sample = budget(3, layout, heads=8, fault="summary")
    assert causes(pipeline.run(sample.name, sample.data)) == {"summary-amount"}


def test_next_year_compiles_nothing_and_the_layout_holds_no_year(pipeline):
    first, second = (pipeline.run(sample.name, sample.data) for sample in (budget(4), budget(5)))
    assert not second.compiled
    assert first.records[0]["amounts"].keys() != second.records[0]["amounts"].keys()
    assert "20" not in repr(second.tables[0].blueprint)


def test_the_index_tells_summaries_from_detail(pipeline):
    sample = budget(1, LAYOUTS[0], heads=2)
    index = pipeline.run(sample.name, sample.data).index
    assert index[0]["kind"] == "summary"
    assert [(entry["kind"], entry["heading"][:3], entry["unit"]) for entry in index[1:]] == [
        (kind, code, "lakh") for code in ("701", "702") for kind in ("summary", "detail")
    ]


def test_a_bank_statement_is_not_a_budget(pipeline):
    sample = statement(1)
    assert not pipeline.run(sample.name, sample.data).published
