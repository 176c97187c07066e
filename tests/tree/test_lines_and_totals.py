import pymupdf
import pytest

from rowsmith.document import scan_pages

NOISE = "ªÀÄÆ®zÀ ¥ÀçzsÁ"


def leaves(result, *fields):
    return [(*map(record.get, fields), *record["amounts"].values()) for record in result.records]


def counts(result, name):
    check = next(check for check in result.checks if check.name == name)
    return check.compared, len(check.findings)


def test_a_wrong_figure_fails_one_total_by_head_page_and_column(read_lines):
    result = read_lines(
        """
        4||Roads
        07||Bridges
        """,
        """
        101||Paint||5.00|7.00
        102||Steel||1.00|2.00
        ||Total 07||6.00|9.01
        ||Total 4||6.00|9.01
        """,
    )
    (finding,) = result.findings
    assert (result.status, counts(result, "totals"), finding.page) == ("review", (2, 1), 2)
    assert finding.message == "The total of 4-07: 'Budget 2031' prints 9.01 and adds up to 9.00."


@pytest.mark.parametrize(("total", "status"), [("10", "verified"), ("11", "review")])
def test_rounding_is_allowed_where_a_note_says_so_and_only_as_far_as_it_explains(read_lines, total, status):
    page = f"4||Roads\n101||Paint||5|7\n102||Steel||1|2\n||Total 4||6|{total}"
    assert read_lines(page, note="Totals may not add up due to rounding.").status == status
    assert read_lines(page).status == "review"


@pytest.mark.parametrize("voted", ["V", ""])
def test_a_charged_amount_beside_a_wrapped_name_is_its_own_record(read_lines, voted):
    result = read_lines(f"""
        07||Bridges
        101||Upkeep of||5.00|...
        ||Old Spans|C|1.00|2.00
        102||Interest
        |||C|3.00|3.00
        ||Total 07|{voted}|5.00|...
        |||C|4.00|5.00
        ||TOTAL V+C||9.00|5.00
    """)
    assert (result.status, counts(result, "totals")) == ("verified", (3, 0))
    assert leaves(result, "code", "description", "marker") == [
        ("101", "Upkeep of Old Spans", "voted" if voted else None, 5, None),
        ("101", "Upkeep of Old Spans", "charged", 1, 2),
        ("102", "Interest", "charged", 3, 3),
    ]


def test_an_amount_under_the_wrong_marker_is_flagged_though_the_joint_total_holds(read_lines):
    result = read_lines("""
        07||Bridges
        101||Paint|V|5.00|1.00
        102||Interest|C|3.00|1.00
        ||Total 07|V|3.00|1.00
        ||Total 07|C|5.00|1.00
        ||TOTAL V+C||8.00|2.00
    """)
    assert counts(result, "totals") == (3, 2)


def test_a_legacy_font_is_kept_out_even_where_it_runs_into_the_name(read_lines):
    result = read_lines(f"""
        07|{NOISE}|Bridges
        101|{NOISE} G|Paint||5.00|1.00
        |100 {NOISE}|Work
        102|{"ªÀÄ" * 6}URivets|||1.00|1.00
        |{NOISE}|Total 07||6.00|2.00
    """)
    assert result.status == "verified"
    assert leaves(result, "path", "description") == [
        (["07 Bridges"], "Paint Work", 5, 1),
        (["07 Bridges"], "Rivets", 1, 1),
    ]


def test_accented_names_are_not_taken_for_a_legacy_font(read_lines):
    names = ["Dépenses d'été", "Équipement à École", "Rénovation générale"]
    lines = "\n".join(f"10{n}||{name}||1.00|1.00" for n, name in enumerate(names))
    result = read_lines(f"07||Bridges\n{lines}\n||Total 07||3.00|3.00")
    assert [record["description"] for record in result.records] == names


def test_a_heading_that_is_not_printed_is_known_from_its_total(read_lines):
    page = """
        901||Recoveries
        364||Refunds||-1.00|...
        ||Total 90||-1.00|...
        ||Total 901-2||-1.00|...
        ||Total 901||-1.00|...
    """
    result = read_lines(page, title="55 Harbours")
    assert (result.status, leaves(result, "head")) == ("verified", [("55-901-2-90", -1, None)])


@pytest.mark.parametrize("label", ["Total Docks(55)", "Total Port Office"])
def test_a_department_total_closes_the_title_of_its_page(read_lines, label):
    page = f"""
        01||Docks
        901||Cranes
        101||Paint||1.00|1.00
        ||Total 901||1.00|1.00
        02||Lights
        902||Lamps
        101||Oil||2.00|2.00
        ||Total 902||2.00|2.00
        ||{label}||3.00|3.00
    """
    result = read_lines(page, title="55 Harbours")
    assert (result.status, leaves(result, "head")) == ("verified", [("55-01-901", 1, 1), ("55-02-902", 2, 2)])


def test_a_head_missing_from_either_source_is_a_fault_of_structure(read_lines):
    page = """
        1||Docks||1.00|1.00
        2||Lights||2.00|2.00
        ||Total 55||3.00|3.00
        1||Docks
        101||Paint||1.00|1.00
        ||Total 1||1.00|1.00
        3||Dredging
        101||Fuel||2.00|2.00
        ||Total 3||2.00|2.00
    """
    (finding,) = read_lines(page, title="55 Harbours").findings
    assert finding.cause == "summary-structure"
    assert "55-2 is in a summary" in finding.message
    assert "55-3 has detail" in finding.message


def test_a_tree_with_no_totals_is_unproven(read_lines):
    result = read_lines("1||Docks\n101||Paint||1.00|1.00\n2||Lights\n101||Oil||2.00|2.00")
    assert (result.status, leaves(result, "head")) == ("unproven", [("1", 1, 1), ("2", 2, 2)])


def test_a_heading_that_lacks_the_total_that_its_like_have_is_flagged(read_lines):
    result = read_lines(
        "1||Docks\n101||Paint||1.00|1.00\n||Total 1||1.00|1.00\n2||Lights\n101||Oil||2.00|2.00"
    )
    assert [finding.cause for finding in result.findings] == ["total-missing"]


def test_a_damaged_figure_is_reported_and_not_taken_for_nil(read_lines):
    result = read_lines("1||Docks\n101||Paint||1.0O|1.00\n102||Oil||2.00|2.00\n||Total 1||2.00|3.00")
    assert [finding.cause for finding in result.findings] == ["unreadable-value"]


@pytest.mark.parametrize(("ground", "scans"), [((250, 200, 20), []), ((250, 240, 200), [1])])
def test_a_coloured_cover_is_not_a_scan_but_tinted_paper_is(ground, scans):
    book = pymupdf.open()
    picture = pymupdf.Pixmap(pymupdf.csRGB, (0, 0, 700, 900))
    picture.set_rect(picture.irect, ground)
    first = book.new_page()
    first.insert_image(first.rect, pixmap=picture)
    for _ in range(20):
        book.new_page().insert_text((50, 50), "Estimates")
    assert scan_pages("book.pdf", book.tobytes()) == scans
