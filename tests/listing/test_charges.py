"""A unit's charges: stacked or in columns, and which of them is the base rent."""

STACKED = """
    Unit|Tenant|Market Rent|Charge Code|Amount|Lease End
    101|Ana Stone|1050.00|{rent}|1000.00|06/30/2025
    |||{fee}|40.00
    |||Total|1040.00
    102|Ben Marsh|1150.00|{fee}|40.00|07/31/2025
    |||{rent}|1100.00
    |||Total|1140.00
"""
PLAIN = STACKED.format(rent="RENT", fee="PARKING")


def rents(result):
    return [record["rent_charge"] for record in result.records]


def charges(record):
    return {charge["code"]: charge["amount"] for charge in record["charge_codes"]}


def test_charges_in_columns_are_items_and_their_total_is_not(read):
    result = read("""
        Unit|Tenant|Base Rent|Total|Garage|XYZ
        101|Ana Stone|1000.00|1095.00|90.00|5.00
        102|Ben Marsh|1100.00|1100.00|0.00|0.00
    """)
    assert charges(result.records[0]) == {"Base Rent": 1000, "Garage": 90, "XYZ": 5}
    assert result.records[0]["total_charge"] == 1095


def test_fields_a_line_below_the_unit_number_are_the_units(read):
    result = read(
        PLAIN + "103|Cara Quill||PARKING|40.00\n||1250.00|RENT|1200.00|08/31/2025\n|||Total|1240.00"
    )
    record = result.records[2]
    assert (record["rent_market"], record["rent_charge"], record["lease_end"]) == (1250, 1200, "2025-08-31")


def test_rare_credit_code_is_kept_and_is_no_rent(read):
    result = read(PLAIN + "103|Cara Quill|1250.00|RENT|1200.00|08/31/2025\n|||ZQX|-25.00\n|||Total|1175.00")
    assert result.published
    assert (rents(result)[2], charges(result.records[2])) == (1200, {"RENT": 1200, "ZQX": -25})


def test_charges_in_two_money_columns_take_the_one_that_is_not_zero(read):
    result = read("""
        Unit|Name|Trans Code|Lease Rent|Other Charges|Total Billing
        101|Ana Stone|RENT|1000.00|0.00|1040.00
        ||GARAGE|0.00|40.00
        102|Ben Marsh|RENT|1100.00|0.00|1100.00
        Totals:|||2100.00|40.00|2140.00
    """)
    assert (result.status, charges(result.records[0])) == ("verified", {"RENT": 1000, "GARAGE": 40})


def test_unknown_base_rent_code_is_guessed_and_asked_about(read):
    result = read(STACKED.format(rent="ZQX", fee="PARKING"))
    (finding,) = result.findings
    assert (result.status, rents(result)) == ("review", [1000, 1100])
    assert (finding.question.subject, finding.question.choices) == ("charge.base_rent", ("ZQX",))


def test_small_code_with_rent_in_its_name_is_not_added_to_the_rent(read):
    assert rents(read(STACKED.format(rent="RENT", fee="WDRENT"))) == [1000, 1100]


def test_unknown_fee_that_one_unit_pays_alone_does_not_become_rent(read):
    result = read(STACKED.format(rent="RENT", fee="ZQX") + "103|Cara Quill|1250.00|ZQX|40.00|08/31/2025")
    assert rents(result) == [1000, 1100, None]


def test_charges_that_miss_the_units_total_are_flagged(read):
    assert [finding.cause for finding in read(PLAIN.replace("1140.00", "1150.00")).findings] == ["row-total"]


def test_summary_by_code_proves_the_rows_or_flags_them(read):
    summary = "|\n|\nSummary of charges\nCharge Code|Amount\nRENT|{}\nPARKING|80.00"
    assert read(PLAIN + summary.format("2100.00")).status == "verified"
    assert [finding.cause for finding in read(PLAIN + summary.format("3300.00")).findings] == ["summary-sum"]


def test_schedule_under_a_lease_gives_only_the_charges_in_force(read):
    lease = """
        {0}|Blue Cafe|900|03/01/2024|02/28/2027|2000.00|24000.00|500.00
        |Charge Schedules|Charge|Area|From|To|Monthly Amt|Annual
        ||rnt|900|03/01/2024|02/28/2026|2000.00|24000.00
        ||rnt|900|03/01/2026|02/28/2027|2100.00|25200.00
    """
    header = "As of 01/31/2025\n|\nUnit|Lease|Area|Lease From|Lease To|Monthly Rent|Annual Rent|Deposit"
    result = read(header + lease.format(100) + lease.format(110))
    assert [record["charge_codes"] for record in result.records] == [[{"code": "rnt", "amount": 2000}]] * 2
