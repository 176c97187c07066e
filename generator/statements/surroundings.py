"""Everything on a statement but its transactions: letterhead, summary, look-alike tables and small print."""

import textwrap
from datetime import timedelta
from random import Random

from generator import names
from generator.report import Block, Cell, Column, Line, Table, Text, small_table
from generator.statements.layout import Decoy
from generator.statements.ledger import Account
from generator.statements.voice import Voice

SMALL_PRINT = (
    "Please check this statement and tell us within 60 days about any entry that looks wrong. Give your "
    "name, the account number, the date and the amount. If we need more than 10 business days to look "
    "into it, we will credit your account in the meantime.",
    "From 15 March 2027 the fee for a returned payment rises from 25.00 to 28.00, and the minimum balance "
    "that waives the monthly fee becomes 1,500.00. Interest on an arranged overdraft stays at 18.90% a "
    "year.",
    "To balance your account, start from the closing figure, add the deposits that are not shown here and "
    "take away the payments that have not yet cleared. The result should agree with your own records.",
)
PROSE_WIDTH = 100


def letterhead(voice: Voice, bank: str, holder: str, home: Random) -> list[Block]:
    return [
        Text(bank, right=voice.word("title"), bold=True, scale=1.7),
        Text(f"{names.street(home)}, {names.place(home)}"),
        Text(holder, bold=True, gap=1.5),
        Text(names.street(home)),
        Text(f"{names.place(home)} {home.randint(10000, 99999)}"),
    ]


def account_heading(voice: Voice, account: Account) -> list[Block]:
    period = voice.word("period").format(voice.long_day(account.start), voice.long_day(account.end))
    return [
        Text(account.product, bold=True, scale=1.35, gap=1.5),
        Text(f"{voice.word('account')} {account.number}", right=period),
        Text(voice.word("currency_note").format(voice.locale.currency)),
    ]


def summary(voice: Voice, account: Account) -> Table:
    layout = voice.layout
    movement = voice.signed if layout.wording % 2 == 0 else voice.unsigned
    figures = {
        voice.word("opening"): voice.balance(account.opening),
        voice.word("total_in"): movement(account.money_in),
        voice.word("total_out"): movement(account.money_out),
        voice.word("closing"): voice.balance(account.closing),
    }
    if layout.summary in ("horizontal", "foot"):
        columns = [Column(name, name, "right") for name in figures]
        return Table(columns, [Line(figures, proof=True)], voice.word("summary"))
    if layout.summary == "sentence":
        opening, _, _, closing = (f"{name}: {figure.text}" for name, figure in figures.items())
        line = Line({"opening": Cell(opening), "closing": Cell(closing)}, proof=True)
        return Table([Column("opening"), Column("closing")], [line], header="none")
    lines = [Line({"name": Cell(name), "figure": figure}, proof=True) for name, figure in figures.items()]
    lines[-1].bold = lines[-1].ruled = True
    columns = [Column("name", stretch=True), Column("figure", align="right")]
    return Table(columns, lines, voice.word("summary"), header="none", span=(0, 0.55))


def decoy(kind: Decoy, voice: Voice, account: Account, rng: Random) -> Table:
    """A table of dates or money that holds none of the statement's transactions."""

    def money(cents: int) -> str:
        return voice.unsigned(cents).text

    match kind:
        case "daily balances":
            days = [
                [voice.day(e.day).text, voice.balance(e.balance).text]
                for e in account.entries
                if e.last_of_day
            ]
            rows = [[text for day in days[n : n + 3] for text in day] for n in range(0, len(days), 3)]
            return small_table(["Date", "Balance"] * 3, rows, "Daily Ending Balance")
        case "interest rates":
            rows = [
                [name, f"{rng.randint(1500, 2999) / 100:.2f}%", money(0), money(0)]
                for name in ("Purchases", "Cash Advances", "Balance Transfers")
            ]
            headers = [
                "Balance Type",
                "Annual Percentage\nRate (APR)",
                "Balance Subject\nto Interest Rate",
                "Interest\nCharge",
            ]
            return small_table(headers, rows, "Interest Charge Calculation")
        case "rewards":
            before, earned = rng.randint(1000, 40_000), -account.money_out // 100
            points = {
                "Previous points balance": before,
                "Points earned": earned,
                "New points balance": before + earned,
            }
            return small_table(
                ["", ""], [[name, f"{n:,}"] for name, n in points.items()], "Rewards Summary", 0.5
            )
        case "fees":
            rows = [
                [name, money(0), money(rng.randint(0, 3) * 3500)]
                for name in ("Total Overdraft Fees", "Total Returned Item Fees")
            ]
            return small_table(
                ["", "Total for this period", "Total year-to-date"],
                rows,
                "Overdraft and Returned Item Fees",
                0.8,
            )
        case "pending":
            days_ahead = [voice.day(account.end + timedelta(n)).text for n in (3, 6, 11)]
            rows = [
                [day, f"{names.place(rng)} Insurance", money(rng.randint(900, 20_000))] for day in days_ahead
            ]
            return small_table(
                ["Due date", "Payee", "Amount"], rows, "Upcoming payments (not included in your balance)", 0.7
            )
        case "payment slip":
            due = voice.long_day(account.end + timedelta(25))
            rows = [[due, voice.balance(account.closing).text, money(3500), money(1_200_000)]]
            return small_table(
                ["Payment Due Date", "New Balance", "Minimum Payment Due", "Credit Limit"],
                rows,
                "Payment Information",
            )


def small_print() -> list[Block]:
    blocks: list[Block] = [Text("Important information", bold=True, scale=1.2, gap=1)]
    for paragraph in SMALL_PRINT:
        blocks += [Text(line, gap=not n) for n, line in enumerate(textwrap.wrap(paragraph, PROSE_WIDTH))]
    return blocks
