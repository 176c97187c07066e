from dataclasses import replace

import pytest

from generator import ResultsLayout, results, results_layout


@pytest.mark.parametrize("n", range(14))
def test_every_statement_of_a_filing_is_exact_and_verified(extract, n):
    sample = results(n, results_layout(n))
    result = extract(sample.data)
    assert result.findings == []
    assert result.status == "verified"
    assert sample.differences(result.records, strict=True) == []


@pytest.mark.parametrize("statement", ["profit_and_loss", "balance_sheet", "cash_flow"])
@pytest.mark.parametrize("seed", range(2))
def test_misprint_holds_the_filing_back_and_names_its_statement(extract, statement, seed):
    result = extract(results(seed, ResultsLayout(bases="apart"), misprint=statement).data)
    assert result.status == "review"
    assert all(statement.replace("_", " ") in finding.message for finding in result.findings)
    assert all(finding.page and finding.line for finding in result.findings)


def test_next_quarter_with_the_same_columns_compiles_nothing(extract, own_store):
    assert extract(results(1).data).compiled
    assert not extract(results(2).data).compiled


def test_quarter_with_more_columns_compiles_nothing(read, own_store):
    lines = ["Revenue|900", "Other expenses|500", "Profit before tax|400", "Tax|110", "Net profit|290"]
    assert read("\n".join(f"{line}|{line[-3:]}" for line in lines)).compiled
    header = [[("Quarter ended", 3)], [("30.09.2024", 1), ("30.06.2024", 1), ("30.09.2023", 1)]]
    wider = read("\n".join(f"{line}|{line[-3:]}|{line[-3:]}" for line in lines), header=header)
    assert (wider.status, len(wider.records), bool(wider.compiled)) == ("verified", 3, False)


def test_store_holds_no_date_or_amount(extract, store):
    record = extract(results(1).data).records[0]
    stored = " ".join(path.read_text(encoding="utf-8") for path in store.rglob("*") if path.is_file())
    assert "revenue_from_operations" in stored
    assert record["period_end"] not in stored
    assert str(record["revenue_from_operations"]) not in stored


def test_index_lists_used_tables_and_look_alikes(extract):
    index = extract(results(0, replace(ResultsLayout(), bases="side by side")).data).index
    assert [(entry["page"], entry["statement"], entry["used"]) for entry in index] == [
        (1, "profit_and_loss", True),
        (2, "balance_sheet", True),
        (3, "cash_flow", True),
        (4, None, False),
    ]
    assert [period["basis"] for period in index[1]["periods"]] == ["standalone"] * 2 + ["consolidated"] * 2


def test_rolled_up_field_points_at_each_of_its_lines_and_no_line_serves_twice(extract):
    result = extract(results(0).data)
    fields = result.provenance[0].fields
    assert len(fields["cost_of_revenue"]) == 3
    places = [(cell.page, cell.line) for cells in fields.values() for cell in cells]
    assert len(places) == len(set(places))
