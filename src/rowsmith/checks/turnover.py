"""A ledger's printed totals: of money in and money out, and of its sections and pages."""

from bisect import bisect_left
from collections.abc import Sequence
from decimal import Decimal
from itertools import accumulate

from rowsmith.core.reading import Plan
from rowsmith.core.result import Check, Finding
from rowsmith.core.spec import Entry
from rowsmith.core.values import to_figure
from rowsmith.table.ledger.columns import AMOUNTS

Place = tuple[int, int]
ZERO = Decimal(0)


def _summary(plan: Plan, flows: dict[str, Decimal], bounds: tuple[Place, Place]) -> tuple[int, list[Finding]]:
    """How many of the two directions have a printed total that agrees, and the findings for the others."""
    agreed, findings = 0, []
    for name, flow in flows.items():
        facts = [
            fact for fact in plan.reading.facts if fact.name == name and bounds[0] < fact.place < bounds[1]
        ]
        sizes = [
            figure[0] for fact in facts if (figure := to_figure(fact.cell.text, plan.reading.decimal_mark))
        ]
        if flow in sizes:
            agreed += 1
        elif sizes:
            message = f"{facts[0].label!r} is printed as {sizes[0]:,}, but the rows give {flow:,}."
            findings.append(Finding("printed-total", message, *facts[0].place, sizes[0], flow))
    return agreed, findings


def check_turnover(
    plan: Plan, part: int, entries: Sequence[Entry], field: str, bounds: tuple[Place, Place]
) -> Check:
    amounts = [entry.fields.get(field) or ZERO for entry in entries]
    into = list(accumulate([max(amount, ZERO) for amount in amounts], initial=ZERO))
    out = list(accumulate([max(-amount, ZERO) for amount in amounts], initial=ZERO))
    agreed, findings = _summary(plan, {"total_in": into[-1], "total_out": out[-1]}, bounds)
    compared = agreed + len(findings)
    totals = sorted(
        (
            (row.place, table, row)
            for table in plan.tables_of(part)
            for row in table.rows
            if row.kind == "total"
        ),
        key=lambda total: total[0],
    )
    places = sorted(plan.row_of(entry).place for entry in entries) if totals else []
    covered_to = start = 0
    for place, table, row in totals:
        end = bisect_left(places, place)
        # A bare number in a column of money counts the rows.
        kinds = dict(zip(table.blueprint.headers, table.blueprint.types, strict=True))
        headers = [header for name in AMOUNTS for header in table.headers_of(name) if header in row.cells]
        texts = [row.values[header] for header in headers if row.cells[header][0].type == kinds[header]]
        sizes = [
            figure[0]
            for text in texts
            if (figure := to_figure(text, plan.reading.decimal_mark)) and figure[0]
        ]
        for begin in dict.fromkeys((0, start)):
            ins, outs = into[end] - into[begin], out[end] - out[begin]
            if sizes and end > begin and all(size in (ins, outs, abs(ins - outs)) for size in sizes):
                compared += 1
                whole = sizes == [abs(ins - outs)] or {ins, outs} - {ZERO} <= set(sizes)
                covered_to = end if whole and begin <= covered_to else covered_to
                break
        else:
            if sizes and end > start:
                compared += 1
                found = abs(into[end] - into[start] - out[end] + out[start])
                findings.append(
                    Finding(
                        "printed-total",
                        f"The rows above do not add up to the total of {sizes[0]:,}.",
                        *place,
                        sizes[0],
                        found,
                    )
                )
        start = end
    return Check(
        "turnover", compared, tuple(findings), complete=agreed == 2 or 0 < covered_to == len(entries)
    )
