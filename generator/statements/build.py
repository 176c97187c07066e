"""Puts a statement together."""

from dataclasses import replace
from random import Random

from generator import names
from generator.damage import Damage, spoil_rows
from generator.report import Block, Form, NewPage, Report, Text
from generator.sample import Sample
from generator.save import Answer, save
from generator.statements.activity import Activity
from generator.statements.layout import StatementLayout
from generator.statements.ledger import Account, Entry, make_accounts
from generator.statements.surroundings import account_heading, decoy, letterhead, small_print, summary
from generator.statements.voice import Voice

# Enough rows for a page that holds neither the first total nor the last, in any layout.
ROWS_TO_DROP_A_PAGE = 190


def statement(
    seed: int,
    layout: StatementLayout | None = None,
    *,
    rows: int | None = None,
    form: Form = "pdf",
    damage: Damage | None = None,
    opening: float | None = None,
) -> Sample:
    """A statement and its right records. The same layout with the next seed is the next month."""
    layout = layout or StatementLayout()
    rng, voice = Random(f"{layout.name} {seed}"), Voice(layout)
    if rows is None:
        rows = ROWS_TO_DROP_A_PAGE if damage == "page dropped" else rng.randint(*layout.rows)
    accounts = make_accounts(voice, seed, rows, None if opening is None else round(opening * 100), rng)
    spoiled = rng.randrange(len(accounts))
    accounts[spoiled] = _damaged(accounts[spoiled], layout, damage, rng)
    answer = Answer("bank-statement", layout.provable)
    return save(f"{layout.name}-{seed}", _report(voice, accounts, answer, rng), answer, form, damage, rng)


def _damaged(account: Account, layout: StatementLayout, damage: Damage | None, rng: Random) -> Account:
    """An unsigned figure under a heading has no sign to change."""
    unsigned = {"in", "out", "fee", "cheque"} if layout.signs == "sections" else {"cheque"}
    covered = [
        n for n, entry in enumerate(account.entries) if damage != "sign changed" or entry.kind not in unsigned
    ]
    return replace(account, printed=spoil_rows(account.entries, covered, damage, Entry.misprinted, rng))


def _report(voice: Voice, accounts: list[Account], answer: Answer, rng: Random) -> Report:
    layout, home = voice.layout, Random(voice.layout.name)
    bank, holder = voice.word("bank").format(names.place(home)), names.person(home)
    blocks = letterhead(voice, bank, holder, home) if layout.letterhead else []
    if layout.prose == "before":
        blocks += [*small_print(), NewPage()]
    for number, account in enumerate(accounts):
        if number and layout.months > 1:
            blocks.append(NewPage(f"Statement {number + 1}"))
        blocks += _account_blocks(voice, account, answer, rng)
    if layout.prose == "after":
        blocks += [NewPage("Notes"), *small_print()]
    head = [Text(bank, right=holder, bold=True)] if layout.letterhead else []
    return Report(layout.style, blocks, "Statement", head, bank, voice.word("page"))


def _account_blocks(voice: Voice, account: Account, answer: Answer, rng: Random) -> list[Block]:
    layout = voice.layout
    blocks = account_heading(voice, account) if layout.letterhead else []
    if layout.summary not in ("foot", "none"):
        blocks.append(summary(voice, account))
    blocks += [decoy(kind, voice, account, rng) for kind in layout.decoys if kind == "payment slip"]
    blocks += Activity(voice, account, answer).blocks()
    if layout.summary == "foot":
        blocks.append(summary(voice, account))
    return blocks + [decoy(kind, voice, account, rng) for kind in layout.decoys if kind != "payment slip"]
