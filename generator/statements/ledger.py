"""The accounts and transactions that a statement tells of."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from random import Random
from typing import Literal

from generator import names
from generator.damage import Misprint
from generator.locales import add_months
from generator.statements.voice import Voice

Kind = Literal["in", "out", "fee", "cheque"]

# Rupees and naira buy less, so their figures are longer.
SCALE = {"INR": 80, "NGN": 300, "ZAR": 12}
# Real accounts now and then hold the same payment twice on one day.
TWIN_CHANCE = 0.03
LAST_MINUTE = 24 * 60 - 1


@dataclass(frozen=True, slots=True)
class Entry:
    """A transaction. Money is in cents, positive in the holder's favour."""

    day: date
    posted: date
    kind: Kind
    text: tuple[str, ...]
    amount: int
    balance: int
    number: int
    """A cheque's number, and the stem of any other row's reference."""
    last_of_day: bool
    time: str

    def misprinted(self, change: Misprint) -> "Entry":
        return replace(self, amount=change(self.amount))


@dataclass(frozen=True)
class Account:
    """One account over one period."""

    product: str
    number: str
    start: date
    end: date
    opening: int
    entries: list[Entry]
    """What happened, from which every total is made."""
    printed: list[Entry]
    """What the rows show, which differs only after damage."""

    @property
    def closing(self) -> int:
        return self.entries[-1].balance if self.entries else self.opening

    def total(self, *kinds: Kind) -> int:
        return sum(entry.amount for entry in self.entries if entry.kind in kinds)

    @property
    def money_in(self) -> int:
        return self.total("in")

    @property
    def money_out(self) -> int:
        return self.total("out", "fee", "cheque")


def make_accounts(voice: Voice, seed: int, rows: int, opening: int | None, rng: Random) -> list[Account]:
    """Consecutive seeds give consecutive months, unless the layout is about a year's end."""
    layout = voice.layout
    first = add_months(date(2023, 1, 1 if layout.period == "month" else 16), seed % 36)
    if layout.period == "year end":
        first = first.replace(month=12)
    accounts: list[Account] = []
    parts = layout.accounts * layout.months
    for product in voice.words("products")[: layout.accounts]:
        number = _account_number(Random(f"{layout.name} {product}"), layout.card)
        balance = rng.randint(150_000, 900_000) * SCALE.get(voice.locale.currency, 1) + rng.randrange(100)
        balance = -balance // 4 if layout.card else balance // 20 if layout.overdrawn else balance
        balance = balance if opening is None else opening
        for month in range(layout.months):
            start, end = add_months(first, month), add_months(first, month + 1) - timedelta(1)
            count = rows // parts + (len(accounts) < rows % parts)
            entries = _entries(voice, _days(start, end, count, rng), end, balance, rng)
            accounts.append(Account(product, number, start, end, balance, entries, entries))
            balance = accounts[-1].closing
    return accounts


def _account_number(rng: Random, card: bool) -> str:
    return f"XXXX XXXX XXXX {rng.randint(1000, 9999)}" if card else str(rng.randint(10**9, 10**10 - 1))


def _days(start: date, end: date, count: int, rng: Random) -> list[date]:
    """The last falls after the 12th, so that the rows themselves tell day from month."""
    days = [start + timedelta(rng.randint(0, (end - start).days)) for _ in range(count - 1)]
    return [*sorted(days), end][:count]


def _entries(voice: Voice, days: list[date], end: date, balance: int, rng: Random) -> list[Entry]:
    entries: list[Entry] = []
    cheque, minute = rng.randint(1000, 4000), 0
    for day, following in zip(days, [*days[1:], None], strict=False):
        last = entries[-1] if entries else None
        if last and last.day == day and last.kind == "out" and rng.random() < TWIN_CHANCE:
            balance += last.amount
            entries.append(replace(last, balance=balance, last_of_day=day != following))
            continue
        kind, amount = _movement(voice, balance, len(entries), rng)
        balance += amount
        if kind == "cheque":
            cheque += rng.choice([1, 1, 1, 2])
        number = cheque if kind == "cheque" else rng.randint(10**7, 10**8 - 1)
        text = (
            (voice.word("cheque_text").format(cheque),) if kind == "cheque" else _text(voice, kind, day, rng)
        )
        posted = min(day + timedelta(rng.choice([0, 0, 1, 2])), end)
        minute = min(minute * bool(last and last.day == day) + rng.randint(1, 400), LAST_MINUTE)
        time = f"{minute // 60:02}:{minute % 60:02}"
        entries.append(Entry(day, posted, kind, text, amount, balance, number, day != following, time))
    return entries


def _movement(voice: Voice, balance: int, place: int, rng: Random) -> tuple[Kind, int]:
    """Money comes in about as fast as it goes out, so the balance keeps its size however long the list."""
    layout, scale = voice.layout, SCALE.get(voice.locale.currency, 1)
    floor = scale * (-400_000 if layout.card else -90_000 if layout.overdrawn else 120_000)
    ceiling = scale * (-60_000 if layout.card else 20_000 if layout.overdrawn else 1_000_000)
    if place == 1 or balance < floor or (place and balance < ceiling and rng.random() < 0.17):
        most = (
            max(2_000, -balance // 2) if layout.card else scale * (120_000 if layout.overdrawn else 260_000)
        )
        return "in", rng.randint(most // 20, most)
    luck = rng.random()
    if luck < 0.05:
        return "fee", -rng.choice([50, 250, 500, 1200, 3500]) * scale
    if luck < 0.3 and (layout.cheques != "none" or "cheque" in layout.columns):
        return "cheque", -rng.randint(20, 900) * 100 * scale
    return "out", -rng.randint(150, scale * rng.choice([3_000, 9_000, 20_000, 20_000, 115_000]))


def _text(voice: Voice, kind: Kind, day: date, rng: Random) -> tuple[str, ...]:
    templates = [rng.choice(voice.words(kind))]
    if voice.layout.wrap != "none" and kind != "fee":
        templates += rng.sample(voice.words("details"), rng.choice([0, 1, 1, 2]))
    fields = {
        "shop": f"{names.place(rng)} {rng.choice(voice.words('shops'))}",
        "place": names.place(rng),
        "town": names.place(rng),
        "person": names.person(rng),
        "n": rng.randint(1000, 9999),
        "long": rng.randint(10**9, 10**10 - 1),
        "day": voice.locale.date(day, "MM/DD" if voice.layout.locale == "en-US" else "DD/MM"),
        "figure": voice.locale.figure(rng.randint(300, 20_000)),
    }
    lines = [template.format(**fields) for template in templates]
    shouts = templates[0].split("{")[0].isupper() or voice.layout.card
    return tuple(line.upper() if shouts else line for line in lines)
