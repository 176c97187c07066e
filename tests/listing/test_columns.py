"""Which column holds which field, and what happens when that is not clear."""

import pytest

ROWS = "\n101|Ana Stone|1000.00|06/30/2025\n102|Ben Marsh|1100.00|07/31/2025\n"


@pytest.mark.parametrize(
    "header",
    [
        "Unit|Tenant|Rent|Lease End",
        "UnitNo|TenantName|ActRent|LeaseExpDate",
        "unit_id|resident_name|in_place_rent|leaseenddate",
        "No.|Lessee(s)|Monthly|Term Ends",
        "Suite|Tenant|Total Rent Per Month|Lease Exp.",
    ],
)
def test_headers_in_other_words_give_the_same_fields(read, header):
    record = read(header + ROWS).records[0]
    fields = [record[name] for name in ("unit_num", "name", "rent_charge", "lease_end")]
    assert fields == ["101", "Ana Stone", 1000, "2025-06-30"]


def test_first_and_last_names_are_joined(read):
    result = read("Unit|First Name|Last Name|Rent\n101|Ana|Stone|1000.00\n102|Ben|Marsh|1100.00")
    assert [record["name"] for record in result.records] == ["Ana Stone", "Ben Marsh"]


def test_unexplained_column_beside_a_missing_rent_asks_which_column_it_is(read):
    result = read("Unit|Tenant|Dues|Lease End" + ROWS)
    question = result.findings[0].question
    assert result.status == "review"
    assert (question.kind, question.subject, question.choices) == ("column", "rent", ("Dues",))


def test_annual_rent_alone_is_given_as_printed_with_a_warning(read):
    result = read("Suite|Tenant|Annual Rent|Lease End" + ROWS)
    assert result.records[0]["rent_charge"] == 1000
    assert any("annual rents only" in warning for warning in result.warnings)


def test_rent_beside_a_note_of_vacancy_is_an_asking_rent(read):
    vacant = read("Unit|Type|Rent|Notes\n101|1BR|1000.00\n102|1BR|1100.00|vacant, being painted").records[1]
    assert (vacant["occupancy"], vacant["rent_charge"], vacant["rent_asking"]) == ("Vacant", None, 1100)


def test_figure_with_a_broken_comma_is_guessed_and_held_back(read):
    result = read("Unit|Tenant|Rent|Lease End" + ROWS + "103|Cara Quill|3, 000.00|08/31/2025")
    assert (result.status, result.records[2]["rent_charge"]) == ("review", 3000)
    assert "mended-figure" in [finding.cause for finding in result.findings]


def test_title_gives_the_property_and_the_date(read):
    title = "Maple Court\nRent Roll\n01/31/2025\nParameters: Properties - ALL\n|\n"
    record = read(title + "Unit|Tenant|Rent|Lease End" + ROWS).records[0]
    assert (record["property"], record["as_of"]) == ("Maple Court", "2025-01-31")


def _roll_with(header, texts):
    rows = [f"{101 + at}|{text}|1000.00|06/30/2025" for at, text in enumerate(texts)]
    return "\n".join([f"Unit|{header}|Rent|Lease End", *rows])


def test_unexplained_column_of_names_asks_whether_it_is_the_tenant(read):
    result = read(_roll_with("Party", ["Ana Stone", "Ben Marsh", "Cara Quill"]))
    question = result.findings[0].question
    assert (result.status, question.subject, question.choices) == ("review", "tenant", ("Party",))


@pytest.mark.parametrize(
    ("header", "texts"),
    [("Tier", ["Classic", "Classic", "Premium"]), ("Amenities", ["Patio", "Pool View", "Fireplace"])],
)
def test_words_that_are_not_names_raise_no_question(read, header, texts):
    assert not read(_roll_with(header, texts)).findings
