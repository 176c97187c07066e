"""Whether a document shows which way its whole ledger goes.

Sums cannot: a card's rows add up as well when it is read as an account, with every sign reversed.
"""

from collections.abc import Sequence
from decimal import Decimal

from rowsmith.core.reading import Plan
from rowsmith.core.result import Check, Finding, Question
from rowsmith.core.values import to_figure
from rowsmith.mapping.ledger.signs import Convention

# A card has fewer payments and refunds than this share of its rows, so more money out marks an account.
CARD_CREDIT_SHARE = 0.25
MOSTLY = 0.5
_OTHER_WAY = {"total_in": "total_out", "total_out": "total_in"}


def direction_support(plan: Plan, convention: Convention) -> int:
    """Above 0 where labels bear a convention out, and below 0 where printed totals show it reversed."""
    if convention.labelled:
        return 1
    totals = [fact for fact in plan.reading.facts if fact.name in _OTHER_WAY]
    amounts = [amount for entry in plan.entries if (amount := entry.fields["amount"])] if totals else []
    flows = {
        "total_in": sum([amount for amount in amounts if amount > 0], Decimal(0)),
        "total_out": -sum([amount for amount in amounts if amount < 0], Decimal(0)),
    }
    votes = 0
    for fact in totals:
        figure = to_figure(fact.cell.text, plan.reading.decimal_mark)
        if figure and figure[0]:
            votes += (figure[0] == flows[fact.name]) - (figure[0] == flows[_OTHER_WAY[fact.name]])
    return votes


def _agrees_with_descriptions(convention: Convention) -> bool:
    return convention.evidence.plain_goes_in * convention.signs["amount"]["plain"] >= 0


def _is_shown_by_balances(convention: Convention, share_out: float) -> bool:
    """The figures add up, so all that is left to know is whether the balances are held or owed."""
    evidence = convention.evidence
    if convention.owed:
        return evidence.kind_certain and share_out >= MOSTLY
    if evidence.kind_certain or share_out >= MOSTLY:
        return True
    return not evidence.may_be_card and share_out >= CARD_CREDIT_SHARE


def _is_shown_by_signs(convention: Convention, share_out: float) -> bool:
    evidence = convention.evidence
    forms = evidence.amounts
    if convention.signs["amount"]["minus"] > 0:
        return bool(forms) and convention.owed and evidence.kind_certain and share_out >= MOSTLY
    own_money = evidence.kind_certain and not evidence.owed
    return bool(forms["plus"] or (forms["minus"] and (own_money or forms["minus"] >= forms["plain"])))


def _is_shown(plan: Plan, convention: Convention, checks: Sequence[Check]) -> bool:
    if not plan.entries or convention.labelled:
        return True
    share_out = sum((entry.fields["amount"] or 0) < 0 for entry in plan.entries) / len(plan.entries)
    if direction_support(plan, convention) > 0:
        # One total under the wrong label must not turn a whole account round.
        return convention.expected or share_out >= MOSTLY
    adds_up = any(check.passed and (check.complete or "amount" in check.fields) for check in checks)
    headed = all(convention.sections.keys() & plan.row_of(entry).sections for entry in plan.entries)
    if headed and (adds_up or _agrees_with_descriptions(convention) or convention.evidence.amounts["minus"]):
        return True
    evidence = convention.evidence
    signed = evidence.amounts["minus"] and not convention.sections
    if signed and not evidence.kind_certain and not _agrees_with_descriptions(convention):
        return False
    return (_is_shown_by_balances if adds_up else _is_shown_by_signs)(convention, share_out)


def direction_doubts(plan: Plan, convention: Convention, checks: Sequence[Check]) -> list[Finding]:
    unopened = [table for table in plan.reading.tables if table.context["opening_balance"] is None]
    if convention.led_by_balance and unopened:
        message = "No sign or opening balance shows which way the first amount goes."
        return [Finding("direction", message, *unopened[0].rows[0].place)]
    if _is_shown(plan, convention, checks):
        return []
    what = "an amount with no sign" if convention.evidence.amounts else "the left column of amounts"
    message = f"Nothing shows whether {what} is money in or money out. Say which with --direction."
    return [Finding("direction", message, question=Question("direction", "direction", ("in", "out")))]
