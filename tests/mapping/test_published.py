import json
from decimal import Decimal

import pytest

from rowsmith.core.errors import MapperError
from rowsmith.mapping.published import parse_reply
from rowsmith.mapping.published.fields import FieldReader
from rowsmith.sandbox import open_sandbox
from tests.mapping.target_cases import (
    DATE,
    LEDGER,
    LEDGER_CONTEXT,
    LEDGER_HEADERS,
    NUMBER,
    TEXT,
    UNITS,
    UNITS_SPEC,
    many,
    or_null,
    publish,
    record,
    table_of,
    target_for,
)

SIDES = record(debit=or_null(NUMBER), credit=or_null(NUMBER))
STATEMENT = record(
    holder=TEXT, endingBalance=NUMBER, body=record(transactions=many(record(date=DATE, amount=NUMBER)))
)
RETURN = '    return {"records": records'


@pytest.fixture(scope="module")
def sandbox():
    with open_sandbox("embedded") as opened:
        yield opened


def swap(old, new):
    def edit(script):
        assert old in script
        return script.replace(old, new, 1)

    return edit


def before_return(line):
    return swap(RETURN, f"    {line}\n{RETURN}")


def amounts(result):
    return [str(entry.fields["amount"]) for entry in result.entries]


def lines(provenance):
    return {path: [cell.line for cell in cells] for path, cells in provenance.fields.items()}


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        ([], "malformed"),
        ({"records": [{"rows": [0, 1], "record": 3}]}, "records.0.record"),
        ({"records": [{"rows": ["0", 1], "record": {}}]}, "records.0.rows.0"),
        ({"records": [{"rows": [0, 1, 2], "record": {}}]}, "named row 2"),
        ({"records": [{"rows": [0, 1, -1], "record": {}}]}, "named row -1"),
        ({"records": [{"rows": [0], "record": {}}]}, "page 1, line 20"),
        ({"records": [{"rows": [0], "record": {}}], "dropped": [{"row": 1, "reason": " "}]}, "reason"),
    ],
)
def test_a_reply_that_breaks_the_contract_is_refused(reply, words):
    with pytest.raises(MapperError, match=words):
        parse_reply(json.dumps(reply).encode(), LEDGER)


@pytest.mark.parametrize(
    ("schema", "edit", "expected"),
    [
        (None, swap('as_number(fields["amount"])', 'as_number(abs(fields["amount"]))'), ["100.00", "19.99"]),
        (None, before_return('records[0]["record"].pop("amount")'), ["None", "-19.99"]),
        (None, before_return("records.append(records[1])"), ["100.00", "-19.99", "-19.99"]),
        (
            None,
            before_return('dropped.append({"row": records.pop(0)["rows"][0], "reason": "r"})'),
            ["-19.99"],
        ),
        (SIDES, before_return('records[1]["record"] = {"credit": 19.99}'), ["100.00", "19.99"]),
        (
            record(amount=NUMBER, debit=NUMBER, credit=NUMBER),
            before_return('records[1]["record"]["debit"] = 5'),
            ["100.00", "-5"],
        ),
        (
            record(amount=NUMBER, direction={"enum": ["in", "out"]}),
            before_return('records[0]["record"]["direction"] = "out"'),
            ["-100.0", "-19.99"],
        ),
        (STATEMENT, before_return('document["body"]["transactions"].pop(0)'), ["-19.99"]),
    ],
)
def test_entries_show_what_an_edited_script_really_published(sandbox, schema, edit, expected):
    assert amounts(publish(sandbox, target_for(schema), edit=edit)) == expected


def test_an_edited_item_of_a_list_shows_in_the_entry(sandbox):
    edit = before_return('records[0]["record"]["charge_codes"][1]["amount"] = 1')
    result = publish(sandbox, target_for(name="rent-roll"), [UNITS], UNITS_SPEC, edit)
    assert result.entries[0].fields["charge_codes"][1] == {"code": "pet", "amount": 1}


def test_a_record_that_names_no_row_is_refused(sandbox):
    with pytest.raises(MapperError, match="names no row"):
        publish(sandbox, target_for(), edit=before_return('records.append({"rows": [], "record": {}})'))


def test_debit_and_credit_are_read_back_as_one_signed_amount():
    target = target_for(SIDES)
    read = FieldReader(target, target.root).read({"debit": 19.99, "credit": None})
    assert read == {"amount": Decimal("-19.99")}


def split_statement():
    main = [("2024-03-01", "a", "1.00"), ("2024-03-03", "c", "3.00")]
    return [
        table_of(LEDGER_HEADERS, main, {"holder": "Example Ltd"}, positions=[0, 2]),
        table_of(LEDGER_HEADERS, [("2024-03-02", "b", "2.00")], LEDGER_CONTEXT, positions=[1]),
        table_of(LEDGER_HEADERS, [], {"holder": "Quiet Ltd"}, part=1),
    ]


def test_records_of_several_tables_come_in_printed_order(sandbox):
    result = publish(sandbox, target_for(), split_statement())
    assert [item["description"] for item in result.records] == ["a", "b", "c"]
    assert [place.rows for place in result.provenance] == [((0, 0),), ((1, 0),), ((0, 1),)]
    assert amounts(result) == ["1.00", "2.00", "3.00"]


def test_tables_of_one_part_make_one_statement_and_a_part_with_no_rows_makes_its_own(sandbox):
    result = publish(sandbox, target_for(STATEMENT), split_statement())
    items = [{"date": f"2024-03-0{n}", "amount": n} for n in (1, 2, 3)]
    assert result.records == (
        {"holder": "Example Ltd", "body": {"transactions": items}, "endingBalance": 1080.01},
        {"holder": "Quiet Ltd", "body": {"transactions": []}},
    )
    assert result.provenance[0].fields["body.transactions.1.amount"][0].text == "2.00"


def test_a_carried_date_points_at_the_row_that_prints_it(sandbox):
    provenance = publish(sandbox, target_for()).provenance
    assert lines(provenance[1]) == {"date": [10], "description": [20], "amount": [20]}


def test_only_the_side_that_holds_the_amount_points_at_it(sandbox):
    assert [lines(p) for p in publish(sandbox, target_for(SIDES)).provenance] == [
        {"credit": [10]},
        {"debit": [20]},
    ]


def test_each_item_of_a_list_and_each_derived_field_points_at_its_own_cells(sandbox):
    fields = publish(sandbox, target_for(name="rent-roll"), [UNITS], UNITS_SPEC).provenance[0].fields
    assert [(cell.text, cell.line) for cell in fields["charge_codes.1.amount"]] == [("25.50", 12)]
    assert [cell.text for cell in fields["charge_codes.0.code"]] == ["rent"]
    assert [cell.text for cell in fields["occupancy"]] == ["Ana Example"]
