"""The traits in which one bank's statement differs from another's."""

from dataclasses import dataclass
from typing import Literal

from generator.locales import LocaleName
from generator.report import Header, Level, Style

Signs = Literal[
    "columns",  # money out and money in have a column each
    "minus",  # -12.00
    "both",  # -12.00 and +12.00
    "brackets",  # (12.00)
    "trailing minus",  # 12.00-
    "trailing both",  # 12.00- and 12.00+
    "marks",  # 12.00 DR and 12.00 CR
    "credit mark",  # 12.00 and 12.00 CR
    "marker column",  # DR or CR in a column of its own
    "plus",  # 12.00 is money out, +12.00 money in
    "sections",  # unsigned, under a heading that tells the direction
]
Decoy = Literal["daily balances", "interest rates", "rewards", "fees", "pending", "payment slip"]


@dataclass(frozen=True)
class StatementLayout:
    name: str = "statement"
    locale: LocaleName = "en-US"
    wording: int = 0
    """Chooses among the words that banks of the locale use for each thing."""
    card: bool = False
    """Purchases and debts print as positive figures."""
    signs: Signs = "columns"
    sections: Literal["none", "tables", "banners"] = "none"
    """Rows grouped by kind, with subtotals. `signs="sections"` implies tables."""
    columns: str = "date description amount balance"
    """In printed order, from: serial date posted time type description reference cheque category foreign
    amount currency balance."""
    credit_first: bool = False
    signed_debits: bool = False
    """A debit column whose figures also carry a minus."""
    filler: str = ""
    """What the unused one of the debit and credit columns holds."""
    symbol: Literal["none", "before", "after"] = "none"
    grouped: bool = True
    balance: Literal["every row", "daily", "none"] = "every row"
    balance_marks: bool = False
    overdrawn: bool = False
    summary: Literal["vertical", "horizontal", "sentence", "foot", "none"] = "vertical"
    balance_rows: bool = False
    """The table opens and closes with a row for the balance."""
    totals_row: bool = False
    carried_forward: bool = False
    cheques: Literal["none", "extra", "repeated"] = "none"
    """Side-by-side panels of cheques that are missing from the main list, or repeat it."""
    decoys: tuple[Decoy, ...] = ()
    wrap: Level | Literal["none", "loose"] = "none"
    """The line of a wrapped description that holds the amount. Loose lines may fall on the next page."""
    dates: Literal["every row", "carried down", "headings"] = "every row"
    date_format: str = ""
    """Such as `DD Mon YY`; empty for the locale's own."""
    period: Literal["month", "cycle", "year end"] = "month"
    header: Header = "every page"
    two_line_header: bool = False
    newest_first: bool = False
    accounts: int = 1
    months: int = 1
    letterhead: bool = True
    prose: Literal["none", "before", "after"] = "none"
    rows: tuple[int, int] = (18, 70)
    """The fewest and most transactions in a document, unless the caller asks for a number."""
    style: Style = Style()  # noqa: RUF009 (frozen)

    @property
    def sectioned(self) -> bool:
        return self.sections != "none" or self.signs == "sections"

    @property
    def running_balance(self) -> bool:
        in_order = not self.sectioned and self.cheques != "extra"
        return in_order and self.balance != "none" and "balance" in self.columns.split()

    @property
    def provable(self) -> bool:
        return self.summary != "none" or self.balance_rows
