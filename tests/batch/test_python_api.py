import datetime
from concurrent.futures import ThreadPoolExecutor

import pydantic
import pytest

import rowsmith


class Payment(pydantic.BaseModel):
    date: datetime.date
    amount: float


def test_path_and_bytes_give_the_same_right_records(put_statement, tmp_path):
    sample = put_statement("a.pdf")
    first = rowsmith.extract(tmp_path / "inbox/a.pdf", "bank-statement")
    second = rowsmith.extract(sample.data, "bank-statement")
    assert (first.status, first.compiled, second.compiled) == ("verified", True, False)
    assert first.records == second.records
    assert sample.differences(first.records) == []


def test_schema_can_be_a_pydantic_model(put_statement):
    sample = put_statement("a.pdf")
    result = rowsmith.extract(sample.data, "bank-statement", schema=Payment)
    assert [Payment(**record) for record in result.records] == [
        Payment(**record) for record in sample.records
    ]


def test_threads_can_call_extract_at_once(put_statement):
    samples = [put_statement(f"{seed}.pdf", seed) for seed in range(4)]
    with ThreadPoolExecutor(4) as threads:
        results = threads.map(lambda sample: rowsmith.extract(sample.data, "bank-statement"), samples)
    assert [sample.differences(result.records) for sample, result in zip(samples, results, strict=True)] == [
        []
    ] * 4


def test_fault_of_the_document_is_a_failed_result(tmp_path):
    for source in (b"", tmp_path / "missing.pdf"):
        result = rowsmith.extract(source, "bank-statement")
        assert (result.status, result.published, result.records) == ("failed", False, ())


def test_wrong_request_raises():
    with pytest.raises(rowsmith.UsageError, match="no class 'nothing'"):
        rowsmith.extract(b"", "nothing")
    with pytest.raises(rowsmith.UsageError, match="date_order"):
        rowsmith.extract(b"", "bank-statement", date_order="day")
    with pytest.raises(TypeError, match="shcema"):
        rowsmith.extract(b"", "bank-statement", shcema={})


def test_read_tables_needs_no_class():
    (table,) = rowsmith.read_tables(b"name,count\nbolt,4\nnut,7\n", name="parts.csv")
    assert [[cell[0].text for cell in row] for row in table.rows][-1] == ["nut", "7"]
