import rowsmith

ROWS = "1A,Ona Brel,1200,03/15/2026,03/14/2027{}\n2A,Tov Marn,1350,06/20/2026,06/19/2027{}\n"


def read(text):
    return rowsmith.extract(text.encode(), "rent-roll", name="roll.csv")


def test_rent_start_is_asked_about_where_no_column_starts_the_lease():
    result = read("Unit,Tenant,Rent,Rent Start,Lease End\n" + ROWS.format("", ""))
    assert result.status == "review"
    assert {finding.question.choices for finding in result.findings} == {("Rent Start",)}


def test_rent_start_beside_a_lease_start_needs_no_answer():
    header = "Unit,Tenant,Rent,Rent Start,Lease End,Lease Start\n"
    result = read(header + ROWS.format(",03/01/2026", ",06/01/2026"))
    assert result.published
    assert result.records[0]["lease_start"] == "2026-03-01"
