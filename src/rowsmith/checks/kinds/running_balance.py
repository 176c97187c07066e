"""Opening balance + amounts = closing balance, and every running balance on the way."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise

from msgspec import Struct

from rowsmith.checks.coverage import missing_pages
from rowsmith.checks.turnover import check_turnover
from rowsmith.core.reading import Plan
from rowsmith.core.result import Check, Finding
from rowsmith.core.spec import Entry
from rowsmith.core.table import Json
from rowsmith.core.table_class import CheckRule, TableClass
from rowsmith.core.values import to_figure
from rowsmith.mapping.ledger.ends import part_bounds
from rowsmith.table.ledger import SUMMARY_LINES

ZERO = Decimal(0)


class _Tally(Struct):
    compared: int = 0
    findings: list[Finding] = []

    def compare(
        self, cause: str, what: str, printed: Decimal, computed: Decimal, page: int | None, line: int | None
    ) -> bool:
        self.compared += 1
        if printed != computed:
            message = f"{what} is printed as {printed:,}, but the rows give {computed:,}."
            self.findings.append(Finding(cause, message, page, line, printed, computed))
        return printed == computed


def _end(name: str, entries: Sequence[Entry], context: Json) -> Decimal | None:
    """A balance as it was published or, where the schema has no place for it, as it was read."""
    value = (entries[0].fields if entries else {}).get(f"{name}_balance") or context.get(f"{name}_balance")
    return None if value is None else Decimal(value)


def _run(
    plan: Plan,
    entries: Sequence[Entry],
    opening: Decimal | None,
    rule: CheckRule,
    tally: _Tally,
    seen: set[Decimal],
) -> Decimal | None:
    """Follow the running balance, taking up the printed one again after a fault. Returns the last."""
    amount_field, balance_field = rule.fields
    running = opening
    for entry in entries:
        printed = entry.fields.get(balance_field)
        if running is not None:
            running += entry.fields.get(amount_field) or ZERO
            if printed == running:
                tally.compared += 1
            elif printed is not None:
                tally.compare("running-balance", "The balance", printed, running, *plan.row_of(entry).place)
        if printed is not None:
            running = printed
        if running is not None:
            seen.add(abs(running))
    return running


def _is_firm(context: Json, plan: Plan) -> bool:
    """A balance that is only brought or carried forward is an end just when no page is missing."""
    ends = context.get("ends", {})
    if all(end["kind"] != "carried" for end in ends.values()):
        return True
    numbered = any(fact.name == "page" for fact in plan.reading.facts)
    handed_on = ends["closing"]["kind"] == "carried" and ends["closing"]["label"]
    return not missing_pages(plan.reading.facts) if numbered else not handed_on


def _other_summaries(plan: Plan, seen: set[Decimal]) -> list[Finding]:
    """Summaries whose balances no rows lead from one to the other: an account whose rows are missing."""
    mark = plan.reading.decimal_mark
    ends = [
        fact
        for fact in plan.reading.facts
        if fact.name in ("opening", "closing") and fact.cell.type == "money"
    ]
    findings = []
    for first, second in pairwise(ends):
        near = first.cell.page == second.cell.page and second.cell.line - first.cell.line <= SUMMARY_LINES
        if (first.name, second.name) == ("opening", "closing") and near:
            sizes = {figure[0] for fact in (first, second) if (figure := to_figure(fact.cell.text, mark))}
            if len(sizes) > 1 and not sizes <= seen:
                message = (
                    f"No rows lead from {first.cell.text} to {second.cell.text}, the balances printed here."
                )
                findings.append(Finding("summary-unexplained", message, *second.place))
    return findings


def _gaps_between(plan: Plan) -> list[Finding]:
    """Consecutive periods of one account, of which the later does not open where the earlier closed."""
    findings = []
    for a, b in pairwise({table.part: table.context for table in plan.reading.tables}.values()):
        same = (
            a.get("account")
            and a.get("account") == b.get("account")
            and a.get("currency") == b.get("currency")
        )
        if (
            same
            and (a.get("period_end") or "9") <= (b.get("period_start") or "")
            and a.get("closing_balance")
            and "opening" in b.get("ends", ())
        ):
            closing, opening = Decimal(a["closing_balance"]), Decimal(b["opening_balance"])
            if closing != opening:
                end = b["ends"]["opening"]
                message = f"This period opens at {opening:,}, but the one before closed at {closing:,}."
                findings.append(Finding("period-gap", message, end["page"], end["line"], opening, closing))
    return findings


def check(rule: CheckRule, plan: Plan, table_class: TableClass) -> list[Check]:
    ends, running, totals = _Tally(), _Tally(), _Tally()
    seen: set[Decimal] = set()
    sums = {"opening": ZERO, "closing": ZERO}
    balanced = covered = True
    bounds = part_bounds(plan)
    for part, entries in plan.parts().items():
        context = plan.tables_of(part)[0].context
        opening, closing = _end("opening", entries, context), _end("closing", entries, context)
        last = _run(
            plan, entries[::-1] if context.get("newest_first") else entries, opening, rule, running, seen
        )
        if opening is not None:
            last = opening + sum([entry.fields.get(rule.fields[0]) or ZERO for entry in entries], ZERO)
        turnover = check_turnover(plan, part, entries, rule.fields[0], bounds[part])
        totalled = turnover.passed and turnover.complete
        tied = False
        if closing is not None and last is not None:
            where = context.get("ends", {}).get("closing", {"page": None, "line": None})
            tied = ends.compare(
                "closing-balance", "The closing balance", closing, last, where["page"], where["line"]
            )
            if tied and opening is not None and not totalled and not _is_firm(context, plan):
                message = "The rows end on a balance carried forward, so pages may be missing."
                ends.findings.append(Finding("page-missing", message, where["page"], where["line"]))
        for name, value in (("opening", opening), ("closing", closing)):
            seen.add(abs(value or ZERO))
            sums[name] += value or ZERO
        totals.compared += turnover.compared
        proven = tied and opening is not None
        totals.findings += () if proven else turnover.findings
        balanced, covered = (balanced and proven, covered and (proven or totalled))
    if not ends.findings:
        ends.findings += _other_summaries(plan, seen | set(map(abs, sums.values()))) + _gaps_between(plan)
    amounts = (rule.fields[0], "debit", "credit")
    return [
        Check("balances", ends.compared, tuple(ends.findings), amounts if balanced else (), balanced),
        Check("running-balance", running.compared, tuple(running.findings), (*amounts, rule.fields[1])),
        Check(
            "turnover",
            totals.compared,
            tuple(totals.findings),
            amounts if covered else (),
            covered,
            advisory=True,
        ),
    ]
