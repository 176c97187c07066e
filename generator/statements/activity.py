"""The tables of transactions, and the records that they stand for."""

from dataclasses import replace
from datetime import date
from math import ceil

from generator.report import Block, Carry, Cell, Column, Line, Table, Text, label
from generator.save import Answer
from generator.statements.ledger import Account, Entry, Kind
from generator.statements.voice import Voice

FIGURES = {"amount", "debit", "credit", "balance", "foreign"}
SECTIONS: tuple[Kind, ...] = ("in", "out", "fee")
CATEGORIES = ("Groceries", "Travel", "Dining", "Services", "Merchandise")
CHEQUE_PANELS = 3


class Activity:
    """Makes the tables of one account, adding each row's record to the answer in printed order."""

    def __init__(self, voice: Voice, account: Account, answer: Answer) -> None:
        self.voice, self.layout, self.account, self.answer = voice, voice.layout, account, answer
        self.keys = self._keys()

    def blocks(self) -> list[Block]:
        if not self.account.entries and not self.layout.balance_rows:
            table = self._table([], self.voice.word("activity"))
            return [table, Text(self.voice.word("no_activity"))]
        apart = self.layout.cheques == "extra"
        listed = [entry for entry in self.account.printed if not (apart and entry.kind == "cheque")]
        tables = self._sections(listed) if self.layout.sectioned else [self._ledger(listed)]
        if self.layout.cheques != "none" and self.account.total("cheque"):
            tables.append(self._cheques())
        return list(tables)

    def _keys(self) -> list[str]:
        layout = self.layout
        amount = {
            "columns": "credit debit" if layout.credit_first else "debit credit",
            "marker column": "amount marker",
        }
        keys = layout.columns.replace("amount", amount.get(layout.signs, "amount")).split()
        unwanted = {"balance": not layout.running_balance, "date": layout.dates == "headings"}
        return [key for key in keys if not unwanted.get(key)]

    def _table(self, lines: list[Line], title: str) -> Table:
        voice = self.voice
        columns = [
            Column(
                key, voice.header(key), "right" if key in FIGURES else "left", stretch=key == "description"
            )
            for key in self.keys
        ]
        title = title if self.layout.letterhead else ""
        return Table(columns, lines, title, voice.word("continued"), self.layout.header)

    def _ledger(self, entries: list[Entry]) -> Table:
        voice, layout, account = self.voice, self.layout, self.account
        ends = [self._balance_row("opening", account.start, account.opening)]
        ends.append(self._balance_row("closing", account.end, account.closing))
        first, last = reversed(ends) if layout.newest_first else ends
        lines = self._rows(entries)
        if layout.totals_row:
            totals = self._money(
                account.total("out", "fee") if layout.cheques == "extra" else account.money_out
            )
            totals |= {"credit": voice.unsigned(account.money_in), "description": label(voice.word("totals"))}
            lines.append(Line(totals, bold=True, ruled=True))
        table = self._table([first, *lines, last] if layout.balance_rows else lines, voice.word("activity"))
        if layout.carried_forward and layout.running_balance:
            table.carry = Carry("description", "balance", voice.word("carried"), voice.word("brought"))
        return table

    def _balance_row(self, word: str, day: date, cents: int) -> Line:
        key = next(key for key in ("balance", "amount", "credit") if key in self.keys)
        cells = {"description": label(self.voice.word(word)), key: self.voice.balance(cents)}
        if self.layout.wording % 2 == 0:
            cells["date"] = self.voice.day(day)
        return Line(cells, bold=True, proof=True, carry=cells[key])

    def _sections(self, entries: list[Entry]) -> list[Table]:
        parts: dict[str, list[Line]] = {}
        for section in SECTIONS:
            kinds: list[Kind] = [section]
            if section == "out" and self.layout.cheques != "extra":
                kinds.append("cheque")
            if total := self.account.total(*kinds):
                title = self.voice.word(f"section_{section}")
                subtotal = self._money(total) | {
                    "description": label(self.voice.word("subtotal").format(title))
                }
                rows = self._rows([entry for entry in entries if entry.kind in kinds])
                parts[title] = [*rows, Line(subtotal, bold=True, ruled=True)]
        if self.layout.sections == "banners":
            lines = [line for title, rows in parts.items() for line in (Line(banner=title, gap=0.5), *rows)]
            return [self._table(lines, self.voice.word("activity"))]
        return [replace(self._table(lines, title), title=title) for title, lines in parts.items()]

    def _rows(self, entries: list[Entry]) -> list[Line]:
        lines: list[Line] = []
        previous = None
        for serial, entry in enumerate(reversed(entries) if self.layout.newest_first else entries, 1):
            cells = self._cells(entry, serial)
            if self.layout.dates == "headings" and entry.day != previous:
                lines.append(Line(banner=self.voice.long_day(entry.day), gap=0.4))
            if self.layout.dates == "carried down" and entry.day == previous:
                del cells["date"]
            previous = entry.day
            lines += self._wrapped(entry, cells, self._record(entry, cells))
        return lines

    def _wrapped(self, entry: Entry, cells: dict[str, Cell], record: int) -> list[Line]:
        wrap = self.layout.wrap
        carry = self.voice.balance(entry.balance) if self.layout.carried_forward else None
        if wrap == "loose":
            rest = [Line({"description": Cell(text)}, record=record) for text in entry.text[1:]]
            return [Line(cells | {"description": Cell(entry.text[0])}, record=record, carry=carry), *rest]
        # The date and type stay on the first line while the figures drop to the last.
        for key in cells.keys() & {"date", "type"} if wrap == "last" else ():
            cells[key] = replace(cells[key], text=cells[key].text + "\n" * (len(entry.text) - 1))
        return [Line(cells, level="first" if wrap == "none" else wrap, record=record, carry=carry)]

    def _money(self, cents: int) -> dict[str, Cell]:
        voice, layout = self.voice, self.layout
        if layout.signs != "columns":
            return {"amount": voice.amount(cents), "marker": Cell(voice.mark(cents))}
        used, unused = ("credit", "debit") if cents > 0 else ("debit", "credit")
        figure = voice.signed(cents) if layout.signed_debits else voice.unsigned(cents)
        return {used: figure, unused: voice.unsigned(0) if layout.filler == "0" else Cell(layout.filler)}

    def _cells(self, entry: Entry, serial: int) -> dict[str, Cell]:
        cells = self._money(entry.amount)
        cells |= {key: self._cell(key, entry, serial) for key in self.keys if key not in cells}
        return {key: cell for key, cell in cells.items() if key in self.keys and cell.text}

    def _cell(self, key: str, entry: Entry, serial: int) -> Cell:
        voice = self.voice
        match key:
            case "date":
                return voice.day(entry.day, entry.time)
            case "posted":
                return voice.day(entry.posted)
            case "description":
                return Cell("\n".join(entry.text))
            case "balance" if self.layout.balance == "every row" or entry.last_of_day:
                return voice.balance(entry.balance)
            case "serial":
                return Cell(str(serial))
            case "time":
                return Cell(entry.time)
            case "type":
                place = {"out": entry.number % 2, "fee": 2, "cheque": 3, "in": 4}[entry.kind]
                return Cell(voice.words("types")[place])
            case "reference":
                return Cell(f"{entry.number:010}")
            case "cheque" if entry.kind == "cheque":
                return Cell(str(entry.number))
            case "category" if entry.kind == "out":
                return Cell(CATEGORIES[entry.number % len(CATEGORIES)])
            case "foreign" if entry.kind == "out" and entry.number % 5 == 0:
                return Cell(f"{voice.locale.figure(entry.amount * 92 // 100)} EUR")
            case "currency":
                return Cell(voice.locale.currency)
        return Cell("")

    def _record(self, entry: Entry, cells: dict[str, Cell]) -> int:
        """Whether a type, reference or category is part of the description is left to the reader."""
        texts = {key: " ".join(cell.text.split()) for key, cell in cells.items()}
        wordy = [
            key for key in self.keys if key in texts and key in ("type", "reference", "cheque", "category")
        ]
        fuller = [
            " ".join(texts[key] for key in self.keys if key in (*extra, "description"))
            for extra in ([wordy, *([key] for key in wordy)] if wordy else [])
        ]
        record = {
            "date": entry.day.isoformat(),
            "posted_date": entry.posted.isoformat() if "posted" in cells else None,
            "description": texts["description"],
            "amount": entry.amount / 100,
            "balance": entry.balance / 100 if "balance" in cells else None,
            "currency": self.voice.locale.currency
            if self.layout.letterhead or "currency" in self.keys
            else None,
            "account": self.account.number if self.layout.letterhead else None,
        }
        return self.answer.add(record, entry.amount, description=fuller)

    def _cheques(self) -> Table:
        """Cheques in number order, down each panel in turn. A star marks a gap in the numbers."""
        voice, extra = self.voice, self.layout.cheques == "extra"
        source = self.account.printed if extra else self.account.entries
        cheques = [entry for entry in source if entry.kind == "cheque"]
        lines = [Line(proof=extra) for _ in range(ceil(len(cheques) / CHEQUE_PANELS))]
        first = len(self.answer.records)
        for place, entry in enumerate(cheques):
            panel, row = divmod(place, len(lines))
            gap = not extra and place and entry.number > cheques[place - 1].number + 1

            lines[row].cells |= {
                f"cheque{panel}": Cell(f"{entry.number}{' *' if gap else ''}"),
                f"date{panel}": voice.day(entry.day),
                f"amount{panel}": voice.unsigned(entry.amount),
            }
            if extra:
                self._record(entry, {"description": Cell(str(entry.number))})
        if extra:
            self.answer.any_order = range(first, len(self.answer.records))
            total = {
                "cheque0": label("Total checks"),
                "amount2": voice.unsigned(self.account.total("cheque")),
            }
            lines.append(Line(total, bold=True, ruled=True))
        columns = [
            Column(
                f"{key}{panel}",
                voice.word(key) if key == "cheque" else key.title(),
                "right" if key == "amount" else "left",
            )
            for panel in range(CHEQUE_PANELS)
            for key in ("cheque", "date", "amount")
        ]
        return Table(
            columns, lines, voice.word("cheques" if extra else "cheques_repeated"), voice.word("continued")
        )
