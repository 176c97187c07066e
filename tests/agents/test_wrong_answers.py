"""A scripted model that is wrong, in each way that could publish a wrong row."""

import json
import re

import pytest

from generator import StatementLayout, statement
from rowsmith.core.errors import UsageError
from tests.agents.documents import NOTED_SCHEMA, NOTES, coded_rent_roll, english_statement, finnish_statement
from tests.agents.servers import agent_of, completion, material_of, serving

FINNISH_ROLES = ["date", "description", "credit", "debit"]


def scripted(**agents):
    """Each agent's answer, or a function of its material. Any other agent gets nonsense."""

    def answer(request):
        given = agents.get(agent_of(request), "nonsense")
        return completion(json.dumps(given(material_of(request)) if callable(given) else given))

    return serving(answer)


def picking(choice_for):
    def answer(material):
        items = re.findall(r"Item (\d+): (.*?)(?=\nItem |\n</doc)", material, re.DOTALL)
        return {number: choice_for(text) for number, text in items}

    return answer


def learnt(stored):
    return [path for path, text in stored().items() if "a-model" in text]


def test_a_proven_draft_costs_no_call(extract):
    with scripted() as server:
        result = extract(english_statement()[0], url=server.url)
    assert (result.status, server.requests) == ("verified", [])


def test_a_key_and_an_address_are_not_a_request(extract, monkeypatch):
    with scripted() as server:
        monkeypatch.setenv("OPENAI_API_KEY", "made-up")
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        assert extract(finnish_statement()[0]).status != "verified"
    assert server.requests == []


@pytest.mark.parametrize("reply", [(429, {}), (500, {}), completion("Lovely weather."), b"\x00"])
@pytest.mark.parametrize("make", [english_statement, finnish_statement])
def test_a_broken_endpoint_leaves_the_rules_result_and_a_warning(extract, stored, make, reply):
    rules = extract(make()[0])
    with serving(lambda _: reply) as server:
        result = extract(make()[0], url=server.url, always=True)
    assert (result.status, result.records) == (rules.status, rules.records)
    assert any("not used" in warning for warning in result.warnings)
    assert len(server.requests) <= 6 and not learnt(stored)


def test_a_server_that_is_down_is_named(extract):
    with scripted() as server:
        pass
    result = extract(finnish_statement()[0], url=server.url)
    assert result.records and any("cannot be reached" in warning for warning in result.warnings)


def test_roles_that_the_model_does_not_repeat_are_not_used(extract, stored):
    columns = [{"column": n, "field": field} for n, field in enumerate(FINNISH_ROLES, 1)]
    structure = {
        "tables": [{"table": 1, "columns": columns, "extra_keys": [], "recut": []}],
        "labels": [{"words": "Alkusaldo", "kind": "opening"}, {"words": "Loppusaldo", "kind": "closing"}],
    }
    detector = picking(lambda text: "rows" if "Selite" in text else "none")
    with scripted(detector=detector, structure=structure, opinion=picking(lambda _: "none")) as server:
        result = extract(finnish_statement()[0], url=server.url)
    assert result.status != "verified" and not learnt(stored)
    assert any("asked again" in warning for warning in result.warnings)


@pytest.mark.parametrize("meanings", [{"zq7": "base_rent", "ku1": "other"}, {"ku1": "other"}])
def test_a_code_that_the_amounts_contradict_is_not_believed(extract, meanings):
    def choice(text):
        return meanings.get(text[1:4], "none")

    with scripted(codes=picking(choice)) as server:
        result = extract(coded_rent_roll()[0], "rent-roll", server.url)
    assert [agent_of(request) for request in server.requests] == ["detector", "codes"]
    assert result.status == "review"


def damaged(kind):
    layout = StatementLayout(signs="columns", columns="date description amount")
    return statement(3, layout, rows=8, damage=kind).data


def shown_cuts(material):
    found = re.findall(r"page (\d+), line (\d+): (\[.*\])", material)
    return [(int(page), int(line), json.loads(cells)) for page, line, cells in found]


def correction(page, line, cells, role="row"):
    return {"lines": [{"page": page, "line": line, "role": role, "cells": cells}]}


def repaired(extract, data, repair):
    with scripted(repair=repair) as server:
        result = extract(data, url=server.url)
    assert "repair" in map(agent_of, server.requests)
    return result


def test_repair_may_not_drop_a_doubled_row(extract):
    def drop(material):
        cuts = shown_cuts(material)
        page, line, _ = next(cut for cut in cuts if [other[2] for other in cuts].count(cut[2]) > 1)
        return correction(page, line, [], "outside")

    assert repaired(extract, damaged("row doubled"), drop).status == "review"


def test_repair_may_not_move_a_figure_to_the_other_side(extract):
    def move(material):
        page, line, cells = next(cut for cut in shown_cuts(material) if cut[2][-1][:2] in ("3=", "4="))
        return correction(page, line, [*cells[:-1], f"{7 - int(cells[-1][0])}{cells[-1][1:]}"])

    result = repaired(extract, damaged("sign changed"), move)
    assert result.status == "review" and any("moved a figure" in warning for warning in result.warnings)


def test_repair_may_not_alter_a_digit(extract):
    def alter(material):
        page, line, cells = shown_cuts(material)[0]
        return correction(page, line, [*cells[:-1], cells[-1][:-1] + "x"])

    result = repaired(extract, damaged("row doubled"), alter)
    assert result.status == "review" and any("is not on line" in warning for warning in result.warnings)


def noting(code):
    samples = {"category": ["large"] * 4, "valid": ["true"] * 4}
    because = {"category": "Set category", "valid": "Set valid"}
    properties = [
        {"name": name, "source": "computed", "rule": "As noted.", "because": because[name], "samples": values}
        for name, values in samples.items()
    ]
    return scripted(mapping={"properties": properties, "leave_out": "", "impossible": ""}, codegen=code)


def record_code(amount='float(fields["amount"])', category='"large"'):
    lines = [
        "def make_record(fields, context):",
        '    record = {"date": fields["date"], "description": fields["description"], "valid": True}',
        f'    record["amount"] = {amount}',
        f'    return record | {{"category": {category}}}',
    ]
    return {"code": "\n".join(lines)}


@pytest.mark.parametrize(
    ("code", "fault"),
    [
        (record_code(amount='abs(float(fields["amount"]))'), "must agree with the draft"),
        (record_code(category="missing"), "F821"),
        (record_code(category='"small"'), "by its rule"),
        (record_code(category='"large" if "03/13/2026" else ""'), "this document's own"),
        (record_code(category="[][0]"), "IndexError"),
        ({"code": "print('hello')"}, "not a function"),
    ],
)
def test_a_faulty_script_is_told_why_and_never_published(extract, stored, code, fault):
    with noting(code) as server:
        result = extract(english_statement()[0], url=server.url, schema=NOTED_SCHEMA, notes=NOTES)
    tries = [material_of(request) for request in server.requests if agent_of(request) == "codegen"]
    assert [fault in material for material in tries] == [False, True, True]
    assert "notes-not-applied" in [finding.cause for finding in result.findings]
    assert not result.published and not learnt(stored)


def test_a_stored_script_is_held_to_the_rules_on_every_document(extract):
    wrong_in_april = 'float(fields["amount"]) * (-1 if fields["date"][6] == "4" else 1)'
    options = {"schema": NOTED_SCHEMA, "notes": NOTES}
    with noting(record_code(amount=wrong_in_april)) as server:
        first = extract(english_statement(3)[0], url=server.url, **options)
    assert first.status == "verified"
    result = extract(english_statement(4)[0], **options)
    assert [finding.cause for finding in result.findings] == ["mapper-disagrees"]


def test_notes_with_no_model_and_no_mapper_are_an_error(extract):
    with pytest.raises(UsageError, match="--model"):
        extract(english_statement()[0], notes="Leave out the fees.")


def test_agreeing_once_with_the_rules_guess_does_not_settle_it(extract, stored):
    guess = ["date", "description", "debit", "credit"]
    columns = [{"column": n, "field": field} for n, field in enumerate(guess, 1)]
    structure = {"tables": [{"table": 1, "columns": columns, "extra_keys": [], "recut": []}], "labels": []}
    detector = picking(lambda text: "rows" if "Selite" in text else "none")
    with scripted(detector=detector, structure=structure) as server:
        result = extract(finnish_statement()[0], url=server.url)
    assert result.status == "review" and not learnt(stored)
