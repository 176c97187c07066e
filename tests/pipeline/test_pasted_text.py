"""In single-spaced text the columns are inferred, so a row with an empty cell needs a proof."""

import rowsmith

HEADER = "Unit Tenant Market Rent Rent Deposit"
FULL = [
    "101 Ana Ost 1,300.00 1,250.00 500.00",
    "102 Bo Lind 1,350.00 1,310.00 550.00",
    "103 Cy Marr 1,400.00 1,380.00 600.00",
]
GAPPED = "104 Di Venn 1,450.00 1,420.00"


def pasted(*lines):
    return rowsmith.extract("\n".join([HEADER, *lines, ""]).encode(), "rent-roll", name="pasted.txt")


def test_full_rows_are_published_with_a_warning():
    result = pasted(*FULL)
    assert result.status == "unproven" and "inferred" in " ".join(result.warnings)
    assert [record["rent_charge"] for record in result.records] == [1250, 1310, 1380]


def test_row_with_an_empty_cell_is_held_back_where_nothing_proves_its_columns():
    result = pasted(*FULL, GAPPED)
    assert (result.status, [(f.cause, f.line) for f in result.findings]) == (
        "review",
        [("inferred-columns", 5)],
    )


def test_printed_totals_excuse_the_empty_cell():
    result = pasted(*FULL, GAPPED, "Total 5,500.00 5,360.00 1,650.00")
    assert (result.status, result.records[3]["deposit"]) == ("verified", None)
