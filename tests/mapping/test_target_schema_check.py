import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator, FormatChecker

from rowsmith.checks.schema import MAX_FINDINGS, SchemaCheck
from rowsmith.core.grid import Cell
from rowsmith.core.result import Provenance
from tests.mapping.target_cases import DATE, NUMBER, TEXT, many, or_null, record

LEAVES = [
    True,
    False,
    {},
    TEXT,
    DATE,
    {"type": "integer", "minimum": 0},
    {"type": ["number", "null"], "minimum": 0},
    {"type": "string", "minLength": 1},
    {"type": "boolean"},
    {"enum": [1, "a", None]},
    {"maximum": 1},
    {"$ref": "#/$defs/Day"},
]
SCHEMAS = st.recursive(
    st.sampled_from(LEAVES),
    lambda inner: st.one_of(
        inner.map(many),
        inner.map(or_null),
        st.builds(
            lambda a, other, required, kind: (
                record(required, a=a) | {"additionalProperties": other, "type": kind}
            ),
            inner,
            inner,
            st.sampled_from([[], ["a"], ["b"]]),
            st.sampled_from(["object", ["object", "null"], "string"]),
        ),
    ),
    max_leaves=3,
)
SCALARS = [None, True, False, 0, 1, -1, 1.0, 1.5, -0.5, "", "a", "2024-02-29", "2023-02-29"]
VALUES = [
    wrap(value)
    for value in (*SCALARS, [], {})
    for wrap in (
        lambda v: v,
        lambda v: [v],
        lambda v: {"a": v},
        lambda v: {"a": "a", "b": v},
        lambda v: [{"a": v}],
    )
]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(SCHEMAS)
def test_the_check_agrees_with_plain_jsonschema(inner):
    schema = record(x=inner) | {"$defs": {"Day": DATE}}
    check, plain = SchemaCheck(schema), Draft202012Validator(schema, format_checker=FormatChecker())
    for value in VALUES:
        assert check.check([{"x": value}], []).passed == plain.is_valid({"x": value}), value


@pytest.mark.parametrize(
    ("leaf", "value", "passes"),
    [
        ({"multipleOf": 0.01}, 19.99, True),
        ({"multipleOf": 0.01}, 19.995, False),
        ({"multipleOf": 0.01}, 1e300, True),
        (NUMBER, float("nan"), False),
        (NUMBER | {"maximum": 5}, float("-inf"), False),
        (DATE, "5/17/2019", False),
        ({"format": "date-time"}, "2019-05-17", False),
        ({"format": "date-time"}, "2019-05-17T00:00:00Z", True),
    ],
)
def test_figures_and_formats_are_judged_as_written(leaf, value, passes):
    assert SchemaCheck(record(x=leaf)).check([{"x": value}], []).passed == passes


def test_a_finding_names_the_field_and_the_line_of_its_item():
    cells = {f"rows.{n}.a": (Cell("1", "number", 3, 40 + n, 0, 0, 1, 1),) for n in (0, 1)}
    check = SchemaCheck(record(rows=many(record(b=TEXT))))
    (finding,) = check.check([{"rows": [{"b": ""}, {"b": None}]}], [Provenance((), cells)]).findings
    assert (finding.cause, finding.page, finding.line) == ("schema", 3, 41)
    assert "'rows.1.b'" in finding.message


def test_findings_are_capped_and_no_records_prove_nothing():
    check = SchemaCheck(record(a=TEXT))
    assert len(check.check([{"a": 1}] * 100, []).findings) == MAX_FINDINGS
    assert not check.check([], []).passed
