import json

import pytest
from typer.testing import CliRunner

from rowsmith.cli.main import app
from tests.agents.recordings import replaying
from tests.agents.servers import agent_of, completion, material_of, serving

GRID = [
    ["Ferry", "Home port", "Master", "Berths"],
    ["Grey Heron", "Port Alder", "Ilse Varga", "120"],
    ["Tern", "North Quay End", "Tom Okoro", "48"],
    ["Lady of the Sound", "Wexley", "", "310"],
    ["Little Auk", "Port Alder", "Bea Lindqvist", "12"],
]
SHIFTED = [*GRID[:2], ["Tern", "North Quay End", "Tom", "Okoro 48"], *GRID[3:]]
TEXT = "\n".join(" ".join(filter(None, row)) for row in GRID)


def run(text, url=None, *options):
    model = ["--model", "a-model", "--base-url", url, "--model-timeout", "1800"] if url else []
    result = CliRunner().invoke(app, ["table", "--format", "json", *model, *options], input=text)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)["tables"][0], result.stderr


def proposing(*grids, advice=("Row 3: 48 belongs under Berths.",)):
    answers = iter(grids)

    def answer(request):
        if agent_of(request) == "critic":
            return completion(json.dumps({"sound": not advice, "advice": advice}))
        tables = [{"title": "", "header_rows": 1, "rows": next(answers, grids[-1])}]
        return completion(json.dumps({"structure": "", "tables": tables}))

    return serving(answer)


def test_a_large_model_cuts_text_that_has_no_figures_to_go_by():
    with replaying("flattened") as server:
        table, told = run(TEXT, server.url, "--no-critique")
    assert table["grid"] == GRID and "Text was sent to 127.0.0.1" in told


def test_the_critics_advice_goes_into_the_next_attempt():
    with proposing(SHIFTED, GRID) as server:
        assert run(TEXT, server.url)[0]["grid"] == GRID
    assert list(map(agent_of, server.requests))[:3] == ["decomposition", "critic", "decomposition"]
    assert "two cells run together" in material_of(server.requests[1])
    assert "48 belongs under Berths" in material_of(server.requests[2])


def test_without_critique_there_is_one_call():
    with proposing(SHIFTED, GRID) as server:
        run(TEXT, server.url, "--no-critique")
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    "grid",
    [
        [*GRID[:-1], ["Little Auk", "Port Alder", "Bea Lindqvist", "21"]],
        GRID[:-1],
        [[" ".join(row)] for row in GRID],
    ],
    ids=["a figure made up", "a row lost", "nothing cut"],
)
def test_a_table_that_does_not_hold_leaves_the_rules_own(grid):
    with proposing(grid) as server:
        table, told = run(TEXT, server.url)
    assert table == run(TEXT)[0] and "does not hold" in told
    assert list(map(agent_of, server.requests)).count("decomposition") == 3


def test_long_text_is_cut_as_the_model_cut_a_sample():
    rows = [[f"Ferry {n}", ("Port Alder", "Wexley", "North Quay End")[n % 3], str(n * 7)] for n in range(600)]
    grid = [["Boat", "Home port", "Berths"], *rows]
    cuts = {" ".join(row): row for row in grid}

    def answer(request):
        sample = [cuts[line] for line in material_of(request).splitlines() if line in cuts]
        tables = [{"title": "", "header_rows": 1, "rows": sample}]
        return completion(json.dumps({"structure": "", "tables": tables}))

    with serving(answer) as server:
        table, told = run("\n".join(cuts), server.url, "--no-critique")
    assert table["grid"] == grid and "not used" not in told
    assert len(material_of(server.requests[0])) < len("\n".join(cuts)) / 2


def test_a_sound_csv_is_not_sent():
    with proposing(GRID) as server:
        run("\n".join(map(",".join, GRID)), server.url)
    assert server.requests == []
