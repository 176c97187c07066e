"""Opening balance + amounts = closing balance, and every running balance on the way."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise

from msgspec import Struct

from rowsmith.checks.coverage import missing_pages
from rowsmith.checks.turnover import check_turnover
from rowsmith.core.phrases import Phrases
from rowsmith.core.reading import Plan
from rowsmith.core.result import Check, Finding
from rowsmith.core.spec import Entry
from rowsmith.core.table import Json
from rowsmith.core.table_class import CheckRule, TableClass
from rowsmith.core.values import to_figure
from rowsmith.mapping.ledger.ends import Place, part_bounds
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


def _place(name: str, context: Json) -> tuple[int | None, int | None]:
    end = context.get("ends", {}).get(name, {})
    return end.get("page"), end.get("line")


def _is_firm(context: Json, plan: Plan, table_class: TableClass) -> bool:
    """A balance that is only brought or carried forward is an end just when no page can be missing."""
    ends = context.get("ends", {})
    on_sheet = all(fact.cell.address is not None for fact in plan.reading.facts)
    if on_sheet or all(end["kind"] != "carried" for end in ends.values()):
        return True
    if any(fact.name == "page" for fact in plan.reading.facts):
        return not missing_pages(plan.reading.facts)
    handing_on = Phrases({"carried": table_class.labels.get("carried", ())})
    return ends["closing"]["kind"] != "carried" or not handing_on.names(ends["closing"]["label"])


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


def _follows(earlier: Json, later: Json) -> bool:
    """Whether two parts are periods of one account, the second after the first."""
    same = earlier.get("account") and all(
        earlier.get(key) == later.get(key) for key in ("account", "currency")
    )
    end, start = earlier.get("period_end"), later.get("period_start")
    return bool(same and end and start and end <= start)


def _gaps_between(plan: Plan) -> list[Finding]:
    """Consecutive periods of one account, of which the later does not open where the earlier closed."""
    findings = []
    for earlier, later in pairwise({table.part: table.context for table in plan.reading.tables}.values()):
        if _follows(earlier, later) and earlier.get("closing_balance") and later.get("opening_balance"):
            closing, opening = Decimal(earlier["closing_balance"]), Decimal(later["opening_balance"])
            if closing != opening:
                message = f"This period opens at {opening:,}, but the one before closed at {closing:,}."
                findings.append(Finding("period-gap", message, *_place("opening", later), opening, closing))
    return findings


class _Audit:
    """The three checks' tallies, over all of a document's parts."""

    def __init__(self, rule: CheckRule, plan: Plan, table_class: TableClass) -> None:
        self._plan, self._class = plan, table_class
        self._amount, self._balance = rule.fields
        self._ends, self._running, self._totals = _Tally(), _Tally(), _Tally()
        self._balanced = self._covered = True
        # The size of every balance that the rows pass through, and of all parts' ends together.
        self._seen = {ZERO}
        self._opening_sum = self._closing_sum = ZERO

    def add_part(self, part: int, entries: Sequence[Entry], bounds: tuple[Place, Place]) -> None:
        context = self._plan.tables_of(part)[0].context
        opening, closing = _end("opening", entries, context), _end("closing", entries, context)
        last = self._follow(entries[::-1] if context.get("newest_first") else entries, opening)
        if opening is not None:
            last = opening + sum([entry.fields.get(self._amount) or ZERO for entry in entries], ZERO)
        turnover = check_turnover(self._plan, part, entries, self._amount, bounds)
        totalled = turnover.passed and turnover.complete
        where, proven = _place("closing", context), False
        if closing is not None and last is not None:
            tied = self._ends.compare("closing-balance", "The closing balance", closing, last, *where)
            proven = tied and opening is not None
        if proven and not totalled and not _is_firm(context, self._plan, self._class):
            message = "The rows end on a balance carried forward, so pages may be missing."
            self._ends.findings.append(Finding("page-missing", message, *where))
        self._seen |= {abs(opening or ZERO), abs(closing or ZERO)}
        self._opening_sum += opening or ZERO
        self._closing_sum += closing or ZERO
        self._totals.compared += turnover.compared
        self._totals.findings += () if proven else turnover.findings
        self._balanced &= proven
        self._covered &= proven or totalled

    def _follow(self, entries: Sequence[Entry], running: Decimal | None) -> Decimal | None:
        """Follow the running balance, taking up the printed one again after a fault. Returns the last."""
        tally = self._running
        for entry in entries:
            printed = entry.fields.get(self._balance)
            if running is not None:
                running += entry.fields.get(self._amount) or ZERO
                if printed == running:
                    tally.compared += 1
                elif printed is not None:
                    place = self._plan.row_of(entry).place
                    tally.compare("running-balance", "The balance", printed, running, *place)
            if printed is not None:
                running = printed
            if running is not None:
                self._seen.add(abs(running))
        return running

    def checks(self) -> list[Check]:
        ends, running, totals = self._ends, self._running, self._totals
        seen = self._seen | {abs(self._opening_sum), abs(self._closing_sum)}
        end_findings = ends.findings or _other_summaries(self._plan, seen) + _gaps_between(self._plan)
        amounts = (self._amount, "debit", "credit")
        balanced, covered = self._balanced, self._covered
        return [
            Check("balances", ends.compared, tuple(end_findings), amounts if balanced else (), balanced),
            Check("running-balance", running.compared, tuple(running.findings), (*amounts, self._balance)),
            Check(
                "turnover",
                totals.compared,
                tuple(totals.findings),
                amounts if covered else (),
                covered,
                advisory=True,
            ),
        ]


def check(rule: CheckRule, plan: Plan, table_class: TableClass) -> list[Check]:
    audit, bounds = _Audit(rule, plan, table_class), part_bounds(plan)
    for part, entries in plan.parts().items():
        audit.add_part(part, entries, bounds[part])
    return audit.checks()
