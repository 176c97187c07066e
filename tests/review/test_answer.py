import pytest

EITHER_ORDER = "Date,Description,Amount,Balance\n01/02/2025,Tea,-5.00,95.00\n03/04/2025,Pay,50.00,145.00\n"


def questions(desk, name):
    return [finding["question"] for finding in desk.report(name)["findings"] if "question" in finding]


def test_date_order_is_remembered_for_that_file_only(desk):
    desk.put("a.csv", EITHER_ORDER)
    desk.put("b.csv", EITHER_ORDER.replace("Tea", "Coffee"))
    desk.extract("--format", "csv")
    assert desk.run("answer", "a.csv", "dmy").exit_code == 0
    assert [record["date"] for record in desk.lines("records", "a.csv")] == ["2025-02-01", "2025-04-03"]
    assert (desk.out / "records/a.csv.csv").exists() and not list(desk.out.glob("review/a.csv*"))
    assert desk.json("summary.json")["counts"]["review"] == 1
    desk.extract("--force")
    assert [entry["status"] == "review" for entry in desk.json("summary.json")["documents"]] == [False, True]


def test_column_is_remembered_for_the_layout(desk):
    desk.put_roll("march.xlsx", ["Zorp", "Rent"])
    desk.extract(table_class="rent-roll")
    assert desk.run("answer", "march.xlsx", "Zorp").exit_code == 0
    desk.put_roll("april.xlsx", ["Zorp", "Rent"], shift=7)
    assert desk.extract(table_class="rent-roll").exit_code == 0
    first = desk.lines("records", "april.xlsx")[0]
    assert (first["rent_market"], first["rent_charge"]) == (1517.5, 1427.5)


def test_none_of_these_leaves_the_field_empty(desk):
    desk.put_roll("roll.xlsx", ["Zorp", "Rent"])
    desk.extract(table_class="rent-roll")
    assert desk.run("answer", "roll.xlsx", "none").exit_code == 0
    assert {record["rent_market"] for record in desk.lines("records", "roll.xlsx")} == {None}


@pytest.mark.parametrize(
    ("words", "told"),
    [
        (["Zorp"], "fits several questions"),
        (["rent=Zorp"], "rent_market=Zorp | Quux | none"),
        (["rent=Zorp", "rent_market=Zorp"], "two fields"),
        (["rent=Zorp", "rent=Quux"], "two different answers"),
        (["Other"], "answers no open question"),
    ],
)
def test_unclear_or_partial_answer_is_refused_and_stores_nothing(desk, words, told):
    desk.put_roll("roll.xlsx", ["Zorp", "Quux"])
    desk.extract(table_class="rent-roll")
    refused = desk.run("answer", "roll.xlsx", *words)
    assert refused.exit_code == 2 and told in refused.stderr
    desk.extract("--force", table_class="rent-roll")
    assert len(questions(desk, "roll.xlsx")) == 2


def test_several_questions_are_listed_and_answered_together(desk):
    desk.put_roll("roll.xlsx", ["Zorp", "Quux"])
    desk.extract(table_class="rent-roll")
    assert "rent=Zorp | rent=Quux | rent=none" in desk.run("answer", "roll.xlsx").stderr
    assert desk.run("answer", "roll.xlsx", "rent=Quux", "rent_market=Zorp").exit_code == 0
    first = desk.lines("records", "roll.xlsx")[0]
    assert (first["rent_market"], first["rent_charge"]) == (1510.5, 1420.5)


@pytest.mark.parametrize(("word", "rent"), [("zq9", 1001.5), ("none", None), ("zq9=subsidy", None)])
def test_code_is_base_rent_or_something_else(desk, word, rent):
    desk.put_charges("roll.xlsx", "zq9")
    desk.extract(table_class="rent-roll")
    assert questions(desk, "roll.xlsx")[0]["choices"] == ["zq9"]
    published = desk.run("answer", "roll.xlsx", word).exit_code == 0
    assert questions(desk, "roll.xlsx") == []
    assert desk.lines("records" if published else "review", "roll.xlsx")[0]["rent_charge"] == rent


def test_moved_file_is_named_and_its_held_records_stay(desk):
    desk.put("a.csv", EITHER_ORDER)
    desk.extract()
    moved = (desk.inbox / "a.csv").rename(desk.root / "moved.csv")
    assert "--source" in desk.run("answer", "a.csv", "dmy").stderr
    assert len(desk.lines("review", "a.csv")) == 2
    assert desk.run("answer", "a.csv", "dmy", "--source", moved).exit_code == 0


def test_document_without_a_question_is_pointed_to_accept(misprinted):
    assert "rowsmith accept" in misprinted.run("answer", "misprinted.pdf", "dmy").stderr
    assert "Did you mean 'misprinted.pdf'" in misprinted.run("answer", "misprinted", "dmy").stderr


def whole_rents(*rents):
    rows = [
        f"10{at};{name};{rent}"
        for at, (name, rent) in enumerate(zip(("Ana Ost", "Bo Lind", "Cy Marr"), rents, strict=True))
    ]
    return "\n".join(["Unit;Tenant;Rent", *rows, ""])


def test_point_before_three_digits_is_asked_about_where_no_cents_are_printed(desk):
    desk.put("roll.csv", whole_rents("1.250", "950", "1.100"))
    assert desk.extract(table_class="rent-roll").exit_code == 3
    assert desk.run("answer", "roll.csv", ",").exit_code == 0
    assert [record["rent_charge"] for record in desk.lines("records", "roll.csv")] == [1250, 950, 1100]


@pytest.mark.parametrize(
    ("rents", "asked"),
    [
        (("1,250", "950", "1,100"), False),
        (("1.250", "0.950", "1.100"), False),
        (("1,250", "0,950", "1,100"), True),
        (("1.250", "950", "1.100.000"), True),
    ],
)
def test_other_figures_decide_whether_the_decimal_mark_is_asked_about(desk, rents, asked):
    desk.put("roll.csv", whole_rents(*rents))
    desk.extract(table_class="rent-roll")
    assert ("decimal_mark" in [question["kind"] for question in questions(desk, "roll.csv")]) == asked


def test_column_that_was_empty_when_its_layout_was_answered_is_asked_about_later(desk):
    def roll(*figures):
        names = ["Ana Ost", "Bo Lind", "Cy Marr", "Di Venn"]
        units = [[f"10{at}", name, 1400.5 + at, 35.5 + at, *figures] for at, name in enumerate(names)]
        return [["Rent Roll"], [], ["Unit", "Tenant", "Rent", "Zorp", "Quux"], *units]

    desk.put_sheet("march.xlsx", roll())
    desk.extract(table_class="rent-roll")
    assert desk.run("answer", "march.xlsx", "none").exit_code == 0
    desk.put_sheet("april.xlsx", roll(1500.5))
    desk.extract(table_class="rent-roll")
    assert [question["choices"] for question in questions(desk, "april.xlsx")] == [["Quux"]]
