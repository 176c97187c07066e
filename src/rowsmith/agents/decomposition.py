"""Tables from text that has lost its layout: a proposal, the sanity rules, a critic and a bounded retry."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from msgspec import Struct
from msgspec.structs import replace

from rowsmith.agents.client import Client
from rowsmith.agents.critic import advise
from rowsmith.agents.prompt import Prompt, compact, quote, sections
from rowsmith.core.errors import ModelError
from rowsmith.core.grid import PlainTable
from rowsmith.table import sanity
from rowsmith.table.flat.taught import sample_lines, taught_table
from rowsmith.table.grounding import grid_of, locate, trace

ATTEMPTS = 3
# A longer text is learnt from a sample, as a model's copying grows slow and careless.
WHOLE_CHARACTERS = 6000
SAMPLE_CHARACTERS = 4000
# A table may lose this share of the letters and digits that the rules' table holds: a page number, say.
LOST_SHARE = 0.02
# The sanity scores are rough, so a proposal loses to the rules only where it is worse by this much.
CLEARLY_WORSE = 0.3
_SHOWN_FAULTS = 12


class ProposedTable(Struct, frozen=True):
    title: str
    header_rows: int
    rows: list[list[str]]


class Decomposition(Struct, frozen=True):
    structure: str
    tables: list[ProposedTable]


class Verdict(Struct, frozen=True):
    """What the sanity rules make of some tables and the text that they came from."""

    tables: list[ProposedTable]
    defects: list[str]
    """Faults that rule the tables out, whatever a critic thinks."""
    violations: list[str]
    coverage: float
    soundness: float


def is_damaged(lines: Sequence[str], table: PlainTable) -> bool:
    """Whether a short delimited text has cells that look run together or cut in two."""
    text = "\n".join(lines)
    if len(text) > WHOLE_CHARACTERS:
        return False
    violations = sanity.check(grid_of(table), text, table.header_rows).violations
    return any(violation.rule in ("merged", "split-number", "brackets") for violation in violations)


def decompose(client: Client, lines: Sequence[str], draft: list[PlainTable]) -> list[PlainTable]:
    """The model's tables. Raises `ModelError` where they do not hold, or are clearly worse than the draft."""
    text = "\n".join(lines)
    if len(text) <= WHOLE_CHARACTERS:
        return _located(_best(client, text, "", _proposed(draft)), text)
    if len(draft) != 1:
        raise ModelError("too-long", "a text this long can be learnt from a sample only if it is one table")
    chosen = sample_lines(lines, SAMPLE_CHARACTERS)
    numbers = {index + 1 for index in chosen}
    rows = tuple(row for row in draft[0].rows if any(part.line in numbers for cell in row for part in cell))
    note = "These lines are a sample of one long table. Give exactly one row for each line, and no title."
    sample = "\n".join(lines[index] for index in chosen)
    tables = _best(client, sample, note, _proposed([replace(draft[0], rows=rows)]))
    return [taught_table(lines, chosen, tables[0].rows, tables[0].header_rows)]


def _best(client: Client, text: str, note: str, draft: list[ProposedTable]) -> list[ProposedTable]:
    rules = _judge(draft, text, 0.0)
    least = rules.coverage - LOST_SHARE
    best: Verdict | None = None
    earlier = advice = ""
    for left in reversed(range(ATTEMPTS if client.settings.critique else 1)):
        try:
            material = sections(text=quote(text), note=note, earlier_attempt=earlier, advice=advice)
            verdict = _propose(client, material, text, least)
            # The critic has seen what the scores cannot, so its correction stands unless it is clearly worse.
            if not verdict.defects and (best is None or verdict.soundness > best.soundness - CLEARLY_WORSE):
                best = verdict
            faults = [*verdict.defects, *verdict.violations][:_SHOWN_FAULTS]
            if not left or not faults:
                break
            earlier = quote("\n\n".join("\n".join(map(compact, table.rows)) for table in verdict.tables))
            advice = "\n".join([*verdict.defects[:_SHOWN_FAULTS], *advise(client, text, earlier, faults)])
        except ModelError:
            if best is None:
                raise
            break
        if not advice:
            break
        advice = quote(advice)
    if best is None:
        raise ModelError("bad-answer", f"its table does not hold: {verdict.defects[0].rstrip('.')}")
    if best.soundness < rules.soundness - CLEARLY_WORSE:
        raise ModelError("bad-answer", "its table breaks more of the sanity rules than the rules' own")
    return best.tables


class _Defective(ModelError):
    """Keeps an answer out of the cache, and still lets the critic see it."""

    def __init__(self, verdict: Verdict) -> None:
        super().__init__("bad-answer", verdict.defects[0])
        self.verdict = verdict


def _propose(client: Client, material: str, text: str, least_coverage: float) -> Verdict:
    def accept(answer: Decomposition) -> Verdict:
        verdict = _judge([table for table in answer.tables if table.rows], text, least_coverage)
        if verdict.defects:
            raise _Defective(verdict)
        return verdict

    try:
        return client.ask(Prompt("decomposition", material, Decomposition, 500 + 2 * len(text)), accept)
    except _Defective as refused:
        return refused.verdict


def _proposed(tables: list[PlainTable]) -> list[ProposedTable]:
    return [ProposedTable(table.title, table.header_rows, grid_of(table)) for table in tables]


def _stacked(tables: list[ProposedTable]) -> list[list[str]]:
    """All titles and rows as one grid, so that no word of the text serves two tables."""
    return [row for table in tables for row in [[table.title], *table.rows]]


def _judge(tables: list[ProposedTable], text: str, least_coverage: float) -> Verdict:
    grid = _stacked(tables)
    found = trace(grid, text)
    defects = [f"{grid[r][c]!r} is not in the input, or is used twice." for r, c in found.missing]
    if not tables or found.fidelity.coverage < least_coverage:
        defects.append(f"Only {found.fidelity.coverage:.0%} of the text is in the table.")
    violations, scores = [], []
    for table in tables:
        widths = {len(row) for row in table.rows}
        if len(widths) > 1 or widths == {1}:
            defects.append("Every row needs the same number of cells, and more than one.")
        if not 0 <= table.header_rows < len(table.rows) or len(table.title) > len(text) / 2:
            defects.append("The table has no rows under its title and header.")
        report = sanity.check(table.rows, text, max(0, table.header_rows))
        violations += [fault.message for fault in report.violations if fault.rule != "not-in-input"]
        scores.append(report.goodness - report.badness)
    return Verdict(tables, defects, violations, found.fidelity.coverage, min(scores, default=-1.0))


def _located(tables: list[ProposedTable], text: str) -> list[PlainTable]:
    rows = locate(_stacked(tables), text).rows
    ends = pairwise(accumulate((1 + len(table.rows) for table in tables), initial=0))
    return [
        PlainTable(
            tuple(row[: len(table.rows[0])] for row in rows[start + 1 : end]), table.header_rows, table.title
        )
        for table, (start, end) in zip(tables, ends, strict=True)
    ]
