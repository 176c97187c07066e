"""Giving a ledger's figures their direction.

`context["signs"]` says, for each kind of column, which way each printed form of a figure goes.
"""

from decimal import Decimal
from typing import Any

from rowsmith.core.values import to_figure
from rowsmith.mapping.readers.rows import cell, meaning, section


def signed(text: str | None, context: dict[str, Any], column: str) -> Decimal | None:
    """A figure as the holder sees it: negative when money leaves or is owed."""
    figure = to_figure(text, context["decimal_mark"]) if text else None
    if figure is None:
        return None
    return -figure[0] if figure[0] and context["signs"][column][figure[1]] < 0 else figure[0]


def net(row: dict[str, Any], context: dict[str, Any], debit: str, credit: str) -> Decimal | None:
    """The amount of a row that has one column for money out and one for money in."""
    out = signed(cell(row, debit), context, "debit")
    into = signed(cell(row, credit), context, "credit")
    if out is None or into is None:
        return into if out is None else out
    return out + into


def directed(row: dict[str, Any], context: dict[str, Any], header: str) -> Decimal | None:
    """The amount of a row with one column for both ways. Its section's heading may give the direction."""
    way = meaning(context, "section", section(row, context, "section"))
    return signed(cell(row, header), context, way or "amount")


def marked(amount: Decimal | None, context: dict[str, Any], mark: str | None) -> Decimal | None:
    """An amount whose direction is a code in another column."""
    way = meaning(context, "marker", mark)
    if amount is None or way is None:
        return amount
    return abs(amount) if way == "in" else -abs(amount)


def led_by_balance(
    amount: Decimal | None, balance: Decimal | None, earlier: dict[str, Any], context: dict[str, Any]
) -> Decimal | None:
    """An unsigned amount, which goes the way that the running balance moves."""
    before = earlier.get("balance", context.get("opening_balance"))
    if amount is None or balance is None or before is None:
        return amount
    return -abs(amount) if balance < Decimal(str(before)) else abs(amount)


def with_fee(amount: Decimal | None, context: dict[str, Any], fee: str | None) -> Decimal | None:
    """An amount less the fee that is printed beside it, where the balances show that it is taken apart."""
    figure = to_figure(fee, context["decimal_mark"]) if context["fee_apart"] else None
    return amount if amount is None or figure is None else amount - figure[0]


def own_date(made: str | None, posted: str | None, context: dict[str, Any]) -> str | None:
    """A row with only a posting date takes that, unless the other date is printed once for each day."""
    return made if made is not None or context["date_once_a_day"] else posted
