"""The traits in which one property system's rent roll differs from another's."""

from dataclasses import dataclass
from typing import Literal

from generator.locales import LocaleName
from generator.report import Header, Style

Codes = Literal["short", "capitals", "words", "ledger", "commercial", "care"]
Summary = Literal[
    "groups", "charge codes", "charges and credits", "unit mix", "occupancy", "expenses", "legend"
]


@dataclass(frozen=True)
class RentRollLayout:
    name: str = "rent-roll"
    columns: str = (
        "unit=Unit|type=Unit Type|sqft=Sq Ft|status=Status|name=Tenant|lease_start=Lease Start|"
        "lease_end=Lease End|market=Market Rent|rent=Rent"
    )
    """`key=Header` in printed order; `Group>Header` spans, `~` breaks a header, and a key `:text` prints that
    text on every unit. `code` and `amount` stack the charges; `codes` gives each a column. See cells.py."""
    titles: tuple[str, ...] = ("Rent Roll", "{property}", "As of {as_of}")
    centred_titles: bool = False
    locale: LocaleName = "en-US"
    date_format: str = "MM/DD/YYYY"
    symbol: bool = False
    cents: bool = True
    brackets: bool = False
    codes: Codes = "words"
    wording: int = 0
    """Chooses among the names that properties give to each charge."""
    code_width: int = 40
    """Longer names of charges are cut."""
    unit_total: str = ""
    """The label of the line that closes a unit's stacked charges."""
    repeat_unit: bool = False
    """Each charge has a whole line, with the unit's fields repeated."""
    subtables: bool = False
    """Captioned tables of rent steps and charges follow each lease."""
    lease_id_line: bool = False
    statuses: tuple[str, str, str, str] = ("Occupied", "Notice", "Vacant", "Future")
    """The words for an occupied unit, one on notice, a vacant one, and a future lease."""
    vacant_name: str = "VACANT"
    vacant: Literal["blank", "zero", "dashes", "asking", "omitted"] = "blank"
    """What a vacant unit shows for its rent."""
    family_first: bool = False
    wrap_names: bool = False
    wrap_types: bool = False
    unit_ids: Literal["number", "building-number", "suite"] = "number"
    groups: Literal["none", "building", "property", "type", "occupancy", "room"] = "none"
    current_banner: str = ""
    future: Literal["none", "section", "table", "inline"] = "none"
    """Future leases come after the units, after the summaries, or starred inside the unit."""
    future_banner: str = "Future Residents"
    total: str | None = "Total"
    """The label of the totals line, which may name {units}; None prints no totals."""
    formulas: bool = False
    summaries: tuple[Summary, ...] = ()
    brochure: bool = False
    """The table sits among pages of prose and comparables."""
    centred_cells: bool = False
    header: Header = "every page"
    rows: tuple[int, int] = (14, 48)
    """The fewest and most units in a document, unless the caller asks for a number."""
    style: Style = Style(paper=(792, 612))  # noqa: RUF009 (frozen)

    @property
    def headers(self) -> dict[str, str]:
        return dict(column.split("=", 1) for column in self.columns.split("|"))

    @property
    def commercial(self) -> bool:
        return self.codes == "commercial"

    @property
    def provable(self) -> bool:
        return self.total is not None
